/* A table by node whose work, and the memory that it touches, follow what it holds now: not what it
 * once held, nor what was reserved. Its entries are in the order of their arrival. All zero is an
 * empty one. */
#ifndef PATHSHM_QUERY_LOCAL_NODE_TABLE_H
#define PATHSHM_QUERY_LOCAL_NODE_TABLE_H

#include "base/array.h"

typedef struct node_entry {
    uint32_t node, value;
} node_entry;

typedef struct node_table {
    ARRAY(node_entry) entries;
    u32_array slots; /* an entry's index plus 1, or 0; their count is 0 or a power of two */
} node_table;

#define FOR_EACH_ENTRY(entry, nodes)                                                          \
    for (node_entry * (entry) = (nodes)->entries.items;                                       \
         (nodes)->entries.count && (entry) < (nodes)->entries.items + (nodes)->entries.count; \
         (entry)++)

/* So many entries then need no allocation. Both are false if memory ran out. */
bool node_table_reserve(node_table *nodes, size_t count);
bool node_table_grow(node_table *nodes);

void node_table_clear(node_table *nodes);
void node_table_free(node_table *nodes);

static inline uint32_t *node_table_probe(const node_table *nodes, uint32_t node) {
    size_t at = (size_t)((uint64_t)(node * 0x9e3779b1u) * nodes->slots.count >> 32);
    while (nodes->slots.items[at] && nodes->entries.items[nodes->slots.items[at] - 1].node != node)
        at = (at + 1) & (nodes->slots.count - 1);
    return &nodes->slots.items[at];
}

/* 0 if the node is absent. */
static inline uint32_t node_table_get(const node_table *nodes, uint32_t node) {
    uint32_t slot = nodes->entries.count ? *node_table_probe(nodes, node) : 0;
    return slot ? nodes->entries.items[slot - 1].value : 0;
}

/* The node's value, which starts as 0; NULL if memory ran out. It moves when the table grows. */
static inline uint32_t *node_table_at(node_table *nodes, uint32_t node) {
    if (2 * nodes->entries.count >= nodes->slots.count && !node_table_grow(nodes))
        return NULL;
    uint32_t *slot = node_table_probe(nodes, node);
    if (!*slot) {
        nodes->entries.items[nodes->entries.count++] = (node_entry){node, 0};
        *slot = (uint32_t)nodes->entries.count;
    }
    return &nodes->entries.items[*slot - 1].value;
}

/* Sets those bits of the node's value. False if memory ran out. */
static inline bool node_table_add(node_table *nodes, uint32_t node, uint32_t bits) {
    uint32_t *value = node_table_at(nodes, node);
    if (value)
        *value |= bits;
    return value;
}

#endif
