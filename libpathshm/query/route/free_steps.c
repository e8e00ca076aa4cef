#include "query/route/free_steps.h"

#include "base/status.h"
#include "query/exact.h"
#include "query/workspace.h"

#include <stdlib.h>

typedef struct free_visit {
    pathshm_node node, first_step;
} free_visit;

bool free_walk_allocate(free_walk *work, const graph *map) {
    if (!(has_arcs(map)))
        return true;
    work->visits = malloc(map->facts.node_count * sizeof *work->visits);
    work->positions = calloc(map->facts.node_count, sizeof *work->positions);
    return work->visits && work->positions;
}

void free_walk_free(free_walk *work) {
    free(work->visits);
    free(work->positions);
}

static bool step_is_free(const map_terrain *terrain, pathshm_node from, pathshm_node to) {
    arc_walk walk;
    for (arcs_begin(&walk, terrain, from, FORWARD); arcs_next(&walk);)
        if (walk.node == to && walk.cost == 0)
            return true;
    return false;
}

static void visit_once(free_walk *work, const graph *map, size_t *count, free_visit visit) {
    uint32_t *position = &work->positions[graph_index(map, visit.node)];
    if (*position < *count && work->visits[*position].node == visit.node)
        return;
    *position = (uint32_t)*count;
    work->visits[(*count)++] = visit;
}

/* PATHSHM_OK if the arc, which has a cost, begins a way to `end` that costs `total` at most. */
static pathshm_status try_arc(query_context *query, const arc_walk *arc, pathshm_node end,
                              uint64_t total) {
    if (arc->cost > total)
        return PATHSHM_OVER_LIMIT;
    query->limit = total - arc->cost;
    return exact_route(query, arc->node, end, false);
}

pathshm_status choose_free_step(query_context *query, pathshm_node from, pathshm_node end,
                                pathshm_node *next) {
    if (!step_is_free(&query->terrain, from, *next))
        return PATHSHM_OK;
    free_walk *work = &query->work->free_walk;
    uint64_t total = query->work->route.cost;
    size_t count = 0;
    visit_once(work, query->terrain.map, &count, (free_visit){from, from});
    for (size_t i = 0; i < count; i++) {
        arc_walk arc;
        for (arcs_begin(&arc, &query->terrain, work->visits[i].node, FORWARD); arcs_next(&arc);) {
            free_visit onward = {arc.node, i ? work->visits[i].first_step : arc.node};
            pathshm_status status = arc.cost          ? try_arc(query, &arc, end, total)
                                    : arc.node == end ? PATHSHM_OK
                                                      : PATHSHM_UNREACHABLE;
            if (status == PATHSHM_OK)
                *next = onward.first_step;
            if (status <= PATHSHM_OK || status == PATHSHM_OVER_BUDGET)
                return status;
            if (!arc.cost)
                visit_once(work, query->terrain.map, &count, onward);
        }
    }
    /* Only an edit leads here, and the route's own step is still a fair answer. */
    return PATHSHM_OK;
}
