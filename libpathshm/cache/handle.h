/* A handle: a name, the segment that it last led to, and one thread's scratch memory. */
#ifndef PATHSHM_CACHE_HANDLE_H
#define PATHSHM_CACHE_HANDLE_H

#include "base/status.h"
#include "segment/segment.h"

/* Queries' scratch memory, of which a handle knows no more than this. */
typedef struct workspace_maker {
    struct workspace *(*create)(const segment *shared);
    void (*destroy)(struct workspace *work);
} workspace_maker;

struct pathshm {
    segment *shared;
    struct workspace *work;
    const workspace_maker *maker;
    struct family *family; /* the handles that were cloned from each other */
    bool writable;
    double timeout;
    struct repairer *repairer;      /* NULL unless it has taken the role */
    void (*resign)(pathshm *cache); /* set with `repairer`, and releases it */
    cache_name name;
    pathshm_error error;
};

pathshm_status handle_attach(const char *name, unsigned access, const workspace_maker *maker,
                             pathshm **cache, pathshm_error *error);

/* Moves the handle to the segment that its name leads to now. PATHSHM_GONE if there is none. */
pathshm_status handle_reopen(pathshm *cache);

/* How every call on a handle begins. `complete` is false if a pointer that it needs is NULL. */
static inline pathshm_status handle_enter(pathshm *cache, bool complete) {
    if (!cache || !complete)
        return FAIL(cache ? &cache->error : NULL, PATHSHM_BAD_ARGUMENT,
                    "a pointer argument is NULL");
    /* Set before the name moves, so a call that begins after a replacement can't miss it. */
    if (!atomic_load_explicit(&cache->shared->control->moving, memory_order_acquire))
        return PATHSHM_OK;
    pathshm_status status = handle_reopen(cache);
    return status == PATHSHM_GONE ? PATHSHM_OK : status;
}

/* Like handle_enter(), for a call that must not act on a segment that has lost its name, even if
 * that was done from outside. Costs a system call. */
pathshm_status handle_enter_named(pathshm *cache, bool complete);

pathshm_status handle_check_writable(pathshm *cache);

#endif
