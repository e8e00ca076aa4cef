/* Lower bounds on the cost between two nodes. They hold whatever nodes are edited, and are weaker
 * while an arc is lighter than it was built. */
#ifndef PATHSHM_MAP_BOUNDS_H
#define PATHSHM_MAP_BOUNDS_H

#include "map/terrain.h"

#include <stdlib.h>

/* The cost of walking over open ground of cost 1. */
static inline uint64_t grid_distance(const graph *map, point a, point b) {
    uint64_t dx = (uint64_t)abs(a.x - b.x), dy = (uint64_t)abs(a.y - b.y);
    return MAX(dx, dy) * GRID_UNIT +
           MIN(dx, dy) * map->rules.sideways[quadrant_of(a.x - b.x, a.y - b.y)];
}

/* Exact on square cells. The map has coordinates. */
static inline double squared_distance(const graph *map, pathshm_node a, pathshm_node b) {
    if (is_grid(map)) {
        point one = grid_point(map, a), other = grid_point(map, b);
        double dx = one.x - other.x, dy = one.y - other.y;
        return dx * dx + dy * dy + (map->rules.hex ? dx * dy : 0);
    }
    const double *one = map->positions + 3 * (size_t)a, *other = map->positions + 3 * (size_t)b;
    double dx = one[0] - other[0], dy = one[1] - other[1], dz = one[2] - other[2];
    return dx * dx + dy * dy + dz * dz;
}

static inline double straight_distance(const graph *map, pathshm_node a, pathshm_node b) {
    return __builtin_sqrt(squared_distance(map, a, b));
}

/* The least that a path over a shortcut costs, from anywhere to `end` (FORWARD), or from `end` to
 * anywhere (BACKWARD). */
static inline uint64_t shortcut_bound(const map_terrain *terrain, pathshm_node end, direction way) {
    const graph *map = terrain->map;
    uint32_t cheapest = terrain->undercut ? 0 : map->facts.cheapest_shortcut;
    if (cheapest == NO_SHORTCUT || !map->shortcut_gap[FORWARD])
        return NO_PATH;
    return (uint64_t)cheapest + map->shortcut_gap[reversed(way)][end];
}

/* Consistent, as A* needs: along an arc it falls by no more than the arc's cost. */
static inline uint64_t lower_bound(const map_terrain *terrain, pathshm_node from, pathshm_node to) {
    const graph *map = terrain->map;
    if (!is_grid(map)) {
        if (map->mesh)
            return points_apart(point_of(map->mesh, from), point_of(map->mesh, to));
        if (!map->positions || terrain->undercut)
            return 0;
        double bound = straight_distance(map, from, to) * map->facts.cost_per_distance;
        return bound < 0x1p60 ? (uint64_t)bound : UINT64_C(1) << 60;
    }
    uint64_t walk = grid_distance(map, grid_point(map, from), grid_point(map, to));
    uint64_t shortcut = shortcut_bound(terrain, to, FORWARD);
    return shortcut == NO_PATH ? walk : MIN(walk, map->shortcut_gap[FORWARD][from] + shortcut);
}

#endif
