/* A stamp says on which ground, and in which shape, a path was last seen to be legal.
 *
 * Its top bits tell the map. The rest is 0, which vouches for nothing, if an edit overlapped the
 * query. Otherwise it is odd, and holds the version plus a hash of all that is private. The
 * generation is in that too, since two maps may agree in the top bits and the version. */
#ifndef PATHSHM_QUERY_STAMP_H
#define PATHSHM_QUERY_STAMP_H

#include "query/query.h"
#include "segment/stamps.h"

#define STAMP_GROUND ((UINT64_C(1) << 44) - 1)

/* Never 0. */
static inline uint64_t stamp_of_map(const segment *shared) {
    uint64_t bits = shared->header.generation * UINT64_C(0x9e3779b97f4a7c15);
    return (bits | UINT64_C(1) << 63) & ~STAMP_GROUND;
}

/* Whether the shared ground has stood still since the query began. */
static inline bool query_is_undisturbed(const query_context *query) {
    /* Acquire, with finish_batch(): whoever read a batch's ground sees that it was committed. */
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&query->shared->control->committed, memory_order_relaxed) ==
           query->version;
}

/* Of the view, the nodes avoided, the opened start and the shape. */
uint64_t private_hash(const query_context *query);

/* For what the query has read so far. */
static inline uint64_t query_stamp(const query_context *query) {
    uint64_t hash = query->terrain.private || query->options.shape ? private_hash(query) : 0;
    hash += query->shared->header.generation;
    uint64_t ground = query_is_undisturbed(query) ? (query->version + hash) << 1 | 1 : 0;
    return stamp_of_map(query->shared) | (ground & STAMP_GROUND);
}

#endif
