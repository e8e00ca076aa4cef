/* The editors' lock, the repairer's role, and waking.
 *
 * The lock and the role are each a shared word that holds its owner's token, or 0. Either is taken
 * by one compare-and-swap, from 0 or from a token that is dead; a dead token never comes back. So
 * neither needs the file opened, a fork inherits neither, and a kill leaves neither held.
 *
 * Editors that must wait take tickets, and go in that order. The order is only a courtesy: when
 * nothing moves for a millisecond, because the next in line is dead or stopped, anybody may go. */
#ifndef PATHSHM_SEGMENT_LOCK_H
#define PATHSHM_SEGMENT_LOCK_H

#include "segment/segment.h"

#define DEFAULT_TIMEOUT 2.0

/* This process's token on a writable segment, which is made if it has none. Making it takes the
 * right to open the file, so that is done on attaching. */
pathshm_status segment_token(const segment *shared, uint64_t *number, pathshm_error *error);

/* PATHSHM_BUSY after `timeout` seconds. The segment is writable. */
pathshm_status lock_editors(const segment *shared, double timeout, pathshm_error *error);
void unlock_editors(const segment *shared);

/* The error for a lock that stayed held. */
pathshm_status refuse_busy(const cache_name *name, pathshm_error *error);

/* PATHSHM_BUSY if somebody has the role. `*role` is for the two calls below. */
pathshm_status role_take(const segment *shared, uint64_t *role, pathshm_error *error);

/* False in a child of the process that took it. */
bool role_is_ours(const segment *shared, uint64_t role);
void role_release(const segment *shared, uint64_t role);

/* Whether anybody has the role, this process included. */
bool role_is_taken(const segment *shared);

/* Wakes those that sleep on the futex now. Needs only read access. */
void signal_nudge(const _Atomic uint32_t *futex);

/* Changes the futex, and wakes its sleepers. */
void signal_raise(_Atomic uint32_t *futex);

/* Sleeps while the futex is `seen`. False if the time ran out. */
bool signal_wait(const _Atomic uint32_t *futex, uint32_t seen, double seconds);

#endif
