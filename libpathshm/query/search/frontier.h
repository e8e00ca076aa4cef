/* A search's labels, and the binary heap of those not yet settled. A crossing offers a node many
 * costs in turn, so the heap lowers a key in place rather than holding the node again. */
#ifndef PATHSHM_QUERY_SEARCH_FRONTIER_H
#define PATHSHM_QUERY_SEARCH_FRONTIER_H

#include "base/array.h"

#include <pathshm.h>

typedef struct label {
    uint64_t cost;
    pathshm_node parent; /* the start's is itself */
    uint32_t via;        /* the region crossed from the parent, or VIA_ARC plus the arc's heading */
    uint32_t visit;      /* the search's number times 2, plus 1 once settled */
    uint32_t heap_at;
} label;

#define VIA_ARC 0xfffffff0u

typedef struct waiting {
    uint64_t key;
    uint32_t rank; /* orders equal keys */
    pathshm_node node;
} waiting;

typedef ARRAY(waiting) frontier;

static inline bool goes_before(waiting a, waiting b) {
    return (a.key < b.key) | ((a.key == b.key) & (a.rank < b.rank));
}

static inline void frontier_place(frontier *open, label *labels, size_t at, waiting item) {
    open->items[at] = item;
    labels[item.node].heap_at = (uint32_t)at;
}

/* Puts `item` at `at`, or as far above as it belongs. */
static inline void frontier_raise(frontier *open, label *labels, size_t at, waiting item) {
    for (; at && goes_before(item, open->items[(at - 1) / 2]); at = (at - 1) / 2)
        frontier_place(open, labels, at, open->items[(at - 1) / 2]);
    frontier_place(open, labels, at, item);
}

/* The heap must not be empty. Sinks the hole to a leaf first, which saves a comparison a level. */
static inline pathshm_node frontier_pop(frontier *open, label *labels) {
    const waiting *items = open->items;
    pathshm_node first = items[0].node;
    size_t count = --open->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += goes_before(items[child + 1], items[child]) & (child + 1 < count);
        frontier_place(open, labels, at, items[child]);
        at = child;
    }
    frontier_raise(open, labels, at, items[count]);
    return first;
}

#endif
