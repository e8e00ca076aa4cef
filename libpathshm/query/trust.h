/* How far a query may trust a matrix. */
#ifndef PATHSHM_QUERY_TRUST_H
#define PATHSHM_QUERY_TRUST_H

#include "query/query.h"

/* Keeps the seqlock's count in `*writes`, for matrix_unchanged(). */
static inline validity query_validity(const query_context *query, uint32_t id, uint64_t *writes) {
    validity trust = validity_in_view(query->layer, query->options.view, id, writes);
    if (query->private.opened != PATHSHM_NO_NODE)
        return MATRIX_INVALID;
    return query->private.avoided ? MAX(trust, MATRIX_LOWER_BOUND) : trust;
}

#endif
