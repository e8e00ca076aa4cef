/* A map with trips across it: a Moving AI scenario, or a generated map with random trips. */
#ifndef PATHSHM_BENCH_WORKLOAD_H
#define PATHSHM_BENCH_WORKLOAD_H

#include "measure.h"
#include "settings.h"
#include "site.h"

typedef struct workload {
    site *place;
    trip *trips; /* at least one; a scenario's all have a path */
    size_t count;
    twister random;
} workload;

/* From the operands, or generated if there are none. Describes the map in `report`. */
workload workload_open(const settings *chosen, json_t *report);
void workload_close(workload *work);

/* `count` trips whose ends are at most 16 cells apart along each axis, for the caller to free. */
trip *workload_near_trips(workload *work, size_t count);

/* time_trips() over all of the workload's trips. */
summary time_rows(const workload *work, const finder *seeker, unsigned passes, double *each_us);

#endif
