/* The queries that find one path. */
#include "base/status.h"
#include "query/exact.h"
#include "query/goals/approach.h"
#include "query/goals/many.h"
#include "query/query.h"
#include "query/route/free_steps.h"
#include "query/route/shape.h"
#include "query/stamp.h"

static inline bool is_found(pathshm_status status) {
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

static inline pathshm_status find(query_context *query, const pathshm_options *given,
                                  pathshm_node from, pathshm_node to, bool want_route,
                                  pathshm_node *end) {
    *end = to;
    TRY(graph_check_node(query->terrain.map, to, query->error));
    return given ? approach_route(query, from, to, want_route, end)
                 : exact_route(query, from, to, want_route);
}

static inline __attribute__((always_inline)) pathshm_status
deliver(const query_context *query, pathshm_status status, pathshm_node end, pathshm_node *path,
        size_t capacity, pathshm_result *result) {
    *result = (pathshm_result){
        .end = PATHSHM_NO_NODE, .source = query->source, .expanded = query->expanded};
    if (!is_found(status))
        return status;
    const route *found = query->route;
    result->cost = query_map_units(query, found->cost);
    result->end = end;
    if (query->options.shape != PATHSHM_EVERY_NODE && is_grid(query->terrain.map))
        result->length = write_waypoints(query, found, path, capacity);
    else if ((result->length = route_length(found)) <= capacity)
        route_write(found, query->terrain.map, path);
    result->stamp = query_stamp(query);
    return result->length > capacity ? PATHSHM_SHORT_BUFFER : status;
}

pathshm_status pathshm_path(pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options, pathshm_node *path, size_t capacity,
                            pathshm_result *result) {
    query_context query;
    if (result)
        *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    TRY(query_begin(&query, cache, result && (path || !capacity), from, options));
    pathshm_status status;
    do {
        pathshm_node end = to;
        status = find(&query, options, from, to, true, &end);
        status = deliver(&query, status, end, path, capacity, result);
    } while (query_runs_again(&query, &status));
    return status;
}

pathshm_status pathshm_nearest(pathshm *cache, pathshm_node from, const pathshm_node *targets,
                               size_t count, const pathshm_options *options, pathshm_node *path,
                               size_t capacity, pathshm_result *result) {
    query_context query;
    if (result)
        *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    bool complete = result && (path || !capacity) && (targets || !count);
    TRY(query_begin(&query, cache, complete, from, options));
    node_set goals = {targets, count};
    TRY(check_targets(&query, goals));
    pathshm_status status;
    do {
        size_t index;
        status = cheapest_route(&query, from, goals, count ? targets[0] : from, true, &index);
        bool is_reached = status == PATHSHM_OK && count;
        status =
            deliver(&query, status, is_reached ? targets[index] : from, path, capacity, result);
        result->target = is_reached ? index : 0;
    } while (query_runs_again(&query, &status));
    return status;
}

pathshm_status pathshm_distance(pathshm *cache, pathshm_node from, pathshm_node to,
                                const pathshm_options *options, double *cost) {
    query_context query;
    TRY(query_begin(&query, cache, cost != NULL, from, options));
    pathshm_status status;
    pathshm_node end;
    do
        status = find(&query, options, from, to, false, &end);
    while (query_runs_again(&query, &status));
    if (is_found(status))
        *cost = query_map_units(&query, query.route->cost);
    return status;
}

static inline pathshm_status find_step(query_context *query, const pathshm_options *given,
                                       pathshm_node from, pathshm_node to, pathshm_node *step) {
    pathshm_node end;
    pathshm_status status = find(query, given, from, to, true, &end);
    if (!is_found(status))
        return status;
    *step = route_next_step(query->route, query->terrain.map);
    if (has_arcs(query->terrain.map) && query->source != PATHSHM_SOURCE_BSTAR)
        TRY(choose_free_step(query, from, end, step));
    return status;
}

pathshm_status pathshm_next_step(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options, pathshm_node *next) {
    query_context query;
    TRY(query_begin(&query, cache, next != NULL, from, options));
    pathshm_status status;
    pathshm_node step = from;
    do
        status = find_step(&query, options, from, to, &step);
    while (query_runs_again(&query, &status));
    if (is_found(status))
        *next = step;
    return status;
}

pathshm_status pathshm_reachable(pathshm *cache, pathshm_node from, pathshm_node to,
                                 const pathshm_options *options) {
    double cost;
    return pathshm_distance(cache, from, to, options, &cost);
}
