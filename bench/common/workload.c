#include "workload.h"

#include "generate.h"
#include "lines.h"
#include "measure.h"
#include "run.h"

#include <stdlib.h>
#include <string.h>

#define NEAR 16

/* A row is: bucket, map, width, height, start, goal, cost. The map's name may have spaces. */
#define ROW_FIELDS 9

static trip read_row(const lines *reader, const grid *map) {
    if (reader->count < ROW_FIELDS)
        lines_fail(reader, "%zu fields, but a scenario's row has %d", reader->count, ROW_FIELDS);
    size_t start = reader->count - 5;
    trip row;
    row.from = lines_cell(reader, start, map);
    row.to = lines_cell(reader, start + 2, map);
    row.cost = lines_number(reader, start + 4);
    return row;
}

/* Rows of length 0 say that there is no path. They are checked, but not timed. */
static void read_scenario(workload *work, lines *reader, size_t most) {
    const site *place = work->place;
    size_t count = 0, room = 0;
    while (lines_next(reader)) {
        if (lines_starts(reader, "version"))
            continue;
        trip row = read_row(reader, &place->map);
        if (row.cost <= 0) {
            row.cost = row.from == row.to && place->map.cells[row.to] == CELL_OPEN ? 0 : NO_PATH;
            find_checked(&place->map, &place->paths, &row);
            continue;
        }
        if (place->map.cells[row.from] != CELL_OPEN || place->map.cells[row.to] != CELL_OPEN)
            lines_fail(reader, "the start or the goal is not open; is this the map's scenario?");
        if (count == room) {
            room = 2 * room + 1024;
            work->trips = reallocate(work->trips, room, sizeof *work->trips);
        }
        work->trips[count++] = row;
    }
    if (count == 0)
        fail("%s: no row has a path", reader->file);
    work->count = count < most ? count : most;
    for (size_t i = 0; i < work->count; i++)
        work->trips[i] = work->trips[i * count / work->count];
}

static void draw_trips(workload *work, size_t count) {
    work->trips = allocate(count, sizeof *work->trips);
    for (work->count = 0; work->count < count; work->count++) {
        pathshm_node from = site_random_cell(work->place, &work->random);
        pathshm_node to = site_random_cell(work->place, &work->random);
        work->trips[work->count] = site_trip(work->place, from, to);
    }
}

workload workload_open(const settings *chosen, json_t *report) {
    workload work = {0};
    twister_seed(&work.random, chosen->seed);
    if (chosen->files[0]) {
        lines reader = lines_open(chosen->files[1]);
        work.place = site_from_file(chosen->files[0], &chosen->build);
        read_scenario(&work, &reader, chosen->rows);
        lines_close(&reader);
    } else {
        work.place = site_from_grid(generate_map(chosen->nodes, chosen->seed), &chosen->build);
        draw_trips(&work, chosen->rows);
    }
    report_text(report, "map", chosen->files[0] ? basename(chosen->files[0]) : "generated");
    report_count(report, "nodes", work.place->info.nodes);
    report_count(report, "bytes", work.place->info.bytes);
    report_figure(report, "build_s", work.place->build_s);
    report_text(report, "kernel", stats_of(work.place->cache).kernel);
    report_count(report, "rows", work.count);
    return work;
}

void workload_close(workload *work) {
    site_destroy(work->place);
    free(work->trips);
}

trip *workload_near_trips(workload *work, size_t count) {
    trip *trips = allocate(count, sizeof *trips);
    for (size_t drawn = 0; drawn < count;) {
        pathshm_node from = site_random_cell(work->place, &work->random);
        pathshm_node to = grid_draw_near(&work->place->map, from, NEAR, &work->random);
        if (to != PATHSHM_NO_NODE)
            trips[drawn++] = site_trip(work->place, from, to);
    }
    return trips;
}

summary time_rows(const workload *work, const finder *seeker, unsigned passes, double *each_us) {
    return time_trips(&work->place->map, seeker, work->trips, work->count, passes, each_us);
}
