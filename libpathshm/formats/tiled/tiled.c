/* Maps from the Tiled editor. A first pass over the tiles checks them and finds the map's extent,
 * so that nothing is allocated on a header's word; a second paints the cells. */
#include "formats/tiled/data.h"
#include "formats/tiled/doubts.h"
#include "formats/tiled/readers.h"
#include "formats/tiled/xml.h"

#include <stdlib.h>

/* A map may be this large with no tile data at all, and sixteen times what its data covers. */
#define FREE_CELLS (1u << 22)
#define CELLS_PER_TILE 16
#define MAX_TILES (1ull << 30) /* in all layers */

typedef struct tiled_map {
    const source *in;
    const pathshm_read_options *options;
    const json_t *root;
    layout shape;
    property_reader properties;
    layer_list layers;
    tile_library library;
    tile_choice wall_tiles;
    cell_grid cells;
    painter brush;
} tiled_map;

typedef struct tile_pass {
    tiled_map *tiled;
    const tiled_layer *layer;
    tile_visitor *visit;
    box declared, blocks, tiles;
    uint64_t stored;
    bool has_chunks, has_ground;
} tile_pass;

static spot as_shown(const tile_pass *pass, int64_t x, int64_t y) {
    return shifted_tile(&pass->tiled->shape, (spot){x, y}, pass->layer->offset);
}

static pathshm_status measure_tile(void *context, int64_t x, int64_t y, uint32_t id) {
    (void)id;
    tile_pass *pass = context;
    enclose(&pass->tiles, as_shown(pass, x, y), 1, 1);
    pass->has_ground |= !pass->layer->walls && !pass->layer->doors;
    return PATHSHM_OK;
}

static pathshm_status paint_visited(void *context, int64_t x, int64_t y, uint32_t id) {
    tile_pass *pass = context;
    return paint_tile(&pass->tiled->brush, pass->layer, (spot){x, y}, id);
}

static pathshm_status visit_block(tile_pass *pass, const json_t *element) {
    const source *in = pass->tiled->in;
    tile_block block = {pass->layer->element, element, 0, 0, pass->declared.right,
                        pass->declared.bottom};
    TRY(get_whole(in, element, "x", INT32_MIN, &block.x));
    TRY(get_whole(in, element, "y", INT32_MIN, &block.y));
    TRY(get_whole(in, element, "width", 1, &block.width));
    TRY(get_whole(in, element, "height", 1, &block.height));
    uint64_t count = (uint64_t)block.width * (uint64_t)block.height;
    if (count > PATHSHM_MAX_CELLS || count > MAX_TILES - pass->stored)
        return TOO_LARGE(
            in, line_in(element), "%lldx%lld tiles, and the limits are %u a layer and %llu in all",
            (long long)block.width, (long long)block.height, PATHSHM_MAX_CELLS, MAX_TILES);
    pass->stored += count;
    enclose(&pass->blocks, as_shown(pass, block.x, block.y), block.width, block.height);
    return visit_tiles(in, &block, pass->visit, pass);
}

static pathshm_status visit_layer(tile_pass *pass, const tiled_layer *layer) {
    const json_t *chunks = json_object_get(layer->element, "chunks");
    const json_t *infinite = json_object_get(pass->tiled->root, "infinite");
    const char *text = get_text(layer->element, "data");
    double flag;
    pass->layer = layer;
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
    span type = span_of(get_text(root, "type"));
    if (is_one_of(type, "tileset template world"))
        return BAD_FILE(in, 0, "this is a Tiled %.*s, not a map", SHOWN(type));
    if (type.length ? !is_one_of(type, "map") : !json_is_array(json_object_get(root, "layers")))
        return BAD_FILE(in, 0, "this is %s, but not a map from Tiled",
                        line_in(root) ? "XML" : "JSON");
    TRY(read_layout(in, root, &tiled->shape));
    TRY(get_whole(in, root, "width", 0, &declared->right));
    return get_whole(in, root, "height", 0, &declared->bottom);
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
    spot size = place_grid(&tiled->shape, extent), origin = tiled->shape.origin;
    long long width = size.x, height = size.y;
    double cells = (double)width * (double)height;
    if (cells == 0)
        return BAD_FILE(in, line_in(tiled->root), "the map has no width or no height");
    if (cells > PATHSHM_MAX_CELLS || MIN(origin.x, origin.y) < INT32_MIN ||
        MAX(origin.x, origin.y) > INT32_MAX)
        return TOO_LARGE(in, 0, "the map spans %lldx%lld cells, and the limit is %u", width, height,
                         PATHSHM_MAX_CELLS);
    if (cells > FREE_CELLS + CELLS_PER_TILE * (double)stored)
        return BAD_FILE(in, 0, "the map spans %lldx%lld cells, but has data for only %llu", width,
                        height, (unsigned long long)stored);
    TRY(placed(in, 0, pathshm_map_grid(width, height, NULL, map, in->error)));
    pathshm_frame frame = {(int32_t)origin.x,
                           (int32_t)origin.y,
                           tiled->shape.tile_size.x,
                           tiled->shape.tile_size.y,
                           {0}};
    TRY(placed(in, 0, pathshm_map_set_frame(*map, &frame, in->error)));
    if (hex_layout(&tiled->shape))
        TRY(placed(in, 0, pathshm_map_set_hex(*map, hex_layout(&tiled->shape), in->error)));
    if (tiled->options->origin && tiled->shape.kind != STAGGERED) {
        tiled->options->origin[0] = frame.origin_x;
        tiled->options->origin[1] = frame.origin_y;
    }
    return cells_create(&tiled->cells, in, &tiled->shape, *map);
}

static bool has_tile_shapes(tile_library *library) {
    for (size_t i = 0; i < library->sets.count; i++)
        if (try_tileset(library, &library->sets.items[i]) && library->sets.items[i].has_shapes)
            return true;
    return false;
}

/* Unless the options name the walls, they are the layers that are named so, or else the shapes of
 * the tiles. `*shapes_only` says that nothing else marks any. */
static pathshm_status choose_walls(tiled_map *tiled, bool *shapes_only) {
    const pathshm_read_options *options = tiled->options;
    const property_reader *properties = &tiled->properties;
    TRY(want_properties(&tiled->properties, tiled->in, options));
    TRY(choose_tiles(&tiled->wall_tiles, tiled->in, options->wall_tiles));
    bool sides = properties->wanted[ENTER] || properties->wanted[EXIT] || properties->wanted[SIDES];
    if (sides && tiled->shape.kind == HEXAGONAL)
        return BAD_OPTION(tiled->in, "hexagons have no sides up, down, left and right to bar; draw "
                                     "lines, and give --fences");
    bool unnamed =
        !options->wall_layers && !properties->wanted[WALL] && !chooses_numbers(&tiled->wall_tiles);
    TRY(collect_layers(&tiled->layers, tiled->in, tiled->root, options, &tiled->properties,
                       unnamed));
    TRY(collect_tilesets(&tiled->library, tiled->root));
    tiled->brush.by_default = unnamed;
    bool unmarked = unnamed && !tiled->layers.any_walls;
    tiled->brush.shapes =
        options->flags & PATHSHM_READ_TILE_SHAPES || (unmarked && has_tile_shapes(&tiled->library));
    *shapes_only = unmarked && !tiled->wall_tiles.none && !sides;
    return *shapes_only && !tiled->brush.shapes ? ask_for_walls(&tiled->brush, &tiled->layers)
                                                : PATHSHM_OK;
}

static pathshm_status choose_big_tiles(const tiled_map *tiled, big_tile_rule *rule) {
    span given = span_of(tiled->options->big_tiles ? tiled->options->big_tiles : "");
    if (given.length && !is_one_of(given, "cell picture"))
        return BAD_OPTION(tiled->in, "--big-tiles is cell or picture, not \"%.*s\"", SHOWN(given));
    *rule = !given.length              ? BIG_IF_ON_GRID
            : is_one_of(given, "cell") ? BIG_TAKE_CELL
                                       : BIG_TAKE_PICTURE;
    return PATHSHM_OK;
}

static void summarise_choices(const tiled_map *tiled) {
    const source *in = tiled->in;
    if (tiled->properties.wanted[WALL])
        summarise(in, "walls by the property %.100s", tiled->properties.wanted[WALL]);
    if (tiled->wall_tiles.matched || tiled->wall_tiles.none)
        summarise(in, "walls by the tiles %.100s", tiled->options->wall_tiles);
    if (tiled->brush.drew_shapes)
        summarise(in, "walls from the tiles' collision shapes");
    summarise_layout(in, &tiled->shape);
}

static pathshm_status interpret(tiled_map *tiled, pathshm_map **map) {
    tile_pass pass = {
        .tiled = tiled, .visit = measure_tile, .blocks = EMPTY_BOX, .tiles = EMPTY_BOX};
    bool shapes_only;
    TRY(read_header(tiled, &pass.declared));
    TRY(choose_big_tiles(tiled, &tiled->brush.big_tiles));
    TRY(choose_walls(tiled, &shapes_only));
    const tiled_layer *layers = tiled->layers.all.items;
    for (size_t i = 0; i < tiled->layers.all.count; i++)
        if (has_tiles(&layers[i]))
            TRY(visit_layer(&pass, &layers[i]));
    box extent = find_extent(&pass);
    TRY(create_grid(tiled, extent, pass.stored, map));
    pass.visit = paint_visited;
    pass.stored = 0;
    for (size_t i = 0; i < tiled->layers.all.count; i++)
        TRY(has_tiles(&layers[i]) ? visit_layer(&pass, &layers[i])
                                  : paint_objects(&tiled->brush, &layers[i]));
    if (shapes_only && !tiled->brush.drew_shapes)
        return ask_for_walls(&tiled->brush, &tiled->layers);
    unsigned open_marks;
    TRY(cells_settle(&tiled->cells, extent, tiled->wall_tiles.none, &open_marks));
    TRY(check_other_walls(&tiled->brush, open_marks,
                          shapes_only && !(tiled->options->flags & PATHSHM_READ_TILE_SHAPES)));
    summarise_choices(tiled);
    warn_of_doubts(&tiled->brush, open_marks);
    if (!tiled->options->wall_tiles)
        warn_of_void(&tiled->brush);
    /* A tileset that this level does not use can still show that a property's name is right. */
    for (size_t i = 0; i < tiled->library.sets.count && !all_properties_seen(&tiled->properties);
         i++)
        try_tileset(&tiled->library, &tiled->library.sets.items[i]);
    return check_properties_seen(&tiled->properties, tiled->in);
}

static pathshm_status read_tiled(const source *in, const pathshm_read_options *options,
                                 pathshm_status (*parse)(const source *, json_t **),
                                 pathshm_map **map) {
    json_t *root;
    pathshm_status status = parse(in, &root);
    tiled_map tiled = {.in = in, .options = options, .root = root};
    tiled.library = (tile_library){.in = in, .properties = &tiled.properties};
    tiled.brush = (painter){.in = in,
                            .shape = &tiled.shape,
                            .cells = &tiled.cells,
                            .library = &tiled.library,
                            .wall_tiles = &tiled.wall_tiles,
                            .fences = options->flags & PATHSHM_READ_FENCES};
    if (status == PATHSHM_OK)
        status = interpret(&tiled, map);
    cells_free(&tiled.cells);
    free_tile_library(&tiled.library);
    dictionary_free(&tiled.properties.names);
    free(tiled.wall_tiles.ranges.items);
    free(tiled.layers.all.items);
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
