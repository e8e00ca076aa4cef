/* Named views in shared memory: a slot for each, and their patches.
 *
 * A patch is one word, with its node, so it is written, changed and removed by one store. Words
 * come in chunks that each belong to one view, and a view has only a range that holds them,
 * widened first, so there is nothing that a kill could leave half made. A reader that walks a view
 * during an edit sees it node by node. A slot and its chunks are used again only after `born` has
 * changed, which readers check last. */
#ifndef PATHSHM_SEGMENT_NAMED_VIEWS_H
#define PATHSHM_SEGMENT_NAMED_VIEWS_H

#include "segment/change.h"

/* Padded with zeros. */
typedef struct view_name {
    char text[PATHSHM_LABEL_MAX];
} view_name;

/* One life of a slot. `born` is 0 for none. */
typedef struct view_id {
    uint32_t slot;
    uint64_t born;
} view_id;

pathshm_status view_name_from(const char *text, view_name *name, pathshm_error *error);
uint64_t view_name_hash(const view_name *name);

static inline named_view *view_in(const segment *shared, uint32_t slot) {
    return (named_view *)segment_section(shared, SECTION_VIEWS) + slot;
}

/* Every slot that was ever used is below this. */
uint32_t view_slots(const segment *shared);

view_id view_find(const segment *shared, const view_name *name);

/* The error for a name that view_find() does not know. */
pathshm_status refuse_view(const segment *shared, const view_name *name, pathshm_error *error);

/* Call after reading a view's patches, and trust them only if it holds. */
bool view_still_lives(const segment *shared, view_id view);

/* The name that the slot had at `version`. False if it has had another since. */
bool view_name_at(const segment *shared, uint32_t slot, uint64_t version, view_name *name);

/* Visits the slot's patches, each as a change:
 *     for (patch_walk walk = patches_of(shared, slot); next_patch(&walk);) use(walk.patch); */
typedef struct patch_walk {
    change patch;
    const segment *shared;
    uint32_t position, end;
} patch_walk;

patch_walk patches_of(const segment *shared, uint32_t slot);
bool next_patch(patch_walk *walk);

/* ---- Under the editors' lock. The first three come before the commit, and nobody can see them. */

/* Gives a free slot, which may be the one at view_slots(), a name. Returns 0 or the cause. */
int view_prepare(const segment *shared, uint32_t slot, const view_name *name);

/* Fails, as the next does, if so many more patches can't fit. A view keeps its chunks until it is
 * destroyed, so a batch asks this before it claims any. */
int patches_reserve(const segment *shared, uint64_t count);

/* Moves the walk to a free word of its view, and gives it a chunk if need be. Returns 0, ERANGE
 * if there are no more, or another cause. */
int next_free_patch(patch_walk *walk);

/* Each is called for every change of a batch, before the next is for any. So a view goes before its
 * patches do, and comes after them. */
void view_hide(const segment *shared, change given);
void view_apply(const segment *shared, change given);
void view_show(const segment *shared, change given, uint64_t version);

#endif
