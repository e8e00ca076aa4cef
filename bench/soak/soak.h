/* What the soak's processes share, and the work of each. */
#ifndef PATHSHM_SOAK_H
#define PATHSHM_SOAK_H

#include "journal.h"
#include "support/question.h"

/* The editors have the first posts. */
enum {
    FIRST_REPAIRER = EDITORS,
    FOLLOWER = FIRST_REPAIRER + 2,
    FIRST_READER,
    MOST_WORKERS = FIRST_READER + 16
};

typedef enum counter {
    QUERIES,
    OVERLAPPED,
    UNJUDGED,
    WITH_PROFILE,
    IN_NAMED_VIEW,
    IN_PRIVATE_VIEW,
    AVOIDING,
    REPEATED,
    BY_SOURCE, /* paths, that is */
    BY_KIND = BY_SOURCE + PATHSHM_SOURCE_BSTAR + 1,
    BATCHES = BY_KIND + QUESTION_KINDS,
    BUSY,
    CUT_AND_WHOLE,
    CUT_AND_ABSENT,
    CHECKS,
    CHECKS_AT_THE_CAP,
    QUEUE_LAPS,
    COPIES,
    COPIES_FROM_A_LIST,
    COUNTERS
} counter;

/* A worker's place, which its successors take over. */
typedef struct post {
    _Alignas(64) _Atomic uint64_t turns;
    _Atomic int doom; /* a signal that the worker is to have sent to itself during its next call */
    _Atomic bool in_call;
    _Atomic uint64_t counts[COUNTERS];
} post;

typedef struct ledger {
    _Atomic bool ending;
    post posts[MOST_WORKERS];
    journal journals[EDITORS];
} ledger;

/* One process's view of the run. */
typedef struct worker {
    ledger *common;
    const stage *set;
    const char *name, *copy_name; /* of the cache, and of the follower's */
    rng random;
    unsigned number; /* of its post */
    pathshm *cache;
} worker;

/* Does the post's work until the run ends. On a fault it says why, and exits with 1. */
_Noreturn void worker_run(worker *self);

/* Likewise, once all the others have gone: one repair must leave the journals' map, in the cache
 * and in the follower's copy, and answer it exactly. */
_Noreturn void worker_close(worker *self);

/* ---- For the workers */

_Noreturn void fail_with(const worker *self, const char *what, const char *why);

/* Returns whether the call succeeded. Any status but `allowed` ends the run. */
bool require(const worker *self, const char *what, pathshm_status status, pathshm_status allowed);

/* Around each call in which the worker may meet its doom, within about `microseconds`. */
void enter_call(worker *self, uint32_t microseconds);
void leave_call(const worker *self);

/* Begins a turn, unless the run is ending. */
bool next_turn(const worker *self);

/* A post has one writer. */
static inline void tally(const worker *self, counter which, uint64_t more) {
    _Atomic uint64_t *count = &self->common->posts[self->number].counts[which];
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + more,
                          memory_order_relaxed);
}

/* Takes `least_turns` even if the run is ending. */
void read_map(worker *self, unsigned least_turns);
void edit_map(worker *self);

#endif
