#include "query/goals/many.h"

#include "base/status.h"
#include "query/workspace.h"

static pathshm_status check_plain(const query_context *query) {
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
    while (query_reopens_start(&query, from));
    for (size_t i = 0; status != PATHSHM_OK && i < count; i++)
        costs[i] = PATHSHM_NO_COST;
    return status;
}

/* Every node is wanted, with its neighbour, so the matrices have nothing to save. */
static pathshm_status flood(query_context *query, pathshm_node source, pathshm_reached *reached,
                            size_t capacity, size_t *count) {
    *count = 0;
    if (!ground_at(&query->terrain, source))
        return PATHSHM_START_BLOCKED;
    searcher *search;
    direction way = query->options.flags & PATHSHM_TOWARD_SOURCE ? BACKWARD : FORWARD;
    TRY(search_begin(query, way, false, &search));
    search_start(search, source, PATHSHM_NO_NODE, 0);
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK; ++*count) {
        const label *found = &search->labels[node];
        if (*count < capacity)
            reached[*count] =
                (pathshm_reached){node, found->parent, query_map_units(query, found->cost)};
    }
    if (status != PATHSHM_UNREACHABLE && status != PATHSHM_OVER_LIMIT)
        return status;
    return *count > capacity ? PATHSHM_SHORT_BUFFER : PATHSHM_OK;
}

pathshm_status pathshm_flood(pathshm *cache, pathshm_node source, const pathshm_options *options,
                             pathshm_reached *reached, size_t capacity, size_t *count) {
    query_context query;
    if (count)
        *count = 0;
    TRY(query_begin(&query, cache, count && (reached || !capacity), source, options));
    TRY(check_plain(&query));
    pathshm_status status;
    do
        status = flood(&query, source, reached, capacity, count);
    while (query_reopens_start(&query, source));
    return status;
}
