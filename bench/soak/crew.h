/* The supervisor: it starts the workers, has them killed and stopped, and watches for hangs. */
#ifndef PATHSHM_SOAK_CREW_H
#define PATHSHM_SOAK_CREW_H

#include "soak.h"

#include <signal.h>

typedef struct targets {
    uint64_t queries, kills;
} targets;

typedef struct casualties {
    uint64_t kills, kills_in_calls, stops;
    uint64_t editors_killed, repairers_killed;
} casualties;

/* Runs until both targets are met, or `*interrupted` is set, and leaves no process behind. False,
 * if it was set or, with the reason printed, if a worker failed or hung. */
bool crew_run(worker *pattern, targets wanted, const volatile sig_atomic_t *interrupted,
              casualties *count);

/* The sum over all posts. */
uint64_t ledger_total(const ledger *common, counter which);

#endif
