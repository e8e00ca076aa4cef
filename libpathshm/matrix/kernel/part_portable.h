/* A vector's parts in the compiler's own 128-bit vectors, for any processor. Comparisons
 * are signed, which every vector unit has. See vector.h for what each function does. */
#ifndef PATHSHM_MATRIX_KERNEL_PART_PORTABLE_H
#define PATHSHM_MATRIX_KERNEL_PART_PORTABLE_H

#include "matrix/kernel/kernel.h"

#include <string.h>

#define PART_LANES 4
typedef uint32_t vector_part __attribute__((vector_size(16)));
typedef int32_t signed_part __attribute__((vector_size(16)));
typedef int16_t part_halves __attribute__((vector_size(16)));
typedef uint16_t unsigned_halves __attribute__((vector_size(16)));
typedef uint16_t part_codes __attribute__((vector_size(8)));

ALWAYS_INLINE vector_part part_load(const uint32_t *from) {
#ifdef KERNEL_ATOMIC_LOADS
    return (vector_part){entry_load(from), entry_load(from + 1), entry_load(from + 2),
                         entry_load(from + 3)};
#else
    vector_part loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
#endif
}

ALWAYS_INLINE vector_part part_widen(const short_code *from) {
#ifdef KERNEL_ATOMIC_LOADS
    return (vector_part){code_load(from, 0), code_load(from, 1), code_load(from, 2),
                         code_load(from, 3)};
#else
    part_codes codes;
    memcpy(&codes, from, sizeof codes);
    return __builtin_convertvector(codes, vector_part);
#endif
}

ALWAYS_INLINE vector_part part_blend(vector_part mask, vector_part chosen, vector_part other) {
    return (mask & chosen) | (~mask & other);
}

ALWAYS_INLINE vector_part part_min(vector_part a, vector_part b) {
    return part_blend((vector_part)((signed_part)a < (signed_part)b), a, b);
}

ALWAYS_INLINE vector_part part_max(vector_part a, vector_part b) {
    return part_blend((vector_part)((signed_part)a < (signed_part)b), b, a);
}

ALWAYS_INLINE uint32_t part_bits(vector_part mask) {
    typedef uint64_t two_words __attribute__((vector_size(16)));
    two_words weighted = (two_words)(mask & (vector_part){1, 2, 4, 8});
    uint64_t both = weighted[0] | weighted[1];
    return (uint32_t)(both | both >> 32);
}

ALWAYS_INLINE uint32_t part_less(vector_part a, vector_part b) {
    return part_bits((vector_part)((signed_part)a < (signed_part)b));
}

ALWAYS_INLINE uint32_t part_equal(vector_part a, vector_part b) {
    return part_bits((vector_part)(a == b));
}

ALWAYS_INLINE vector_part part_select(uint32_t lanes, vector_part chosen, vector_part other) {
    return part_blend((vector_part)((lanes & (vector_part){1, 2, 4, 8}) != 0), chosen, other);
}

ALWAYS_INLINE vector_part part_where_equal(vector_part a, vector_part b, vector_part chosen,
                                           vector_part other) {
    return part_blend((vector_part)(a == b), chosen, other);
}

ALWAYS_INLINE vector_part part_expand(uint32_t lanes, const uint32_t *from) {
    uint32_t second = lanes & 1, third = second + (lanes >> 1 & 1), last = third + (lanes >> 2 & 1);
    return part_select(lanes, (vector_part){from[0], from[second], from[third], from[last]},
                       (vector_part){0} + UNREACHED);
}

ALWAYS_INLINE vector_part part_lanes_before(vector_part previous, vector_part here) {
    return (vector_part){previous[3], here[0], here[1], here[2]};
}

ALWAYS_INLINE vector_part part_lanes_after(vector_part here, vector_part next) {
    return (vector_part){here[1], here[2], here[3], next[0]};
}

ALWAYS_INLINE uint32_t part_least(vector_part a) {
    a = part_min(a, (vector_part){a[2], a[3], a[0], a[1]});
    return MIN(a[0], a[1]);
}

ALWAYS_INLINE vector_part part_magnitudes(vector_part pairs) {
    /* Unsigned, since a lane past the end may hold the one value that has no opposite. */
    unsigned_halves sign = (unsigned_halves)((part_halves)pairs >> 15);
    return (vector_part)(((unsigned_halves)pairs ^ sign) - sign);
}

ALWAYS_INLINE vector_part part_dot(vector_part pairs, vector_part weights) {
    vector_part low = (vector_part)((signed_part)(pairs << 16) >> 16),
                high = (vector_part)((signed_part)pairs >> 16);
    return low * (weights & UINT16_MAX) + high * (weights >> 16);
}

ALWAYS_INLINE vector_part part_fraction(vector_part values, vector_part share) {
    return values * share >> 16;
}

#endif
