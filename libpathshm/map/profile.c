#include "map/profile.h"

#include <stdatomic.h>
#include <string.h>

static inline uint8_t byte_in(const void *bytes, pathshm_node cell) {
    return atomic_load_explicit((const _Atomic uint8_t *)bytes + cell, memory_order_relaxed);
}

uint8_t profile_ground_in(const graph *map, const pathshm_profile *profile, pathshm_node position,
                          const _Atomic uint8_t *values) {
    return profile_ground(map, profile, position, byte_in, (const void *)values);
}

uint8_t profile_fences_in(const graph *map, const pathshm_profile *profile, pathshm_node position,
                          const _Atomic uint8_t *fences) {
    node_box square = cells_under(map, profile, position);
    uint8_t closed = 0;
    FOR_EACH_IN_BOX(cell, map, square) {
        closed |= byte_in((const void *)fences, cell);
    }
    return closed;
}

pathshm_profile plain_profile(void) {
    pathshm_profile plain = {.unit_size = 1};
    for (size_t value = 0; value < sizeof plain.costs; value++)
        plain.costs[value] = (uint8_t)value;
    return plain;
}

bool label_is_valid(const char *text) {
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return length > 0 && length < PATHSHM_LABEL_MAX && !text[length] && *text != '.' &&
           *text != '-';
}
