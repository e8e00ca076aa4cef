/* Min-plus arithmetic on plain buffers. The two kernels give identical results.
 *
 * A kernel may read up to VECTOR - 1 entries past any input, and may overwrite an output up to the
 * next multiple of VECTOR with anything, so scratch vectors are padded(). */
#ifndef PATHSHM_MATRIX_KERNEL_KERNEL_H
#define PATHSHM_MATRIX_KERNEL_KERNEL_H

#include "base/array.h"

/* Two entries add without reaching the sign bit, and every minimum starts from this, so an entry is
 * exactly the lesser of the true cost and UNREACHED. */
#define UNREACHED 0x3fffffffu

enum {
    VECTOR = 8
};

static inline size_t padded(size_t count) {
    return round_up(count, VECTOR);
}

/* Readers race with the repairer, and throw away what they read if it wrote meanwhile. */
static inline uint32_t entry_load(const uint32_t *entry) {
    return __atomic_load_n(entry, __ATOMIC_RELAXED);
}

#if defined(__SANITIZE_THREAD__)
#define KERNEL_ATOMIC_LOADS 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define KERNEL_ATOMIC_LOADS 1
#endif
#endif

/* A row to relax, and the cost of getting to it. */
typedef struct seed {
    uint32_t row, cost;
} seed;

/* Bounds the cost from a place to one cell of a grid. */
typedef struct aim {
    int32_t x, y;
    uint32_t shift;           /* of y in a place */
    uint32_t along, sideways; /* the costs of a cell on the longer and on the shorter axis */
    uint32_t most;            /* what a shortcut might cost; at most UNREACHED */
} aim;

enum {
    AIM_REACH = 1 << 18
}; /* cells; farther counts as this, so bounds stay under half the limit */

static inline uint32_t aim_bound(const aim *goal, uint32_t place) {
    int32_t dx = (int32_t)(place & ((1u << goal->shift) - 1)) - goal->x;
    int32_t dy = (int32_t)(place >> goal->shift) - goal->y;
    dx = MIN(MAX(dx, -dx), AIM_REACH);
    dy = MIN(MAX(dy, -dy), AIM_REACH);
    uint32_t walk = (uint32_t)MAX(dx, dy) * goal->along + (uint32_t)MIN(dx, dy) * goal->sideways;
    return MIN(walk, goal->most);
}

typedef struct kernel_ops {
    const char *name;

    /* Lowers out[j] to seed.cost + rows[seed.row * stride + j], for each seed and j below `count`.
     */
    void (*relax)(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                  const seed *seeds, size_t seed_count);

    /* Lists as seeds the rows whose costs[j] is finite, and returns their number. A row is left out
     * if a cheaper neighbour leads to it at no greater cost, since that one's row then does as well
     * everywhere. ahead[j] is the cost from j to j + 1, and back[j] that from j + 1 to j. All three
     * are read from index -1 to padded(count). */
    size_t (*thin)(const uint32_t *costs, const uint32_t *ahead, const uint32_t *back, size_t count,
                   seed *seeds);

    /* Floyd-Warshall, in place. `stride` is padded, and the diagonal is 0. */
    void (*close)(uint32_t *square, size_t count, size_t stride);

    /* The least a[j] + b[j], or UNREACHED. */
    uint32_t (*least_sum)(const uint32_t *a, const uint32_t *b, size_t count);

    /* The least costs[j] + aim_bound(goal, places[j]), or UNREACHED. */
    uint32_t (*least_bound)(const uint32_t *costs, const uint32_t *places, size_t count,
                            const aim *goal);

    /* Both set bit j of `bits` where a[j] + add equals a finite b[j], or is less than b[j]. */
    void (*mark_equal)(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                       size_t count);
    void (*mark_less)(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                      size_t count);

    /* Whether some a[j] is below `cost`, with a[j] + b[j] at most `cost`. */
    bool (*explains)(const uint32_t *a, const uint32_t *b, size_t count, uint32_t cost);

    /* Bit j is set if places[j] is `place` or one of the eight round it. `count` is 1 to 64. */
    uint64_t (*find_near)(const uint32_t *places, size_t count, uint32_t place, uint32_t shift);

    /* The first j with values[j] == value, or `count`. */
    size_t (*find)(const uint32_t *values, size_t count, uint32_t value);
} kernel_ops;

extern const kernel_ops portable_kernel;

/* NULL where the processor has no AVX2. */
const kernel_ops *avx2_kernel(void);

/* AVX2 if it can be had, unless PATHSHM_KERNEL is "portable". */
const kernel_ops *choose_kernel(void);

/* `out` is padded. */
static inline void fill_unreached(uint32_t *out, size_t count) {
    for (size_t at = 0; at < count; at += VECTOR)
        for (size_t lane = 0; lane < VECTOR; lane++)
            out[at + lane] = UNREACHED;
}

#endif
