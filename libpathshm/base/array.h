/* Growable arrays, and the small arithmetic that goes with sizes. */
#ifndef PATHSHM_BASE_ARRAY_H
#define PATHSHM_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two) {
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

/* All zero is an empty array; free(items) releases it. */
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* `items` is the address of the array's pointer. On failure the array is unchanged. */
bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Both yield false if memory ran out. */
#define ARRAY_RESERVE(array, wanted) \
    ((wanted) <= (array).capacity || \
     array_grow(&(array).items, &(array).capacity, (wanted), sizeof *(array).items))
#define ARRAY_PUSH(array, ...)                  \
    (ARRAY_RESERVE(array, (array).count + 1) && \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

typedef ARRAY(uint32_t) u32_array;

/* For qsort. */
int compare_u32(const void *a, const void *b);
int compare_u64(const void *a, const void *b);

#endif
