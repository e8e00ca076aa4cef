/* A handle's own copy of one profile's ground, with its lanes and its bit planes. It catches up
 * with the shared map through the queue, and private edits are written straight into it, so every
 * method reads it as a plain terrain, at full speed. Fences and weights stay the shared ones.
 *
 * A node that an editor was changing while it was copied is in a later part of the queue, and so is
 * copied again. Memory is touched only on first use, and only where the map is not all walls. */
#ifndef PATHSHM_QUERY_LOCAL_MIRROR_H
#define PATHSHM_QUERY_LOCAL_MIRROR_H

#include "query/local/planes.h"
#include "segment/segment.h"

typedef struct mirror {
    const segment *shared;
    const layer *original;
    map_terrain terrain;
    _Atomic uint8_t *ground;
    _Atomic uint64_t *lanes;
    open_planes planes; /* grids only */
    bool is_filled;
    uint64_t version;
    uint64_t revision; /* moves whenever the ground does */
} mirror;

/* False if memory ran out. */
bool mirror_allocate(mirror *copy, const segment *shared, const layer *original);
void mirror_free(mirror *copy);

/* Brings it to `version`, which has been applied. If that is near, it calls `renew` for each node
 * that may have changed, which must mirror_renew() it, and returns true. Otherwise it copies the
 * whole original, and the caller must mirror_renew() its private nodes. */
bool mirror_follow(mirror *copy, uint64_t version, void (*renew)(void *context, pathshm_node node),
                   void *context);

static inline uint8_t mirror_original(const mirror *copy, pathshm_node node) {
    return atomic_load_explicit(&copy->original->ground[node], memory_order_relaxed);
}

/* Sets the ground, and derives the rest again even if it is the same: fences may have changed, and
 * the lanes may have been copied at another moment than the ground. */
void mirror_renew(mirror *copy, pathshm_node node, uint8_t ground);

static inline void mirror_set(mirror *copy, pathshm_node node, uint8_t ground) {
    if (ground != ground_at(&copy->terrain, node))
        mirror_renew(copy, node, ground);
}

#endif
