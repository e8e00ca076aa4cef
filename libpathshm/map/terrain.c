#include "map/terrain.h"

#include "map/grid/lanes.h"

bool line_is_even(const map_terrain *terrain, point from, unsigned heading, uint32_t steps,
                  uint8_t ground) {
    if (steps && ground == 1 && terrain->lanes && !terrain->private)
        return lane_is_plain(terrain, from, heading, steps);
    const graph *map = terrain->map;
    if (steps && ground_at(terrain, grid_node(map, from)) != ground)
        return false;
    for (; steps; steps--, from = point_moved(from, heading, 1)) {
        pathshm_node next = grid_neighbour(map, from, heading);
        if (next == PATHSHM_NO_NODE || ground_at(terrain, next) != ground ||
            !step_is_clear(terrain, grid_node(map, from), heading))
            return false;
    }
    return true;
}

static void find_grid_steps(arc_walk *walk, direction way) {
    const map_terrain *terrain = walk->terrain;
    point at = grid_point(terrain->map, walk->origin);
#pragma GCC unroll 8
    for (unsigned heading = 0; heading < HEADINGS; heading++) {
        pathshm_node cell = walk->cells[heading] = grid_neighbour(terrain->map, at, heading);
        walk->around[heading] = cell == PATHSHM_NO_NODE ? 0 : ground_at(terrain, cell);
        if (walk->around[heading] &&
            (way == FORWARD ? step_is_clear(terrain, walk->origin, heading)
                            : step_is_clear(terrain, cell, opposite(heading))))
            walk->headings_left |= 1u << heading;
    }
}

void arcs_begin(arc_walk *walk, const map_terrain *terrain, pathshm_node node, direction way) {
    *walk = (arc_walk){.terrain = terrain, .origin = node, .ground = ground_at(terrain, node)};
    if (!walk->ground)
        return;
    if (is_grid(terrain->map))
        find_grid_steps(walk, way);
    walk->stored = graph_arcs(terrain->map, node, way);
}

void visit_neighbourhood(const graph *map, pathshm_node node,
                         void (*visit)(void *context, pathshm_node near), void *context) {
    visit(context, node);
    if (is_grid(map)) {
        point at = grid_point(map, node);
        for (unsigned heading = 0; heading < HEADINGS; heading++) {
            pathshm_node near = grid_neighbour(map, at, heading);
            if (near != PATHSHM_NO_NODE && graph_has(map, near))
                visit(context, near);
        }
    }
    for (unsigned way = FORWARD; way <= is_directed(map); way++)
        for (arc_span span = graph_arcs(map, node, way); span.next != span.end; span.next++)
            visit(context, span.next->node);
}
