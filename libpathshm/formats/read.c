/* Finds a file's format, checks that the options suit it, and calls its reader. */
#include "formats/graph/readers.h"
#include "formats/grid/readers.h"
#include "formats/text/encoding.h"
#include "formats/text/text.h"
#include "formats/tiled/readers.h"

enum {
    TAKES_VALUES = 1, /* --walls and --doors */
    TAKES_COSTS = 2,
    TAKES_LAYERS = 4, /* and properties */
    TAKES_COORDINATES = 8,
    TAKES_LINKS = 16,
    PLAIN_GRID = TAKES_VALUES | TAKES_COSTS | TAKES_LINKS
};

typedef struct map_format {
    const char *name, *description;
    format_test *looks_like;
    map_reader *read;
    unsigned takes;
} map_format;

/* In the order in which they are tried. */
static const map_format formats[] = {
    {"png", "a PNG picture", looks_like_png, read_png, PLAIN_GRID},
    {"tmx", "a Tiled map", looks_like_xml, read_tmx, TAKES_LAYERS | TAKES_LINKS},
    {"tiled-json", "a Tiled map", looks_like_json, read_tiled_json, TAKES_LAYERS | TAKES_LINKS},
    {"movingai", "a Moving AI map", looks_like_movingai, read_movingai, PLAIN_GRID},
    {"dimacs", "a DIMACS graph", looks_like_dimacs, read_dimacs, TAKES_COORDINATES},
    {"edges", "an edge list", looks_like_edges, read_edges, TAKES_COORDINATES},
    {"csv", "a CSV grid", looks_like_csv_grid, read_csv_grid, PLAIN_GRID},
    {"text", "a text grid", looks_like_drawing, read_drawing, PLAIN_GRID},
};

/* Files that users are likely to try, and what to tell them. */
static const struct {
    const char *magic, *message;
} foreign_files[] = {
    {SAVED_CACHE_MAGIC, "this is a saved cache, not a map; load it from a regular file instead"},
    {"\x1f\x8b", "this is compressed with gzip; unpack it first, or pipe it through zcat"},
    {"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"},
    {"\xfd\x37zXZ", "this is compressed with xz; unpack it first"},
    {"BZh91AY", "this is compressed with bzip2; unpack it first"},
    {"PK\3\4", "this is a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "this is an Office document; save the sheet as CSV"},
    {"\xff\xd8\xff", "this is a JPEG picture; save the original as PNG"},
    {"GIF8", "this is a GIF picture; save it as PNG"},
    {"version https://git-lfs", "this is a Git LFS pointer, not the map; run \"git lfs pull\""},
};

static pathshm_status refuse_foreign(const source *in) {
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++)
        if (strncmp(in->data, foreign_files[i].magic, strlen(foreign_files[i].magic)) == 0)
            return BAD_FILE(in, 0, "%s", foreign_files[i].message);
    return in->bytes ? PATHSHM_OK : BAD_FILE(in, 0, "the file is empty");
}

static name_list list_formats(void) {
    name_list list = {""};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        list_name(&list, span_of(formats[i].name));
    return list;
}

static pathshm_status choose_format(source *in, const pathshm_read_options *options,
                                    const map_format **format) {
    if (options->format ? !is_one_of(span_of(options->format), "png")
                        : !looks_like_png(in, options))
        TRY(source_decode(in));
    for (*format = formats; *format < formats + COUNT_OF(formats); ++*format)
        if (options->format ? is_one_of(span_of(options->format), (*format)->name)
                            : (*format)->looks_like(in, options))
            return PATHSHM_OK;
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
        {"--door-layers", options->door_layers, TAKES_LAYERS},
        {"--wall-property", options->wall_property, TAKES_LAYERS},
        {"--door-property", options->door_property, TAKES_LAYERS},
        {"--cost-property", options->cost_property, TAKES_LAYERS},
        {"--coords", options->coordinates, TAKES_COORDINATES},
        {"--links", options->links, TAKES_LINKS},
    };

    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (uses[i].given && !(format->takes & uses[i].needs))
            return BAD_OPTION(in, "this is %s, to which %s does not apply", format->description,
                              uses[i].flag);
    return PATHSHM_OK;
}

static pathshm_status read_source(source *in, const pathshm_read_options *given,
                                  pathshm_map **map) {
    pathshm_read_options options = PATHSHM_READ_OPTIONS_INIT;
    size_t first_size = offsetof(pathshm_read_options, links) + sizeof options.links;
    TRY(adopt_options(&options, sizeof options, first_size, given, in->error));
    if (options.flags & ~(uint32_t)(PATHSHM_READ_COSTS | PATHSHM_READ_BARE))
        return FAIL(in->error, PATHSHM_BAD_ARGUMENT, "the options have an unknown flag");
    const map_format *format;
    TRY(refuse_foreign(in));
    TRY(choose_format(in, &options, &format));
    TRY(check_options(in, &options, format));
    if (options.origin)
        options.origin[0] = options.origin[1] = 0;
    TRY(format->read(in, &options, map));
    if (options.links && *options.links)
        TRY(read_links(options.links, *map, in->error));
    (*map)->format = format->name;
    return PATHSHM_OK;
}

static pathshm_status finish(source *in, pathshm_status opened, const pathshm_read_options *options,
                             pathshm_map **map) {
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
