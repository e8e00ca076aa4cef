/* Each way names some nodes that are no farther from the goal than any reachable one. If a path
 * leads to one of them, it is the answer; if not, the next way is tried. */
#include "query/goals/partial.h"

#include "query/exact.h"
#include "query/goals/targets.h"
#include "query/search/pocket.h"
#include "query/workspace.h"

#include <math.h>

/* Looking outward from the goal is slow if the start is shut in, and flooding from the start if it
 * is not. So they take turns, with about equal and growing shares of time. */
enum {
    FIRST_TESTS = 512,
    TESTS_PER_FLOODED_NODE = 16,
    KNOWN_POCKETS = 4
};

typedef struct approach {
    query_context *query;
    lookout *round;
    pathshm_node from, end;
    bool want_route;
    pocket pockets[KNOWN_POCKETS]; /* the last that were found, which the start is not in */
    size_t pocket_count;
} approach;

pathshm_status route_to_found(const lookout *round, pathshm_node from, bool want_route,
                              pathshm_node *end) {
    node_set found = {round->found->items, round->found->count};
    size_t index;
    TRY(cheapest_route(round->query, from, found, round->centre, want_route, &index));
    *end = found.nodes[index];
    return PATHSHM_OK;
}

static outcome try_found(approach *job) {
    pathshm_status status = route_to_found(job->round, job->from, job->want_route, &job->end);
    return is_cut_off(status) ? UNDECIDED : status;
}

static double distance_to_goal(const approach *job, pathshm_node node) {
    return squared_distance(job->query->terrain.map, node, job->round->centre);
}

/* UNDECIDED after `most` nodes. */
static outcome by_flood(approach *job, uint64_t most) {
    query_context *query = job->query;
    searcher *search = &query->work->searcher;
    TRY(search_begin(search, query, FORWARD, NO_BEARING));
    search_start(search, job->from, 0);
    double nearest = INFINITY;
    uint64_t cost = 0;
    job->end = job->from;
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK;) {
        if (!most--)
            return UNDECIDED;
        double distance = distance_to_goal(job, node);
        if (distance < nearest || (distance == nearest && search->key == cost && node < job->end)) {
            nearest = distance;
            cost = search->key;
            job->end = node;
        }
    }
    if (status != PATHSHM_UNREACHABLE)
        return status;
    query->source = PATHSHM_SOURCE_SEARCH;
    query->route->cost = cost;
    return job->want_route ? search_route(search, job->end) : PATHSHM_OK;
}

/* ---- By what is open, and not in a pocket */

static const open_planes *planes_of(const query_context *query) {
    return query->overlay && is_grid(query->terrain.map) ? &query->overlay->copy.planes : NULL;
}

static bool is_not_shut_in(void *context, pathshm_node node) {
    approach *job = context;
    const graph *map = job->query->terrain.map;
    for (size_t i = 0; i < MIN(job->pocket_count, KNOWN_POCKETS); i++)
        if (pocket_holds(&job->pockets[i], map, node))
            return false;
    pocket shut;
    if (!find_pocket(planes_of(job->query), map, node, &shut) ||
        pocket_holds(&shut, map, job->from))
        return true;
    job->pockets[job->pocket_count++ % KNOWN_POCKETS] = shut;
    return false;
}

static outcome by_pockets(approach *job) {
    const query_context *query = job->query;
    const open_planes *planes = planes_of(query);
    pathshm_node goal = job->round->centre;
    pocket shut;
    if (planes && find_pocket(planes, query->terrain.map, job->from, &shut))
        return by_flood(job, UINT64_MAX);
    if (ground_at(&query->terrain, goal) && (!planes || is_not_shut_in(job, goal)))
        return UNDECIDED;
    TRY(find_nearest(job->round, planes ? is_not_shut_in : NULL, job, UINT64_MAX));
    return try_found(job);
}

/* ---- By the matrices. Lower bounds may call a node reached that is not, but never the reverse. */

static bool is_reached(void *context, pathshm_node node) {
    spread_search *spread = context;
    return spread_cost(spread, node) != NO_PATH || spread->trust == MATRIX_INVALID;
}

static outcome by_spread(approach *job) {
    query_context *query = job->query;
    spread_search *spread = &query->work->spread;
    spread_begin(spread, query, job->from, FORWARD, NO_PATH);
    outcome status = UNDECIDED;
    for (uint64_t tests = FIRST_TESTS; status == UNDECIDED; tests *= 4) {
        status = find_nearest(job->round, is_reached, spread, tests);
        if (status != UNDECIDED && status != PATHSHM_OVER_BUDGET)
            break;
        /* This flood is a gamble on top of what the looking costs, so the budget only bounds it. */
        uint64_t expanded = query->expanded;
        query->expanded = 0;
        outcome flooded =
            by_flood(job, status == UNDECIDED ? tests / TESTS_PER_FLOODED_NODE : UINT64_MAX);
        query->expanded = expanded;
        if (flooded != UNDECIDED && flooded != PATHSHM_OVER_BUDGET)
            return flooded;
    }
    TRY(status);
    return spread_trust(spread) == MATRIX_INVALID ? UNDECIDED : try_found(job);
}

/* ---- By the push, which reaches only vertices. The nearest of those bounds where the answer lies,
 * and a second push has every node within that bound for a vertex. */

static outcome push_to_found(approach *job, double *nearest) {
    const pusher *push = &job->query->work->pusher;
    u32_array *found = job->round->found;
    TRY(push_everywhere(job->query, job->from, (node_set){found->items, found->count}));
    *nearest = distance_to_goal(job, job->from);
    for (size_t i = 0; i < push->touched.count; i++)
        if (push_reached(push, i) != PATHSHM_NO_NODE)
            *nearest = MIN(*nearest, distance_to_goal(job, push_reached(push, i)));
    return PATHSHM_OK;
}

static outcome by_push(approach *job) {
    const pusher *push = &job->query->work->pusher;
    u32_array *found = job->round->found;
    double bound, nearest;
    found->count = 0;
    TRY(push_to_found(job, &bound));
    TRY(find_within(job->round, (range){bound, 0}, false));
    TRY(push_to_found(job, &nearest));
    if (nearest > bound)
        return UNDECIDED;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (distance_to_goal(job, found->items[i]) == nearest &&
            push_has_reached(push, found->items[i]))
            found->items[kept++] = found->items[i];
    found->count = kept;
    return try_found(job);
}

pathshm_status nearest_route(lookout *round, pathshm_node from, bool want_route,
                             pathshm_node *end) {
    approach job;
    job.query = round->query;
    job.round = round;
    job.from = job.end = from;
    job.want_route = want_route;
    job.pocket_count = 0;
    outcome status = by_pockets(&job);
    /* If it took a search to learn that the way is shut, the matrices don't know it yet. */
    if (status == UNDECIDED && job.query->source != PATHSHM_SOURCE_SEARCH)
        status = by_spread(&job);
    for (int attempt = 0; attempt < ATTEMPTS && status == UNDECIDED; attempt++)
        status = by_push(&job);
    if (status == UNDECIDED)
        status = by_flood(&job, UINT64_MAX);
    *end = job.end;
    return status;
}
