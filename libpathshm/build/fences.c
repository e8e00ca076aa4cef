/* The steps, links and arcs that a map starts with closed, and whether it is directed. */
#include "base/status.h"
#include "build/blueprint.h"

#include <stdlib.h>

static bool cells_touch(const graph *map, closed_step step) {
    point a = grid_cell(map, step.from), b = grid_cell(map, step.to);
    return !map->rules.hex && abs(a.x - b.x) <= 1 && abs(a.y - b.y) <= 1;
}

static bool add_fence(blueprint *plan, pathshm_node cell, unsigned heading) {
    graph *map = &plan->map;
    if (!map->built_fences)
        map->built_fences = blueprint_section(plan, SECTION_BUILT_FENCES, map->facts.node_limit, 1);
    if (!map->built_fences)
        return false;
    map->facts.flags |= GRAPH_FENCES;
    ((uint8_t *)plan->sections[SECTION_BUILT_FENCES])[cell] |= (uint8_t)(1u << heading);
    return true;
}

/* A level's fences may run along walls, and across diagonals that four moves don't have. */
static pathshm_status close_step(blueprint *plan, closed_step step) {
    const graph *map = &plan->map;
    bool on_floor = graph_has(map, step.from) && graph_has(map, step.to);
    unsigned heading = heading_between(map, step.from, step.to);
    uint32_t arc = on_floor ? graph_find_arc(map, step.from, step.to) : NO_INDEX;
    if (arc != NO_INDEX)
        ((uint64_t *)plan->sections[SECTION_BUILT_WEIGHTS])[arc] |= ARC_STARTS_CLOSED;
    if (heading != HEADINGS)
        return !on_floor || add_fence(plan, step.from, heading) ? PATHSHM_OK
                                                                : FAIL_MEMORY(plan->error);
    if (arc != NO_INDEX || (is_grid(map) && cells_touch(map, step)))
        return PATHSHM_OK;
    return FAIL(plan->error, PATHSHM_BAD_ARGUMENT, "the way from %s to %s can't be closed: %s",
                graph_node_text(map, step.from).text, graph_node_text(map, step.to).text,
                is_grid(map) ? "they are not neighbours, and no link leads that way"
                             : "no arc leads that way");
}

static bool has_equal_ways_back(const graph *map, pathshm_node node) {
    for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++) {
        uint32_t back = graph_find_arc(map, span.next->node, node);
        if (back == NO_INDEX || map->built_weights[back] != map->built_weights[span.next->id])
            return false;
    }
    for (unsigned heading = 0; map->built_fences && heading < HEADINGS; heading++)
        if (map->built_fences[node] >> heading & 1 &&
            !(map->built_fences[grid_neighbour(map, grid_point(map, node), heading)] >>
                  opposite(heading) &
              1))
            return false;
    return true;
}

pathshm_status blueprint_fences(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    for (size_t i = 0; i < source->closed.count; i++)
        TRY(close_step(plan, source->closed.items[i]));
    for (pathshm_node node = 0; node < map->facts.node_limit && !is_directed(map); node++)
        if (graph_has(map, node) && !has_equal_ways_back(map, node))
            map->facts.flags |= GRAPH_DIRECTED;
    return PATHSHM_OK;
}
