/* A hash table from 32-bit keys to 32-bit values. All zero is an empty table. */
#ifndef PATHSHM_BASE_TABLE_H
#define PATHSHM_BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TABLE_FREE UINT32_MAX /* never a key */

typedef struct table_slot {
    uint32_t key, value;
} table_slot;

typedef struct table {
    table_slot *slots;
    uint32_t count, capacity; /* the capacity is 0 or a power of two, at least twice the count */
} table;

static inline table_slot *table_probe(const table *map, uint32_t key) {
    uint32_t at = (uint32_t)((uint64_t)(key * 0x9e3779b1u) * map->capacity >> 32);
    while (map->slots[at].key != key && map->slots[at].key != TABLE_FREE)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

/* The key's value, or `absent`. */
static inline uint32_t table_get(const table *map, uint32_t key, uint32_t absent) {
    if (map->count == 0)
        return absent;
    const table_slot *slot = table_probe(map, key);
    return slot->key == key ? slot->value : absent;
}

/* Makes room for `count` keys in all. Both return false, changing nothing, if memory ran out. */
bool table_reserve(table *map, size_t count);
bool table_put(table *map, uint32_t key, uint32_t value);

/* Empties the table, and keeps its memory. */
void table_clear(table *map);
void table_release(table *map);

#endif
