/* Lower bounds on the cost between two nodes. They hold whatever is edited. */
#ifndef PATHSHM_MAP_BOUNDS_H
#define PATHSHM_MAP_BOUNDS_H

#include "map/graph.h"

#include <stdlib.h>

/* What moving one cell along the shorter axis adds to a walk along the longer one. */
static inline uint32_t grid_sideways_cost(const graph *map) {
    return map->facts.moves == 8 ? 2 * DIAGONAL_WEIGHT - GRID_UNIT : GRID_UNIT;
}

/* The cost of walking over open ground of cost 1. */
static inline uint64_t grid_distance(const graph *map, point a, point b) {
    uint64_t dx = (uint64_t)abs(a.x - b.x), dy = (uint64_t)abs(a.y - b.y);
    return MAX(dx, dy) * GRID_UNIT + MIN(dx, dy) * grid_sideways_cost(map);
}

static inline double straight_distance(const double *positions, pathshm_node a, pathshm_node b) {
    double dx = positions[2 * (size_t)a] - positions[2 * (size_t)b];
    double dy = positions[2 * (size_t)a + 1] - positions[2 * (size_t)b + 1];
    return __builtin_sqrt(dx * dx + dy * dy);
}

/* The least that a path over a shortcut costs, from anywhere to `end` (FORWARD), or from `end` to
 * anywhere (BACKWARD). */
static inline uint64_t shortcut_bound(const graph *map, pathshm_node end, direction way) {
    if (map->facts.cheapest_shortcut == NO_SHORTCUT)
        return NO_PATH;
    return (uint64_t)map->facts.cheapest_shortcut + map->shortcut_gap[reversed(way)][end];
}

/* Consistent, as A* needs: along an arc it falls by no more than the arc's cost. */
static inline uint64_t lower_bound(const graph *map, pathshm_node from, pathshm_node to) {
    if (!is_grid(map)) {
        if (!map->positions)
            return 0;
        double bound = straight_distance(map->positions, from, to) * map->facts.cost_per_distance;
        return bound < 0x1p60 ? (uint64_t)bound : UINT64_C(1) << 60;
    }
    uint64_t walk = grid_distance(map, grid_point(map, from), grid_point(map, to));
    if (map->facts.cheapest_shortcut == NO_SHORTCUT)
        return walk;
    uint64_t shortcut = map->shortcut_gap[FORWARD][from] + shortcut_bound(map, to, FORWARD);
    return MIN(walk, shortcut);
}

#endif
