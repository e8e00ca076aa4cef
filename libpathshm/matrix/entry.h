/* One cost in a matrix, and the ways to code it. */
#ifndef PATHSHM_MATRIX_ENTRY_H
#define PATHSHM_MATRIX_ENTRY_H

#include "base/array.h"

#include <stdlib.h>

/* Where speed is not the point, all that inlining would only take minutes to compile. */
#if defined(__OPTIMIZE__) && !defined(PATHSHM_ASSERTIONS)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

/* Two entries add without reaching the sign bit, and every minimum starts from this, so an entry is
 * exactly the lesser of the true cost and UNREACHED. */
#define UNREACHED 0x3fffffffu
#define LARGE_COST (UNREACHED / 2)

static inline uint32_t entry_of_cost(uint64_t cost) {
    return cost < UNREACHED ? (uint32_t)cost : UNREACHED;
}

static inline bool entry_is_large(uint32_t entry) {
    return entry >= LARGE_COST && entry < UNREACHED;
}

/* Readers race with the repairer, and throw away what they read if it wrote meanwhile. */
static inline uint32_t entry_load(const uint32_t *entry) {
    return __atomic_load_n(entry, __ATOMIC_RELAXED);
}

/* ---- The metric: what a walk over open ground costs, between places of 16 bits an axis */

typedef struct metric {
    uint32_t weights; /* of a cell on the longer axis, and in the high half on the shorter */
    bool skewed;      /* hexagons: no diagonal leads south-east */
} metric;

static inline metric metric_scaled(metric unit, uint32_t ground) {
    return (metric){unit.weights * ground, unit.skewed};
}

ALWAYS_INLINE uint32_t cost_of_spans(metric ground, uint32_t wide, uint32_t tall) {
    return MAX(wide, tall) * (uint16_t)ground.weights + MIN(wide, tall) * (ground.weights >> 16);
}

ALWAYS_INLINE uint32_t metric_cost(metric ground, uint32_t from, uint32_t to) {
    int32_t dx = (uint16_t)from - (uint16_t)to, dy = (int32_t)(from >> 16) - (int32_t)(to >> 16);
    uint32_t cost = cost_of_spans(ground, (uint32_t)abs(dx), (uint32_t)abs(dy));
    return ground.skewed ? MAX(cost, (uint32_t)abs(dx + dy) * (uint16_t)ground.weights) : cost;
}

/* Between two boundary nodes of an open box, which takes two steps at least. `aside` is as
 * steps_in_and_out() gives it for either. On hexagons, in and out adds one step. */
ALWAYS_INLINE uint32_t cost_through_box(metric ground, uint32_t from, uint32_t to, uint32_t aside) {
    uint32_t wide = (uint32_t)abs((uint16_t)from - (uint16_t)to);
    uint32_t tall = (uint32_t)abs((int32_t)(from >> 16) - (int32_t)(to >> 16));
    uint32_t aside_wide = wide ? 0 : (uint16_t)aside, aside_tall = tall ? 0 : aside >> 16;
    uint32_t cost = !ground.skewed ? cost_of_spans(ground, wide + aside_wide, tall + aside_tall)
                                   : metric_cost(ground, from, to) +
                                         (aside_wide || aside_tall ? (uint16_t)ground.weights : 0);
    return MAX(cost, 2u * (uint16_t)ground.weights);
}

/* ---- Codings, in order of preference. The 16-bit ones keep their last code for UNREACHED. */

typedef enum coding {
    CODING_FORMULA, /* nothing: the entry is the metric's cost */
    CODING_HALVED,  /* 16 bits: half the entry, which is even on a grid of one cost */
    CODING_SHORT,   /* 16 bits: the entry */
    CODING_DETOUR,  /* 16 bits: half of what it exceeds the metric's cost by */
    CODING_WIDE     /* 32 bits */
} coding;

#define UNREACHED_CODE UINT16_MAX

/* Sets of codings have a bit for each. */
enum {
    EVERY_CODING = (2 << CODING_WIDE) - 1,
    METRIC_CODINGS = 1 << CODING_FORMULA | 1 << CODING_DETOUR
};

static inline size_t coding_bytes(coding code) {
    return 0x44442220u >> 4 * code & 7; /* a digit for each */
}

typedef uint16_t __attribute__((may_alias)) short_code;

static inline uint32_t code_load(const void *codes, size_t at) {
    return __atomic_load_n((const short_code *)codes + at, __ATOMIC_RELAXED);
}

/* The entry at index `at` of `codes`, which is between the two places. */
ALWAYS_INLINE uint32_t decode_entry(coding code, const void *codes, size_t at, metric ground,
                                    const uint32_t *from, const uint32_t *to) {
    if (code >= CODING_WIDE)
        return entry_load((const uint32_t *)codes + at);
    if (code == CODING_FORMULA)
        return metric_cost(ground, *from, *to);
    uint32_t stored = code_load(codes, at), entry = stored << (code != CODING_SHORT);
    entry += code == CODING_DETOUR ? metric_cost(ground, *from, *to) : 0;
    return stored == UNREACHED_CODE ? UNREACHED : entry;
}

/* For a 16-bit coding that fits the entry. `direct` is the metric's cost on ground of cost 1. */
static inline uint16_t encode_entry(coding code, uint32_t entry, uint32_t direct) {
    uint32_t excess = entry - (code == CODING_DETOUR ? direct : 0);
    return entry == UNREACHED ? UNREACHED_CODE : (uint16_t)(excess >> (code != CODING_SHORT));
}

/* The codings that fit one entry, if the formula is for that ground. */
static inline unsigned codings_fitting(uint32_t entry, uint32_t direct, uint32_t ground) {
    if (entry == UNREACHED)
        return EVERY_CODING & ~(1u << CODING_FORMULA);
    uint32_t detour = entry - direct;
    return (unsigned)(entry == direct * ground) << CODING_FORMULA |
           (unsigned)(entry % 2 == 0 && entry / 2 < UNREACHED_CODE) << CODING_HALVED |
           (unsigned)(entry < UNREACHED_CODE) << CODING_SHORT |
           (unsigned)(detour % 2 == 0 && detour / 2 < UNREACHED_CODE) << CODING_DETOUR |
           1u << CODING_WIDE;
}

#endif
