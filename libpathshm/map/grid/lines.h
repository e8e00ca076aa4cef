/* Straight lines on a grid, whatever their ground costs. Every line must stay on the map. */
#ifndef PATHSHM_MAP_GRID_LINES_H
#define PATHSHM_MAP_GRID_LINES_H

#include "map/terrain.h"

#include <stdlib.h>

static inline bool same_point(point a, point b) {
    return a.x == b.x && a.y == b.y;
}

/* Steps in one heading. */
typedef struct grid_line {
    unsigned heading;
    uint32_t steps;
} grid_line;

/* The two points share a row, a column or a diagonal. */
static inline grid_line line_between(point from, point to) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    return (grid_line){heading_of(dx, dy), (uint32_t)MAX(abs(dx), abs(dy))};
}

/* ground_at() for inner loops, which are compiled once for each value of `overlaid`. `ground` is
 * land->ground, held in a register. */
static inline __attribute__((always_inline)) bool cell_is_open(const map_terrain *terrain,
                                                               const _Atomic uint8_t *ground,
                                                               bool overlaid, pathshm_node node) {
    return overlaid ? overlay_ground(terrain, node)
                    : atomic_load_explicit(&ground[node], memory_order_relaxed);
}

/* How many of the line's steps are legal before the first that is not. `from` is taken as open. */
uint32_t line_open_steps(const map_terrain *terrain, point from, grid_line along);

/* The cost of walking the line, or NO_PATH if one of its cells is closed. Corners are not tested.
 */
uint64_t line_cost(const map_terrain *terrain, point from, grid_line along);

/* Whether a shortest walk with one bend at most is legal. `*bend` may be one of its ends. */
bool direct_walk_is_open(const map_terrain *terrain, point from, point to, point *bend);

/* What lies under the line between two cells' centres. */
typedef struct sighting {
    uint8_t costliest; /* of the cells touched */
    double cost;       /* each cell's cost times the length within it, in fixed point */
} sighting;

/* Whether every cell that the line touches is open, if only at a corner. */
bool line_of_sight(const map_terrain *terrain, point from, point to, sighting *seen);

#endif
