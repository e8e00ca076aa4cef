/* The grid while the layers are painted onto it. Marks only add up, so the order of the layers
 * matters to costs alone, and what the marks mean together is settled once, at the end. */
#ifndef PATHSHM_FORMATS_TILED_CELLS_H
#define PATHSHM_FORMATS_TILED_CELLS_H

#include "build/map.h"
#include "formats/tiled/layout.h"

enum { /* marks */
    MARK_WALL = 1,
    MARK_DOOR = 2,
    MARK_TILE = 4,
    /* What seems to make a wall of it, and was passed over. */
    MARK_UNREAD_SHAPE = 8,
    MARK_UNREAD_PROPERTY = 16,
    MARK_UNREAD_LAYER = 32
};

/* The eight steps, clockwise from east. A side is named by the step that leaves across it. */
extern const spot headings[8];

#define STRAIGHT_HEADINGS 0x55u

/* What something does to the cells under it. */
typedef struct paint {
    uint8_t marks;
    uint8_t cost;              /* or 0 */
    uint8_t no_entry, no_exit; /* a bit for each side */
} paint;

typedef struct cell_grid {
    const source *in;
    const layout *shape;
    pathshm_map *map;
    uint8_t *marks;
    uint8_t *closed; /* for each cell, a bit for each heading */
    uint64_t work, max_work;
    uint32_t open_with_tile, open_without; /* counted by cells_settle() */
} cell_grid;

/* cells_free() is due whatever the result. */
pathshm_status cells_create(cell_grid *grid, const source *in, const layout *shape,
                            pathshm_map *map);
void cells_free(cell_grid *grid);

/* The cell may be off the grid. */
void paint_cell(cell_grid *grid, spot cell, paint with);

/* These take points in the plane. */
pathshm_status paint_area(cell_grid *grid, const point *points, size_t count, paint with);
pathshm_status paint_line(cell_grid *grid, const point *points, size_t count, paint with);

/* Closes every step that touches the line. A cell whose centre lies on it becomes a wall. */
pathshm_status paint_fence(cell_grid *grid, const point *points, size_t count);

/* Gives the map its walls, doors and closed steps. Cells outside `extent` are walls, and so with
 * `need_tiles` are those without a tile. `*open_marks` gets the marks of the cells that are none.
 */
pathshm_status cells_settle(cell_grid *grid, box extent, bool need_tiles, unsigned *open_marks);

#endif
