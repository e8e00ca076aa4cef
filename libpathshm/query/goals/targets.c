#include "query/goals/targets.h"

#include "base/status.h"
#include "map/bounds.h"
#include "query/exact.h"
#include "query/workspace.h"

enum {
    FEW_TARGETS = 4, /* so many are quicker one by one than by a spread */
    MOST_TRIES = 8,
    NEAR_CELLS = 96, /* a spread of targets this close first guesses that detours are modest */
    GUESSED_SLACK_CELLS = 8
};

/* Starts a search that settles every open target that it can reach. */
static pathshm_status begin_search(query_context *query, node_set goals, bool with_matrices,
                                   searcher **search) {
    table *indexes = &query->work->notes.indexes;
    TRY(search_begin(query, FORWARD, with_matrices, search));
    query->source = PATHSHM_SOURCE_SEARCH;
    table_clear(indexes);
    for (size_t i = goals.count; i--;) {
        if (!ground_at(&query->terrain, goals.nodes[i]))
            continue;
        if (!table_put(indexes, goals.nodes[i], (uint32_t)i))
            return FAIL_MEMORY(query->error);
        search_include(*search, goals.nodes[i]);
    }
    return PATHSHM_OK;
}

/* ---- The cheapest. Targets are tried in order of a lower bound, which a spread sharpens, until
 * none is left that could win. Stale matrices still give bounds, so they help too. */

typedef struct contest {
    query_context *query;
    pathshm_node from, centre;
    node_set goals;
    bool want_route;
    uint64_t *bounds; /* NO_PATH once a target is out */
    size_t best;
    uint64_t cost; /* of the best, or NO_PATH */
    bool holds_route, held_back;
} contest;

static inline bool beats_best(const contest *job, size_t index, uint64_t cost) {
    return cost < job->cost || (cost == job->cost && cost != NO_PATH && index < job->best);
}

/* Counts the targets that could still win. */
static size_t find_favourite(contest *job, size_t *favourite) {
    size_t rivals = 0;
    for (size_t i = 0; i < job->goals.count; i++) {
        if (!beats_best(job, i, job->bounds[i]))
            job->bounds[i] = NO_PATH;
        else if (job->bounds[i] > job->query->limit)
            job->held_back = true;
        else if (!rivals++ || job->bounds[i] < job->bounds[*favourite])
            *favourite = i;
    }
    return rivals;
}

static pathshm_status try_target(contest *job, size_t index) {
    query_context *query = job->query;
    uint64_t limit = query->limit;
    query->limit = MIN(limit, job->cost);
    pathshm_status status = exact_route(query, job->from, job->goals.nodes[index], job->want_route);
    query->limit = limit;
    job->bounds[index] = NO_PATH;
    job->held_back |= status == PATHSHM_OVER_LIMIT;
    uint64_t cost = query->work->route.cost;
    job->holds_route = status == PATHSHM_OK && (index == job->best || beats_best(job, index, cost));
    if (job->holds_route) {
        job->best = index;
        job->cost = cost;
    }
    bool is_fatal = status < 0 || status == PATHSHM_OVER_BUDGET || status == PATHSHM_START_BLOCKED;
    return is_fatal ? status : PATHSHM_OK;
}

static pathshm_status sharpen_bounds(contest *job) {
    spread_search *spread = &job->query->work->spread;
    spread_begin(spread, job->query, job->from, FORWARD, MIN(job->query->limit, job->cost));
    for (size_t i = 0; i < job->goals.count; i++)
        if (job->bounds[i] != NO_PATH && job->bounds[i] <= job->query->limit)
            job->bounds[i] = spread_cost(spread, job->goals.nodes[i]);
    job->held_back |= job->query->limit != NO_PATH;
    return spread_trust(spread) == MATRIX_INVALID ? UNDECIDED : PATHSHM_OK;
}

static pathshm_status by_bounds(contest *job) {
    size_t favourite = 0, rivals;
    for (int tries = 0; (rivals = find_favourite(job, &favourite)); tries++) {
        if (tries == MOST_TRIES)
            return UNDECIDED;
        TRY(tries == 1 && rivals >= FEW_TARGETS ? sharpen_bounds(job) : try_target(job, favourite));
    }
    if (job->cost == NO_PATH)
        return job->held_back ? PATHSHM_OVER_LIMIT : PATHSHM_UNREACHABLE;
    if (!job->holds_route && job->want_route) {
        TRY(try_target(job, job->best));
        return job->holds_route ? PATHSHM_OK : UNDECIDED;
    }
    job->query->work->route.cost = job->cost;
    return PATHSHM_OK;
}

/* The slack makes the bound 0 at every target, so they are settled in order of cost. */
static pathshm_status by_search(contest *job, bool with_matrices) {
    query_context *query = job->query;
    searcher *search;
    TRY(begin_search(query, job->goals, with_matrices, &search));
    uint64_t slack = 0;
    for (size_t i = 0; i < job->goals.count; i++) {
        uint64_t apart = lower_bound(&query->terrain, job->goals.nodes[i], job->centre);
        slack = MAX(slack, apart);
    }
    search_start(search, job->from, job->centre, slack);
    job->cost = NO_PATH;
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK;) {
        uint64_t cost = search->labels[node].cost;
        if (job->cost != NO_PATH &&
            cost + MAX(lower_bound(&query->terrain, node, job->centre), slack) - slack > job->cost)
            break;
        uint32_t index = table_get(&query->work->notes.indexes, node, NO_INDEX);
        if (index != NO_INDEX && beats_best(job, index, cost)) {
            job->best = index;
            job->cost = cost;
        }
    }
    if (!search_is_sound(search))
        return UNDECIDED;
    if (job->cost == NO_PATH || status < 0 || status == PATHSHM_OVER_BUDGET)
        return status;
    query->work->route.cost = job->cost;
    return job->want_route ? search_route(search, job->goals.nodes[job->best]) : PATHSHM_OK;
}

pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index) {
    target_notes *notes = &query->work->notes;
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (!ARRAY_RESERVE(notes->bounds, goals.count))
        return FAIL_MEMORY(query->error);
    contest job = {query,    from,    centre, goals, want_route, notes->bounds.items,
                   NO_INDEX, NO_PATH, false,  false};
    pathshm_status status = PATHSHM_GOAL_BLOCKED;
    for (size_t i = 0; i < goals.count; i++) {
        bool open = ground_at(&query->terrain, goals.nodes[i]);
        job.bounds[i] = open ? lower_bound(&query->terrain, from, goals.nodes[i]) : NO_PATH;
        status = open ? UNDECIDED : status;
    }
    if (status == UNDECIDED)
        status = by_bounds(&job);
    for (int attempt = 0; attempt <= ATTEMPTS && status == UNDECIDED; attempt++)
        status = by_search(&job, attempt < ATTEMPTS);
    *index = job.best;
    return status;
}

/* ---- The cost of each */

static pathshm_status costs_one_by_one(query_context *query, pathshm_node from, node_set goals,
                                       double *costs) {
    for (size_t i = 0; i < goals.count; i++) {
        pathshm_status status = exact_route(query, from, goals.nodes[i], false);
        if (status < 0 || status == PATHSHM_OVER_BUDGET || status == PATHSHM_START_BLOCKED)
            return status;
        costs[i] = status == PATHSHM_OK ? query_map_units(query, query->work->route.cost)
                                        : PATHSHM_NO_COST;
    }
    return PATHSHM_OK;
}

/* Undecided unless the matrices are exact, and `most` is the limit or was enough. */
static pathshm_status costs_by_spread(query_context *query, pathshm_node from, node_set goals,
                                      uint64_t most, double *costs) {
    spread_search *spread = &query->work->spread;
    spread_begin(spread, query, from, FORWARD, most);
    for (size_t i = 0; i < goals.count && spread->trust == MATRIX_EXACT; i++) {
        bool open = ground_at(&query->terrain, goals.nodes[i]);
        uint64_t cost = open ? spread_cost(spread, goals.nodes[i]) : NO_PATH;
        if (open && cost == NO_PATH && most < query->limit)
            return UNDECIDED;
        costs[i] = cost == NO_PATH ? PATHSHM_NO_COST : query_map_units(query, cost);
    }
    return spread_trust(spread) == MATRIX_EXACT ? PATHSHM_OK : UNDECIDED;
}

static pathshm_status costs_by_search(query_context *query, pathshm_node from, node_set goals,
                                      bool with_matrices, double *costs) {
    const table *indexes = &query->work->notes.indexes;
    searcher *search;
    TRY(begin_search(query, goals, with_matrices, &search));
    search_start(search, from, PATHSHM_NO_NODE, 0);
    pathshm_status status = PATHSHM_OK;
    pathshm_node node;
    for (size_t left = indexes->count; left && (status = search_next(search, &node)) == PATHSHM_OK;)
        left -= table_get(indexes, node, NO_INDEX) != NO_INDEX;
    if (status < 0 || status == PATHSHM_OVER_BUDGET)
        return status;
    for (size_t i = 0; i < goals.count; i++)
        costs[i] = table_get(indexes, goals.nodes[i], NO_INDEX) != NO_INDEX &&
                           search_has_settled(search, goals.nodes[i])
                       ? query_map_units(query, search->labels[goals.nodes[i]].cost)
                       : PATHSHM_NO_COST;
    return search_is_sound(search) ? PATHSHM_OK : UNDECIDED;
}

/* NO_PATH unless all targets are near. */
static uint64_t guess_costliest(const query_context *query, pathshm_node from, node_set goals) {
    uint64_t farthest = 0;
    for (size_t i = 0; i < goals.count; i++) {
        uint64_t apart = is_grid(query->terrain.map)
                             ? lower_bound(&query->terrain, from, goals.nodes[i])
                             : NO_PATH;
        if (apart >= NEAR_CELLS * GRID_UNIT)
            return NO_PATH;
        farthest = MAX(farthest, apart);
    }
    return farthest * 3 / 2 + GUESSED_SLACK_CELLS * GRID_UNIT;
}

pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals,
                            double *costs) {
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (goals.count <= FEW_TARGETS)
        return costs_one_by_one(query, from, goals, costs);
    uint64_t guess = guess_costliest(query, from, goals);
    pathshm_status status =
        guess < query->limit ? costs_by_spread(query, from, goals, guess, costs) : UNDECIDED;
    if (status == UNDECIDED)
        status = costs_by_spread(query, from, goals, query->limit, costs);
    for (int attempt = 0; attempt <= ATTEMPTS && status == UNDECIDED; attempt++)
        status = costs_by_search(query, from, goals, attempt < ATTEMPTS, costs);
    return status;
}
