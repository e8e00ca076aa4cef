/* A binary heap of nodes by key, then by rank. All zero is an empty heap. */
#ifndef PATHSHM_BASE_HEAP_H
#define PATHSHM_BASE_HEAP_H

#include "base/array.h"

typedef struct heap_item {
    uint64_t key;
    uint32_t rank;
    uint32_t node;
} heap_item;

typedef ARRAY(heap_item) heap;

static inline bool heap_before(heap_item a, heap_item b) {
    return (a.key < b.key) | ((a.key == b.key) & (a.rank < b.rank));
}

static inline void heap_rise(heap *queue, size_t at, heap_item item) {
    for (; at && heap_before(item, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = item;
}

/* False if memory ran out. */
static inline bool heap_push(heap *queue, heap_item item) {
    if (!ARRAY_RESERVE(*queue, queue->count + 1))
        return false;
    heap_rise(queue, queue->count++, item);
    return true;
}

/* The heap must not be empty. Sinks the hole to a leaf first, which saves a comparison a level. */
static inline heap_item heap_pop(heap *queue) {
    heap_item *items = queue->items, first = items[0];
    size_t count = --queue->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += heap_before(items[child + 1], items[child]) & (child + 1 < count);
        items[at] = items[child];
        at = child;
    }
    heap_rise(queue, at, items[count]);
    return first;
}

#endif
