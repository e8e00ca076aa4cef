/* The matrices of a named view's layer: each is borrowed from its profile, or is the view's own.
 *
 * An edit makes a region and its ancestors dirty, but most changes die out on the way up. So a
 * matrix is filled again only if it is altered: one of its arcs or of its children's blocks may
 * have changed, in the view or, if it is borrowed, in the profile. A borrowed block can't be
 * compared, since the profile has written over it, so the profile's history tells. */
#ifndef PATHSHM_REPAIR_VIEW_MATRICES_H
#define PATHSHM_REPAIR_VIEW_MATRICES_H

#include "base/arena.h"
#include "repair/room.h"

/* Of a profile's region: the last passes that may have changed its arcs, and its block or form. */
typedef struct region_history {
    uint64_t arcs_at, block_at;
} region_history;

/* Common to all views. All zero to begin with, but for the room. */
typedef struct view_store {
    heap_room *room;
    uint64_t bytes;                      /* of their own matrices */
    region_history *history[MAX_LAYERS]; /* by profile and region, once a view has the profile */
    arena scratch;
} view_store;

/* Sets of one layer's regions. */
typedef struct view_regions {
    uint64_t *dirty, *altered, *owned;
} view_regions;

/* One layer in hand, and the profile's layer under it. */
typedef struct view_matrices {
    view_store *store;
    view_regions regions;
    layer layer;
    const layer *under;
    map_terrain terrain, under_terrain;
} view_matrices;

/* Both are false if memory ran out. */
bool view_store_follow(view_store *store, const layer *under);
bool view_regions_create(view_regions *regions, const region_tree *tree);

void view_store_free(view_store *store);
void view_regions_free(view_regions *regions);

/* A profile's region has been brought up to `version`. */
static inline void view_store_note(const view_store *store, const layer *under, uint32_t id,
                                   uint64_t version, bool arcs_changed, bool block_changed) {
    region_history *history = store->history[under->profile_index];
    if (history && arcs_changed)
        history[id].arcs_at = version;
    if (history && block_changed)
        history[id].block_at = version;
}

/* Gives the own matrices' room back, and leaves nothing dirty. */
void view_matrices_forget(const view_matrices *job);

/* The view's ground has changed at the node. */
void view_matrices_mark_node(view_matrices *job, pathshm_node node);

/* Marks what the shared edits after that version have reached. */
void view_matrices_mark_since(const view_matrices *job, uint64_t version);

/* Does a dirty region whose children are done. PATHSHM_NO_SPACE if all own matrices would take more
 * than `most_bytes`, or shared memory is full. */
pathshm_status view_matrices_make(const view_matrices *job, uint32_t id, uint64_t most_bytes);

#endif
