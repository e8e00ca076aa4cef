/* `dynamic`: replays a track once for each way of answering, each time on a new cache. */
#include "../common/measure.h"
#include "../common/run.h"
#include "../common/settings.h"
#include "../common/site.h"
#include "track.h"

#include <stdlib.h>

typedef enum approach {
    REPAIRED,
    UNREPAIRED,
    BASELINE
} approach;

static const char *const approach_names[] = {"repaired", "never repaired", "tuned A*"};

typedef struct replay {
    double *path_us, *batch_us;
    size_t paths, batches;
} replay;

static double time_batch(site *place, approach way, const pathshm_edit *edits, size_t count) {
    if (way == BASELINE) {
        double start = now_s();
        mirror_edits(&place->map, edits, count);
        return us_since(start);
    }
    double edit_us = site_edit(place, edits, count);
    return edit_us + (way == REPAIRED ? site_repair(place) : 0);
}

static void play(site *place, const track *course, approach way, replay *times) {
    const finder *seeker = way == BASELINE ? &place->oracle : &place->paths;
    const pathshm_edit *edits = course->edits;
    for (size_t i = 0; i < course->round_count; i++) {
        track_round round = course->rounds[i];
        if (round.edits > 0) {
            times->batch_us[times->batches++] = time_batch(place, way, edits, round.edits);
            edits += round.edits;
        }
        for (size_t left = round.trips; left > 0; left--) {
            const trip *query = &course->trips[times->paths];
            double start = now_s();
            answer given = finder_find(seeker, query);
            times->path_us[times->paths++] = us_since(start);
            check_answer(&place->map, seeker, query, &given);
        }
    }
}

static void report_replay(const settings *chosen, const track *course, approach way, json_t *row) {
    site *place =
        site_from_grid(grid_create(course->width, course->height, CELL_OPEN), &chosen->build);
    replay times = {.path_us = allocate(course->trip_count, sizeof(double)),
                    .batch_us = allocate(course->round_count, sizeof(double))};
    site_check(place); /* maps the pages in, as a server that has run for a while has them */
    if (way == REPAIRED)
        site_repair(place);
    play(place, course, way, &times);
    if (way == REPAIRED)
        site_check(place);
    summary path = summarise(times.path_us, times.paths);
    summary batch = summarise(times.batch_us, times.batches);
    double batches_us = times.batches ? batch.mean * (double)times.batches : 0;
    report_text(row, "name", approach_names[way]);
    report_figure(row, "path_us", path.mean);
    report_figure(row, "path_p99_us", path.p99);
    report_figure(row, "batch_ms", batch.mean / 1000);
    report_figure(row, "batch_p99_ms", batch.p99 / 1000);
    report_figure(row, "total_ms", (path.mean * (double)times.paths + batches_us) / 1000);
    free(times.path_us);
    free(times.batch_us);
    site_destroy(place);
}

void dynamic_command(const settings *chosen, json_t *report) {
    track course = track_read(chosen->files[0]);
    size_t batches = 0;
    for (size_t i = 0; i < course.round_count; i++)
        batches += course.rounds[i].edits > 0;
    report_count(report, "nodes", (uint64_t)course.width * (uint64_t)course.height);
    report_count(report, "paths", course.trip_count);
    report_count(report, "batches", batches);
    report_count(report, "edits", course.edit_count);
    for (approach way = REPAIRED; way <= (chosen->baselines ? BASELINE : UNREPAIRED); way++)
        report_replay(chosen, &course, way, report_row(report, "replays"));
    track_destroy(&course);
}
