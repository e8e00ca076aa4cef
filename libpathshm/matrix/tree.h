/* The tree with one layer's matrices, as the code outside this folder reads it. See shape.h for the
 * regions and form.h for what a matrix holds. */
#ifndef PATHSHM_MATRIX_TREE_H
#define PATHSHM_MATRIX_TREE_H

#include "map/terrain.h"
#include "matrix/form.h"

/* A multiple of 4. It depends only on the region and the form. */
static inline size_t matrix_bytes(const region_tree *tree, const tree_region *region,
                                  uint32_t form) {
    return form & FORM_CLOSED ? 0 : matrix_layout(tree, region, form).bytes;
}

/* The bytes behind a ref of region `id`. */
static inline packed_matrix stored_matrix(const region_tree *tree, uint32_t id, matrix_ref ref) {
    size_t bytes = matrix_bytes(tree, &tree->regions[id], ref_form(ref));
    return (packed_matrix){ref_form(ref), bytes, store_bytes(&tree->store, ref, bytes)};
}

static inline uint32_t region_form(const region_tree *tree, uint32_t id) {
    return ref_form(store_ref(&tree->store, id));
}

static inline bool region_is_large(const region_tree *tree, const tree_region *region) {
    return region_form(tree, region_id(tree, region)) & FORM_LARGE;
}

/* The cost of every cell in an open region, or 0 for any other. */
static inline uint32_t region_open_ground(const region_tree *tree, uint32_t id) {
    uint32_t form = region_form(tree, id);
    return form_is_open(form) ? form_ground(form) : 0;
}

/* The cost from (FORWARD) or to (BACKWARD) boundary position `i`, to or from `j`, which differs. */
static inline uint32_t block_entry(const region_tree *tree, const tree_region *region, size_t i,
                                   size_t j, direction way) {
    cost_matrix costs = block_of(tree, region_id(tree, region));
    return block_cost(&costs, way == FORWARD ? i : j, way == FORWARD ? j : i);
}

/* The same for the first `count` positions, with 0 for `i` itself. Returns `line`, which is padded.
 */
static inline const uint32_t *block_line(const region_tree *tree, const tree_region *region,
                                         size_t i, direction way, size_t count, uint32_t *line) {
    cost_matrix costs = block_of(tree, region_id(tree, region));
    tree->kernel->read_block(&costs, way, i, count, line);
    return line;
}

/* Lowers out[j] to each seed's cost plus its entry with boundary position j. The seeds' rows are
 * positions, and ascend. `out` is padded, and `scratch` has room for the boundary and a VECTOR. */
static inline void block_relax(const region_tree *tree, const tree_region *region, direction way,
                               const seed *seeds, size_t count, uint32_t *out, uint32_t *scratch) {
    cost_matrix costs = block_of(tree, region_id(tree, region));
    tree->kernel->relax_block(&costs, way, seeds, count, out, scratch);
}

#endif
