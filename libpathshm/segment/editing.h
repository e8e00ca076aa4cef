/* How a batch reaches shared memory, so that it is whole or absent wherever its editor dies.
 *
 * Under the editors' lock, the new states go to the stage, and one store of `committed` makes the
 * batch real. Before that store there is nothing to undo. Everything after it follows from the
 * stage alone and can be done twice, so the next holder of the lock does it again:
 *
 *   1. stamp the regions, before any live state changes, so that nobody sees a new state under a
 *      matrix that still claims to be exact;
 *   2. copy the changes to the queue;
 *   3. make them live;
 *   4. store `applied`, the only version that the repairer will stamp. */
#ifndef PATHSHM_SEGMENT_EDITING_H
#define PATHSHM_SEGMENT_EDITING_H

#include "segment/segment.h"

/* A change is a node and its whole new state, in one word. It also says what the change does to the
 * node's ground, which can't be told once the live state is overwritten. */
#define CHANGE_NODE ((UINT64_C(1) << 30) - 1)
#define CHANGE_ALTERS_GROUND (UINT64_C(1) << 30)
#define CHANGE_DROPS_COST (UINT64_C(1) << 31)

uint64_t change_from(pathshm_node node, uint32_t old_state, uint32_t new_state);

static inline uint32_t change_state(uint64_t change) {
    return (uint32_t)(change >> 32);
}

/* PATHSHM_NO_NODE if the word was damaged. */
static inline pathshm_node change_node(const graph *map, uint64_t change) {
    pathshm_node node = change & CHANGE_NODE;
    return node < map->facts.node_limit && graph_has(map, node) ? node : PATHSHM_NO_NODE;
}

/* The first thing to do with the editors' lock: finishes the batch of an editor that died, and
 * clears what a dead replacer left. */
pathshm_status editing_recover(const segment *shared, const cache_name *name, pathshm_error *error);

/* Each node at most once, at `position` 0 upward. */
void editing_stage(const segment *shared, size_t position, uint64_t change);

/* Commits and applies the first `count` staged changes, and returns their version. Raise
 * `edit_signal` afterwards. */
uint64_t editing_commit(const segment *shared, size_t count);

#endif
