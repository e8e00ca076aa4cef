/* A private set of edits over the shared map, and nodes to avoid. It holds nothing that follows
 * from the shared map, so its memory follows its edits and no shared edit makes it stale. */
#ifndef PATHSHM_CACHE_VIEW_H
#define PATHSHM_CACHE_VIEW_H

#include "base/table.h"
#include "segment/stamps.h"

/* Whole copies of the fences or the weights, with edits. What is NULL is shared. */
typedef struct private_arcs {
    _Atomic uint8_t *cell_fences, *fences; /* the map's, and the profile's; the same without one */
    _Atomic uint64_t *lanes;               /* room for the lanes under those fences */
    _Atomic uint64_t *weights;
    u32_array ends; /* the nodes whose arcs differ */
    bool drops;     /* some arc is cheaper than the shared one */
    bool undercut;  /* or than it was built */
} private_arcs;

struct pathshm_view {
    table patches; /* by node; see state.h */
    u32_array avoided;
    const private_arcs *arcs; /* only in a trial, which owns them */
    uint64_t generation;      /* of the map that they are for */
    /* A hash of each; 0 without any. */
    uint64_t revision, avoid_revision;
};

/* NULL for a view that is NULL or empty, and PATHSHM_GONE for one of another map. */
pathshm_status view_for_map(const pathshm_view *given, const segment *shared,
                            const pathshm_view **view, pathshm_error *error);

/* Replaces one node's patch. False if memory ran out. */
bool view_put(pathshm_view *view, pathshm_node node, uint32_t patch);

/* Makes `copy`, which is all zero, equal to `view`. False if memory ran out. */
bool view_copy(pathshm_view *copy, const pathshm_view *view);

#endif
