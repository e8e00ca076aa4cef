/* `throughput`: worker processes on one cache, idle and while this process edits it. */
#include "../common/measure.h"
#include "../common/run.h"
#include "crew.h"
#include "footprint.h"

#include <stdlib.h>

typedef struct outcome {
    double per_second, private_mb;
} outcome;

/* Keeps to the schedule as far as it can. Notes when each edit began, and its version. */
static void make_edits(const crew *team, double start_s, double seconds, moment *edits) {
    pathshm *cache = team->work->place->cache;
    for (size_t i = 0; i < team->stream->edits; i++) {
        sleep_until(start_s + seconds * (double)i / (double)team->stream->edits);
        edits[i].time_s = now_s();
        if (edits[i].time_s > start_s + seconds)
            return;
        pathshm_edit edit = churn_edit(team->stream, i);
        must(cache, pathshm_apply(cache, &edit, 1, &edits[i].version));
        team->shared->edits_made = i + 1;
    }
}

static double report_queries(const crew *team, double start_s, json_t *row) {
    histogram times = {0};
    double by_source[SOURCES] = {0}, end_s = start_s;
    for (const worker_log *log = team->logs; log < team->logs + team->workers; log++) {
        histogram_merge(&times, &log->times);
        for (int source = 0; source < SOURCES; source++)
            by_source[source] += (double)log->by_source[source];
        end_s = fmax(end_s, log->ended_s);
    }
    double per_second = (double)times.total / (end_s - start_s);
    report_figure(row, "queries_per_s", per_second);
    report_figure(row, "p50_us", histogram_quantile(&times, 0.5));
    report_figure(row, "p99_us", histogram_quantile(&times, 0.99));
    report_figure(row, "p999_us", histogram_quantile(&times, 0.999));
    report_figure(row, "line_share", by_source[PATHSHM_SOURCE_LINE] / (double)times.total);
    report_figure(row, "matrix_share", by_source[PATHSHM_SOURCE_MATRIX] / (double)times.total);
    report_figure(row, "search_share", by_source[PATHSHM_SOURCE_SEARCH] / (double)times.total);
    return per_second;
}

static double report_memory(const crew *team, json_t *row) {
    double pss_mb = 0, private_mb = NAN;
    for (size_t i = 0; i < team->workers; i++) {
        footprint worker = footprint_of(team->children[i]);
        pss_mb += worker.pss_mb / (double)team->workers;
        private_mb = fmax(private_mb, worker.private_mb);
    }
    report_figure(row, "pss_mb", pss_mb);
    report_figure(row, "private_mb", private_mb);
    return private_mb;
}

static bool covers(moment repair, moment edit) {
    return repair.time_s >= edit.time_s && repair.version >= edit.version;
}

/* From the start of each edit to the end of the repair that covered it. */
static void report_lag(const board *shared, const moment *edits, json_t *row) {
    histogram lags = {0};
    size_t repair = 0;
    for (size_t i = 0; i < shared->edits_made; i++) {
        while (repair < shared->repair_count && !covers(shared->repairs[repair], edits[i]))
            repair++;
        if (repair == shared->repair_count) {
            note_wrong("edit %zu of the run was never repaired", i + 1);
            break;
        }
        histogram_add(&lags, (shared->repairs[repair].time_s - edits[i].time_s) * 1e6);
    }
    report_figure(row, "lag_p50_us", histogram_quantile(&lags, 0.5));
    report_figure(row, "lag_p99_us", histogram_quantile(&lags, 0.99));
}

static void judge_detours(const crew *team, const worker_log *log) {
    site *place = team->work->place;
    for (size_t i = 0; i < log->detour_count && i < DETOURS_KEPT; i++) {
        const detour *kept = &log->detours[i];
        trip dearest = churn_dearest(team->stream, place, kept->during, kept->journey);
        bool within = kept->cost != NO_PATH &&
                      (kept->cost < dearest.cost || same_cost(kept->cost, dearest.cost));
        if (dearest.cost != NO_PATH && !within)
            note_wrong_trip(&place->map, "a worker", &dearest, &(answer){.cost = kept->cost});
    }
}

/* `stream` is NULL for an idle map. */
static outcome run_crew(workload *work, const churn *stream, size_t workers, double seconds,
                        json_t *report) {
    pathshm *cache = work->place->cache;
    moment *edits = allocate(stream ? stream->edits : 0, sizeof *edits);
    if (stream)
        churn_set_held(stream, cache, 0, PATHSHM_BLOCK);
    crew team = crew_start(work, stream, workers);
    double start_s = now_s();
    team.shared->now = RUNNING;
    if (stream)
        make_edits(&team, start_s, seconds, edits);
    sleep_until(start_s + seconds);
    crew_stop(&team);

    json_t *row = report_row(report, "runs");
    report_count(row, "workers", workers);
    report_figure(row, "edits_per_s", (double)team.shared->edits_made / seconds);
    outcome result;
    result.per_second = report_queries(&team, start_s, row);
    result.private_mb = report_memory(&team, row);
    crew_dismiss(&team);
    report_lag(team.shared, edits, row);
    if (stream) {
        site_check(work->place);
        for (size_t i = 0; i < workers; i++)
            judge_detours(&team, &team.logs[i]);
        churn_set_held(stream, cache, team.shared->edits_made, PATHSHM_UNBLOCK);
        site_repair(work->place);
        pathshm_repair_resign(cache);
    }
    crew_destroy(&team);
    free(edits);
    return result;
}

/* Scenarios go from short trips to long ones, and a run should not depend on where it stops. */
static void shuffle_trips(workload *work) {
    for (size_t left = work->count; left > 1; left--) {
        trip *drawn = &work->trips[random_below(&work->random, (uint32_t)left)], kept = *drawn;
        *drawn = work->trips[left - 1];
        work->trips[left - 1] = kept;
    }
}

void throughput_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    shuffle_trips(&work);
    churn stream = {0};
    if (chosen->rate > 0)
        stream =
            churn_create(work.place, (size_t)ceil(chosen->rate * chosen->seconds), &work.random);
    double idle[3] = {NAN, NAN, NAN}, edited_alone = NAN; /* queries a second, by workers */
    for (size_t i = 0; i < chosen->workers.count; i++) {
        uint32_t workers = chosen->workers.values[i];
        double per_second = run_crew(&work, NULL, workers, chosen->seconds, report).per_second;
        if (workers < COUNT_OF(idle))
            idle[workers] = per_second;
        if (chosen->rate == 0)
            continue;
        per_second = run_crew(&work, &stream, workers, chosen->seconds, report).per_second;
        if (workers == 1)
            edited_alone = per_second;
    }
    report_figure(report, "edited_over_idle", edited_alone / idle[1]);
    report_figure(report, "two_over_one", idle[2] / idle[1]);
    if (chosen->attached > 0)
        report_figure(report, "attached_private_mb",
                      run_crew(&work, NULL, chosen->attached, chosen->seconds, report).private_mb);
    churn_destroy(&stream);
    workload_close(&work);
}
