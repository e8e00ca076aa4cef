/* Maps from the Tiled editor. A first pass over the tiles checks them and finds the map's extent,
 * so that nothing is allocated on a header's word; a second paints the cells. */
#include "formats/tiled/tiled.h"

#include "formats/tiled/readers.h"
#include "formats/tiled/xml.h"

#include <math.h>
#include <stdlib.h>

/* A map may be this large with no tile data at all, and sixteen times what its data covers. */
#define FREE_CELLS (1u << 22)
#define CELLS_PER_TILE 16
#define MAX_TILES (1ull << 30) /* in all layers */

/* Until the last layer is painted, `doors` holds these. */
enum {
    DOOR_BIT = 1,
    WALL_BIT = 2
};

typedef struct box {
    int64_t left, top, right, bottom; /* the last two are just outside */
} box;

#define EMPTY_BOX ((box){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN})

typedef struct tile_pass {
    tiled_map *tiled;
    const tiled_layer *layer;
    tile_visitor *visit;
    box declared, blocks, tiles;
    uint64_t stored;
    bool has_chunks, has_ground;
    uint32_t last_id; /* the tile that `found` describes, or 0 */
    traits found;
} tile_pass;

void paint_cell(pathshm_map *map, size_t cell, const tiled_layer *layer, const traits *found) {
    if (layer->walls || found->value[WALL])
        map->doors[cell] |= WALL_BIT;
    if (layer->doors || found->value[DOOR])
        map->doors[cell] |= DOOR_BIT;
    if (found->value[COST])
        map->costs[cell] = found->value[COST];
}

static void enclose(box *bounds, int64_t x, int64_t y, int64_t width, int64_t height) {
    *bounds = (box){MIN(bounds->left, x), MIN(bounds->top, y), MAX(bounds->right, x + width),
                    MAX(bounds->bottom, y + height)};
}

static pathshm_status measure_tile(void *context, int64_t x, int64_t y, uint32_t id) {
    (void)id;
    tile_pass *pass = context;
    enclose(&pass->tiles, x, y, 1, 1);
    pass->has_ground |= !pass->layer->walls && !pass->layer->doors;
    return PATHSHM_OK;
}

static pathshm_status paint_tile(void *context, int64_t x, int64_t y, uint32_t id) {
    tile_pass *pass = context;
    tiled_map *tiled = pass->tiled;
    if (id != pass->last_id) {
        pass->found = pass->layer->inherited;
        pass->last_id = id;
        TRY(add_tile_traits(tiled, find_tileset(tiled, id), id, &pass->found));
    }
    x -= tiled->left;
    y -= tiled->top;
    if (x >= 0 && y >= 0 && x < tiled->map->width && y < tiled->map->height)
        paint_cell(tiled->map, (size_t)(y * tiled->map->width + x), pass->layer, &pass->found);
    return PATHSHM_OK;
}

/* A shifted tile counts for the cell under its centre, and stays where it is on a tie. */
static int64_t whole_cells(double shift) {
    return (int64_t)copysign(ceil(fmin(fabs(shift), INT32_MAX) - 0.5), shift);
}

static pathshm_status visit_block(tile_pass *pass, const json_t *element) {
    const source *in = pass->tiled->in;
    tile_block block = {pass->layer->element, element, 0, 0, pass->declared.right,
                        pass->declared.bottom};
    TRY(get_whole(in, element, "x", INT32_MIN, &block.x));
    TRY(get_whole(in, element, "y", INT32_MIN, &block.y));
    TRY(get_whole(in, element, "width", 1, &block.width));
    TRY(get_whole(in, element, "height", 1, &block.height));
    point shift = screen_to_cells(pass->tiled, pass->layer->offset);
    block.x += whole_cells(shift.x);
    block.y += whole_cells(shift.y);
    uint64_t count = (uint64_t)block.width * (uint64_t)block.height;
    if (count > PATHSHM_MAX_CELLS || count > MAX_TILES - pass->stored)
        return TOO_LARGE(
            in, line_in(element), "%lldx%lld tiles, and the limits are %u a layer and %llu in all",
            (long long)block.width, (long long)block.height, PATHSHM_MAX_CELLS, MAX_TILES);
    pass->stored += count;
    enclose(&pass->blocks, block.x, block.y, block.width, block.height);
    return visit_tiles(in, &block, pass->visit, pass);
}

static bool has_tiles(const tiled_layer *layer) {
    return is_one_of(span_of(get_text(layer->element, "type")), "tilelayer");
}

static pathshm_status visit_layer(tile_pass *pass, const tiled_layer *layer) {
    const json_t *chunks = json_object_get(layer->element, "chunks");
    const json_t *infinite = json_object_get(pass->tiled->root, "infinite");
    const char *text = get_text(layer->element, "data");
    double flag;
    pass->layer = layer;
    pass->last_id = 0;
    pass->has_chunks |= json_array_size(chunks) != 0;
    for (size_t i = 0; i < json_array_size(chunks); i++)
        TRY(visit_block(pass, json_array_get(chunks, i)));
    /* An empty layer of an infinite map has no chunks. */
    bool may_be_empty = json_is_true(infinite) || (as_number(infinite, &flag) && flag != 0);
    bool has_data =
        json_array_size(json_object_get(layer->element, "data")) || text[strspn(text, " \t\r\n")];
    if (json_array_size(chunks) || (may_be_empty && !has_data))
        return PATHSHM_OK;
    return visit_block(pass, layer->element);
}

static pathshm_status read_header(tiled_map *tiled, box *declared) {
    const source *in = tiled->in;
    const json_t *root = tiled->root;
    span type = span_of(get_text(root, "type")), shape = span_of(get_text(root, "orientation"));
    if (is_one_of(type, "tileset template world"))
        return BAD_FILE(in, 0, "this is a Tiled %.*s, not a map", SHOWN(type));
    if (type.length ? !is_one_of(type, "map") : !json_is_array(json_object_get(root, "layers")))
        return BAD_FILE(in, 0, "this is %s, but not a map from Tiled",
                        line_in(root) ? "XML" : "JSON");
    if (shape.length && !is_one_of(shape, "orthogonal isometric"))
        return BAD_FILE(in, line_in(root),
                        "%.*s maps are not supported, only orthogonal and isometric ones",
                        SHOWN(shape));
    tiled->isometric = is_one_of(shape, "isometric");
    int64_t tile_width = 0, tile_height = 0;
    TRY(get_whole(in, root, "width", 0, &declared->right));
    TRY(get_whole(in, root, "height", 0, &declared->bottom));
    TRY(get_whole(in, root, "tilewidth", 1, &tile_width));
    TRY(get_whole(in, root, "tileheight", 1, &tile_height));
    tiled->tile_size = (point){(double)tile_width, (double)tile_height};
    return PATHSHM_OK;
}

/* An infinite map ends where its tiles do, or walkers would get round its walls through the unused
 * part of a chunk. Walls alone don't show where the ground ends, so then the chunks count. */
static box find_extent(const tile_pass *pass) {
    if (!pass->has_chunks)
        return pass->declared;
    return pass->has_ground ? pass->tiles : pass->blocks;
}

static pathshm_status create_grid(tiled_map *tiled, box extent, uint64_t stored,
                                  pathshm_map **map) {
    const source *in = tiled->in;
    tiled->left = MIN(extent.left, 0);
    tiled->top = MIN(extent.top, 0);
    long long width = extent.right - tiled->left, height = extent.bottom - tiled->top;
    double cells = (double)width * (double)height;
    if (cells == 0)
        return BAD_FILE(in, line_in(tiled->root), "the map has no width or no height");
    if (cells > PATHSHM_MAX_CELLS || MIN(tiled->left, tiled->top) < INT32_MIN)
        return TOO_LARGE(in, 0, "the map spans %lldx%lld cells, and the limit is %u", width, height,
                         PATHSHM_MAX_CELLS);
    if (cells > FREE_CELLS + CELLS_PER_TILE * (double)stored)
        return BAD_FILE(in, 0, "the map spans %lldx%lld cells, but has data for only %llu", width,
                        height, (unsigned long long)stored);
    TRY(placed(in, 0, pathshm_map_grid(width, height, NULL, map, in->error)));
    tiled->map = *map;
    if (tiled->options->origin) {
        tiled->options->origin[0] = (int32_t)tiled->left;
        tiled->options->origin[1] = (int32_t)tiled->top;
    }
    return PATHSHM_OK;
}

/* A door drawn over a wall is a door. Cells between 0,0 and the extent only keep the coordinates
 * the same as Tiled's. */
static void settle_cells(const tiled_map *tiled, box extent) {
    pathshm_map *map = tiled->map;
    for (size_t y = 0, cell = 0; y < map->height; y++) {
        for (size_t x = 0; x < map->width; x++, cell++) {
            bool outside = (int64_t)x < extent.left || (int64_t)y < extent.top;
            if (outside || map->doors[cell] == WALL_BIT)
                map->costs[cell] = 0;
            map->doors[cell] &= outside ? 0 : DOOR_BIT;
        }
    }
}

static pathshm_status interpret(tiled_map *tiled, pathshm_map **map) {
    tile_pass pass = {
        .tiled = tiled, .visit = measure_tile, .blocks = EMPTY_BOX, .tiles = EMPTY_BOX};
    TRY(read_header(tiled, &pass.declared));
    TRY(collect_layers(tiled));
    TRY(collect_tilesets(tiled));
    const tiled_layer *layers = tiled->layers.items;
    for (size_t i = 0; i < tiled->layers.count; i++)
        if (has_tiles(&layers[i]))
            TRY(visit_layer(&pass, &layers[i]));
    box extent = find_extent(&pass);
    TRY(create_grid(tiled, extent, pass.stored, map));
    pass.visit = paint_tile;
    pass.stored = 0;
    for (size_t i = 0; i < tiled->layers.count; i++)
        if (layers[i].walls || layers[i].doors || needs_properties(tiled))
            TRY(has_tiles(&layers[i]) ? visit_layer(&pass, &layers[i])
                                      : paint_objects(tiled, &layers[i]));
    settle_cells(tiled, extent);
    return check_properties_seen(tiled);
}

static const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

static pathshm_status read_tiled(const source *in, const pathshm_read_options *options,
                                 pathshm_status (*parse)(const source *, json_t **),
                                 pathshm_map **map) {
    json_t *root;
    pathshm_status status = parse(in, &root);
    tiled_map tiled = {.in = in,
                       .options = options,
                       .root = root,
                       .properties = {unless_empty(options->wall_property),
                                      unless_empty(options->door_property),
                                      unless_empty(options->cost_property)}};
    if (status == PATHSHM_OK)
        status = interpret(&tiled, map);
    free_tilesets_and_templates(&tiled);
    dictionary_free(&tiled.property_names);
    free(tiled.layers.items);
    json_decref(root);
    return status;
}

pathshm_status read_tmx(const source *in, const pathshm_read_options *options, pathshm_map **map) {
    return read_tiled(in, options, parse_tiled_xml, map);
}

pathshm_status read_tiled_json(const source *in, const pathshm_read_options *options,
                               pathshm_map **map) {
    return read_tiled(in, options, parse_json, map);
}
