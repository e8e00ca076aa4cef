/* The queries that find one path. */
#include "base/status.h"
#include "query/goals/approach.h"
#include "query/exact.h"
#include "query/goals/many.h"
#include "query/route/shape.h"
#include "query/stamp.h"
#include "query/workspace.h"

static inline bool is_found(pathshm_status status) {
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

/* `*end` starts as the goal. */
static inline pathshm_status find(query *asked, const pathshm_options *given, pathshm_node from,
                                  pathshm_node *end, bool want_route) {
    TRY(graph_check_node(asked->land.map, *end, asked->error));
    pathshm_node goal = *end;
    if (!given)
        return exact_route(asked, from, goal, want_route);
    pathshm_status status;
    do
        status = approach_route(asked, from, goal, want_route, end);
    while (query_reopens_start(asked, from));
    return status;
}

static inline __attribute__((always_inline)) pathshm_status
deliver(const query *asked, pathshm_status status, pathshm_node end, pathshm_node *path,
        size_t capacity, pathshm_result *result) {
    result->source = asked->source;
    result->expanded = asked->expanded;
    if (!is_found(status))
        return status;
    const route *found = &asked->work->route;
    result->cost = query_map_units(asked, found->cost);
    result->end = end;
    if (asked->options.shape != PATHSHM_EVERY_NODE && is_grid(asked->land.map))
        result->length = write_waypoints(asked, found, path, capacity);
    else if ((result->length = route_length(found)) <= capacity)
        route_write(found, asked->land.map, path);
    result->stamp = query_stamp(asked);
    return result->length > capacity ? PATHSHM_SHORT_BUFFER : status;
}

pathshm_status pathshm_path(pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options, pathshm_node *path, size_t capacity,
                            pathshm_result *result) {
    query asked;
    if (result)
        *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    TRY(query_begin(&asked, cache, result && (path || !capacity), from, options));
    pathshm_status status = find(&asked, options, from, &to, true);
    return deliver(&asked, status, to, path, capacity, result);
}

pathshm_status pathshm_nearest(pathshm *cache, pathshm_node from, const pathshm_node *targets,
                               size_t count, const pathshm_options *options, pathshm_node *path,
                               size_t capacity, pathshm_result *result) {
    query asked;
    if (result)
        *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    bool complete = result && (path || !capacity) && (targets || !count);
    TRY(query_begin(&asked, cache, complete, from, options));
    node_set goals = {targets, count};
    TRY(check_targets(&asked, goals));
    size_t index;
    pathshm_status status;
    do
        status = cheapest_route(&asked, from, goals, count ? targets[0] : from, true, &index);
    while (query_reopens_start(&asked, from));
    if (status != PATHSHM_OK || !count)
        return deliver(&asked, status, PATHSHM_NO_NODE, path, capacity, result);
    result->target = index;
    return deliver(&asked, status, targets[index], path, capacity, result);
}

pathshm_status pathshm_distance(pathshm *cache, pathshm_node from, pathshm_node to,
                                const pathshm_options *options, double *cost) {
    query asked;
    TRY(query_begin(&asked, cache, cost != NULL, from, options));
    pathshm_status status = find(&asked, options, from, &to, false);
    if (is_found(status))
        *cost = query_map_units(&asked, asked.work->route.cost);
    return status;
}

pathshm_status pathshm_next_step(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options, pathshm_node *next) {
    query asked;
    TRY(query_begin(&asked, cache, next != NULL, from, options));
    pathshm_status status = find(&asked, options, from, &to, true);
    if (!is_found(status))
        return status;
    pathshm_node step = route_next_step(&asked.work->route, asked.land.map);
    if (asked.land.map->is.flags & GRAPH_ZERO_ARCS && asked.source != PATHSHM_SOURCE_BSTAR)
        TRY(choose_free_step(&asked, from, to, &step));
    *next = step;
    return status;
}

pathshm_status pathshm_reachable(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options) {
    double cost;
    return pathshm_distance(cache, from, to, options, &cost);
}
