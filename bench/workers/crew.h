/* The processes of one throughput run, and the memory through which they report to its parent. */
#ifndef PATHSHM_BENCH_CREW_H
#define PATHSHM_BENCH_CREW_H

#include "../common/histogram.h"
#include "../common/workload.h"
#include "churn.h"

#include <stdatomic.h>
#include <sys/types.h>

#define CACHE_LINE 64
#define DETOURS_KEPT 100
#define SOURCES (PATHSHM_SOURCE_SEARCH + 1)

/* An answer that was dearer than on the unedited map, for the oracle to judge after the run. */
typedef struct detour {
    const trip *journey;
    double cost;
    overlap during;
} detour;

typedef struct worker_log {
    _Alignas(CACHE_LINE) histogram times;
    uint64_t by_source[SOURCES];
    double ended_s;
    uint64_t detour_count;
    detour detours[DETOURS_KEPT]; /* the latest */
} worker_log;

typedef struct moment {
    uint64_t version;
    double time_s;
} moment;

typedef enum phase {
    WARMING,
    RUNNING,
    STOPPED,
    DISMISSED
} phase;

typedef struct board {
    _Atomic phase now;
    _Atomic size_t arrived; /* processes, each once when it is ready and a worker again when done */
    _Alignas(CACHE_LINE) _Atomic size_t edits_made;
    _Alignas(CACHE_LINE) size_t repair_count;
    moment repairs[]; /* the end of each repair; PATHSHM_LATEST if it caught up */
} board;

typedef struct crew {
    const workload *work;
    const churn *stream; /* NULL on an idle map, which has no repairer either */
    size_t workers, processes;
    pid_t *children; /* the workers first */
    board *shared;
    worker_log *logs;
} crew;

/* Returns once every process is ready. */
crew crew_start(const workload *work, const churn *stream, size_t workers);

/* Returns once every worker has written its log. They stay alive, to be measured. */
void crew_stop(crew *team);

/* Ends the processes. The logs can be read until crew_destroy(). */
void crew_dismiss(crew *team);
void crew_destroy(crew *team);

void sleep_until(double time_s);

#endif
