/* Paints tiles and objects onto the cells, where Tiled shows them. */
#ifndef PATHSHM_FORMATS_TILED_PAINTER_H
#define PATHSHM_FORMATS_TILED_PAINTER_H

#include "formats/tiled/cells.h"
#include "formats/tiled/layers.h"
#include "formats/tiled/pictures.h"
#include "formats/tiled/wall_tiles.h"

typedef enum big_tile_rule {
    BIG_IF_ON_GRID,
    BIG_TAKE_CELL,
    BIG_TAKE_PICTURE
} big_tile_rule;

/* A tile as some layer has it. */
typedef struct tile_use {
    uint32_t id; /* with its flip bits */
    const tiled_layer *layer;
    tile_picture picture;
    traits found;
} tile_use;

/* Starts as zero, apart from the fields before `last`. */
typedef struct painter {
    const source *in;
    const layout *shape;
    cell_grid *cells;
    tile_library *library;
    tile_choice *wall_tiles;
    bool fences, shapes;
    bool by_default; /* no option names the walls */
    big_tile_rule big_tiles;
    tile_use last; /* layers have long runs of one tile */
    /* What was met, for the warnings. */
    bool drew_shapes, drew_fences, line_between_cells, big_took_cell, big_took_picture;
    const char *unread_sides, *unread_layer, *unread_objects, *missing_tileset;
    wall_hint unread_wall;
} painter;

/* `tile` is where the layer's data has it. */
pathshm_status paint_tile(painter *brush, const tiled_layer *layer, spot tile, uint32_t id);

pathshm_status paint_objects(painter *brush, const tiled_layer *layer);

#endif
