#include "query/goals/approach.h"

#include "query/exact.h"
#include "query/goals/partial.h"
#include "query/goals/sight.h"
#include "query/workspace.h"

typedef struct approach {
    lookout round;
    pathshm_node from, end;
    bool want_route;
    range near; /* `squared` is 0 without one */
} approach;

static bool is_in_range(const approach *job, pathshm_node node) {
    return node == job->round.centre ||
           (job->near.squared > 0 && is_within(&job->round, job->near, node));
}

static bool needs_sight(const approach *job) {
    return job->round.query->options.flags & PATHSHM_NEED_SIGHT;
}

/* PATHSHM_OK or PATHSHM_PARTIAL. */
static pathshm_status judge_end(approach *job) {
    if (!is_in_range(job, job->end))
        return PATHSHM_PARTIAL;
    if (!needs_sight(job))
        return PATHSHM_OK;
    job->round.found->count = 0;
    if (!ARRAY_PUSH(*job->round.found, job->end))
        return FAIL_MEMORY(job->round.query->error);
    TRY(keep_those_in_sight(&job->round, job->near.spread));
    return job->round.found->count ? PATHSHM_OK : PATHSHM_PARTIAL;
}

static pathshm_status go_within_range(approach *job) {
    lookout *round = &job->round;
    if (is_in_range(job, job->from))
        return exact_route(round->query, job->from, job->end = job->from, job->want_route);
    TRY(find_within(round, job->near, true));
    pathshm_status status = route_to_found(round, job->from, job->want_route, &job->end);
    if (status != PATHSHM_GOAL_BLOCKED)
        return status;
    /* The rim is shut, but there may be open nodes inside it. */
    TRY(find_within(round, job->near, false));
    return round->found->count ? PATHSHM_UNREACHABLE : status;
}

/* The cheapest node in range usually sees the goal, and then no other need be tried. */
static pathshm_status go_within_sight(approach *job) {
    TRY(go_within_range(job));
    pathshm_status status = judge_end(job);
    if (status != PATHSHM_PARTIAL)
        return status;
    TRY(find_within(&job->round, job->near, false));
    TRY(keep_those_in_sight(&job->round, job->near.spread));
    status = route_to_found(&job->round, job->from, job->want_route, &job->end);
    return status == PATHSHM_GOAL_BLOCKED ? PATHSHM_UNREACHABLE : status;
}

static pathshm_status go_all_the_way(approach *job) {
    query_context *query = job->round.query;
    job->end = job->round.centre;
    if (query->options.range > 0)
        return needs_sight(job) ? go_within_sight(job) : go_within_range(job);
    outcome status = query->options.mode == PATHSHM_BSTAR
                         ? bstar_walk(query, &query->work->walker, job->from, job->end)
                         : UNDECIDED;
    return status == UNDECIDED ? exact_route(query, job->from, job->end, job->want_route) : status;
}

/* Where a partial path ends does not depend on the limit, which only judges its cost. */
static pathshm_status go_part_way(approach *job, pathshm_status status) {
    query_context *query = job->round.query;
    uint64_t limit = query->limit;
    query->limit = NO_PATH;
    if (status == PATHSHM_OVER_LIMIT)
        status = go_all_the_way(job);
    if (is_cut_off(status))
        status = nearest_route(&job->round, job->from, job->want_route, &job->end);
    query->limit = limit;
    TRY(status);
    return query->route->cost > limit ? PATHSHM_OVER_LIMIT : judge_end(job);
}

static pathshm_status check_fit(const query_context *query) {
    const graph *map = query->terrain.map;
    const pathshm_options *options = &query->options;
    bool may_fall_short = options->flags & PATHSHM_ALLOW_PARTIAL;
    if (is_grid(map))
        return PATHSHM_OK;
    if (options->mode == PATHSHM_BSTAR || options->flags & PATHSHM_NEED_SIGHT)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT, "%s needs a grid, and this is a graph",
                    options->mode == PATHSHM_BSTAR ? "B*" : "a line of sight");
    if (!map->positions && (may_fall_short || options->range > 0))
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT,
                    "%s needs coordinates, and this graph has none",
                    may_fall_short ? "a partial path" : "a range");
    return PATHSHM_OK;
}

pathshm_status approach_route(query_context *query, pathshm_node from, pathshm_node to,
                              bool want_route, pathshm_node *end) {
    TRY(check_fit(query));
    /* The slack keeps a node in range whose distance was passed as a rounded root. */
    double radius = query->options.range * (1 + 1e-14);
    bool from_edge = query->options.flags & PATHSHM_RANGE_FROM_EDGE;
    range near = {radius * radius, from_edge ? (int32_t)query->layer->profile->unit_size - 1 : 0};
    approach job = {{query, to, &query->work->nearby, 0}, from, to, want_route, near};
    pathshm_status status = go_all_the_way(&job);
    if (query->options.flags & PATHSHM_ALLOW_PARTIAL &&
        (is_cut_off(status) || status == PATHSHM_OVER_LIMIT))
        status = go_part_way(&job, status);
    *end = job.end;
    return status;
}
