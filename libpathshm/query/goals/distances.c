#include "query/goals/distances.h"

#include "map/bounds.h"
#include "query/exact.h"
#include "query/goals/sharing.h"
#include "query/workspace.h"

enum {
    FIRST_FORECAST = 8, /* targets; there is another whenever they double */
    NEAR_CELLS = 96,    /* a spread of targets this close first guesses that detours are modest */
    GUESSED_SLACK_CELLS = 8
};

typedef struct tally {
    query_context *query;
    pathshm_node from;
    node_set goals;
    double *costs;
    uint64_t *bounds; /* a target's lower bound while it is pending, and then NO_PATH */
    uint64_t *found;  /* a shared method's costs, until they prove sound */
    size_t pending;
} tally;

static inline bool is_pending(const tally *job, size_t index) {
    return job->bounds[index] != NO_PATH;
}

static void settle(tally *job, size_t index, uint64_t cost) {
    job->costs[index] = cost == NO_PATH ? PATHSHM_NO_COST : query_map_units(job->query, cost);
    job->bounds[index] = NO_PATH;
    job->pending--;
}

static void settle_found(tally *job) {
    for (size_t i = 0; i < job->goals.count; i++)
        if (is_pending(job, i))
            settle(job, i, job->found[i]);
}

static pathshm_status record(tally *job, size_t index, outcome status) {
    if (status < 0 || status == PATHSHM_OVER_BUDGET || status == PATHSHM_START_BLOCKED)
        return status;
    if (status != UNDECIDED)
        settle(job, index, status == PATHSHM_OK ? job->query->route->cost : NO_PATH);
    return PATHSHM_OK;
}

/* ---- The shared methods. The first two decide all or none. */

/* None unless the matrices are exact, and `most` is the limit or was enough. */
static void by_spread(tally *job, uint64_t most) {
    query_context *query = job->query;
    spread_search *spread = &query->work->spread;
    spread_begin(spread, query, job->from, FORWARD, most);
    for (size_t i = 0; i < job->goals.count && spread->trust == MATRIX_EXACT; i++)
        if (is_pending(job, i) &&
            (job->found[i] = spread_cost(spread, job->goals.nodes[i])) == NO_PATH &&
            most < query->limit)
            return;
    if (spread_trust(spread) == MATRIX_EXACT)
        settle_found(job);
}

static outcome by_push(tally *job) {
    pusher *push = &job->query->work->pusher;
    TRY(push_everywhere(job->query, job->from, (node_set){NULL, 0}));
    for (size_t i = 0; i < job->goals.count; i++)
        if (is_pending(job, i))
            TRY(push_cost_to(push, job->goals.nodes[i], &job->found[i]));
    if (!push_is_sound(push))
        return UNDECIDED;
    settle_found(job);
    return PATHSHM_OK;
}

static pathshm_status by_flood(tally *job) {
    query_context *query = job->query;
    searcher *search = &query->work->searcher;
    TRY(search_begin(search, query, FORWARD, NO_BEARING));
    search_start(search, job->from, 0);
    pathshm_status status = PATHSHM_OK;
    for (size_t i = 0; i < job->goals.count; i++) {
        if (!is_pending(job, i))
            continue;
        const label *found;
        for (pathshm_node node;
             !(found = search_label(search, job->goals.nodes[i])) && status == PATHSHM_OK;)
            status = search_next(search, &node);
        query->route->cost = found ? found->cost : 0;
        TRY(record(job, i, found ? PATHSHM_OK : status));
    }
    return PATHSHM_OK;
}

/* ---- The choice */

/* The targets so far show how much searching the rest would take. */
static pathshm_status one_by_one(tally *job) {
    query_context *query = job->query;
    uint64_t before = query->expanded, done = 0;
    bool may_push = true;
    for (size_t i = 0; job->pending; i++) {
        if (!is_pending(job, i))
            continue;
        TRY(record(job, i, exact_route(query, job->from, job->goals.nodes[i], false)));
        if (++done < FIRST_FORECAST || done & (done - 1))
            continue;
        uint64_t forecast = (query->expanded - before) / done * job->pending;
        if (may_push && one_push_pays(query, job->pending, forecast)) {
            outcome status = by_push(job);
            if (status != UNDECIDED)
                return status;
            may_push = false;
        }
        if (forecast > query->terrain.map->facts.node_count)
            return by_flood(job);
    }
    return PATHSHM_OK;
}

/* NO_PATH unless all targets are near. */
static uint64_t guess_costliest(const tally *job) {
    uint64_t farthest = is_grid(job->query->terrain.map) ? 0 : NO_PATH;
    for (size_t i = 0; i < job->goals.count && farthest < NEAR_CELLS * GRID_UNIT; i++)
        if (is_pending(job, i))
            farthest = MAX(farthest, job->bounds[i]);
    return farthest < NEAR_CELLS * GRID_UNIT ? farthest * 3 / 2 + GUESSED_SLACK_CELLS * GRID_UNIT
                                             : NO_PATH;
}

pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals,
                            double *costs) {
    workspace *work = query->work;
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (!goals.count)
        return PATHSHM_OK;
    if (!ARRAY_RESERVE(work->bounds, 2 * goals.count))
        return FAIL_MEMORY(query->error);
    uint64_t *bounds = work->bounds.items;
    tally job = {query, from, goals, costs, bounds, bounds + goals.count, goals.count};
    for (size_t i = 0; i < goals.count; i++) {
        outcome status = direct_route(query, from, goals.nodes[i]);
        bounds[i] = status == UNDECIDED ? lower_bound(&query->terrain, from, goals.nodes[i]) : 0;
        TRY(record(&job, i, status));
    }
    if (query->best_trust == MATRIX_EXACT && spread_pays(query, goals, bounds, job.pending)) {
        uint64_t guess = guess_costliest(&job);
        if (guess < query->limit)
            by_spread(&job, guess);
        if (job.pending)
            by_spread(&job, query->limit);
    }
    return one_by_one(&job);
}
