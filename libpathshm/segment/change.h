/* Items, which are what editors change, and changes, which give an item its whole new value.
 *
 * A change does not depend on what the item was before, so it can be applied twice. The stage, the
 * queue, the change feed and a list of edits all hold changes. */
#ifndef PATHSHM_SEGMENT_CHANGE_H
#define PATHSHM_SEGMENT_CHANGE_H

#include "segment/segment.h"

/* In the order that a list of edits has them. */
typedef enum item_kind {
    ITEM_STATE,  /* of `node`; see map/state.h */
    ITEM_FENCES, /* of `node` */
    ITEM_WEIGHT, /* of the arc `other`, which leaves `node` */
    ITEM_VIEW,   /* 1 if there is a named view in slot `other` */
    ITEM_PATCH,  /* of `node` in that view */
    ITEM_NONE    /* only moves the version on; also what a damaged change is read as */
} item_kind;

typedef struct change {
    uint64_t value;
    pathshm_node node;
    uint32_t other;
    uint32_t position; /* of a patch, among all patches */
    uint8_t kind;
    bool ends_batch;
    bool forced; /* derive and stamp as if the value had dropped, to mend damage */
} change;

typedef ARRAY(change) change_array;

void change_store(shared_change *to, change given);

/* Whatever the words hold, the result is safe to apply. */
change change_load(const segment *shared, const shared_change *from);

/* Whether the value is one that the item can have. */
bool change_is_possible(const segment *shared, change given);

/* Appends the changes after version `from`, up to `to`, which has been applied. False if editors
 * may have overwritten some, or memory ran out. */
bool changes_copy(const segment *shared, uint64_t from, uint64_t to, change_array *changes);

/* Calls `visit` for each node whose ground or fences in a profile's layer may have been changed by
 * those versions. False if that is no longer known, perhaps after some calls. Allocates nothing. */
bool visit_changed_nodes(const segment *shared, const layer *seen, uint64_t from, uint64_t to,
                         void (*visit)(void *context, pathshm_node node), void *context);

/* The value of a state, fences or a weight: as built, and now. Other items are 0 as built. */
uint64_t item_as_built(const segment *shared, change item);
uint64_t item_now(const segment *shared, change item);

/* The greatest weight that an edit may give, so that no path's cost passes 63 bits. */
static inline uint64_t heaviest_weight(const graph *map) {
    return (UINT64_C(1) << 62) / (2 * 255) / map->facts.node_count;
}

/* False if later batches have overwritten it. */
bool summary_load(const segment *shared, uint64_t version, summary *loaded);

/* That of the last batch applied. PATHSHM_BUSY if batches keep overtaking the reader. */
pathshm_status latest_summary(const segment *shared, uint64_t *version, summary *loaded,
                              pathshm_error *error);

/* The error for versions that only damage could have made. */
pathshm_status refuse_versions(const segment *shared, pathshm_error *error);

/* For the batch that will have `version`, leaving that of `last` as it is. */
void summary_store(const segment *shared, uint64_t last, uint64_t version, const summary *given);

static inline uint32_t traits_of(const summary *given) {
    return (given->fenced_cells ? TRAIT_FENCES : 0) | (given->undercut_arcs ? TRAIT_UNDERCUT : 0);
}

/* Copy text and small structs to and from shared memory, a word at a time. */
void words_store(_Atomic uint64_t *to, const void *from, size_t bytes);
void words_load(void *to, const _Atomic uint64_t *from, size_t bytes);

#endif
