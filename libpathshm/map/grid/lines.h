/* Straight lines on a grid, whatever their ground costs. Every line must stay within the
 * box of two cells' points; on hexagons it may still leave the map there, and is then cut short. */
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

/* Whether a step has one stride everywhere, and the ground alone decides if it is legal.
 * Inner loops are compiled once for that, and once for any grid. */
static inline bool grid_is_regular(const map_terrain *terrain) {
    return !terrain->fences && !terrain->map->rules.hex;
}

/* For a regular grid. `ground` is the terrain's, held in a register. */
static inline bool cell_is_open(const _Atomic uint8_t *ground, pathshm_node node) {
    return atomic_load_explicit(&ground[node], memory_order_relaxed);
}

/* Whether one step is legal, on any grid. `from` is taken as open. */
static inline bool step_is_legal(const map_terrain *terrain, point from, unsigned heading) {
    pathshm_node next = grid_neighbour(terrain->map, from, heading);
    return next != PATHSHM_NO_NODE && ground_at(terrain, next) &&
           step_is_clear(terrain, grid_node(terrain->map, from), heading);
}

/* Whether a diagonal step that way is shorter than two straight ones. */
static inline bool diagonal_helps(const graph *map, int32_t dx, int32_t dy) {
    return map->rules.sideways[quadrant_of(dx, dy)] < GRID_UNIT;
}

/* How many of the line's steps are legal before the first that is not. `from` is taken as open,
 * and the rules allow the heading. */
uint32_t line_open_steps(const map_terrain *terrain, point from, grid_line along);

/* The cost of walking the line, or NO_PATH if one of its cells is closed or a fence crosses it.
 * Corners are not tested. */
uint64_t line_cost(const map_terrain *terrain, point from, grid_line along);

/* Whether a shortest walk with one bend at most is legal. `*bend` may be one of its ends. */
bool direct_walk_is_open(const map_terrain *terrain, point from, point to, point *bend);

#endif
