/* Which cells a shape takes up. Points are in cells, so the cell 0,0 spans 0 to 1 both ways.
 *
 * A shape takes the cells whose centres it covers, and those that its outline enters by more than
 * the slack. So an edge that is a pixel off the grid shuts no doorway, and a thin wall
 * has no holes. */
#ifndef PATHSHM_FORMATS_TILED_RASTER_H
#define PATHSHM_FORMATS_TILED_RASTER_H

#include "base/array.h"

typedef struct point {
    double x, y;
} point;

typedef ARRAY(point) point_array;

#define SLACK 0.125

typedef struct raster {
    uint32_t width, height;
    double slack; /* how far an outline may enter a cell without taking it */
    void (*paint)(void *context, uint32_t x, uint32_t y);
    void *context;
    uint64_t work, max_work; /* drawing stops when the steps so far pass the limit */
} raster;

/* A point, or an open line through several. */
void raster_line(raster *target, const point *points, size_t count);

/* False if memory ran out. */
bool raster_polygon(raster *target, const point *points, size_t count);

#endif
