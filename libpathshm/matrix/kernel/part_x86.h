/* A vector's parts in AVX2 or, with PART_LANES at 16, in AVX-512. The instructions are enabled from
 * here to END_OF_KERNEL, so the rest of the library runs on a processor without them. See vector.h
 * for what each function does. */
#ifndef PATHSHM_MATRIX_KERNEL_PART_X86_H
#define PATHSHM_MATRIX_KERNEL_PART_X86_H

#include "matrix/kernel/kernel.h"

#include <immintrin.h>

#define PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define ENABLE(set) PRAGMA(clang attribute push(__attribute__((target(set))), apply_to = function))
#define END_OF_KERNEL PRAGMA(clang attribute pop)
#else
#define ENABLE(set) PRAGMA(GCC target(set))
#define END_OF_KERNEL
#endif

#if PART_LANES == 16
ENABLE("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl")
typedef __m512i native;
#define X86(name) _mm512_##name
#else
ENABLE("avx2,bmi,bmi2,popcnt")
typedef __m256i native;
#define X86(name) _mm256_##name
#endif

typedef uint32_t vector_part __attribute__((vector_size(4 * PART_LANES)));
typedef int16_t part_halves __attribute__((vector_size(4 * PART_LANES)));
typedef uint16_t part_codes __attribute__((vector_size(2 * PART_LANES)));

ALWAYS_INLINE vector_part part_load(const uint32_t *from) {
    typedef vector_part __attribute__((aligned(4), may_alias)) unaligned;
    return *(const unaligned *)from;
}

ALWAYS_INLINE vector_part part_min(vector_part a, vector_part b) {
    return (vector_part)X86(min_epi32)((native)a, (native)b);
}

ALWAYS_INLINE vector_part part_max(vector_part a, vector_part b) {
    return (vector_part)X86(max_epi32)((native)a, (native)b);
}

ALWAYS_INLINE vector_part part_magnitudes(vector_part pairs) {
    return (vector_part)X86(abs_epi16)((native)pairs);
}

ALWAYS_INLINE vector_part part_dot(vector_part pairs, vector_part weights) {
    return (vector_part)X86(madd_epi16)((native)pairs, (native)weights);
}

ALWAYS_INLINE vector_part part_fraction(vector_part values, vector_part share) {
    return (vector_part)X86(mulhi_epu16)((native)values, (native)share);
}

#if PART_LANES == 16

ALWAYS_INLINE vector_part part_widen(const short_code *from) {
    return (vector_part)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
}

/* GCC 12 merges a comparison with the widening of its mask. If it then spills the result, it stores
 * 16 bits and loads 32. The empty statement keeps the two apart. */
ALWAYS_INLINE uint32_t lanes_of_mask(__mmask16 mask) {
#ifndef __clang__
    __asm__("" : "+k"(mask));
#endif
    return mask;
}

ALWAYS_INLINE uint32_t part_less(vector_part a, vector_part b) {
    return lanes_of_mask(_mm512_cmplt_epi32_mask((native)a, (native)b));
}

ALWAYS_INLINE uint32_t part_equal(vector_part a, vector_part b) {
    return lanes_of_mask(_mm512_cmpeq_epi32_mask((native)a, (native)b));
}

ALWAYS_INLINE vector_part part_select(uint32_t lanes, vector_part chosen, vector_part other) {
    return (vector_part)_mm512_mask_mov_epi32((native)other, (__mmask16)lanes, (native)chosen);
}

ALWAYS_INLINE vector_part part_where_equal(vector_part a, vector_part b, vector_part chosen,
                                           vector_part other) {
    return part_select(part_equal(a, b), chosen, other);
}

ALWAYS_INLINE vector_part part_expand(uint32_t lanes, const uint32_t *from) {
    return (vector_part)_mm512_mask_expand_epi32(_mm512_set1_epi32(UNREACHED), (__mmask16)lanes,
                                                 (native)part_load(from));
}

ALWAYS_INLINE vector_part part_lanes_before(vector_part previous, vector_part here) {
    return (vector_part)_mm512_alignr_epi32((native)here, (native)previous, 15);
}

ALWAYS_INLINE vector_part part_lanes_after(vector_part here, vector_part next) {
    return (vector_part)_mm512_alignr_epi32((native)next, (native)here, 1);
}

ALWAYS_INLINE uint32_t part_least(vector_part a) {
    return _mm512_reduce_min_epu32((native)a);
}

#else

ALWAYS_INLINE vector_part part_widen(const short_code *from) {
    return (vector_part)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}

ALWAYS_INLINE uint32_t part_less(vector_part a, vector_part b) {
    return (uint32_t)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32((native)b, (native)a));
}

ALWAYS_INLINE uint32_t part_equal(vector_part a, vector_part b) {
    return (uint32_t)_mm256_movemask_ps((__m256)(a == b));
}

/* By the sign of each lane of `signs`. */
ALWAYS_INLINE vector_part part_blend(vector_part signs, vector_part chosen, vector_part other) {
    return (vector_part)_mm256_blendv_ps((__m256)other, (__m256)chosen, (__m256)signs);
}

ALWAYS_INLINE vector_part part_select(uint32_t lanes, vector_part chosen, vector_part other) {
    return part_blend(((vector_part){0} + lanes) << (vector_part){31, 30, 29, 28, 27, 26, 25, 24},
                      chosen, other);
}

ALWAYS_INLINE vector_part part_where_equal(vector_part a, vector_part b, vector_part chosen,
                                           vector_part other) {
    return part_blend((vector_part)(a == b), chosen, other);
}

/* For each set of lanes, a byte for each lane: how many members precede it, or -1 if it is none. */
#define BIT_BYTES(set)                                                                  \
    (((((set)*0x0101010101010101u) & 0x8040201008040201u) + 0x7f7f7f7f7f7f7f7fu) >> 7 & \
     0x0101010101010101u)
#define SOURCES(set) (BIT_BYTES(set) * 0x0101010101010100u | ~(BIT_BYTES(set) * 0xff))
#define SOURCES_4(set) SOURCES(set), SOURCES((set) + 1), SOURCES((set) + 2), SOURCES((set) + 3)
#define SOURCES_16(set) \
    SOURCES_4(set), SOURCES_4((set) + 4), SOURCES_4((set) + 8), SOURCES_4((set) + 12)
#define SOURCES_64(set) \
    SOURCES_16(set), SOURCES_16((set) + 16), SOURCES_16((set) + 32), SOURCES_16((set) + 48)

ALWAYS_INLINE vector_part part_expand(uint32_t lanes, const uint32_t *from) {
    static const uint64_t sources[256] = {SOURCES_64(0), SOURCES_64(64), SOURCES_64(128),
                                          SOURCES_64(192)};
    native source = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)&sources[lanes]));
    return part_blend((vector_part)source, (vector_part){0} + UNREACHED,
                      (vector_part)_mm256_permutevar8x32_epi32((native)part_load(from), source));
}

ALWAYS_INLINE vector_part part_lanes_before(vector_part previous, vector_part here) {
    native middle = _mm256_permute2x128_si256((native)previous, (native)here, 0x21);
    return (vector_part)_mm256_alignr_epi8((native)here, middle, 12);
}

ALWAYS_INLINE vector_part part_lanes_after(vector_part here, vector_part next) {
    native middle = _mm256_permute2x128_si256((native)here, (native)next, 0x21);
    return (vector_part)_mm256_alignr_epi8(middle, (native)here, 4);
}

ALWAYS_INLINE uint32_t part_least(vector_part a) {
    __m128i half =
        _mm_min_epu32(_mm256_castsi256_si128((native)a), _mm256_extracti128_si256((native)a, 1));
    half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xb1)));
}

#endif
#endif
