/* Whether a matrix can be trusted, and how the repairer publishes one.
 *
 * Each matrix has a seqlock that nobody waits on. The repairer makes the count odd, writes, makes
 * it even, and only then stamps. A reader notes the count, reads the stamps, the ref and the
 * entries, and checks the count again. If the count was even and has not moved, the entries were
 * those of one finished matrix, at least as new as the stamp. An odd count is simply "invalid", so
 * a repairer that is dead or stopped holds nobody up; its successor leaves the count odd until the
 * matrix is whole again. */
#ifndef PATHSHM_SEGMENT_STAMPS_H
#define PATHSHM_SEGMENT_STAMPS_H

#include "segment/segment.h"

/* In order of decreasing trust. */
typedef enum validity {
    MATRIX_EXACT,
    MATRIX_LOWER_BOUND, /* stale, but only blocks and cost rises are pending */
    MATRIX_INVALID
} validity;

/* Keeps the count in `*writes`, for matrix_unchanged(). Counts are of one layer, so whoever keeps
 * results between queries compares the layer's identity too. */
static inline validity matrix_validity(const layer *seen, uint32_t id, uint64_t *writes) {
    if (!seen->stamps) {
        *writes = seen->writes;
        return MATRIX_EXACT;
    }
    stamps *marks = &seen->stamps[id];
    /* Acquire, with matrix_end_write(): the entries read after this are no older than the count. */
    *writes = atomic_load_explicit(&marks->writes, memory_order_acquire);
    /* Acquire, with matrix_stamp(): if the stamp is newer than that count, the recheck will fail.
     */
    uint64_t built = atomic_load_explicit(&marks->built_at, memory_order_acquire);
    /* Acquire, with stamp_chain(): dropped_at is at least as new. */
    uint64_t changed = atomic_load_explicit(&marks->changed_at, memory_order_acquire);
    if (*writes & 1 || atomic_load_explicit(&marks->dropped_at, memory_order_relaxed) > built)
        return MATRIX_INVALID;
    return changed > built ? MATRIX_LOWER_BOUND : MATRIX_EXACT;
}

static inline bool matrix_is_stale(const layer *seen, uint32_t id) {
    uint64_t writes;
    return matrix_validity(seen, id, &writes) != MATRIX_EXACT;
}

/* Call after reading entries, and trust them only if it holds. */
static inline bool matrix_unchanged(const layer *seen, uint32_t id, uint64_t writes) {
    /* Acquire, with matrix_begin_write(): whoever read a new entry sees the odd count or a later.
     */
    atomic_thread_fence(memory_order_acquire);
    return !seen->stamps ||
           atomic_load_explicit(&seen->stamps[id].writes, memory_order_relaxed) == writes;
}

static inline void matrix_begin_write(const layer *seen, uint32_t id) {
    _Atomic uint64_t *writes = &seen->stamps[id].writes;
    SHARED_STORE(writes, atomic_load_explicit(writes, memory_order_relaxed) | 1,
                 memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
}

static inline void entry_store(uint32_t *entry, uint32_t cost) {
    CRASH_POINT();
    __atomic_store_n(entry, cost, __ATOMIC_RELAXED);
}

static inline void matrix_end_write(const layer *seen, uint32_t id) {
    _Atomic uint64_t *writes = &seen->stamps[id].writes;
    SHARED_STORE(writes, atomic_load_explicit(writes, memory_order_relaxed) + 1,
                 memory_order_release);
}

static inline void matrix_stamp(const layer *seen, uint32_t id, uint64_t version) {
    SHARED_STORE(&seen->stamps[id].built_at, version, memory_order_release);
}

#endif
