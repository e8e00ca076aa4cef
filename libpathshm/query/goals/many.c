#include "query/goals/many.h"

#include "query/goals/distances.h"
#include "query/query.h"
#include "query/workspace.h"

pathshm_status check_plain(const query_context *query) {
    const pathshm_options *options = &query->options;
    const char *refused = options->mode != PATHSHM_EXACT           ? "B*"
                          : options->flags & PATHSHM_ALLOW_PARTIAL ? "a partial path"
                          : options->range > 0                     ? "a range"
                                                                   : NULL;
    if (refused)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT, "%s needs a query with one goal", refused);
    return PATHSHM_OK;
}

pathshm_status check_targets(const query_context *query, node_set goals) {
    TRY(check_plain(query));
    if (query->options.flags & PATHSHM_TOWARD_SOURCE)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT,
                    "only a flood can give the costs toward its source");
    if (goals.count >= NO_INDEX)
        return FAIL(query->error, PATHSHM_TOO_LARGE, "%zu targets are more than the limit of %u",
                    goals.count, NO_INDEX - 1);
    for (size_t i = 0; i < goals.count; i++)
        TRY(graph_check_node(query->terrain.map, goals.nodes[i], query->error));
    return PATHSHM_OK;
}

pathshm_status pathshm_distances(pathshm *cache, pathshm_node from, const pathshm_node *targets,
                                 size_t count, const pathshm_options *options, double *costs) {
    query_context query;
    TRY(query_begin(&query, cache, !count || (targets && costs), from, options));
    node_set goals = {targets, count};
    TRY(check_targets(&query, goals));
    pathshm_status status;
    do
        status = target_costs(&query, from, goals, costs);
    while (query_runs_again(&query, &status));
    workspace_trim(query.work);
    for (size_t i = 0; status != PATHSHM_OK && i < count; i++)
        costs[i] = PATHSHM_NO_COST;
    return status;
}

/* Every node is wanted, with its neighbour, so the matrices have nothing to save. */
pathshm_status begin_flood(query_context *query) {
    searcher *search = &query->work->searcher;
    direction way = query->options.flags & PATHSHM_TOWARD_SOURCE ? BACKWARD : FORWARD;
    TRY(search_begin(search, query, way, NO_BEARING));
    pathshm_status status = PATHSHM_START_BLOCKED;
    for (size_t i = 0; i < query->starts.count; i++)
        if (ground_at(&query->terrain, query->starts.nodes[i])) {
            search_start(search, query->starts.nodes[i], 0);
            status = PATHSHM_OK;
        }
    return status;
}

static pathshm_status flood(query_context *query, pathshm_reached *reached, size_t capacity,
                            size_t *count) {
    searcher *search = &query->work->searcher;
    *count = 0;
    TRY(begin_flood(query));
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK; ++*count)
        if (*count < capacity)
            reached[*count] = (pathshm_reached){node, search_label(search, node)->parent,
                                                query_map_units(query, search->key)};
    if (status != PATHSHM_UNREACHABLE && status != PATHSHM_OVER_LIMIT)
        return status;
    return *count > capacity ? PATHSHM_SHORT_BUFFER : PATHSHM_OK;
}

pathshm_status pathshm_flood_many(pathshm *cache, const pathshm_node *sources, size_t source_count,
                                  const pathshm_options *options, pathshm_reached *reached,
                                  size_t capacity, size_t *count) {
    query_context query;
    if (count)
        *count = 0;
    bool complete = count && (reached || !capacity) && (sources || !source_count);
    TRY(query_begin_many(&query, cache, complete, (node_set){sources, source_count}, options));
    TRY(check_plain(&query));
    pathshm_status status;
    do
        status = flood(&query, reached, capacity, count);
    while (query_runs_again(&query, &status));
    return status;
}

pathshm_status pathshm_flood(pathshm *cache, pathshm_node source, const pathshm_options *options,
                             pathshm_reached *reached, size_t capacity, size_t *count) {
    return pathshm_flood_many(cache, &source, 1, options, reached, capacity, count);
}
