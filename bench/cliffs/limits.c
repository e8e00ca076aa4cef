/* What bounds a query: its budget, its greatest cost, and the memory that it leaves in a handle. */
#include "../common/run.h"
#include "../workers/footprint.h"
#include "parts.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    SMALL_LIMIT = 10,
    TRIES = 100,
    TARGETS = 16,
    SPARSE_ROOM = 64, /* cells along the side of each of two rooms, in opposite corners */
    SPARSE_TRIES = 3
};

/* jemalloc's, which holds on to freed pages for a while. NULL under another allocator. */
extern int mallctl(const char *name, void *old, size_t *old_size, void *given, size_t given_size)
    __attribute__((weak));

static double private_mb(void) {
    if (mallctl)
        mallctl("arena.4096.purge", NULL, NULL, NULL, 0);
    return footprint_of(getpid()).private_mb;
}

/* ---- Budgets */

typedef enum query_kind {
    PATH,
    NEAREST,
    DISTANCES,
    FLOOD,
    RANDOM
} query_kind;

typedef struct bounded {
    const char *name;
    query_kind kind;
    bool boxes_start, is_new; /* otherwise the goal is boxed in; release 0.1 lacks what is new */
    pathshm_options options;  /* it has a small budget, unless it has a max_cost */
} bounded;

static const bounded BOUNDED[] = {
    {"partial, start boxed in", PATH, true, false, {.flags = PATHSHM_ALLOW_PARTIAL}},
    {"the same, by max_cost",
     PATH,
     true,
     false,
     {.flags = PATHSHM_ALLOW_PARTIAL, .max_cost = SMALL_LIMIT}},
    {"partial, goal boxed in", PATH, false, false, {.flags = PATHSHM_ALLOW_PARTIAL}},
    {"the same, by max_cost",
     PATH,
     false,
     false,
     {.flags = PATHSHM_ALLOW_PARTIAL, .max_cost = SMALL_LIMIT}},
    {"range of 100", PATH, false, false, {.range = 100}},
    {"the same, with sight", PATH, false, true, {.flags = PATHSHM_NEED_SIGHT, .range = 100}},
    {"B*", PATH, false, false, {.mode = PATHSHM_BSTAR}},
    {"nearest of 16", NEAREST, false, false, {0}},
    {"distances to 16", DISTANCES, false, false, {0}},
    {"flood", FLOOD, false, false, {0}},
    {"random place", RANDOM, false, true, {0}},
};

static pathshm_status ask(survey *run, query_kind kind, const trip *row,
                          const pathshm_node *targets, const pathshm_options *options) {
    pathshm_result found;
    double costs[TARGETS];
    size_t room = run->place->info.nodes, count;
    switch (kind) {
    case PATH:
        return pathshm_path(run->cache, row->from, row->to, options, run->path, room, &found);
    case NEAREST:
        return pathshm_nearest(run->cache, row->from, targets, TARGETS, options, run->path, room,
                               &found);
    case DISTANCES:
        return pathshm_distances(run->cache, row->from, targets, TARGETS, options, costs);
    case FLOOD:
        return pathshm_flood(run->cache, row->from, options, NULL, 0, &count);
    default:
        return pathshm_random_reachable(run->cache, row->from, options, row->to, run->path, NULL);
    }
}

/* A box round the start is repaired, so that the matrices answer and use no budget. One round the
 * goal is not. */
static void report_bounded(survey *run, const bounded *task) {
    pathshm_options options = task->options;
    options.size = sizeof options;
    options.budget = options.max_cost > 0 ? 0 : SMALL_LIMIT;
    options.max_cost = options.max_cost > 0 ? options.max_cost : PATHSHM_NO_LIMIT;
    laps times = {0};
    size_t tries = run->work.count < TRIES ? run->work.count : TRIES;
    for (size_t i = 0; i < tries; i++) {
        const trip *row = &run->work.trips[i * run->work.count / tries];
        pathshm_node targets[TARGETS];
        for (size_t target = 0; target < TARGETS; target++)
            targets[target] = site_random_cell(run->place, &run->work.random);
        pathshm_edit sides[BOX_SIDES];
        size_t count = box_round(&run->place->map, task->boxes_start ? row->from : row->to, sides);
        edit_as(run, sides, count, PATHSHM_BLOCK, task->boxes_start);
        double start = now_s();
        must(run->cache, ask(run, task->kind, row, targets, &options));
        laps_add(&times, start);
        edit_as(run, sides, count, PATHSHM_UNBLOCK, true);
    }
    summary took = laps_summary(&times);
    json_t *line = report_row(run->report, "limits_of_10");
    report_text(line, "name", task->name);
    report_figure(line, "query_us", took.mean);
    report_figure(line, "query_p99_us", took.p99);
}

void report_budgets(survey *run) {
    for (const bounded *task = BOUNDED; task < BOUNDED + COUNT_OF(BOUNDED); task++)
        if (!task->is_new || !run->is_first_release)
            report_bounded(run, task);
}

/* ---- Memory */

/* The megabytes that a new handle keeps after a flood of all that `source` reaches. */
static double kept_after_flood(pathshm *cache, pathshm_node source) {
    double before = private_mb();
    pathshm *handle;
    size_t count;
    must(cache, pathshm_clone(cache, &handle));
    must(handle, pathshm_flood(handle, source, NULL, NULL, 0, &count));
    double kept = private_mb() - before;
    pathshm_detach(handle);
    return kept;
}

void report_scratch(survey *run) {
    report_figure(run->report, "kept_after_flood_mb",
                  kept_after_flood(run->cache, run->work.trips[run->work.count - 1].from));
}

/* ---- A grid that is nearly all wall */

static pathshm *build_sparse(const settings *chosen, uint32_t room) {
    size_t side = chosen->side;
    uint8_t *cells = allocate(side * side, 1);
    for (size_t y = 0; y < room; y++)
        for (size_t x = 0; x < room; x++)
            cells[y * side + x] = cells[side * side - 1 - y * side - x] = 1;
    pathshm_map *map;
    pathshm_error error;
    if (pathshm_map_grid(chosen->side, chosen->side, cells, &map, &error) != PATHSHM_OK ||
        pathshm_build(run_cache_name(), map, &chosen->build, &error) != PATHSHM_OK)
        fail("%s", error.message);
    pathshm_map_destroy(map);
    free(cells);
    return attach(run_cache_name(), PATHSHM_READ);
}

/* From one room toward the other. Each try is a new handle's first query. */
static void report_sparse_path(pathshm *cache, pathshm_node to, const char *name,
                               const pathshm_options *options, json_t *report) {
    laps times = {0};
    double kept = 0;
    for (int i = 0; i < SPARSE_TRIES; i++) {
        double before = private_mb(), cost;
        pathshm *handle;
        must(cache, pathshm_clone(cache, &handle));
        double start = now_s();
        must(handle, pathshm_distance(handle, 0, to, options, &cost));
        laps_add(&times, start);
        kept = private_mb() - before;
        pathshm_detach(handle);
    }
    json_t *row = report_row(report, "sparse");
    report_text(row, "name", name);
    report_figure(row, "first_query_us", laps_summary(&times).p50);
    report_figure(row, "kept_mb", kept);
}

void report_sparse(const settings *chosen, json_t *report) {
    uint32_t side = chosen->side;
    pathshm *cache = build_sparse(chosen, side / 4 < SPARSE_ROOM ? side / 4 : SPARSE_ROOM);
    pathshm_node far = side * side - 1, unit = side + 1;
    report_count(report, "sparse_side", side);
    report_figure(report, "sparse_kept_after_flood_mb", kept_after_flood(cache, 0));
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.flags = PATHSHM_ALLOW_PARTIAL;
    report_sparse_path(cache, far, "partial", &options, report);
    options.budget = SMALL_LIMIT;
    report_sparse_path(cache, far, "partial, budget of 10", &options, report);
    options.avoid = &unit;
    options.avoid_count = 1;
    report_sparse_path(cache, far, "the same, one unit avoided", &options, report);
    pathshm_detach(cache);
    pathshm_destroy(run_cache_name(), NULL);
}
