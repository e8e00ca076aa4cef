#include "query/local/node_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_SLOTS = 256
};

bool node_table_reserve(node_table *nodes, size_t count) {
    return ARRAY_RESERVE(nodes->entries, count) && ARRAY_RESERVE(nodes->slots, 2 * count);
}

bool node_table_grow(node_table *nodes) {
    size_t slots = MAX(2 * nodes->slots.count, FEWEST_SLOTS);
    if (!node_table_reserve(nodes, slots / 2))
        return false;
    nodes->slots.count = slots;
    memset(nodes->slots.items, 0, slots * sizeof *nodes->slots.items);
    for (uint32_t i = 0; i < nodes->entries.count; i++)
        *node_table_probe(nodes, nodes->entries.items[i].node) = i + 1;
    return true;
}

/* The next use is likely to be as large as the last. */
void node_table_clear(node_table *nodes) {
    if (!nodes->entries.count)
        return;
    while (nodes->slots.count > MAX(16 * nodes->entries.count, FEWEST_SLOTS))
        nodes->slots.count /= 2;
    memset(nodes->slots.items, 0, nodes->slots.count * sizeof *nodes->slots.items);
    nodes->entries.count = 0;
}

void node_table_free(node_table *nodes) {
    free(nodes->entries.items);
    free(nodes->slots.items);
    *nodes = (node_table){0};
}
