/* Plain loops, written so that compilers vectorise them: no aliasing, no early exits, and signed
 * comparisons, which every vector unit has. */
#include "matrix/kernel/shared.h"

#include <stdlib.h>
#include <string.h>

/* Atomic loads would keep the loops scalar, so only ThreadSanitizer's build has them. */
static inline uint32_t load(const uint32_t *entry) {
#ifdef KERNEL_ATOMIC_LOADS
    return entry_load(entry);
#else
    return *entry;
#endif
}

static inline uint32_t lesser(uint32_t a, uint32_t b) {
    return (int32_t)a < (int32_t)b ? a : b;
}

static inline void relax_one(uint32_t *restrict out, size_t count, const uint32_t *row,
                             uint32_t cost) {
    for (size_t j = 0; j < count; j++)
        out[j] = lesser(out[j], cost + load(row + j));
}

static inline void relax_four(uint32_t *restrict out, size_t count, const uint32_t *rows,
                              size_t stride, const seed *seeds) {
    const uint32_t *a = rows + seeds[0].row * stride, *b = rows + seeds[1].row * stride;
    const uint32_t *c = rows + seeds[2].row * stride, *d = rows + seeds[3].row * stride;
    uint32_t to_a = seeds[0].cost, to_b = seeds[1].cost, to_c = seeds[2].cost, to_d = seeds[3].cost;
    for (size_t j = 0; j < count; j++)
        out[j] = lesser(out[j], lesser(lesser(to_a + load(a + j), to_b + load(b + j)),
                                       lesser(to_c + load(c + j), to_d + load(d + j))));
}

static void relax(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                  const seed *seeds, size_t seed_count) {
    for (; seed_count >= 4; seed_count -= 4, seeds += 4)
        relax_four(out, count, rows, stride, seeds);
    for (; seed_count; seed_count--, seeds++)
        relax_one(out, count, rows + seeds->row * stride, seeds->cost);
}

static inline bool leads_to(uint32_t from, uint32_t step, uint32_t to) {
    return ((int32_t)from < (int32_t)to) & ((int32_t)(from + step) <= (int32_t)to);
}

static size_t thin(const uint32_t *costs, const uint32_t *ahead, const uint32_t *back, size_t count,
                   seed *seeds) {
    size_t kept = 0;
    for (size_t j = 0; j < count; j++) {
        if (costs[j] >= UNREACHED)
            continue;
        bool from_behind = j > 0 && leads_to(costs[j - 1], load(ahead + j - 1), costs[j]);
        bool from_ahead = j + 1 < count && leads_to(costs[j + 1], load(back + j), costs[j]);
        seeds[kept] = (seed){(uint32_t)j, costs[j]};
        kept += !(from_behind | from_ahead);
    }
    return kept;
}

static void close_square(uint32_t *square, size_t count, size_t stride) {
    close_with(relax, square, count, stride);
}

static uint32_t least_sum(const uint32_t *a, const uint32_t *b, size_t count) {
    int32_t least = UNREACHED;
    for (size_t j = 0; j < count; j++) {
        int32_t sum = (int32_t)(load(a + j) + load(b + j));
        least = MIN(least, sum);
    }
    return (uint32_t)least;
}

static uint32_t least_bound(const uint32_t *costs, const uint32_t *places, size_t count,
                            const aim *goal) {
    int32_t least = UNREACHED;
    for (size_t j = 0; j < count; j++) {
        int32_t sum = (int32_t)(load(costs + j) + aim_bound(goal, places[j]));
        least = MIN(least, sum);
    }
    return (uint32_t)least;
}

ALWAYS_INLINE bool passes(bool equal, uint32_t sum, uint32_t entry) {
    return equal ? (sum == entry) & (entry != UNREACHED) : (int32_t)sum < (int32_t)entry;
}

/* Most words get no bit, which a vectorised first look finds out. */
ALWAYS_INLINE void mark(bool equal, uint64_t *bits, const uint32_t *a, uint32_t add,
                        const uint32_t *b, size_t count) {
    for (size_t first = 0; first < count; first += 64) {
        size_t end = MIN(count, first + 64);
        uint32_t any = 0;
        for (size_t j = first; j < end; j++)
            any |= passes(equal, load(a + j) + add, load(b + j));
        for (size_t j = first; any && j < end; j++)
            bits[first / 64] |= (uint64_t)passes(equal, load(a + j) + add, load(b + j)) << j % 64;
    }
}

static void mark_equal(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                       size_t count) {
    mark(true, bits, a, add, b, count);
}

static void mark_less(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                      size_t count) {
    mark(false, bits, a, add, b, count);
}

static bool explains(const uint32_t *a, const uint32_t *b, size_t count, uint32_t cost) {
    uint32_t any = 0;
    for (size_t j = 0; j < count; j++)
        any |= leads_to(a[j], b[j], cost);
    return any;
}

static uint64_t find_near(const uint32_t *places, size_t count, uint32_t place, uint32_t shift) {
    uint32_t row = 1u << shift, corner = place - row - 1;
    uint64_t near = 0;
    for (size_t j = 0; j < count; j++)
        near |=
            (uint64_t)((places[j] - corner < 3 * row) & (((places[j] - corner) & (row - 1)) < 3))
            << j;
    return near;
}

static size_t find(const uint32_t *values, size_t count, uint32_t value) {
    size_t at = 0;
    while (at < count && values[at] != value)
        at++;
    return at;
}

const kernel_ops portable_kernel = {"portable", relax,       thin,       close_square,
                                    least_sum,  least_bound, mark_equal, mark_less,
                                    explains,   find_near,   find};

const kernel_ops *choose_kernel(void) {
    const char *wanted = getenv("PATHSHM_KERNEL");
    const kernel_ops *vector = avx2_kernel();
    return vector && !(wanted && strcmp(wanted, "portable") == 0) ? vector : &portable_kernel;
}
