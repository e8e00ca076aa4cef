#include "map/grid/lanes.h"

#include "base/crash_point.h"

static inline void update_step(_Atomic uint64_t *lanes, const map_terrain *terrain, point at,
                               unsigned heading) {
    const graph *map = terrain->map;
    pathshm_node next = grid_neighbour(map, at, heading);
    if (next == PATHSHM_NO_NODE || !grid_holds(map, at))
        return;
    pathshm_node node = grid_node(map, at);
    uint64_t plain = ground_at(terrain, node) == 1 && ground_at(terrain, next) == 1 &&
                     step_is_clear(terrain, node, heading) &&
                     !(fences_at(terrain, next) >> opposite(heading) & 1);
    size_t bit = lane_bit(map, at, heading);
    uint64_t word = atomic_load_explicit(&lanes[bit / 64], memory_order_relaxed);
    if ((word >> bit % 64 & 1) != plain)
        SHARED_STORE(&lanes[bit / 64], word ^ UINT64_C(1) << bit % 64, memory_order_relaxed);
}

void lanes_update(_Atomic uint64_t *lanes, const map_terrain *terrain, pathshm_node node) {
    if (!is_grid(terrain->map))
        return;
    point at = grid_point(terrain->map, node);
#pragma GCC unroll 4
    for (unsigned heading = 0; heading < LANE_PLANES; heading++) {
        point behind = {at.x - HEADING_X[heading], at.y - HEADING_Y[heading]};
        update_step(lanes, terrain, at, heading);
        update_step(lanes, terrain, behind, heading);
        if (heading & 1) {
            update_step(lanes, terrain, (point){behind.x, at.y}, heading);
            update_step(lanes, terrain, (point){at.x, behind.y}, heading);
        }
    }
}

void lanes_fill(_Atomic uint64_t *lanes, const map_terrain *terrain) {
    const graph *map = terrain->map;
    for (point at = {0, 0}; at.y < map->rules.span.y; at.y++)
        for (at.x = 0; at.x < map->rules.span.x; at.x++) {
            if (!grid_holds(map, at) || ground_at(terrain, grid_node(map, at)) != 1)
                continue;
#pragma GCC unroll 4
            for (unsigned heading = 0; heading < LANE_PLANES; heading++)
                update_step(lanes, terrain, at, heading);
        }
}
