#include "repairs.h"

#include "../common/run.h"

#include <math.h>
#include <stdlib.h>

#define CROSSING_TRIES 16
#define MOST_BATCH_SIZES 10
#define TRIPS_AFTER_BATCH 10
#define LARGEST_BATCH_SHARE 4 /* a quarter of the open cells */

void set_actions(pathshm_edit *edits, size_t count, uint16_t action) {
    for (size_t i = 0; i < count; i++)
        edits[i].action = action;
}

pathshm_edit edit_of_box(const grid *map, box area, uint16_t action) {
    area = grid_clip(map, area);
    pathshm_edit edit = {.action = action, .node = grid_node(map, area.x, area.y)};
    if (area.width > 1 || area.height > 1) {
        edit.width = (uint32_t)area.width;
        edit.height = (uint32_t)area.height;
    }
    return edit;
}

/* Checks a trip between two open cells on opposite sides of `centre`, if there are such. */
static void check_crossing(site *place, pathshm_node centre, int reach, twister *random) {
    const grid *map = &place->map;
    for (int attempt = 0; attempt < CROSSING_TRIES; attempt++) {
        pathshm_node from = grid_draw_near(map, centre, reach, random);
        if (from == PATHSHM_NO_NODE)
            continue;
        int x = 2 * grid_x(map, centre) - grid_x(map, from);
        int y = 2 * grid_y(map, centre) - grid_y(map, from);
        if (grid_open(map, x, y)) {
            trip crossing = site_trip(place, from, grid_node(map, x, y));
            find_checked(map, &place->paths, &crossing);
            return;
        }
    }
}

static double toggle(site *place, pathshm_node centre, int side, uint16_t action) {
    const grid *map = &place->map;
    box square = {grid_x(map, centre) - side / 2, grid_y(map, centre) - side / 2, side, side};
    pathshm_edit edit = edit_of_box(map, square, action);
    double edit_us = site_edit(place, &edit, 1);
    return edit_us + site_repair(place);
}

toggle_times time_toggles(site *place, int side, size_t count, twister *random) {
    pathshm_node *centres = allocate(count, sizeof *centres);
    double *blocks = allocate(count, sizeof *blocks), *unblocks = allocate(count, sizeof *unblocks);
    for (size_t i = 0; i < count; i++)
        centres[i] = site_random_cell(place, random);
    site_repair(place);
    for (size_t i = 0; i < count; i++)
        for (int action = PATHSHM_BLOCK; action <= PATHSHM_UNBLOCK; action++) {
            toggle(place, centres[i], side, action);
            check_crossing(place, centres[i], side / 2 + 3, random);
        }
    for (size_t i = 0; i < count; i++) {
        blocks[i] = toggle(place, centres[i], side, PATHSHM_BLOCK);
        unblocks[i] = toggle(place, centres[i], side, PATHSHM_UNBLOCK);
    }
    toggle_times times = {summarise(blocks, count), summarise(unblocks, count)};
    free(centres);
    free(blocks);
    free(unblocks);
    return times;
}

/* A new repairer refills every stale region, and a new cost everywhere makes them all stale. */
static double refill_at_cost(site *place, uint16_t cost) {
    const grid *map = &place->map;
    pathshm_edit all = edit_of_box(map, (box){0, 0, map->width, map->height}, PATHSHM_SET_COST);
    all.value = cost;
    pathshm_repair_resign(place->cache);
    must(place->cache, pathshm_apply(place->cache, &all, 1, NULL));
    return site_repair(place) / 1000;
}

double time_refill(site *place) {
    double first = refill_at_cost(place, 2);
    return fmin(first, refill_at_cost(place, 1));
}

static double repair_batch(workload *work, pathshm_edit *edits, size_t count, uint16_t action) {
    site *place = work->place;
    set_actions(edits, count, action);
    site_edit(place, edits, count);
    double repair_ms = site_repair(place) / 1000;
    for (size_t i = 0; i < TRIPS_AFTER_BATCH; i++) {
        const trip *row = &work->trips[i * work->count / TRIPS_AFTER_BATCH];
        trip journey = site_trip(place, row->from, row->to);
        find_checked(&place->map, &place->paths, &journey);
    }
    return repair_ms;
}

typedef struct batch_times {
    size_t edits;
    double block_ms, unblock_ms;
} batch_times;

/* Each pass takes in the refill and every batch, so that a slow spell of the machine hits all. */
double report_batches(workload *work, unsigned passes, json_t *report) {
    size_t most = work->place->open_count / LARGEST_BATCH_SHARE, sizes = 0;
    pathshm_edit *edits = allocate(most, sizeof *edits);
    for (size_t i = 0; i < most; i++)
        edits[i].node = site_random_cell(work->place, &work->random);
    batch_times batches[MOST_BATCH_SIZES];
    for (size_t size = 10, count = 0; count < most; size *= 10) {
        count = size < most ? size : most;
        batches[sizes++] = (batch_times){count, INFINITY, INFINITY};
    }
    double refill_ms = INFINITY, worst_ms = NAN;
    for (unsigned pass = 0; pass < passes; pass++) {
        refill_ms = fmin(refill_ms, time_refill(work->place));
        for (batch_times *at = batches; at < batches + sizes; at++) {
            at->block_ms = fmin(at->block_ms, repair_batch(work, edits, at->edits, PATHSHM_BLOCK));
            at->unblock_ms =
                fmin(at->unblock_ms, repair_batch(work, edits, at->edits, PATHSHM_UNBLOCK));
        }
    }
    report_figure(report, "refill_ms", refill_ms);
    for (const batch_times *at = batches; at < batches + sizes; at++) {
        json_t *row = report_row(report, "batches");
        report_count(row, "edits", at->edits);
        report_figure(row, "block_ms", at->block_ms);
        report_figure(row, "unblock_ms", at->unblock_ms);
        report_figure(row, "over_refill", fmax(at->block_ms, at->unblock_ms) / refill_ms);
        worst_ms = fmax(worst_ms, fmax(at->block_ms, at->unblock_ms));
    }
    report_figure(report, "batch_over_refill", worst_ms / refill_ms);
    free(edits);
    return refill_ms;
}
