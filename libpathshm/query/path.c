/* The queries between two nodes. */
#include "base/status.h"
#include "query/exact.h"
#include "query/workspace.h"

static pathshm_status find(query *asked, pathshm_node from, pathshm_node to, bool want_route) {
    TRY(graph_check_node(asked->land.map, to, asked->error));
    if (asked->options.mode == PATHSHM_EXACT)
        return exact_route(asked, from, to, want_route);
    if (!is_grid(asked->land.map))
        return FAIL(asked->error, PATHSHM_BAD_ARGUMENT, "B* needs a grid, and this is a graph");
    return bstar_route(asked, from, to, want_route);
}

pathshm_status pathshm_path(pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options, pathshm_node *path, size_t capacity,
                            pathshm_result *result) {
    query asked;
    if (result)
        *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    TRY(query_begin(&asked, cache, result && (path || !capacity), from, options));
    pathshm_status status = find(&asked, from, to, true);
    result->source = asked.source;
    result->expanded = asked.expanded;
    TRY(status);
    const route *found = &asked.work->route;
    result->cost = query_map_units(&asked, found->cost);
    result->end = to;
    result->length = route_length(found);
    if (result->length > capacity)
        return PATHSHM_SHORT_BUFFER;
    route_write(found, asked.land.map, path);
    return PATHSHM_OK;
}

pathshm_status pathshm_distance(pathshm *cache, pathshm_node from, pathshm_node to,
                                const pathshm_options *options, double *cost) {
    query asked;
    TRY(query_begin(&asked, cache, cost != NULL, from, options));
    TRY(find(&asked, from, to, false));
    *cost = query_map_units(&asked, asked.work->route.cost);
    return PATHSHM_OK;
}

pathshm_status pathshm_next_step(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options, pathshm_node *next) {
    query asked;
    TRY(query_begin(&asked, cache, next != NULL, from, options));
    TRY(find(&asked, from, to, true));
    *next = route_next_step(&asked.work->route, asked.land.map);
    return PATHSHM_OK;
}

pathshm_status pathshm_reachable(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options) {
    double cost;
    return pathshm_distance(cache, from, to, options, &cost);
}
