/* The binary heap of what a search has yet to expand. An item whose key falls is added again, and
 * the search passes over the old one when it comes up. */
#ifndef PATHSHM_QUERY_SEARCH_FRONTIER_H
#define PATHSHM_QUERY_SEARCH_FRONTIER_H

#include "base/array.h"

typedef struct waiting {
    uint64_t key;
    uint32_t rank; /* orders equal keys */
    uint32_t item;
} waiting;

typedef ARRAY(waiting) frontier;

/* Scratch beyond this many items of a search is given back when its query ends. */
enum {
    KEPT_ITEMS = 1 << 14
};

static inline bool goes_before(waiting a, waiting b) {
    return (a.key < b.key) | ((a.key == b.key) & (a.rank < b.rank));
}

/* Puts `added` in the hole at `at`, or as far above as it belongs. */
static inline void frontier_raise(waiting *items, size_t at, waiting added) {
    for (; at && goes_before(added, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = added;
}

/* False if memory ran out. */
static inline bool frontier_add(frontier *open, waiting added) {
    if (!ARRAY_RESERVE(*open, open->count + 1))
        return false;
    frontier_raise(open->items, open->count++, added);
    return true;
}

/* The heap must not be empty. Sinks the hole to a leaf first, which saves a comparison a level. */
static inline waiting frontier_pop(frontier *open) {
    waiting *items = open->items, first = items[0];
    size_t count = --open->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += goes_before(items[child + 1], items[child]) & (child + 1 < count);
        items[at] = items[child];
        at = child;
    }
    frontier_raise(items, at, items[count]);
    return first;
}

#endif
