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
    uint64_t cost = query->route->cost;
    job->holds_route = status == PATHSHM_OK && (index == job->best || beats_best(job, index, cost));
    if (job->holds_route) {
        job->best = index;
        job->cost = cost;
    }
    bool is_fatal = status < 0 || status == PATHSHM_OVER_BUDGET || status == PATHSHM_START_BLOCKED;
    return is_fatal ? status : PATHSHM_OK;
}

/* The old bounds stay unless the new ones can be trusted. */
static outcome sharpen_bounds(contest *job) {
    spread_search *spread = &job->query->work->spread;
    uint64_t *sharper = job->bounds + job->goals.count;
    spread_begin(spread, job->query, job->from, FORWARD, MIN(job->query->limit, job->cost));
    for (size_t i = 0; i < job->goals.count; i++)
        sharper[i] = job->bounds[i] != NO_PATH && job->bounds[i] <= job->query->limit
                         ? spread_cost(spread, job->goals.nodes[i])
                         : job->bounds[i];
    if (spread_trust(spread) == MATRIX_INVALID)
        return UNDECIDED;
    memcpy(job->bounds, sharper, job->goals.count * sizeof *sharper);
    job->held_back |= job->query->limit != NO_PATH;
    return PATHSHM_OK;
}

static outcome by_bounds(contest *job) {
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
    job->query->route->cost = job->cost;
    return PATHSHM_OK;
}

static pathshm_status by_search(contest *job) {
    query_context *query = job->query;
    workspace *work = query->work;
    work->goals.count = 0;
    if (!ARRAY_RESERVE(work->goals, job->goals.count))
        return FAIL_MEMORY(query->error);
    for (size_t i = 0; i < job->goals.count; i++)
        if (job->bounds[i] != NO_PATH || i == job->best) {
            job->bounds[work->goals.count] = i;
            work->goals.items[work->goals.count++] = (terminal){job->goals.nodes[i], 0};
        }
    terminal start = {job->from, 0};
    terminals rivals = {work->goals.items, work->goals.count};
    route_request asked = {
        {&start, 1}, rivals,          bearing_on(&query->terrain, rivals, job->centre),
        true,        job->want_route, 0};
    pathshm_status status = searched_route(query, &asked);
    job->best = job->bounds[asked.reached];
    return status == PATHSHM_UNREACHABLE && job->held_back ? PATHSHM_OVER_LIMIT : status;
}

pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index) {
    workspace *work = query->work;
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (!ARRAY_RESERVE(work->bounds, 2 * goals.count))
        return FAIL_MEMORY(query->error);
    contest job = {query,    from,    centre, goals, want_route, work->bounds.items,
                   NO_INDEX, NO_PATH, false,  false};
    outcome status = PATHSHM_GOAL_BLOCKED;
    for (size_t i = 0; i < goals.count; i++) {
        bool open = ground_at(&query->terrain, goals.nodes[i]);
        job.bounds[i] = open ? lower_bound(&query->terrain, from, goals.nodes[i]) : NO_PATH;
        status = open ? UNDECIDED : status;
    }
    if (status == UNDECIDED)
        status = by_bounds(&job);
    if (status == UNDECIDED)
        status = by_search(&job);
    *index = job.best;
    return status;
}

/* ---- The cost of each. Whatever a shared method leaves undecided goes to the driver one target at
 * a time, so the call is no slower than a loop. */

#define PENDING (-2.0)

typedef struct tally {
    query_context *query;
    pathshm_node from;
    node_set goals;
    double *costs;
    size_t pending;
} tally;

static pathshm_status record(tally *job, size_t index, outcome status) {
    if (status < 0 || status == PATHSHM_OVER_BUDGET || status == PATHSHM_START_BLOCKED)
        return status;
    job->costs[index] = status == PATHSHM_OK  ? query_map_units(job->query, job->query->route->cost)
                        : status == UNDECIDED ? PENDING
                                              : PATHSHM_NO_COST;
    job->pending -= status != UNDECIDED;
    return PATHSHM_OK;
}

/* Decides all or none: none unless the matrices are exact, and `most` is the limit or was enough.
 */
static void tally_by_spread(tally *job, uint64_t most) {
    query_context *query = job->query;
    spread_search *spread = &query->work->spread;
    uint64_t *found = query->work->bounds.items;
    spread_begin(spread, query, job->from, FORWARD, most);
    for (size_t i = 0; i < job->goals.count && spread->trust == MATRIX_EXACT; i++)
        if (job->costs[i] == PENDING &&
            (found[i] = spread_cost(spread, job->goals.nodes[i])) == NO_PATH && most < query->limit)
            return;
    if (spread_trust(spread) != MATRIX_EXACT)
        return;
    for (size_t i = 0; i < job->goals.count; i++)
        if (job->costs[i] == PENDING)
            job->costs[i] =
                found[i] == NO_PATH ? PATHSHM_NO_COST : query_map_units(query, found[i]);
    job->pending = 0;
}

static pathshm_status tally_by_flood(tally *job, size_t first) {
    query_context *query = job->query;
    searcher *search = &query->work->searcher;
    TRY(search_begin(search, query, FORWARD, NO_BEARING));
    search_start(search, job->from, 0);
    pathshm_status status = PATHSHM_OK;
    for (size_t i = first; i < job->goals.count; i++) {
        if (job->costs[i] != PENDING)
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

/* Once the rest look like taking more expansions than the map has nodes, one flood serves them. */
static pathshm_status tally_one_by_one(tally *job) {
    query_context *query = job->query;
    uint64_t before = query->expanded, done = 0;
    for (size_t i = 0; job->pending; i++) {
        if (job->costs[i] != PENDING)
            continue;
        if (done >= FEW_TARGETS &&
            (query->expanded - before) / done * job->pending > query->terrain.map->facts.node_count)
            return tally_by_flood(job, i);
        TRY(record(job, i, exact_route(query, job->from, job->goals.nodes[i], false)));
        done++;
    }
    return PATHSHM_OK;
}

/* NO_PATH unless all targets are near. */
static uint64_t guess_costliest(const tally *job) {
    const map_terrain *terrain = &job->query->terrain;
    uint64_t farthest = is_grid(terrain->map) ? 0 : NO_PATH;
    for (size_t i = 0; i < job->goals.count && farthest < NEAR_CELLS * GRID_UNIT; i++)
        if (job->costs[i] == PENDING) {
            uint64_t apart = lower_bound(terrain, job->from, job->goals.nodes[i]);
            farthest = MAX(farthest, apart);
        }
    return farthest < NEAR_CELLS * GRID_UNIT ? farthest * 3 / 2 + GUESSED_SLACK_CELLS * GRID_UNIT
                                             : NO_PATH;
}

pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals,
                            double *costs) {
    tally job = {query, from, goals, costs, goals.count};
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    for (size_t i = 0; i < goals.count; i++)
        TRY(record(&job, i, direct_route(query, from, goals.nodes[i])));
    if (job.pending > FEW_TARGETS && query->best_trust == MATRIX_EXACT) {
        if (!ARRAY_RESERVE(query->work->bounds, goals.count))
            return FAIL_MEMORY(query->error);
        uint64_t guess = guess_costliest(&job);
        if (guess < query->limit)
            tally_by_spread(&job, guess);
        if (job.pending)
            tally_by_spread(&job, query->limit);
    }
    return tally_one_by_one(&job);
}
