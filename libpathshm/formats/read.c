/* Finds a file's format, checks that the options suit it, and calls its reader. */
#include "formats/foreign.h"
#include "formats/graph/readers.h"
#include "formats/grid/readers.h"
#include "formats/mesh/readers.h"
#include "formats/text/encoding.h"
#include "formats/text/text.h"
#include "formats/tiled/readers.h"

#include <stdio.h>

enum {
    TAKES_VALUES = 1, /* --walls and --doors */
    TAKES_COSTS = 2,
    TAKES_LAYERS = 4,
    TAKES_COORDINATES = 8,
    TAKES_LINKS = 16,
    TAKES_TILES = 32, /* the options that only Tiled has */
    TAKES_LEVELS = 64,
    TAKES_COLUMNS = 128,
    IS_BINARY = 256, /* so it is not decoded as text */
    PLAIN_GRID = TAKES_VALUES | TAKES_COSTS | TAKES_LINKS,
    TILED_MAP = TAKES_LAYERS | TAKES_TILES | TAKES_LINKS
};

typedef struct map_format {
    const char *name, *description;
    format_test *looks_like;
    map_reader *read;
    unsigned traits;
} map_format;

/* In the order in which they are tried, the binary ones first. */
static const map_format formats[] = {
    {"png", "a PNG picture", looks_like_png, read_png, PLAIN_GRID | IS_BINARY},
    {"detour", "a Detour mesh", looks_like_detour, read_detour, IS_BINARY},
    {"mmap", "a movement map", looks_like_mmap, read_mmap, IS_BINARY},
    {"tmx", "a Tiled map", looks_like_xml, read_tmx, TILED_MAP},
    {"ldtk", "an LDtk project", looks_like_ldtk, read_ldtk,
     PLAIN_GRID | TAKES_LAYERS | TAKES_LEVELS},
    {"godot", "a Godot mesh", looks_like_godot, read_godot, 0},
    {"obj", "an OBJ mesh", looks_like_obj, read_obj, 0},
    {"tiled-json", "a Tiled map", looks_like_json, read_tiled_json, TILED_MAP},
    {"movingai", "a Moving AI map", looks_like_movingai, read_movingai, PLAIN_GRID},
    {"dimacs", "a DIMACS graph", looks_like_dimacs, read_dimacs, TAKES_COORDINATES},
    {"edges", "an edge list", looks_like_edges, read_edges, TAKES_COORDINATES | TAKES_COLUMNS},
    {"csv", "a CSV grid", looks_like_csv_grid, read_csv_grid, PLAIN_GRID},
    {"text", "a text grid", looks_like_drawing, read_drawing, PLAIN_GRID},
};

static name_list list_formats(void) {
    name_list list = {""};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        list_name(&list, span_of(formats[i].name));
    return list;
}

static pathshm_status choose_format(source *in, const pathshm_read_options *options,
                                    const map_format **format) {
    bool decoded = false;
    for (*format = formats; *format < formats + COUNT_OF(formats); ++*format) {
        if (!decoded && !((*format)->traits & IS_BINARY)) {
            decoded = true;
            TRY(source_decode(in));
            TRY(options->format ? PATHSHM_OK : refuse_foreign_text(in));
        }
        if (options->format ? is_one_of(span_of(options->format), (*format)->name)
                            : (*format)->looks_like(in, options))
            return PATHSHM_OK;
    }
    if (options->format)
        return FAIL(in->error, PATHSHM_BAD_ARGUMENT, "there is no format \"%s\"; there are %s",
                    options->format, list_formats().text);
    return BAD_FILE(in, 0, "this does not look like a map; if it is one, give --format (%s)",
                    list_formats().text);
}

static pathshm_status check_options(const source *in, const pathshm_read_options *options,
                                    const map_format *format) {
    const struct {
        const char *flag;
        bool given;
        unsigned needs;
    } uses[] = {
        {"--walls", options->walls, TAKES_VALUES},
        {"--doors", options->doors, TAKES_VALUES},
        {"--costs", options->flags & PATHSHM_READ_COSTS, TAKES_COSTS},
        {"--wall-layers", options->wall_layers, TAKES_LAYERS},
        {"--door-layers", options->door_layers, TAKES_TILES},
        {"--wall-property", options->wall_property, TAKES_TILES},
        {"--door-property", options->door_property, TAKES_TILES},
        {"--cost-property", options->cost_property, TAKES_TILES},
        {"--enter-property", options->enter_property, TAKES_TILES},
        {"--exit-property", options->exit_property, TAKES_TILES},
        {"--side-property", options->side_property, TAKES_TILES},
        {"--wall-tiles", options->wall_tiles, TAKES_TILES},
        {"--big-tiles", options->big_tiles, TAKES_TILES},
        {"--fences", options->flags & PATHSHM_READ_FENCES, TAKES_TILES},
        {"--tile-shapes", options->flags & PATHSHM_READ_TILE_SHAPES, TAKES_TILES},
        {"--levels", options->levels, TAKES_LEVELS},
        {"--weight-column", options->weight_column && !options->links, TAKES_COLUMNS},
        {"--directed", options->flags & PATHSHM_READ_DIRECTED, TAKES_COLUMNS},
        {"--closed", options->closed, TAKES_LINKS | TAKES_COORDINATES},
        {"--coords", options->coordinates, TAKES_COORDINATES},
        {"--links", options->links, TAKES_LINKS},
    };

    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (uses[i].given && !(format->traits & uses[i].needs))
            return BAD_OPTION(in, "this is %s, to which %s does not apply", format->description,
                              uses[i].flag);
    return PATHSHM_OK;
}

static pathshm_status read_source(source *in, const pathshm_read_options *given,
                                  pathshm_map **map) {
    pathshm_read_options options = PATHSHM_READ_OPTIONS_INIT;
    size_t first_size = offsetof(pathshm_read_options, links) + sizeof options.links;
    TRY(adopt_options(&options, sizeof options, first_size, given, in->error));
    if (options.flags & ~(uint32_t)(PATHSHM_READ_COSTS | PATHSHM_READ_BARE | PATHSHM_READ_FENCES |
                                    PATHSHM_READ_TILE_SHAPES | PATHSHM_READ_DIRECTED))
        return FAIL(in->error, PATHSHM_BAD_ARGUMENT, "the options have an unknown flag");
    const map_format *format;
    TRY(refuse_foreign(in));
    TRY(choose_format(in, &options, &format));
    TRY(check_options(in, &options, format));
    if (options.origin)
        options.origin[0] = options.origin[1] = 0;
    TRY(format->read(in, &options, map));
    TRY(read_additions(in, &options, *map));
    (*map)->format = format->name;
    snprintf((*map)->summary, sizeof(*map)->summary, "%s", in->notes->summary);
    snprintf((*map)->warnings, sizeof(*map)->warnings, "%s", in->notes->warnings);
    return PATHSHM_OK;
}

static pathshm_status finish(source *in, pathshm_status opened, const pathshm_read_options *options,
                             pathshm_map **map) {
    read_notes notes = {"", ""};
    in->notes = &notes;
    pathshm_status status = opened == PATHSHM_OK ? read_source(in, options, map) : opened;
    source_close(in);
    if (status != PATHSHM_OK) {
        pathshm_map_destroy(*map);
        *map = NULL;
    }
    return status;
}

void pathshm_read_options_init(pathshm_read_options *options, size_t size) {
    const pathshm_read_options defaults = PATHSHM_READ_OPTIONS_INIT;
    memset(options, 0, size);
    memcpy(options, &defaults, MIN(size, sizeof defaults));
    options->size = (uint32_t)size;
}

pathshm_status pathshm_map_read(const char *file, const pathshm_read_options *options,
                                pathshm_map **map, pathshm_error *error) {
    if (map)
        *map = NULL;
    if (!map || !file)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the file or the place for the map is NULL");
    source in;
    return finish(&in, source_open(&in, file, error), options, map);
}

pathshm_status pathshm_map_parse(const void *data, size_t bytes, const char *label,
                                 const pathshm_read_options *options, pathshm_map **map,
                                 pathshm_error *error) {
    if (map)
        *map = NULL;
    if (!map || (bytes && !data))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the data or the place for the map is NULL");
    source in;
    return finish(&in, source_copy(&in, data, bytes, label ? label : "map", error), options, map);
}

const char *pathshm_map_summary(const pathshm_map *map) {
    return map ? map->summary : "";
}

const char *pathshm_map_warnings(const pathshm_map *map) {
    return map ? map->warnings : "";
}
