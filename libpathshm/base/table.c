#include "base/table.h"

#include <stdlib.h>
#include <string.h>

bool table_reserve(table *map, size_t count) {
    if (count <= map->capacity / 2)
        return true;
    if (count > 1u << 30)
        return false;
    table grown = {.count = map->count, .capacity = 16};
    while (grown.capacity / 2 < count)
        grown.capacity *= 2;
    grown.slots = malloc(grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    memset(grown.slots, 0xff, grown.capacity * sizeof *grown.slots);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key != TABLE_FREE)
            *table_probe(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

bool table_put(table *map, uint32_t key, uint32_t value) {
    table_slot *slot = map->capacity ? table_probe(map, key) : NULL;
    if (!slot || slot->key != key) {
        if (!table_reserve(map, (size_t)map->count + 1))
            return false;
        slot = table_probe(map, key);
        map->count++;
    }
    *slot = (table_slot){key, value};
    return true;
}

void table_clear(table *map) {
    if (map->count)
        memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void table_release(table *map) {
    free(map->slots);
    *map = (table){0};
}
