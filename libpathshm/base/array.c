#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t room = MAX(wanted, MAX(*capacity * 2, 8));
    void *block;
    memcpy(&block, items, sizeof block);
    block = reallocarray(block, room, item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = room;
    return true;
}

int compare_u32(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

int compare_u64(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}
