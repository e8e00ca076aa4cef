/* The parts of a kernel that only decide which rows to relax. Each kernel inlines them round its
 * own relax(), so that both skip the same rows. */
#ifndef PATHSHM_MATRIX_KERNEL_SHARED_H
#define PATHSHM_MATRIX_KERNEL_SHARED_H

#include "matrix/kernel.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef void relax_function(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                            const seed *seeds, size_t seed_count);

enum {
    ROWS_A_PASS = 4,
    PIVOTS_A_PASS = 8
};

/* The nearest row goes first and alone, since it tends to match many of the others. */
ALWAYS_INLINE size_t spread_with(relax_function *relax, uint32_t *out, size_t count,
                                 const uint32_t *rows, size_t stride, seed *seeds,
                                 size_t seed_count) {
    fill_unreached(out, count);
    if (seed_count == 0)
        return 0;
    uint64_t nearest = UINT64_MAX;
    for (size_t i = 0; i < seed_count; i++)
        nearest = MIN(nearest, (uint64_t)seeds[i].cost << 32 | i);
    seed first = seeds[(uint32_t)nearest];
    seeds[(uint32_t)nearest] = seeds[0];
    seeds[0] = first;
    relax(out, count, rows, stride, seeds, 1);
    size_t used = 1;
    for (size_t next = 1; next < seed_count;) {
        size_t end = used;
        for (; next < seed_count && end < used + ROWS_A_PASS; next++) {
            seeds[end] = seeds[next];
            end += seeds[end].cost < out[seeds[end].row];
        }
        relax(out, count, rows, stride, seeds + used, end - used);
        used = end;
    }
    return used;
}

/* Closes a few pivots' rows over each other, then relaxes every other row by all of them in one
 * pass, so that the square is read once for each group rather than once for each pivot. */
ALWAYS_INLINE void close_with(relax_function *relax, uint32_t *square, size_t count,
                              size_t stride) {
    for (size_t first = 0; first < count; first += PIVOTS_A_PASS) {
        size_t end = MIN(count, first + PIVOTS_A_PASS);
        for (size_t pivot = first; pivot < end; pivot++)
            for (size_t i = first; i < end; i++) {
                seed via = {(uint32_t)pivot, square[i * stride + pivot]};
                if (i != pivot && via.cost < UNREACHED)
                    relax(square + i * stride, count, square, stride, &via, 1);
            }
        for (size_t i = 0; i < count; i++) {
            if (i >= first && i < end)
                continue;
            seed vias[PIVOTS_A_PASS];
            size_t reached = 0;
            for (size_t pivot = first; pivot < end; pivot++) {
                vias[reached] = (seed){(uint32_t)pivot, square[i * stride + pivot]};
                reached += vias[reached].cost < UNREACHED;
            }
            relax(square + i * stride, count, square, stride, vias, reached);
        }
    }
}

#endif
