/* A private set of edits over the shared map, and nodes to avoid. It holds nothing that follows
 * from the shared map, so its memory follows its edits and no shared edit makes it stale. */
#ifndef PATHSHM_CACHE_VIEW_H
#define PATHSHM_CACHE_VIEW_H

#include "base/table.h"
#include "segment/stamps.h"

struct pathshm_view {
    table patches; /* by node; see state.h */
    u32_array avoided;
    uint64_t generation; /* of the map that they are for */
    /* A hash of each; 0 without any. */
    uint64_t revision, avoid_revision;
};

/* NULL for a view that is NULL or empty, and PATHSHM_GONE for one of another map. */
pathshm_status view_for_map(const pathshm_view *given, const segment *shared,
                            const pathshm_view **view, pathshm_error *error);

/* Makes `copy`, which is all zero, equal to `view`. False if memory ran out. */
bool view_copy(pathshm_view *copy, const pathshm_view *view);

#endif
