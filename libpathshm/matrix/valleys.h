/* The valley rule, which tells a climb the few rows that matter to a tile of columns.
 *
 * A climb has a cost A[i] to each own node i, and wants the least A[i] + M[i][t] for each column t.
 * Neighbouring own slots mostly lie side by side on a cut, with a gap g between them: no less than
 * the cost either way. Take any rise r below g. Row i adds nothing to column t if a neighbour j
 *
 *     leads to it, with A[j] + g <= A[i], or
 *     beats it, with A[j] <= A[i] + r and M[j][t] <= M[i][t] - r.
 *
 * Either way j does as well as i. Following such steps ends at a row that is kept, since they can't
 * turn back: r is below g, and the next slot must beat a row by at least 1. So a row that nothing
 * leads to is relaxed only if it is steep (a neighbour's A is higher by more than r), or the tile
 * has a valley there (a column where neither neighbour's M is lower by r). Valleys depend on the
 * matrix alone, and are stored. A row's own column counts as none, since a climb starts from A.
 *
 * On open ground, costs along a cut change by the price of a straight or of a sideways step. With r
 * at the second, almost no row is steep, and a column has one valley on each cut. */
#ifndef PATHSHM_MATRIX_VALLEYS_H
#define PATHSHM_MATRIX_VALLEYS_H

#include "matrix/form.h"

/* The rise is this share of a gap, in 65536ths. Gaps count as UINT16_MAX at most. */
static inline uint32_t rise_share(metric unit) {
    uint32_t share = ((unit.weights >> 16 << 16) + GRID_UNIT - 1) / GRID_UNIT;
    return share <= UINT16_MAX ? share : UINT16_MAX / 2;
}

static inline uint32_t rise_over(uint32_t gap, uint32_t share) {
    return MIN(gap, UINT16_MAX) * share >> 16;
}

static inline uint32_t gap_between(uint32_t ahead, uint32_t back) {
    return MAX(MAX(ahead, back), 1);
}

/* gaps[i] is between own slots i - 1 and i. The first and the last are 0, which makes the rows at
 * the ends steep. */
ALWAYS_INLINE const uint32_t *matrix_gaps(const cost_matrix *costs) {
    return (const uint32_t *)(const void *)(costs->start + costs->gaps_at);
}

/* The boundary's tiles come first. */
ALWAYS_INLINE size_t tile_of(const tree_region *region, size_t slot) {
    return slot < region->own ? tiles_in(region->boundary) + slot / TILE
                              : (slot - region->own) / TILE;
}

/* The set of rows that have a valley in a tile. The next tile's follows. */
ALWAYS_INLINE const uint64_t *matrix_valleys(const cost_matrix *costs, direction way, size_t tile) {
    size_t way_at =
        way == BACKWARD && matrix_is_directed(costs) ? (costs->gaps_at - costs->valleys_at) / 2 : 0;
    return (const uint64_t *)(const void *)(costs->start + costs->valleys_at + way_at) +
           tile * bit_words(costs->region->own);
}

/* The slots of a tile. */
typedef struct slot_span {
    size_t first, count;
} slot_span;

static inline slot_span tile_slots(const tree_region *region, size_t tile) {
    size_t boundary_tiles = tiles_in(region->boundary);
    bool own = tile >= boundary_tiles;
    size_t first = own ? (tile - boundary_tiles) * TILE : region->own + tile * TILE;
    return (slot_span){first, MIN(TILE, (own ? region->own : region_width(region)) - first)};
}

/* Whether row `own`, which is at neither end, has one in `columns`. `rows` are those entries of the
 * row before it, itself and the next. The gaps are in place. */
static inline bool has_valley(const kernel_ops *kernel, const cost_matrix *costs, size_t own,
                              slot_span columns, const uint32_t *const rows[3]) {
    const uint32_t *gaps = matrix_gaps(costs) + own, share = rise_share(costs->unit);
    uint32_t rise_after = rise_over(gaps[1], share);
    uint32_t valleys = kernel->find_valleys(rows[0], rows[1], rows[2], columns.count,
                                            rise_over(gaps[0], share), MAX(rise_after, 1));
    return valleys & ~(own - columns.first < TILE ? 1u << (own - columns.first) : 0);
}

#endif
