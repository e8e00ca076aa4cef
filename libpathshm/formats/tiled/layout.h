/* Where the tiles of a Tiled map lie, on the screen and in our grid.
 *
 * A tile has the coordinates that Tiled shows. A cell has the same, less `origin`; but the diamonds
 * of a staggered map are a square grid turned by 45 degrees, so its cells are numbered as those of
 * an isometric map are. The plane is the screen, stretched so that each cell is a unit square;
 * hexagons become bricks there. */
#ifndef PATHSHM_FORMATS_TILED_LAYOUT_H
#define PATHSHM_FORMATS_TILED_LAYOUT_H

#include "formats/text/element.h"
#include "formats/tiled/raster.h"

typedef struct spot {
    int64_t x, y;
} spot;

typedef struct box {
    int64_t left, top, right, bottom; /* the last two are just outside */
} box;

#define EMPTY_BOX ((box){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN})

void enclose(box *bounds, spot corner, int64_t width, int64_t height);

typedef enum orientation {
    ORTHOGONAL,
    ISOMETRIC,
    STAGGERED,
    HEXAGONAL
} orientation;

typedef struct layout {
    orientation kind;
    point tile_size;
    bool by_columns, even; /* which tiles of the last two kinds are shifted */
    point pitch;           /* half the way to the next tile, or all of it to the next shifted one */
    point centre;          /* of a tile, from the corner of its bounding box */
    spot origin;
} layout;

pathshm_status read_layout(const source *in, const json_t *root, layout *out);

/* Sets the origin for a map of the tiles in `extent`, and returns the grid's width and height. */
spot place_grid(layout *shape, box extent);

spot tile_to_cell(const layout *shape, spot tile);
spot cell_to_tile(const layout *shape, spot cell);

/* The top left of the tile's bounding box on the screen. */
point tile_corner(const layout *shape, spot tile);

/* The tile under the centre of one that is drawn `pixels` away. It stays where it is on a tie. */
spot shifted_tile(const layout *shape, spot tile, point pixels);

/* Objects on an isometric map have coordinates of their own. */
point object_to_screen(const layout *shape, point position);

point screen_to_plane(const layout *shape, point pixels);

/* 1 if a hexagon's row or column is shifted, and otherwise 0. */
int cell_shift(const layout *shape, spot cell);
point cell_centre(const layout *shape, spot cell);

/* A PATHSHM_HEX_ value, or 0. */
unsigned hex_layout(const layout *shape);

/* Tells how to get from a staggered map's tiles to its cells. */
void summarise_layout(const source *in, const layout *shape);

#endif
