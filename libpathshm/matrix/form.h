/* How a matrix is packed.
 *
 * A region's matrix holds the shortest cost between any two of its slots through its subtree only,
 * or UNREACHED if that is too large or there is no way. Packing never changes a cost. In order:
 *
 *     block     between boundary nodes, below the diagonal
 *     valleys   a bit for each own node and tile of columns        } unless the region is a leaf
 *     gaps      the cost between each two neighbouring own slots   } or open; see valleys.h
 *     rows      for each own node its costs to the boundary, and then for each those to the own
 *
 * A directed matrix has valleys and rows for each direction, and a square block. The rows and the
 * block each take the first coding that fits all their entries, and padding is zero, so the form
 * and the bytes depend on the terrain alone. */
#ifndef PATHSHM_MATRIX_FORM_H
#define PATHSHM_MATRIX_FORM_H

#include "matrix/shape.h"

/* A form is two codings, three flags, and the ground of FORMULA rows. */
enum {
    CODING_MASK = 7,
    BLOCK_CODING_SHIFT = 3,
    FORM_DIRECTED = 1 << 6, /* some step in the subtree differs from the one back */
    /* The subtree holds a finite entry or a live arc of LARGE_COST or more. Without this, UNREACHED
     * means that there is no way: a path too costly to store would pass an own node at between
     * LARGE_COST and UNREACHED. */
    FORM_LARGE = 1 << 7,
    /* Every slot is closed, as most are to a boat. It has no bytes of its own, and is read from the
     * heap's start, where every 16-bit entry is UNREACHED. */
    FORM_CLOSED = 1 << 8,
    FORM_GROUND_SHIFT = 9
};

static inline coding rows_coding(uint32_t form) {
    return form & CODING_MASK;
}

static inline coding block_coding(uint32_t form) {
    return form >> BLOCK_CODING_SHIFT & CODING_MASK;
}

static inline uint32_t form_ground(uint32_t form) {
    return form >> FORM_GROUND_SHIFT;
}

/* An open region is a box whose cells and boundary all have one cost and no fence. The metric gives
 * every cost in its subtree, so it has no bytes at all. Only such a block has the FORMULA coding.
 */
static inline bool form_is_open(uint32_t form) {
    return block_coding(form) == CODING_FORMULA;
}

static inline uint32_t open_form(uint32_t ground) {
    return CODING_FORMULA | CODING_FORMULA << BLOCK_CODING_SHIFT | ground << FORM_GROUND_SHIFT;
}

static inline uint32_t closed_form(uint32_t flags) {
    return CODING_SHORT | CODING_SHORT << BLOCK_CODING_SHIFT | FORM_CLOSED | flags;
}

static inline size_t triangle(size_t rows) {
    return rows * (rows - 1) / 2;
}

static inline size_t tiles_in(size_t columns) {
    return (columns + TILE - 1) / TILE;
}

/* Long rows are padded, so that a tile lies in as few cache lines as it can. */
static inline uint32_t row_stride(uint32_t columns) {
    return columns < 5 * TILE ? columns : (uint32_t)round_up(columns, TILE);
}

/* Where the parts of one matrix are. Offsets count bytes from its start. */
typedef struct cost_matrix {
    const tree_region *region;
    const uint32_t *places;
    const char *start;
    uint32_t form;
    uint32_t own_stride, boundary_stride; /* in entries */
    size_t valleys_at, gaps_at;           /* the same if it has none */
    size_t rows_at[2], bytes;             /* the rows are by direction */
    metric unit;
} cost_matrix;

static inline bool matrix_is_directed(const cost_matrix *costs) {
    return costs->form & FORM_DIRECTED;
}

static inline bool has_valleys(const cost_matrix *costs) {
    return costs->gaps_at != costs->valleys_at;
}

/* As far as the block, with no bytes behind it yet. */
ALWAYS_INLINE cost_matrix block_layout(const region_tree *tree, const tree_region *region,
                                       uint32_t form) {
    size_t boundary = region->boundary, entries = triangle(boundary);
    if (__builtin_expect(form & FORM_DIRECTED, 0)) {
        form ^= is_directed(tree->map) ? 0 : FORM_DIRECTED;
        entries = is_directed(tree->map) ? boundary * boundary : entries;
    }
    return (cost_matrix){.region = region,
                         .places = region_places(tree, region),
                         .form = form,
                         .bytes = round_up(entries * coding_bytes(block_coding(form)), 4),
                         .unit = metric_of(tree->map)};
}

ALWAYS_INLINE cost_matrix matrix_layout(const region_tree *tree, const tree_region *region,
                                        uint32_t form) {
    cost_matrix laid = block_layout(tree, region, form);
    size_t own = region->own, at = laid.valleys_at = laid.gaps_at = laid.bytes;
    bool directed = matrix_is_directed(&laid);
    laid.own_stride = row_stride(region->own);
    laid.boundary_stride = row_stride(region->boundary);
    if (region->children && own && !form_is_open(form)) {
        size_t valley_words = (tiles_in(own) + tiles_in(region->boundary)) * bit_words(own);
        laid.valleys_at = round_up(at, 64);
        laid.gaps_at = laid.valleys_at + (valley_words * sizeof(uint64_t) << directed);
        at = round_up(laid.gaps_at + (own + 1) * sizeof(uint32_t), 64);
    }
    size_t rows = own * (laid.own_stride + laid.boundary_stride) * coding_bytes(rows_coding(form));
    laid.rows_at[FORWARD] = at;
    laid.rows_at[BACKWARD] = at + (directed ? rows : 0);
    laid.bytes = round_up(laid.rows_at[BACKWARD] + rows, 4);
    return laid;
}

/* The one in the store at this moment. */
ALWAYS_INLINE cost_matrix matrix_of(const region_tree *tree, uint32_t id) {
    matrix_ref ref = store_ref(&tree->store, id);
    cost_matrix found = matrix_layout(tree, &tree->regions[id], ref_form(ref));
    found.start = (const char *)store_bytes(&tree->store, ref, found.bytes);
    return found;
}

/* The same for reading its block alone, which is quicker. */
ALWAYS_INLINE cost_matrix block_of(const region_tree *tree, uint32_t id) {
    matrix_ref ref = store_ref(&tree->store, id);
    cost_matrix found = block_layout(tree, &tree->regions[id], ref_form(ref));
    found.start = (const char *)store_bytes(&tree->store, ref, found.bytes);
    return found;
}

static inline cost_matrix matrix_in(const region_tree *tree, uint32_t id, packed_matrix packed) {
    cost_matrix found = matrix_layout(tree, &tree->regions[id], packed.form);
    found.start = (const char *)packed.words;
    return found;
}

/* What the entries of that coding are measured against. */
ALWAYS_INLINE metric coding_metric(const cost_matrix *costs, coding code) {
    return code == CODING_FORMULA ? metric_scaled(costs->unit, form_ground(costs->form))
                                  : costs->unit;
}

/* ---- Rows: the costs from (FORWARD) or to (BACKWARD) each own node */

/* In entries. The slots that follow are adjacent, up to the end of the own ones or the boundary. */
ALWAYS_INLINE size_t row_index(const cost_matrix *costs, size_t own, size_t slot) {
    size_t count = costs->region->own;
    return slot < count ? count * costs->boundary_stride + own * costs->own_stride + slot
                        : own * costs->boundary_stride + slot - count;
}

ALWAYS_INLINE uint32_t row_entry(const cost_matrix *costs, direction way, size_t own, size_t slot) {
    coding code = rows_coding(costs->form);
    return decode_entry(code, costs->start + costs->rows_at[way], row_index(costs, own, slot),
                        coding_metric(costs, code), costs->places + own, costs->places + slot);
}

/* ---- The block */

/* Of the entry from boundary position `from` to `to`, which differ. */
ALWAYS_INLINE size_t block_index(const cost_matrix *costs, size_t from, size_t to) {
    return matrix_is_directed(costs) ? from * costs->region->boundary + to
                                     : triangle(MAX(from, to)) + MIN(from, to);
}

/* How many entries the block stores from position `from`. They are adjacent. */
static inline size_t block_row_length(const cost_matrix *costs, size_t from) {
    return matrix_is_directed(costs) ? costs->region->boundary : from;
}

/* A path between two nodes on one side of a box has to step in and out again. For the boundary node
 * at `place`, this is 2 in the half of each axis on which it lies outside. */
ALWAYS_INLINE uint32_t steps_in_and_out(const tree_region *box, uint32_t place) {
    bool beside =
        (uint16_t)place < (uint16_t)box->box_low || (uint16_t)place > (uint16_t)box->box_high;
    bool beyond = place >> 16 < box->box_low >> 16 || place >> 16 > box->box_high >> 16;
    return (uint32_t)beside << 1 | (uint32_t)beyond << 17;
}

/* The cost from boundary position `from` to `to`, which differ. */
ALWAYS_INLINE uint32_t block_cost(const cost_matrix *costs, size_t from, size_t to) {
    coding code = block_coding(costs->form);
    metric ground = coding_metric(costs, code);
    const uint32_t *places = costs->places + costs->region->own;
    if (code == CODING_FORMULA)
        return cost_through_box(ground, places[from], places[to],
                                steps_in_and_out(costs->region, places[from]));
    return decode_entry(code, costs->start, block_index(costs, from, to), ground, places + from,
                        places + to);
}

#endif
