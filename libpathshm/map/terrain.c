#include "map/terrain.h"

#include "map/grid/lanes.h"
#include "map/state.h"

uint8_t overlay_ground(const map_terrain *terrain, pathshm_node node) {
    const overlay *private = terrain->private;
    if (private->avoided && table_get(private->avoided, node, 0))
        return 0;
    uint32_t patch = private->patches ? table_get(private->patches, node, 0) : 0;
    if (!patch && node != private->opened)
        return atomic_load_explicit(&terrain->ground[node], memory_order_relaxed);
    const _Atomic uint32_t *shared = &private->states[graph_index(terrain->map, node)];
    uint32_t state = state_patched(atomic_load_explicit(shared, memory_order_relaxed), patch);
    return node == private->opened ? (uint8_t)state : state_ground(state);
}

bool line_is_even(const map_terrain *terrain, point from, unsigned heading, uint32_t steps,
                  uint8_t ground) {
    if (steps && ground == 1 && terrain->lanes && !terrain->private)
        return lane_is_plain(terrain, from, heading, steps);
    pathshm_node node = grid_node(terrain->map, from);
    if (steps && ground_at(terrain, node) != ground)
        return false;
    for (uint32_t stride = grid_stride(terrain->map, heading); steps; steps--, node += stride)
        if (ground_at(terrain, node + stride) != ground ||
            !step_clears_corners(terrain, node, heading))
            return false;
    return true;
}

static void find_grid_steps(arc_walk *walk) {
    const graph *map = walk->terrain->map;
    point at = grid_point(map, walk->origin);
#pragma GCC unroll 8
    for (unsigned heading = 0; heading < HEADINGS; heading++) {
        bool possible = (map->facts.moves == 8 || !(heading & 1)) &&
                        grid_holds(map, point_moved(at, heading, 1));
        uint8_t ground =
            possible ? ground_at(walk->terrain, walk->origin + grid_stride(map, heading)) : 0;
        walk->around[heading] = ground;
        if (ground && step_clears_corners(walk->terrain, walk->origin, heading))
            walk->headings_left |= 1u << heading;
    }
}

void arcs_begin(arc_walk *walk, const map_terrain *terrain, pathshm_node node, direction way) {
    *walk = (arc_walk){.terrain = terrain, .origin = node, .ground = ground_at(terrain, node)};
    if (!walk->ground)
        return;
    if (is_grid(terrain->map))
        find_grid_steps(walk);
    walk->stored = graph_arcs(terrain->map, node, way);
}

void visit_neighbourhood(const graph *map, pathshm_node node,
                         void (*visit)(void *context, pathshm_node near), void *context) {
    visit(context, node);
    if (is_grid(map)) {
        point at = grid_point(map, node);
        for (unsigned heading = 0; heading < HEADINGS; heading += 8 / map->facts.moves) {
            pathshm_node near = node + grid_stride(map, heading);
            if (grid_holds(map, point_moved(at, heading, 1)) && graph_has(map, near))
                visit(context, near);
        }
    }
    for (unsigned way = FORWARD; way <= is_directed(map); way++)
        for (arc_span span = graph_arcs(map, node, way); span.next != span.end; span.next++)
            visit(context, span.next->node);
}
