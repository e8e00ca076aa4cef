/* How a batch reaches shared memory, so that it is whole or absent wherever its editor dies.
 *
 * Under the editors' lock, the changes go to the stage, and one store of `committed` makes the
 * batch real. Before that store there is nothing to undo. Everything after it follows from the
 * stage alone and can be done twice, so the next holder of the lock does it again:
 *
 *   1. stamp the regions of every layer, before any item changes, so that nobody sees a new value
 *      under a matrix that still claims to be exact; a second go that finds items changed already
 *      stamps less, but then the first had finished this step;
 *   2. copy the changes to the queue;
 *   3. make them live, and derive each layer's ground, fences and lanes;
 *   4. store `applied`, the only version that the repairer will stamp. */
#ifndef PATHSHM_SEGMENT_EDITING_H
#define PATHSHM_SEGMENT_EDITING_H

#include "segment/change.h"

/* The first thing to do with the editors' lock: finishes the batch of an editor that died. */
pathshm_status editing_recover(const segment *shared, pathshm_error *error);

/* The changes between `applied` and `committed`, or UINT64_MAX if the stage can't hold so many. */
uint64_t staged_count(const segment *shared, uint64_t applied, uint64_t committed);

/* Whether they are such as only damage can make them. Needs no lock. */
bool versions_disagree(const segment *shared);

/* Commits and applies the first `count` changes of the stage, of which there is at least one and
 * none for the same item, and returns their version. Raise `edit_signal` afterwards. */
uint64_t editing_commit(const segment *shared, size_t count, const summary *after);

/* A bit for each node with an item that is not as built, and then one for each word of those. */
static inline _Atomic uint64_t *edited_bits(const segment *shared, bool of_words) {
    _Atomic uint64_t *bits = segment_section(shared, SECTION_EDITED);
    return bits + (of_words ? (shared->map.facts.node_limit + 63) / 64 : 0);
}

/* Visits a node's own items: its state, its fences, and the weights of the arcs that leave it.
 *     for (change item = {.node = node}; item.kind != ITEM_NONE; item = next_item(map, item)) */
change next_item(const graph *map, change item);

#endif
