/* Min-plus arithmetic on plain buffers, and the coding of runs of entries. Each kernel is the same
 * source, functions.h, over the vectors of one instruction set, with identical results.
 *
 * A kernel may read up to a TILE of entries past any input, and may overwrite an output up to the
 * next multiple of VECTOR with anything, so scratch vectors are padded(). */
#ifndef PATHSHM_MATRIX_KERNEL_KERNEL_H
#define PATHSHM_MATRIX_KERNEL_KERNEL_H

#include "map/graph.h"
#include "matrix/entry.h"

enum {
    VECTOR = 16,
    TILE = 2 * VECTOR /* the columns that share a valley bit */
};

static inline size_t padded(size_t count) {
    return round_up(count, VECTOR);
}

/* Compilers make this one instruction where there is one. The builtin would be a call elsewhere. */
ALWAYS_INLINE uint32_t count_members(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* ThreadSanitizer must see each racing load as an atomic one, which no vector load is. */
#if defined(__SANITIZE_THREAD__)
#define KERNEL_ATOMIC_LOADS 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define KERNEL_ATOMIC_LOADS 1
#endif
#endif

#if defined(__x86_64__) && !defined(KERNEL_ATOMIC_LOADS)
#define X86_KERNELS 1
#elif defined(__AARCH64EL__) && defined(__ARM_NEON) && !defined(KERNEL_ATOMIC_LOADS)
#define NEON_KERNEL 1
#endif

/* A row to relax, and the cost of getting to it. */
typedef struct seed {
    uint32_t row, cost;
} seed;

/* Adjacent entries, between the place `from` and each of the places `to`. */
typedef struct entry_run {
    const uint32_t *entries, *to;
    uint32_t from;
    size_t count;
} entry_run;

typedef enum instruction_set {
    PORTABLE_SET,
    NEON_SET,
    AVX2_SET,
    AVX512_SET,
    INSTRUCTION_SETS
} instruction_set;

struct cost_matrix;

typedef struct kernel_ops {
    const char *name;
    instruction_set set;

    /* Lowers out[j] to seed.cost + rows[seed.row * stride + j], for each seed and j below `count`.
     */
    void (*relax)(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                  const seed *seeds, size_t seed_count);

    /* Lowers out[j] to the next of `line`, for each member j of `mask` below `count`. What follows
     * in `out` stays as it was. */
    void (*lower_expanded)(uint32_t *out, const uint64_t *mask, size_t count, const uint32_t *line);

    /* Lists as seeds the rows whose costs[j] is finite, and returns their number. A row is left out
     * if a neighbour leads to it at no greater cost, since that one's row then does as well
     * everywhere. gaps[j] is 1 or more, and no less than the cost between j - 1 and j either way.
     */
    size_t (*thin)(const uint32_t *costs, const uint32_t *gaps, size_t count, seed *seeds);

    /* Floyd-Warshall, in place. `stride` is padded, and the diagonal is 0. */
    void (*close)(uint32_t *square, size_t count, size_t stride);

    /* The least a[j] + b[j], or UNREACHED. */
    uint32_t (*least_sum)(const uint32_t *a, const uint32_t *b, size_t count);

    /* The first member of `set`, which is not empty, with the least of the padded `costs`. */
    size_t (*cheapest)(const uint64_t *set, size_t words, const uint32_t *costs);

    /* Both set bit j of `bits` where a[j] + add is at most a finite b[j], or is less than b[j]. */
    void (*mark_at_most)(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                         size_t count);
    void (*mark_less)(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                      size_t count);

    /* Whether some a[j] is below `cost`, with a[j] + b[j] at most `cost`. */
    bool (*explains)(const uint32_t *a, const uint32_t *b, size_t count, uint32_t cost);

    /* Bit j is set if places[j] is `place` or one of the eight round it. `count` is 1 to 64, and
     * the map is planar. */
    uint64_t (*find_near)(const uint32_t *places, size_t count, uint32_t place);

    /* The first j with values[j] == value, or `count`. */
    size_t (*find)(const uint32_t *values, size_t count, uint32_t value);

    /* `count` entries of a row from slot `first`: all own ones, or all on the boundary. */
    void (*read_row)(const struct cost_matrix *costs, direction way, size_t own, size_t first,
                     size_t count, uint32_t *out);

    /* The costs from (FORWARD) or to (BACKWARD) any slot, for each own node. */
    void (*read_to_own)(const struct cost_matrix *costs, direction way, size_t slot, uint32_t *out);

    /* The same between a boundary position and the first `count`, with 0 for itself. */
    void (*read_block)(const struct cost_matrix *costs, direction way, size_t position,
                       size_t count, uint32_t *out);

    /* The least sum of one of those entries of a row and addends[j], or UNREACHED. */
    uint32_t (*least_row_sum)(const struct cost_matrix *costs, direction way, size_t own,
                              size_t first, size_t count, const uint32_t *addends);

    /* See block_relax(). */
    void (*relax_block)(const struct cost_matrix *costs, direction way, const seed *seeds,
                        size_t seed_count, uint32_t *out, uint32_t *scratch);

    /* Those of the set `codings` that fit every entry. FORMULA is for that ground. */
    unsigned (*fit)(const entry_run *run, unsigned codings, metric unit, uint32_t ground);

    /* Writes run->count codes, and may write up to VECTOR zeros after them. */
    void (*encode)(const entry_run *run, coding code, metric unit, void *codes);

    /* Bit j is set if row[j] is finite, below before[j] + rise_before and below after[j] +
     * rise_after. `count` is 1 to TILE. */
    uint32_t (*find_valleys)(const uint32_t *before, const uint32_t *row, const uint32_t *after,
                             size_t count, uint32_t rise_before, uint32_t rise_after);
} kernel_ops;

/* NULL if this processor lacks the instructions. */
const kernel_ops *kernel_for(instruction_set set);

/* The one that PATHSHM_KERNEL names if it can be had, and otherwise the widest that can. */
const kernel_ops *choose_kernel(void);

extern const kernel_ops portable_kernel, neon_kernel, avx2_kernel, avx512_kernel;

/* `out` is padded. */
static inline void fill_unreached(uint32_t *out, size_t count) {
    for (size_t at = 0; at < count; at += VECTOR)
        for (size_t lane = 0; lane < VECTOR; lane++)
            out[at + lane] = UNREACHED;
}

#endif
