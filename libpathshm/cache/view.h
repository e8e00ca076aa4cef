/* A private set of edits over the shared map. */
#ifndef PATHSHM_CACHE_VIEW_H
#define PATHSHM_CACHE_VIEW_H

#include "base/table.h"
#include "segment/stamps.h"

struct pathshm_view {
    table patches;       /* by node; see state.h */
    table regions;       /* the validity of each matrix that the patches spoil */
    uint64_t generation; /* of the map that the patches are for */
    uint64_t revision;   /* a hash of the patches; 0 without any */
};

/* NULL for a view that is NULL or empty, and PATHSHM_GONE for one of another map. */
pathshm_status view_for_map(const pathshm_view *given, const segment *shared,
                            const pathshm_view **view, pathshm_error *error);

/* The validity of a matrix as `view`, which may be NULL, sees it. */
static inline validity validity_in_view(const layer *seen, const pathshm_view *view, uint32_t id,
                                        uint64_t *writes) {
    validity common = matrix_validity(seen, id, writes);
    validity private = view ? table_get(&view->regions, id, MATRIX_EXACT) : MATRIX_EXACT;
    return MAX(common, private);
}

#endif
