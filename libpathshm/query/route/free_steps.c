#include "query/route/free_steps.h"

#include "query/exact.h"
#include "query/workspace.h"

static bool step_is_free(const map_terrain *terrain, pathshm_node from, pathshm_node to) {
    arc_walk walk;
    for (arcs_begin(&walk, terrain, from, FORWARD); arcs_next(&walk);)
        if (walk.node == to && walk.cost == 0)
            return true;
    return false;
}

/* The table is the queue too. A node's value is the first step toward it, plus 1. */
static bool visit_once(node_table *visits, pathshm_node node, pathshm_node first_step) {
    uint32_t *known = node_table_at(visits, node);
    if (known && !*known)
        *known = first_step + 1;
    return known;
}

/* PATHSHM_OK if the arc, which has a cost, begins a way to `end` that costs `total` at most. */
static pathshm_status try_arc(query_context *query, const arc_walk *arc, pathshm_node end,
                              uint64_t total) {
    if (arc->cost > total)
        return PATHSHM_OVER_LIMIT;
    uint64_t limit = query->limit;
    query->limit = total - arc->cost;
    pathshm_status status = exact_route(query, arc->node, end, false);
    query->limit = limit;
    return status;
}

pathshm_status choose_free_step(query_context *query, pathshm_node from, pathshm_node end,
                                pathshm_node *next) {
    if (!step_is_free(&query->terrain, from, *next))
        return PATHSHM_OK;
    node_table *visits = &query->work->free_walk;
    uint64_t total = query->route->cost;
    node_table_clear(visits);
    bool has_room = visit_once(visits, from, from);
    for (size_t i = 0; has_room && i < visits->entries.count; i++) {
        node_entry visit = visits->entries.items[i];
        arc_walk arc;
        for (arcs_begin(&arc, &query->terrain, visit.node, FORWARD); arcs_next(&arc);) {
            pathshm_node first_step = i ? visit.value - 1 : arc.node;
            pathshm_status status = arc.cost          ? try_arc(query, &arc, end, total)
                                    : arc.node == end ? PATHSHM_OK
                                                      : PATHSHM_UNREACHABLE;
            if (status == PATHSHM_OK)
                *next = first_step;
            if (status <= PATHSHM_OK || status == PATHSHM_OVER_BUDGET)
                return status;
            has_room &= arc.cost || visit_once(visits, arc.node, first_step);
        }
    }
    /* Only an edit leads past the last visit, and the route's own step is still a fair answer. */
    return has_room ? PATHSHM_OK : FAIL_MEMORY(query->error);
}
