#include "map/grid/lanes.h"

#include "base/crash_point.h"

static inline void update_step(_Atomic uint64_t *lanes, const terrain *land, point at,
                               unsigned heading) {
    const graph *map = land->map;
    if (!grid_holds(map, at) || !grid_holds(map, point_moved(at, heading, 1)))
        return;
    pathshm_node node = grid_node(map, at);
    uint64_t plain = ground_at(land, node) == 1 &&
                     ground_at(land, node + grid_stride(map, heading)) == 1 &&
                     step_clears_corners(land, node, heading);
    size_t bit = lane_bit(map, at, heading);
    uint64_t word = atomic_load_explicit(&lanes[bit / 64], memory_order_relaxed);
    if ((word >> bit % 64 & 1) != plain)
        SHARED_STORE(&lanes[bit / 64], word ^ UINT64_C(1) << bit % 64, memory_order_relaxed);
}

void lanes_update(_Atomic uint64_t *lanes, const terrain *land, pathshm_node node) {
    if (!is_grid(land->map))
        return;
    point at = grid_point(land->map, node);
#pragma GCC unroll 4
    for (unsigned heading = 0; heading < LANE_PLANES; heading++) {
        point behind = {at.x - HEADING_X[heading], at.y - HEADING_Y[heading]};
        update_step(lanes, land, at, heading);
        update_step(lanes, land, behind, heading);
        if (heading & 1) {
            update_step(lanes, land, (point){behind.x, at.y}, heading);
            update_step(lanes, land, (point){at.x, behind.y}, heading);
        }
    }
}

void lanes_fill(_Atomic uint64_t *lanes, const terrain *land) {
    const graph *map = land->map;
    for (point at = {0, 0}; at.y < (int32_t)map->is.height; at.y++)
        for (at.x = 0; at.x < (int32_t)map->is.width; at.x++) {
            if (ground_at(land, grid_node(map, at)) != 1)
                continue;
#pragma GCC unroll 4
            for (unsigned heading = 0; heading < LANE_PLANES; heading++)
                update_step(lanes, land, at, heading);
        }
}
