/* How far a query may trust a matrix. */
#ifndef PATHSHM_QUERY_TRUST_H
#define PATHSHM_QUERY_TRUST_H

#include "query/context.h"

/* How the ground of a region's subtree differs, for one query, from what its matrix is for. */
enum {
    MARK_RISE = 1,
    MARK_DROP = 2,
    MARK_AVOIDED = 4
};

/* Keeps the count in `*writes`, for matrix_unchanged(). Private edits were judged to be rises or
 * drops at the query's version, so they say nothing of a matrix that may be of a later one. */
static inline validity query_validity(const query_context *query, uint32_t id, uint64_t *writes) {
    validity trust = matrix_validity(query->layer, id, writes);
    trust = MAX(trust, query->best_trust);
    if (__builtin_expect(!query->overlay, 1))
        return trust;
    const stamps *all = query->layer->stamps;
    unsigned mark = query->marks ? query->marks[id] : 0;
    if (mark & MARK_DROP ||
        (all && atomic_load_explicit(&all[id].changed_at, memory_order_relaxed) > query->version))
        return MATRIX_INVALID;
    return mark ? MAX(trust, MATRIX_LOWER_BOUND) : trust;
}

#endif
