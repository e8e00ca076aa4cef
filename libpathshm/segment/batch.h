/* A batch as it is gathered in private memory, under the editors' lock, and its commit.
 *
 * It holds each item once, with its value before and its value so far. Nothing shared changes until
 * batch_commit(), so an error on the way leaves the cache as it was, and a batch that is only tried
 * needs no lock. */
#ifndef PATHSHM_SEGMENT_BATCH_H
#define PATHSHM_SEGMENT_BATCH_H

#include "base/table.h"
#include "segment/named_views.h"

typedef struct batch_item {
    change now;
    uint64_t before;
    uint32_t view; /* for a view or a patch, its index in the batch's */
} batch_item;

typedef struct batch_view {
    view_name name;
    uint64_t name_hash;
    uint32_t existence; /* its ITEM_VIEW, among the batch's items */
    table patches;      /* likewise, by node */
    patch_walk free_words;
} batch_view;

/* All zero to begin with, but for the first two. */
typedef struct batch {
    const segment *shared;
    pathshm_error *error;
    ARRAY(batch_item) items;
    table index;
    ARRAY(batch_view) views;
    table view_index; /* by part of the name's hash */
    uint64_t mark[2];
    bool checks_hash;
    uint64_t hash;
} batch;

void batch_free(batch *gathered);

/* Each gives an item to read or to set, which is good until the next call on the batch. */

/* The state, fences or weight that `item` names. */
pathshm_status batch_item_of(batch *gathered, change item, change **found);

/* `*view` is for the calls below. A view that does not exist has the value 0. */
pathshm_status batch_view_of(batch *gathered, const view_name *name, uint32_t *view,
                             change **found);
pathshm_status batch_patch_of(batch *gathered, uint32_t view, pathshm_node node, change **found);

/* Removes the view's patches, and the view. */
void batch_drop_view(batch *gathered, uint32_t view);

/* Commits what differs, and raises no signal. `*version` is the cache's afterwards. */
pathshm_status batch_commit(batch *gathered, uint64_t *version);

#endif
