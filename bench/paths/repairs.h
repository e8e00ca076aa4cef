/* Times edits with their repair, in this process, so without a repairer's wake-up. Each call leaves
 * the map as it found it, and repaired. */
#ifndef PATHSHM_BENCH_REPAIRS_H
#define PATHSHM_BENCH_REPAIRS_H

#include "../common/measure.h"
#include "../common/workload.h"

typedef struct toggle_times {
    summary block, unblock; /* microseconds */
} toggle_times;

/* Blocks and unblocks `count` squares of `side` cells, one at a time, each round a random open
 * cell. An untimed pass comes first, which checks a trip across the square after each edit. */
toggle_times time_toggles(site *place, int side, size_t count, twister *random);

/* The milliseconds that Floyd-Warshall takes to refill every matrix on one thread. */
double time_refill(site *place);

/* Reports a refill, whose milliseconds it returns, and beside it the repair of batches of scattered
 * cells. */
double report_batches(workload *work, unsigned passes, json_t *report);

/* Sets a block's or an unblock's action, for each of `edits`. */
void set_actions(pathshm_edit *edits, size_t count, uint16_t action);

/* The part of `area` that is on the map, which must have a cell, as an edit. */
pathshm_edit edit_of_box(const grid *map, box area, uint16_t action);

#endif
