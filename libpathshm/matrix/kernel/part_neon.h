/* A vector's parts in NEON, which every 64-bit ARM processor has. See vector.h for what each
 * function does. */
#ifndef PATHSHM_MATRIX_KERNEL_PART_NEON_H
#define PATHSHM_MATRIX_KERNEL_PART_NEON_H

#include "matrix/kernel/kernel.h"

#include <arm_neon.h>

typedef uint32_t vector_part __attribute__((vector_size(16)));
typedef int16_t part_halves __attribute__((vector_size(16)));
typedef uint16_t part_codes __attribute__((vector_size(8)));

#define LANE_BITS ((uint32x4_t){1, 2, 4, 8})

ALWAYS_INLINE vector_part part_load(const uint32_t *from) {
    return (vector_part)vld1q_u8((const uint8_t *)from);
}

ALWAYS_INLINE vector_part part_widen(const short_code *from) {
    return (vector_part)vmovl_u16((uint16x4_t)vld1_u8((const uint8_t *)from));
}

ALWAYS_INLINE vector_part part_min(vector_part a, vector_part b) {
    return (vector_part)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

ALWAYS_INLINE vector_part part_max(vector_part a, vector_part b) {
    return (vector_part)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

ALWAYS_INLINE uint32_t part_less(vector_part a, vector_part b) {
    return vaddvq_u32(vcltq_s32((int32x4_t)a, (int32x4_t)b) & LANE_BITS);
}

ALWAYS_INLINE uint32_t part_equal(vector_part a, vector_part b) {
    return vaddvq_u32(vceqq_u32(a, b) & LANE_BITS);
}

ALWAYS_INLINE vector_part part_select(uint32_t lanes, vector_part chosen, vector_part other) {
    return vbslq_u32(vtstq_u32(vdupq_n_u32(lanes), LANE_BITS), chosen, other);
}

ALWAYS_INLINE vector_part part_where_equal(vector_part a, vector_part b, vector_part chosen,
                                           vector_part other) {
    return vbslq_u32(vceqq_u32(a, b), chosen, other);
}

/* For each set of lanes, the bytes that each lane takes. Those of a lane that is no member are past
 * the table, which leaves it as it was. */
#define MEMBERS(set) (((set)&1) + ((set) >> 1 & 1) + ((set) >> 2 & 1))
#define SOURCE(set, bit) ((set) & (bit) ? 0x03020100u + 0x04040404u * MEMBERS((set) % (bit)) : ~0u)
#define SOURCES(set) \
    { SOURCE(set, 1), SOURCE(set, 2), SOURCE(set, 4), SOURCE(set, 8) }
#define SOURCES_4(set) SOURCES(set), SOURCES((set) + 1), SOURCES((set) + 2), SOURCES((set) + 3)

ALWAYS_INLINE vector_part part_expand(uint32_t lanes, const uint32_t *from) {
    static const vector_part sources[] = {SOURCES_4(0), SOURCES_4(4), SOURCES_4(8), SOURCES_4(12)};
    return (vector_part)vqtbx1q_u8((uint8x16_t)vdupq_n_u32(UNREACHED), (uint8x16_t)part_load(from),
                                   (uint8x16_t)sources[lanes]);
}

ALWAYS_INLINE vector_part part_lanes_before(vector_part previous, vector_part here) {
    return vextq_u32(previous, here, 3);
}

ALWAYS_INLINE vector_part part_lanes_after(vector_part here, vector_part next) {
    return vextq_u32(here, next, 1);
}

ALWAYS_INLINE uint32_t part_least(vector_part a) {
    return vminvq_u32(a);
}

ALWAYS_INLINE vector_part part_magnitudes(vector_part pairs) {
    return (vector_part)vabsq_s16((int16x8_t)pairs);
}

ALWAYS_INLINE vector_part part_dot(vector_part pairs, vector_part weights) {
    int16x8_t a = (int16x8_t)pairs, b = (int16x8_t)weights;
    return (vector_part)vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)),
                                   vmull_high_s16(a, b));
}

ALWAYS_INLINE vector_part part_fraction(vector_part values, vector_part share) {
    return values * share >> 16;
}

#endif
