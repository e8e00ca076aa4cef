#include "query/goals/targets.h"

#include "base/status.h"
#include "map/bounds.h"
#include "query/exact.h"
#include "query/goals/sharing.h"
#include "query/workspace.h"

enum {
    FEW_TARGETS = 4, /* so many are quicker searched for one by one than bounded by a spread */
    MOST_SEARCHES = 8,
    MOST_FAVOURITES = 16 /* after so many, finding the next may take longer than it saves */
};

typedef struct contest {
    query_context *query;
    pathshm_node from, centre;
    node_set goals;
    bool want_route;
    uint64_t *bounds; /* NO_PATH once a target is out */
    size_t best;
    uint64_t cost;     /* of the best, or NO_PATH */
    unsigned searches; /* the tries that the matrices did not answer */
    bool holds_route, held_back;
} contest;

static inline bool beats_best(const contest *job, size_t index, uint64_t cost) {
    return cost < job->cost || (cost == job->cost && cost != NO_PATH && index < job->best);
}

/* Puts the target out unless it could still win. */
static inline bool stays_in(contest *job, size_t index) {
    bool could_win = beats_best(job, index, job->bounds[index]);
    job->held_back |= could_win && job->bounds[index] > job->query->limit;
    if (!could_win || job->bounds[index] > job->query->limit)
        job->bounds[index] = NO_PATH;
    return job->bounds[index] != NO_PATH;
}

/* Counts the targets that could still win. */
static size_t find_favourite(contest *job, size_t *favourite) {
    size_t rivals = 0;
    for (size_t i = 0; i < job->goals.count; i++)
        if (stays_in(job, i) && (!rivals++ || job->bounds[i] < job->bounds[*favourite]))
            *favourite = i;
    return rivals;
}

static pathshm_status try_target(contest *job, size_t index) {
    query_context *query = job->query;
    uint64_t limit = query->limit, expanded = query->expanded;
    query->limit = MIN(limit, job->cost);
    pathshm_status status = exact_route(query, job->from, job->goals.nodes[index], job->want_route);
    query->limit = limit;
    job->searches += query->expanded != expanded;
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
        sharper[i] = job->bounds[i] == NO_PATH ? NO_PATH : spread_cost(spread, job->goals.nodes[i]);
    if (spread_trust(spread) == MATRIX_INVALID)
        return UNDECIDED;
    memcpy(job->bounds, sharper, job->goals.count * sizeof *sharper);
    job->held_back |= job->query->limit != NO_PATH;
    return PATHSHM_OK;
}

/* The first try gives the spread its horizon. */
static outcome try_favourites(contest *job) {
    size_t favourite = 0, rivals;
    bool is_sharp = false;
    for (int tries = 0; tries < MOST_FAVOURITES && (rivals = find_favourite(job, &favourite));
         tries++) {
        if (job->searches == MOST_SEARCHES)
            return UNDECIDED;
        bool sharpens =
            !is_sharp && (job->searches ? rivals >= FEW_TARGETS
                                        : tries == 1 && spread_pays(job->query, job->goals,
                                                                    job->bounds, rivals));
        TRY(sharpens ? sharpen_bounds(job) : try_target(job, favourite));
        is_sharp |= sharpens;
    }
    return PATHSHM_OK;
}

static outcome by_bounds(contest *job) {
    TRY(try_favourites(job));
    for (size_t i = 0; i < job->goals.count; i++)
        if (stays_in(job, i))
            TRY(job->searches == MOST_SEARCHES ? UNDECIDED : try_target(job, i));
    if (job->cost == NO_PATH)
        return job->held_back ? PATHSHM_OVER_LIMIT : PATHSHM_UNREACHABLE;
    if (!job->holds_route && job->want_route) {
        TRY(try_target(job, job->best));
        return job->holds_route ? PATHSHM_OK : UNDECIDED;
    }
    job->query->route->cost = job->cost;
    return PATHSHM_OK;
}

static pathshm_status search_rivals(contest *job) {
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

/* Targets were put out for costing more than the best. If an edit has since made that one costlier,
 * they are all back in. */
static pathshm_status by_search(contest *job) {
    pathshm_status status = search_rivals(job);
    bool got_worse = status == PATHSHM_OK
                         ? job->query->route->cost > job->cost
                         : status == PATHSHM_UNREACHABLE || status == PATHSHM_OVER_LIMIT;
    if (job->cost == NO_PATH || !got_worse)
        return status;
    status = PATHSHM_GOAL_BLOCKED;
    for (size_t i = 0; i < job->goals.count; i++) {
        bool open = ground_at(&job->query->terrain, job->goals.nodes[i]);
        job->bounds[i] = open ? 0 : NO_PATH;
        status = open ? UNDECIDED : status;
    }
    job->best = NO_INDEX;
    job->held_back = false;
    return status == UNDECIDED ? search_rivals(job) : status;
}

pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index) {
    workspace *work = query->work;
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (!ARRAY_RESERVE(work->bounds, 2 * goals.count))
        return FAIL_MEMORY(query->error);
    contest job = {query,    from,    centre, goals, want_route, work->bounds.items,
                   NO_INDEX, NO_PATH, 0,      false, false};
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
