#include "query/bstar/bstar.h"

#include "base/status.h"
#include "map/bounds.h"
#include "query/bstar/memory.h"
#include "query/stamp.h"

/* A lesson cuts the trip into pieces and walks each afresh. B* meets obstacles from another side
 * that way, and so finds other ways round them. */
static const struct lesson {
    uint8_t pieces;
    direction way;
} LESSONS[] = {{1, BACKWARD}, {2, FORWARD},  {3, BACKWARD}, {5, FORWARD},
               {2, BACKWARD}, {8, BACKWARD}, {3, FORWARD},  {13, FORWARD}};

typedef struct journey {
    query_context *query;
    walker *work;
    point from, to;
    uint64_t cost; /* of work->best */
} journey;

void walker_free(walker *work) {
    const trail trails[] = {work->corners[0], work->corners[1], work->rough,
                            work->best,       work->other,      work->spliced};
    for (size_t i = 0; i < COUNT_OF(trails); i++)
        free(trails[i].items);
    tidier_free(&work->tidier);
    *work = (walker){0};
}

/* Extends work->rough through the key points, and drops those that are closed or cut off. */
static pathshm_status visit_keys(query_context *query, walker *work, key_points *keys) {
    key_points kept = {0};
    for (uint32_t i = 0; i < keys->count; i++) {
        size_t before = work->rough.count;
        point key = grid_point(query->terrain.map, keys->nodes[i]);
        pathshm_status status = ground_at(&query->terrain, keys->nodes[i])
                                    ? crawl_to(query, work->corners, &work->rough, key)
                                    : PATHSHM_UNREACHABLE;
        if (status == PATHSHM_OK)
            kept.nodes[kept.count++] = keys->nodes[i];
        else if (status == PATHSHM_UNREACHABLE)
            work->rough.count = before;
        else
            return status;
    }
    *keys = kept;
    return PATHSHM_OK;
}

/* `keys` may be NULL. UNDECIDED if an edit closed the way meanwhile. */
static outcome travel(const journey *job, point from, key_points *keys, point to, trail *found,
                      uint64_t *cost) {
    query_context *query = job->query;
    walker *work = job->work;
    trail_begin(&work->rough, from);
    if (keys)
        TRY(visit_keys(query, work, keys));
    TRY(crawl_to(query, work->corners, &work->rough, to));
    if (!trail_tidy(&work->tidier, &query->terrain, &work->rough, found))
        return FAIL_MEMORY(query->error);
    *cost = trail_cost(&query->terrain, found);
    return *cost == NO_PATH ? UNDECIDED : PATHSHM_OK;
}

/* Key points are adopted only after being walked, so that the next trip is never costlier. */
static void try_keys(journey *job, trip *known, key_points *keys) {
    trail *other = &job->work->other, best = job->work->best;
    uint64_t cost;
    if (travel(job, job->from, keys, job->to, other, &cost) != PATHSHM_OK || cost > job->cost)
        return;
    job->work->best = *other;
    *other = best;
    job->cost = cost;
    known->keys = *keys;
}

/* Adds the piece to work->spliced, or a cheaper way between its ends. */
static void rework(journey *job, const trail *part, direction way) {
    walker *work = job->work;
    point ends[2] = {part->items[0], trail_end(part)};
    uint64_t cost;
    bool cheaper =
        part->count > 2 &&
        travel(job, ends[way], NULL, ends[reversed(way)], &work->other, &cost) == PATHSHM_OK &&
        cost < trail_cost(&job->query->terrain, part);
    trail_append(&work->spliced, cheaper ? &work->other : part, cheaper ? way : FORWARD);
}

static void take_lesson(journey *job, trip *known, struct lesson lesson) {
    walker *work = job->work;
    trail_begin(&work->spliced, job->from);
    for (size_t i = 1, first = 0; i <= lesson.pieces; i++) {
        size_t last = (work->best.count - 1) * i / lesson.pieces;
        rework(job, &(trail){.items = work->best.items + first, .count = last - first + 1},
               lesson.way);
        first = last;
    }
    if (!trail_tidy(&work->tidier, &job->query->terrain, &work->spliced, &work->other))
        return;
    size_t turns = work->other.count - 2;
    key_points keys = {.count = (uint32_t)MIN(turns, MAX_KEY_POINTS)};
    for (size_t i = 0; i < keys.count; i++)
        keys.nodes[i] =
            grid_node(job->query->terrain.map, work->other.items[1 + i * turns / keys.count]);
    try_keys(job, known, &keys);
}

static outcome travel_and_learn(journey *job, trip *known) {
    query_context *query = job->query;
    TRY(travel(job, job->from, &known->keys, job->to, &job->work->best, &job->cost));
    uint64_t stamp = query_stamp(query);
    /* An edit may have made the remembered way a detour. */
    if (known->keys.count && (stamp != known->stamp || !query_is_undisturbed(query)))
        try_keys(job, known, &(key_points){0});
    /* A trip over the limit gets the shortest path, and learning could only make that longer. */
    if (job->cost != known->cost)
        known->lessons = 0;
    else if (known->lessons < COUNT_OF(LESSONS) && job->cost <= query->limit)
        take_lesson(job, known, LESSONS[known->lessons++]);
    known->cost = job->cost;
    known->stamp = stamp;
    return PATHSHM_OK;
}

outcome bstar_walk(query_context *query, walker *work, pathshm_node from, pathshm_node to) {
    const graph *map = query->terrain.map;
    route *path = query->route;
    journey job = {query, work, grid_point(map, from), grid_point(map, to), 0};
    uint64_t least = grid_distance(map, job.from, job.to);
    if (from == to || least > query->limit || !ground_at(&query->terrain, from) ||
        !ground_at(&query->terrain, to))
        return UNDECIDED;
    query->source = PATHSHM_SOURCE_LINE;
    route_begin(path, job.from);
    if (route_add_line(path, &query->terrain, job.to, least))
        return PATHSHM_OK;
    query->source = PATHSHM_SOURCE_BSTAR;
    pathshm_memory *memory = query->options.memory;
    outcome status =
        memory ? travel_and_learn(&job,
                                  memory_recall(memory, query->shared->header.generation, from, to))
               : travel(&job, job.from, NULL, job.to, &job.work->best, &job.cost);
    if (status == PATHSHM_UNREACHABLE &&
        (!crawl_is_complete(&query->terrain) || !query_is_undisturbed(query)))
        return UNDECIDED;
    TRY(status);
    trail_to_route(&job.work->best, job.cost, path);
    return job.cost <= query->limit ? PATHSHM_OK : UNDECIDED;
}
