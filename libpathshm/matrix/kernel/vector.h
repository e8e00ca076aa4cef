/* Vectors of 16 costs, each made of the parts that an instruction set has. The hot code is written
 * once over these, and compiled for each set by a file that first defines PART_LANES: 16 for
 * AVX-512, 8 for AVX2, 4 for NEON, and nothing for the portable kernel.
 *
 * Costs are below 2^31. A set of lanes is a bit for each. A pair is x and y in a lane's halves. */
#ifndef PATHSHM_MATRIX_KERNEL_VECTOR_H
#define PATHSHM_MATRIX_KERNEL_VECTOR_H

#include <string.h>

#ifndef PART_LANES
#include "matrix/kernel/part_portable.h"
#elif PART_LANES == 4
#include "matrix/kernel/part_neon.h"
#else
#include "matrix/kernel/part_x86.h"
#endif

enum {
    PARTS = VECTOR / PART_LANES,
    WHOLE_PART = (1 << PART_LANES) - 1,
    EVERY_LANE = (1 << VECTOR) - 1
};

typedef struct vector {
    vector_part parts[PARTS];
} vector;

#define FOR_EACH_PART(k) _Pragma("GCC unroll 4") for (unsigned(k) = 0; (k) < PARTS; (k)++)

/* Returns the vector, or the set of lanes, whose part `k` is the expression. */
#define RETURN_VECTOR(...)           \
    vector result;                   \
    FOR_EACH_PART(k)                 \
    result.parts[k] = (__VA_ARGS__); \
    return result
#define RETURN_LANES(...)                      \
    uint32_t result = 0;                       \
    FOR_EACH_PART(k)                           \
    result |= (__VA_ARGS__) << k * PART_LANES; \
    return result

/* The first `count` lanes, or all. */
ALWAYS_INLINE uint32_t first_lanes(size_t count) {
    return (1u << MIN(count, VECTOR)) - 1;
}

/* The lanes of a longer set from `first`, which is a multiple of VECTOR. */
ALWAYS_INLINE uint32_t lanes_at(const uint64_t *set, size_t first) {
    return (
        (const short_code *)set)[first / VECTOR ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 : 0)];
}

ALWAYS_INLINE vector splat(uint32_t value) {
    RETURN_VECTOR((vector_part){0} + value);
}

ALWAYS_INLINE vector load(const uint32_t *from) {
    RETURN_VECTOR(part_load(from + k * PART_LANES));
}

ALWAYS_INLINE void store(uint32_t *to, vector a) {
    typedef vector_part __attribute__((aligned(4))) unaligned;
    FOR_EACH_PART(k)
    *(unaligned *)(to + k * PART_LANES) = a.parts[k];
}

ALWAYS_INLINE vector load_codes(const short_code *from) {
    RETURN_VECTOR(part_widen(from + k * PART_LANES));
}

ALWAYS_INLINE void store_codes(short_code *to, vector a) {
    FOR_EACH_PART(k) {
        part_codes codes = __builtin_convertvector(a.parts[k], part_codes);
        memcpy(to + k * PART_LANES, &codes, sizeof codes);
    }
}

/* Puts consecutive costs from `*from` in those lanes, and moves it on. The others are UNREACHED. */
ALWAYS_INLINE vector expand(uint32_t lanes, const uint32_t **from) {
    vector result;
    FOR_EACH_PART(k) {
        uint32_t some = lanes >> k * PART_LANES & WHOLE_PART;
        result.parts[k] = part_expand(some, *from);
        *from += PART_LANES > 4 ? (uint32_t)__builtin_popcount(some)
                                : 0x4332322132212110 >> 4 * (some & 15) & 7;
    }
    return result;
}

ALWAYS_INLINE vector plus(vector a, vector b) {
    RETURN_VECTOR(a.parts[k] + b.parts[k]);
}

ALWAYS_INLINE vector minus(vector a, vector b) {
    RETURN_VECTOR(a.parts[k] - b.parts[k]);
}

ALWAYS_INLINE vector halved(vector a) {
    RETURN_VECTOR(a.parts[k] >> 1);
}

ALWAYS_INLINE vector either_bits(vector a, vector b) {
    RETURN_VECTOR(a.parts[k] | b.parts[k]);
}

ALWAYS_INLINE vector common_bits(vector a, uint32_t bits) {
    RETURN_VECTOR(a.parts[k] & bits);
}

ALWAYS_INLINE vector lesser(vector a, vector b) {
    RETURN_VECTOR(part_min(a.parts[k], b.parts[k]));
}

ALWAYS_INLINE vector greater(vector a, vector b) {
    RETURN_VECTOR(part_max(a.parts[k], b.parts[k]));
}

ALWAYS_INLINE uint32_t is_less(vector a, vector b) {
    RETURN_LANES(part_less(a.parts[k], b.parts[k]));
}

ALWAYS_INLINE uint32_t is_equal(vector a, vector b) {
    RETURN_LANES(part_equal(a.parts[k], b.parts[k]));
}

ALWAYS_INLINE vector lane_numbers(void) {
    static const uint32_t numbers[VECTOR] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

ALWAYS_INLINE vector choose(uint32_t lanes, vector chosen, vector other) {
    RETURN_VECTOR(part_select(lanes >> k * PART_LANES, chosen.parts[k], other.parts[k]));
}

/* `chosen` where `a` is `value`. */
ALWAYS_INLINE vector where_equal(vector a, uint32_t value, uint32_t chosen, vector other) {
    RETURN_VECTOR(part_where_equal(a.parts[k], (vector_part){0} + value, (vector_part){0} + chosen,
                                   other.parts[k]));
}

/* UNREACHED past the first `count` lanes. */
ALWAYS_INLINE vector clipped(vector a, size_t count) {
    return choose(first_lanes(count), a, splat(UNREACHED));
}

/* Each lane's neighbour, in a longer vector of which these are adjacent pieces. */
ALWAYS_INLINE vector lanes_before(vector previous, vector here) {
    RETURN_VECTOR(
        part_lanes_before(k ? here.parts[k - 1] : previous.parts[PARTS - 1], here.parts[k]));
}

ALWAYS_INLINE vector lanes_after(vector here, vector next) {
    RETURN_VECTOR(
        part_lanes_after(here.parts[k], k + 1 < PARTS ? here.parts[k + 1] : next.parts[0]));
}

ALWAYS_INLINE uint32_t least_lane(vector a) {
    vector_part least = a.parts[0];
    FOR_EACH_PART(k)
    least = part_min(least, a.parts[k]);
    return part_least(least);
}

/* a * share / 65536, rounded down. Both are below 65536. */
ALWAYS_INLINE vector fraction(vector a, uint32_t share) {
    RETURN_VECTOR(part_fraction(a.parts[k], (vector_part){0} + share));
}

/* ---- Pairs */

ALWAYS_INLINE vector offsets(vector from, vector to) {
    typedef uint16_t wrapping __attribute__((vector_size(sizeof(vector_part))));
    RETURN_VECTOR((vector_part)((wrapping)to.parts[k] - (wrapping)from.parts[k]));
}

ALWAYS_INLINE vector magnitudes(vector pairs) {
    RETURN_VECTOR(part_magnitudes(pairs.parts[k]));
}

/* x times the low half of `weights`, plus y times the high. */
ALWAYS_INLINE vector dot(vector pairs, uint32_t weights) {
    RETURN_VECTOR(part_dot(pairs.parts[k], (vector_part){0} + weights));
}

/* Each half that is 0 takes that of `instead`. */
ALWAYS_INLINE vector or_else(vector pairs, uint32_t instead) {
    RETURN_VECTOR(pairs.parts[k] | ((vector_part)((part_halves)pairs.parts[k] == 0) & instead));
}

ALWAYS_INLINE vector costs_of_spans(metric ground, vector spans) {
    return greater(dot(spans, ground.weights),
                   dot(spans, ground.weights << 16 | ground.weights >> 16));
}

/* As metric_cost(). */
ALWAYS_INLINE vector metric_costs(metric ground, vector from, vector to) {
    vector apart = offsets(from, to), costs = costs_of_spans(ground, magnitudes(apart));
    if (__builtin_expect(!ground.skewed, 1))
        return costs;
    vector across = dot(apart, (uint16_t)ground.weights * 0x10001u);
    return greater(costs, greater(across, minus(splat(0), across)));
}

/* The lanes whose place is `place` or one of the eight round it. */
ALWAYS_INLINE uint32_t is_near(vector places, uint32_t place) {
    return is_equal(common_bits(magnitudes(offsets(splat(place), places)), 0xfffefffe), splat(0));
}

#endif
