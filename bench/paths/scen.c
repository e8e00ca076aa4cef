/* `scen`: one process on one map. */
#include "../common/run.h"
#include "repairs.h"
#include "situations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUILDING_SIDE 10
#define CELLS_PER_BUILDING 6 /* single cells timed for each building timed */
#define SHORTEST_BAND 16

/* What the later parts are compared with. */
typedef struct headline {
    double path_us, block_us, refill_ms;
    twister before_cells; /* draws the same cells again */
} headline;

/* Bands of cost that double in width. */
static void report_by_length(const workload *work, const double *each_us, json_t *report) {
    double *times = allocate(work->count, sizeof *times);
    size_t left = work->count;
    for (uint64_t low = 0, high = SHORTEST_BAND; left > 0 && high; low = high, high *= 2) {
        size_t count = 0;
        for (size_t i = 0; i < work->count; i++)
            if (work->trips[i].cost >= (double)low && work->trips[i].cost < (double)high)
                times[count++] = each_us[i];
        if (count == 0)
            continue;
        left -= count;
        summary band = summarise(times, count);
        json_t *row = report_row(report, "by_length");
        report_count(row, "from", low);
        report_count(row, "below", high);
        report_count(row, "rows", count);
        report_figure(row, "path_us", band.mean);
        report_figure(row, "path_p99_us", band.p99);
    }
    free(times);
}

static double report_queries(workload *work, const settings *chosen, double *each_us,
                             json_t *report) {
    const site *place = work->place;
    finder distances = distance_finder(place->cache);
    summary distance = time_rows(work, &distances, chosen->passes, NULL);
    summary path = time_rows(work, &place->paths, chosen->passes, each_us);
    trip *trips = workload_near_trips(work, chosen->rows);
    summary near =
        time_trips(&place->map, &place->paths, trips, chosen->rows, chosen->passes, NULL);
    free(trips);
    report_figure(report, "path_us", path.mean);
    report_figure(report, "path_p50_us", path.p50);
    report_figure(report, "path_p99_us", path.p99);
    report_figure(report, "distance_us", distance.mean);
    report_figure(report, "near_us", near.mean);
    report_figure(report, "near_p99_us", near.p99);
    report_by_length(work, each_us, report);
    return path.mean;
}

static double report_edits(workload *work, const settings *chosen, json_t *report) {
    toggle_times cell = time_toggles(work->place, 1, chosen->cells, &work->random);
    size_t buildings = (chosen->cells + CELLS_PER_BUILDING - 1) / CELLS_PER_BUILDING;
    toggle_times building = time_toggles(work->place, BUILDING_SIDE, buildings, &work->random);
    report_figure(report, "block_us", cell.block.mean);
    report_figure(report, "block_p99_us", cell.block.p99);
    report_figure(report, "unblock_us", cell.unblock.mean);
    report_figure(report, "unblock_p99_us", cell.unblock.p99);
    report_figure(report, "building_block_us", building.block.mean);
    report_figure(report, "building_unblock_us", building.unblock.mean);
    report_figure(report, "building_over_block", building.block.mean / cell.block.mean);
    report_figure(report, "building_over_unblock", building.unblock.mean / cell.unblock.mean);
    return cell.block.mean;
}

/* The kernel is chosen from the environment, at attach. */
static pathshm *attach_portable(void) {
    const char *set = getenv("PATHSHM_KERNEL");
    bool already = set && strcmp(set, "portable") == 0;
    setenv("PATHSHM_KERNEL", "portable", 1);
    pathshm *cache = attach(run_cache_name(), PATHSHM_WRITE);
    if (!already)
        unsetenv("PATHSHM_KERNEL");
    return cache;
}

static void report_portable(workload *work, const settings *chosen, headline *usual,
                            json_t *report) {
    site portable = *work->place; /* shares the grid's cells */
    pathshm_repair_resign(work->place->cache);
    portable.cache = attach_portable();
    portable.paths = path_finder(portable.cache, NULL);
    double path_us = time_rows(work, &portable.paths, chosen->passes, NULL).mean;
    double block_us = time_toggles(&portable, 1, chosen->cells, &usual->before_cells).block.mean;
    report_figure(report, "portable_over_path", path_us / usual->path_us);
    report_figure(report, "portable_over_block", block_us / usual->block_us);
    report_figure(report, "portable_over_refill", time_refill(&portable) / usual->refill_ms);
    finder_destroy(&portable.paths);
    pathshm_detach(portable.cache);
}

static double time_load(void) {
    pathshm_error error;
    pathshm_destroy(run_second_cache_name(), NULL);
    double start = now_s();
    if (pathshm_load(run_second_cache_name(), run_scratch_file(), NULL, &error) != PATHSHM_OK)
        fail("%s", error.message);
    return now_s() - start;
}

static void report_load(const workload *work, unsigned passes, json_t *report) {
    const site *place = work->place;
    double start = now_s();
    must(place->cache, pathshm_save(place->cache, run_scratch_file()));
    report_figure(report, "save_s", now_s() - start);
    double load_s = time_load();
    report_figure(report, "first_load_s", load_s);
    for (unsigned pass = 1; pass < passes; pass++)
        load_s = fmin(load_s, time_load());
    report_figure(report, "load_s", load_s);
    report_figure(report, "build_over_load", place->build_s / load_s);
    pathshm *loaded = attach(run_second_cache_name(), PATHSHM_READ);
    finder paths = path_finder(loaded, NULL);
    time_rows(work, &paths, 0, NULL);
    finder_destroy(&paths);
    pathshm_detach(loaded);
    pathshm_destroy(run_second_cache_name(), NULL);
    unlink(run_scratch_file());
}

/* One timed pass is enough for queries of milliseconds. */
static void report_baseline(const workload *work, finder baseline, double path_us, json_t *report) {
    summary times = time_rows(work, &baseline, 1, NULL);
    json_t *row = report_row(report, "baselines");
    report_text(row, "name", baseline.name);
    report_figure(row, "path_us", times.mean);
    report_figure(row, "path_p99_us", times.p99);
    report_figure(row, "over_pathshm", times.mean / path_us);
    finder_destroy(&baseline);
}

void scen_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    double *each_us = allocate(work.count, sizeof *each_us);
    headline usual;
    usual.path_us = report_queries(&work, chosen, each_us, report);
    usual.before_cells = work.random;
    usual.block_us = report_edits(&work, chosen, report);
    report_pursuits(&work, each_us, chosen->passes, report);
    report_stale(&work, report);
    site_check(work.place); /* now, since a refill would hide what repair got wrong */
    if (chosen->full) {
        usual.refill_ms = report_batches(&work, chosen->passes, report);
        site_check(work.place);
        report_portable(&work, chosen, &usual, report);
        report_load(&work, chosen->passes, report);
    }
    if (chosen->baselines) {
        report_baseline(&work, tuned_astar(&work.place->map), usual.path_us, report);
        if (boost_astar)
            report_baseline(&work, boost_astar(&work.place->map), usual.path_us, report);
    }
    free(each_us);
    workload_close(&work);
}
