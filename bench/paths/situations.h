/* Queries in the situations that a game meets. Each call leaves the map as it found it. */
#ifndef PATHSHM_BENCH_SITUATIONS_H
#define PATHSHM_BENCH_SITUATIONS_H

#include "../common/workload.h"

/* Many agents chasing one target, and then the same targets walled in, against the far trips: those
 * of at least the median cost. `each_us` has the time of each of the workload's trips. */
void report_pursuits(workload *work, const double *each_us, unsigned passes, json_t *report);

/* Trips while the block of one cell, and then its unblock, waits for repair. */
void report_stale(workload *work, json_t *report);

#endif
