/* What the soak's processes share.
 *
 * Each editor has nodes of its own, and keeps a journal of their states. It adds the state that a
 * batch would bring before it applies the batch, and marks the entry settled once it knows what the
 * cache holds. So the states that a query may have seen are those from the entry that was settled
 * when it began, to the last that had been added when it ended. */
#ifndef PATHSHM_SOAK_H
#define PATHSHM_SOAK_H

#include "support/span.h"

#include <stdatomic.h>

enum {
    READERS = 16,
    EDITORS = 4,
    REPAIRERS = 2,
    WORKERS = READERS + EDITORS + REPAIRERS,
    WIDTH = 20,
    HEIGHT = 16,
    CELLS = WIDTH * HEIGHT,
    JOURNAL_ENTRIES = 4096
};

/* Editor e has the nodes e, e + EDITORS, and so on. An entry has a packed spot for each. */
typedef struct journal {
    _Atomic uint64_t added, settled;
    _Atomic uint16_t entries[JOURNAL_ENTRIES][CELLS / EDITORS];
} journal;

/* A worker's place, which its successors take over. */
typedef struct post {
    _Alignas(64) _Atomic uint64_t turns;
    _Atomic int doom; /* a signal that the worker is to have sent to itself during its next call */
    _Atomic bool in_call;
    _Atomic uint64_t by_source[PATHSHM_SOURCE_SEARCH + 1]; /* paths, that is */
    _Atomic uint64_t queries, overlapped, unjudged, batches, busy, whole, absent, checks;
} post;

typedef struct ledger {
    _Atomic bool ending;
    post posts[WORKERS];
    journal journals[EDITORS];
} ledger;

/* One process's view of the run. */
typedef struct worker {
    ledger *common;
    const char *name;
    world model; /* as built; an editor keeps its own nodes up to date */
    rng random;
    unsigned number; /* of its post: the editors come first, then the repairers */
    pathshm *cache;
} worker;

/* Does the post's work until the run ends. On a fault it says why, and exits with 1. */
_Noreturn void worker_run(worker *self);

/* ---- Journals */

/* Adds the editor's nodes as `model` has them. */
void journal_add(journal *book, unsigned editor, const world *model);
void journal_settle(journal *book);
spot journal_spot(const journal *book, uint64_t entry, const world *model, pathshm_node node);

/* Entries of each editor's journal. */
typedef struct interval {
    uint64_t first[EDITORS], last[EDITORS];
} interval;

void interval_begin(interval *during, const ledger *common);
void interval_end(interval *during, const ledger *common);

/* Sets `maps` to the states of the interval. False if a journal has lapped some of them. */
bool interval_span(const interval *during, const ledger *common, const world *model, span *maps);

/* Reads the editor's nodes into `model`, and returns the last unsettled or settled entry that has
 * them all, or UINT64_MAX. Call it after taking the editors' lock once. */
uint64_t journal_find(const journal *book, unsigned editor, pathshm *cache, world *model);

#endif
