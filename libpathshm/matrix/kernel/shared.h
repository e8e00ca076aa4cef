/* The part of Floyd-Warshall that only chooses rows. Each kernel inlines it round its own relax().
 */
#ifndef PATHSHM_MATRIX_KERNEL_SHARED_H
#define PATHSHM_MATRIX_KERNEL_SHARED_H

#include "matrix/kernel/kernel.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef void relax_function(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                            const seed *seeds, size_t seed_count);

enum {

    PIVOTS_A_PASS = 8
};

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
