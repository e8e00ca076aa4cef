/* The editors' lock, the repairer's role, and waking. None of them trusts a process id, and the
 * kernel undoes each when its holder dies.
 *
 * Both are OFD locks on a byte of the cache's file. Such a lock lasts until every copy of its
 * descriptor is gone, so no copy may reach a forked child that outlives the holder. An editor
 * therefore opens the file afresh for each batch. The repairer closes its descriptor and holds the
 * lock through a mapping that children do not inherit. */
#ifndef PATHSHM_SEGMENT_LOCK_H
#define PATHSHM_SEGMENT_LOCK_H

#include "segment/segment.h"

#define DEFAULT_TIMEOUT 2.0

/* Opens `name` and takes the editors' lock of its file, which `info` describes and which still has
 * that name on return. PATHSHM_BUSY after `timeout` seconds. */
pathshm_status lock_editors(const cache_name *name, double timeout, int *lock, struct stat *info,
                            pathshm_error *error);
void unlock_editors(int lock);

/* Lives in a page that a fork wipes, so a child does not think that it has the role. */
typedef struct role {
    void *lock_mapping;
} role;

/* PATHSHM_BUSY if somebody has the role, and PATHSHM_GONE if `name` leads to another file now. */
pathshm_status role_take(const cache_name *name, const segment *shared, role **held,
                         pathshm_error *error);

static inline bool role_is_ours(const role *held) {
    return held && held->lock_mapping;
}

/* NULL is allowed. */
void role_release(role *held);

/* Whether anybody has the role, this process included. */
bool role_is_taken(const cache_name *name);

/* Wakes those that sleep on the futex now. Needs only read access. */
void signal_nudge(const _Atomic uint32_t *futex);

/* Changes the futex, and wakes its sleepers. */
void signal_raise(_Atomic uint32_t *futex);

/* Sleeps while the futex is `seen`. False if the time ran out. */
bool signal_wait(const _Atomic uint32_t *futex, uint32_t seen, double seconds);

#endif
