#include "query/goals/approach.h"

#include "base/status.h"
#include "query/exact.h"
#include "query/workspace.h"

#include <math.h>

/* Looking outward from the goal is slow if the start is shut in a pocket, and flooding from the
 * start if it is not. So they take turns, with about equal and growing shares of time. */
enum {
    FIRST_LOOKS = 2048,
    LOOKS_PER_FLOODED_NODE = 16
};

typedef struct approach {
    query_context *query;
    pathshm_node from, goal, end;
    bool want_route;
    double range;
    searcher *search;
    uint64_t looks_left;
    double nearest; /* the squared distance from the goal of the nearest node that was settled */
} approach;

static bool has_arrived(const approach *job, pathshm_node node) {
    return node == job->goal ||
           (job->range > 0 &&
            squared_distance(job->query->terrain.map, node, job->goal) <= job->range * job->range);
}

/* To the cheapest of the nodes that the look round found. */
static pathshm_status go_to_found(approach *job) {
    const nearby_nodes *nearby = &job->query->work->nearby;
    if (nearby->out_of_memory)
        return FAIL_MEMORY(job->query->error);
    size_t index;
    TRY(cheapest_route(job->query, job->from, (node_set){nearby->found.items, nearby->found.count},
                       job->goal, job->want_route, &index));
    job->end = nearby->found.items[index];
    return PATHSHM_OK;
}

static bool is_cut_off(pathshm_status status) {
    return status == PATHSHM_UNREACHABLE || status == PATHSHM_GOAL_BLOCKED;
}

static finding is_any(void *context, pathshm_node node) {
    (void)context;
    (void)node;
    return NODE_PASSES;
}

static pathshm_status go_within_range(approach *job) {
    query_context *query = job->query;
    nearby_nodes *nearby = &query->work->nearby;
    if (has_arrived(job, job->from))
        return exact_route(query, job->from, job->end = job->from, job->want_route);
    find_entrances(nearby, &query->terrain, job->goal, job->range);
    pathshm_status status = go_to_found(job);
    if (status != PATHSHM_GOAL_BLOCKED)
        return status;
    /* The rim is shut, but there may be open nodes inside it. */
    find_nearest(nearby, &query->terrain, job->goal, is_any, NULL);
    return nearby->found.count && has_arrived(job, nearby->found.items[0]) ? PATHSHM_UNREACHABLE
                                                                           : status;
}

static pathshm_status go_all_the_way(approach *job) {
    job->end = job->goal;
    if (job->range > 0)
        return go_within_range(job);
    return (job->query->options.mode == PATHSHM_BSTAR ? bstar_route : exact_route)(
        job->query, job->from, job->goal, job->want_route);
}

/* Runs the search that was begun to its end, or for `most` nodes, which leaves it undecided. */
static pathshm_status settle_all(approach *job, uint64_t most) {
    const graph *map = job->query->terrain.map;
    searcher *search = job->search;
    search_start(search, job->from, PATHSHM_NO_NODE, 0);
    job->nearest = INFINITY;
    job->end = job->from;
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK;) {
        if (!most--)
            return UNDECIDED;
        double distance = squared_distance(map, node, job->goal);
        bool ties = distance == job->nearest && node < job->end &&
                    search->labels[node].cost == search->labels[job->end].cost;
        if (distance < job->nearest || ties) {
            job->nearest = distance;
            job->end = node;
        }
    }
    if (status != PATHSHM_UNREACHABLE)
        return status;
    return search_is_sound(search) ? PATHSHM_OK : UNDECIDED;
}

static pathshm_status take_settled(approach *job) {
    job->query->source = PATHSHM_SOURCE_SEARCH;
    job->query->work->route.cost = job->search->labels[job->end].cost;
    return job->want_route ? search_route(job->search, job->end) : PATHSHM_OK;
}

static pathshm_status by_flood(approach *job, uint64_t most) {
    TRY(search_begin(job->query, FORWARD, false, &job->search));
    TRY(settle_all(job, most));
    return take_settled(job);
}

static finding include_if_nearer(void *context, pathshm_node node) {
    const approach *job = context;
    if (squared_distance(job->query->terrain.map, node, job->goal) > job->nearest)
        return NODE_PASSES;
    search_include(job->search, node);
    return NODE_FAILS;
}

static finding is_settled(void *search, pathshm_node node) {
    return search_has_settled(search, node) ? NODE_PASSES : NODE_FAILS;
}

/* A search that crosses regions settles only some nodes. The nearest of them bounds where the
 * answer lies. One that has just failed to find the goal serves as well as a new one. */
static pathshm_status bound_by_search(approach *job) {
    query_context *query = job->query;
    nearby_nodes *nearby = &query->work->nearby;
    if (query->source == PATHSHM_SOURCE_SEARCH && !job->search) {
        find_nearest(nearby, &query->terrain, job->goal, is_settled, &query->work->searcher);
        if (nearby->found.count) {
            job->nearest = squared_distance(query->terrain.map, nearby->found.items[0], job->goal);
            return PATHSHM_OK;
        }
    }
    find_nearest(nearby, &query->terrain, job->goal, is_any, NULL);
    TRY(search_begin(query, FORWARD, true, &job->search));
    if (nearby->found.count)
        search_include(job->search, nearby->found.items[0]);
    return settle_all(job, UINT64_MAX);
}

/* Opens every region within the bound. */
static pathshm_status by_search(approach *job) {
    query_context *query = job->query;
    nearby_nodes *nearby = &query->work->nearby;
    TRY(bound_by_search(job));
    TRY(search_begin(query, FORWARD, true, &job->search));
    find_nearest(nearby, &query->terrain, job->goal, include_if_nearer, job);
    if (nearby->out_of_memory)
        return FAIL_MEMORY(query->error);
    double covered = job->nearest;
    TRY(settle_all(job, UINT64_MAX));
    return job->nearest <= covered ? take_settled(job) : UNDECIDED;
}

static finding is_reached(void *context, pathshm_node node) {
    approach *job = context;
    spread_search *spread = &job->query->work->spread;
    if (!job->looks_left || spread->trust == MATRIX_INVALID)
        return STOP_LOOKING;
    job->looks_left--;
    return spread_cost(spread, node) == NO_PATH ? NODE_FAILS : NODE_PASSES;
}

/* Matrices that are lower bounds may call a node reached that is not, but never the reverse. */
static pathshm_status by_spread(approach *job) {
    query_context *query = job->query;
    spread_search *spread = &query->work->spread;
    nearby_nodes *nearby = &query->work->nearby;
    spread_begin(spread, query, job->from, FORWARD, NO_PATH);
    for (uint64_t looks = FIRST_LOOKS;; looks *= 4) {
        job->looks_left = looks;
        find_nearest(nearby, &query->terrain, job->goal, is_reached, job);
        if (nearby->found.count || job->looks_left)
            break;
        /* This flood is a gamble on top of what the matrices do, so the budget is spared it. */
        uint64_t expanded = query->expanded;
        pathshm_status status = by_flood(job, looks / LOOKS_PER_FLOODED_NODE);
        query->expanded = expanded;
        if (status != UNDECIDED && status != PATHSHM_OVER_BUDGET)
            return status;
    }
    pathshm_status status = spread_trust(spread) == MATRIX_INVALID ? UNDECIDED : go_to_found(job);
    return is_cut_off(status) ? UNDECIDED : status;
}

static pathshm_status go_nearest(approach *job, bool goal_is_closed) {
    pathshm_status status = UNDECIDED;
    if (goal_is_closed) {
        find_nearest(&job->query->work->nearby, &job->query->terrain, job->goal, is_any, NULL);
        status = go_to_found(job);
    }
    /* If it took a search to learn that the way is shut, the matrices don't know it yet. */
    if (status == UNDECIDED || is_cut_off(status))
        status = job->query->source == PATHSHM_SOURCE_SEARCH ? UNDECIDED : by_spread(job);
    for (int attempt = 0; attempt <= ATTEMPTS && status == UNDECIDED; attempt++)
        status = attempt < ATTEMPTS ? by_search(job) : by_flood(job, UINT64_MAX);
    return status;
}

/* Where a partial path ends does not depend on the limit, which only judges its cost. */
static pathshm_status go_part_way(approach *job, pathshm_status status) {
    query_context *query = job->query;
    uint64_t limit = query->limit;
    query->limit = NO_PATH;
    if (status == PATHSHM_OVER_LIMIT)
        status = go_all_the_way(job);
    if (is_cut_off(status))
        status = go_nearest(job, status == PATHSHM_GOAL_BLOCKED);
    query->limit = limit;
    TRY(status);
    return query->work->route.cost > limit ? PATHSHM_OVER_LIMIT
           : has_arrived(job, job->end)    ? PATHSHM_OK
                                           : PATHSHM_PARTIAL;
}

pathshm_status approach_route(query_context *query, pathshm_node from, pathshm_node to,
                              bool want_route, pathshm_node *end) {
    const graph *map = query->terrain.map;
    bool may_fall_short = query->options.flags & PATHSHM_ALLOW_PARTIAL;
    if (!is_grid(map) && query->options.mode == PATHSHM_BSTAR)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT, "B* needs a grid, and this is a graph");
    if (!is_grid(map) && !map->positions && (may_fall_short || query->options.range > 0))
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT,
                    "%s needs coordinates, and this graph has none",
                    may_fall_short ? "a partial path" : "a range");
    /* The slack keeps a node in range whose distance was passed as a rounded root. */
    approach job = {.query = query,
                    .from = from,
                    .goal = to,
                    .want_route = want_route,
                    .range = query->options.range * (1 + 1e-14)};
    pathshm_status status = go_all_the_way(&job);
    if (may_fall_short && (is_cut_off(status) || status == PATHSHM_OVER_LIMIT))
        status = go_part_way(&job, status);
    *end = job.end;
    return status;
}
