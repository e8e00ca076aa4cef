/* The only file with vector instructions. They are enabled function by function, so the library
 * still runs on a processor without them. */
#include "matrix/kernel/shared.h"

#if defined(__x86_64__) && !defined(KERNEL_ATOMIC_LOADS)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 ALWAYS_INLINE __m256i load(const uint32_t *from) {
    return _mm256_loadu_si256((const __m256i *)(const void *)from);
}

AVX2 ALWAYS_INLINE __m256i splat(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

AVX2 ALWAYS_INLINE uint64_t lane_bits(__m256i mask) {
    return (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

/* All ones in the lanes at and after `left`, which are past the end. */
AVX2 ALWAYS_INLINE __m256i past_end(size_t left) {
    return _mm256_cmpgt_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8), splat((uint32_t)left));
}

AVX2 ALWAYS_INLINE uint32_t least_lane(__m256i lanes) {
    __m128i half = _mm_min_epu32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xb1)));
}

/* Relaxes `group` rows in one pass. If there are fewer seeds than that, the last is repeated. */
AVX2 ALWAYS_INLINE void relax_group(const size_t group, uint32_t *out, size_t count,
                                    const uint32_t *rows, size_t stride, const seed *seeds,
                                    size_t seed_count) {
    const uint32_t *row[PIVOTS_A_PASS];
    __m256i cost[PIVOTS_A_PASS];
#pragma GCC unroll 8
    for (size_t k = 0; k < group; k++) {
        const seed *via = &seeds[MIN(k, seed_count - 1)];
        row[k] = rows + via->row * stride;
        cost[k] = splat(via->cost);
    }
    for (size_t j = 0; j < count; j += VECTOR) {
        __m256i least = load(out + j);
#pragma GCC unroll 8
        for (size_t k = 0; k < group; k++)
            least = _mm256_min_epu32(least, _mm256_add_epi32(cost[k], load(row[k] + j)));
        _mm256_storeu_si256((__m256i *)(void *)(out + j), least);
    }
}

AVX2 ALWAYS_INLINE void relax(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                              const seed *seeds, size_t seed_count) {
    for (; seed_count >= 8; seed_count -= 8, seeds += 8)
        relax_group(8, out, count, rows, stride, seeds, 8);
    if (seed_count > 4)
        relax_group(8, out, count, rows, stride, seeds, seed_count);
    else if (seed_count > 1)
        relax_group(4, out, count, rows, stride, seeds, seed_count);
    else if (seed_count)
        relax_group(1, out, count, rows, stride, seeds, 1);
}

AVX2 ALWAYS_INLINE __m256i leads_to(__m256i from, __m256i step, __m256i to) {
    return _mm256_andnot_si256(_mm256_cmpgt_epi32(_mm256_add_epi32(from, step), to),
                               _mm256_cmpgt_epi32(to, from));
}

AVX2 static size_t thin(const uint32_t *costs, const uint32_t *ahead, const uint32_t *back,
                        size_t count, seed *seeds) {
    seed *next = seeds;
    for (size_t first = 0; first < count; first += 64) {
        size_t length = MIN(count - first, 64);
        uint64_t finite = 0, from_behind = 0, from_ahead = 0;
        for (size_t lane = 0, j = first; lane < length; lane += VECTOR, j += VECTOR) {
            __m256i cost = load(costs + j);
            finite |= lane_bits(_mm256_cmpgt_epi32(splat(UNREACHED), cost)) << lane;
            from_behind |= lane_bits(leads_to(load(costs + j - 1), load(ahead + j - 1), cost))
                           << lane;
            from_ahead |= lane_bits(leads_to(load(costs + j + 1), load(back + j), cost)) << lane;
        }
        uint64_t held = UINT64_MAX >> (64 - length);
        from_behind &= first ? held : held - 1;
        from_ahead &= first + length < count ? held : held >> 1;
        for (uint64_t kept = finite & held & ~(from_behind | from_ahead); kept; kept &= kept - 1) {
            size_t j = first + (size_t)__builtin_ctzll(kept);
            *next++ = (seed){(uint32_t)j, costs[j]};
        }
    }
    return (size_t)(next - seeds);
}

AVX2 static void close_square(uint32_t *square, size_t count, size_t stride) {
    close_with(relax, square, count, stride);
}

AVX2 static uint32_t least_sum(const uint32_t *a, const uint32_t *b, size_t count) {
    __m256i least = splat(UNREACHED);
    size_t j = 0;
    for (; j + VECTOR <= count; j += VECTOR)
        least = _mm256_min_epu32(least, _mm256_add_epi32(load(a + j), load(b + j)));
    if (j < count) {
        __m256i sum = _mm256_add_epi32(load(a + j), load(b + j));
        least = _mm256_min_epu32(least, _mm256_or_si256(sum, past_end(count - j)));
    }
    return least_lane(least);
}

AVX2 ALWAYS_INLINE __m256i axis_gap(__m256i at, int32_t goal) {
    return _mm256_min_epi32(_mm256_abs_epi32(_mm256_sub_epi32(at, splat((uint32_t)goal))),
                            splat(AIM_REACH));
}

AVX2 static uint32_t least_bound(const uint32_t *costs, const uint32_t *places, size_t count,
                                 const aim *goal) {
    __m256i least = splat(UNREACHED);
    for (size_t j = 0; j < count; j += VECTOR) {
        __m256i place = load(places + j);
        __m256i dx = axis_gap(_mm256_and_si256(place, splat((1u << goal->shift) - 1)), goal->x);
        __m256i dy = axis_gap(_mm256_srlv_epi32(place, splat(goal->shift)), goal->y);
        __m256i walk =
            _mm256_add_epi32(_mm256_mullo_epi32(_mm256_max_epi32(dx, dy), splat(goal->along)),
                             _mm256_mullo_epi32(_mm256_min_epi32(dx, dy), splat(goal->sideways)));
        __m256i sum = _mm256_add_epi32(load(costs + j), _mm256_min_epu32(walk, splat(goal->most)));
        least = _mm256_min_epu32(least, _mm256_or_si256(sum, past_end(count - j)));
    }
    return least_lane(least);
}

AVX2 ALWAYS_INLINE void mark(const bool equal, uint64_t *bits, const uint32_t *a, uint32_t add,
                             const uint32_t *b, size_t count) {
    for (size_t first = 0; first < count; first += 64) {
        size_t length = MIN(count - first, 64);
        uint64_t word = 0;
        for (size_t j = 0; j < length; j += VECTOR) {
            __m256i sum = _mm256_add_epi32(load(a + first + j), splat(add));
            __m256i entry = load(b + first + j);
            __m256i passed = equal
                                 ? _mm256_andnot_si256(_mm256_cmpeq_epi32(entry, splat(UNREACHED)),
                                                       _mm256_cmpeq_epi32(sum, entry))
                                 : _mm256_cmpgt_epi32(entry, sum);
            word |= lane_bits(passed) << j;
        }
        bits[first / 64] |= word & UINT64_MAX >> (64 - length);
    }
}

AVX2 static void mark_equal(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                            size_t count) {
    mark(true, bits, a, add, b, count);
}

AVX2 static void mark_less(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                           size_t count) {
    mark(false, bits, a, add, b, count);
}

AVX2 static bool explains(const uint32_t *a, const uint32_t *b, size_t count, uint32_t cost) {
    __m256i any = _mm256_setzero_si256();
    for (size_t j = 0; j < count; j += VECTOR) {
        __m256i leads = leads_to(load(a + j), load(b + j), splat(cost));
        any = _mm256_or_si256(any, _mm256_andnot_si256(past_end(count - j), leads));
    }
    return lane_bits(any) != 0;
}

AVX2 static uint64_t find_near(const uint32_t *places, size_t count, uint32_t place,
                               uint32_t shift) {
    uint32_t row = 1u << shift;
    uint64_t near = 0;
    for (size_t j = 0; j < count; j += VECTOR) {
        __m256i offset = _mm256_sub_epi32(load(places + j), splat(place - row - 1));
        __m256i farther = _mm256_max_epu32(_mm256_and_si256(offset, splat(row - 1)),
                                           _mm256_srlv_epi32(offset, splat(shift)));
        near |= lane_bits(_mm256_cmpgt_epi32(splat(3), farther)) << j;
    }
    return count < 64 ? near & ((UINT64_C(1) << count) - 1) : near;
}

AVX2 static size_t find(const uint32_t *values, size_t count, uint32_t value) {
    for (size_t j = 0; j < count; j += VECTOR) {
        uint64_t found = lane_bits(_mm256_cmpeq_epi32(load(values + j), splat(value)));
        if (found)
            return MIN(count, j + (size_t)__builtin_ctzll(found));
    }
    return count;
}

const kernel_ops *avx2_kernel(void) {
    static const kernel_ops functions = {"avx2",    relax,       thin,       close_square,
                                         least_sum, least_bound, mark_equal, mark_less,
                                         explains,  find_near,   find};
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") ? &functions : NULL;
}

#else

const kernel_ops *avx2_kernel(void) {
    return NULL;
}

#endif
