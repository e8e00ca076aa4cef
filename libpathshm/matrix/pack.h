/* Between a matrix as plain 32-bit costs, which is how it is computed, and its packed form. */
#ifndef PATHSHM_MATRIX_PACK_H
#define PATHSHM_MATRIX_PACK_H

#include "base/arena.h"
#include "matrix/tree.h"

typedef struct flat_matrix {
    uint32_t flags;    /* as flags_of_steps() gives them */
    uint32_t *rows[2]; /* by direction, and the same unless directed: each own node's, by slot */
    uint32_t *block;   /* in the order that it is stored */
    uint32_t *packed;  /* room for any form */
} flat_matrix;

/* Sets the pointers, for the flags. Call it between an arena's other takes. */
void flat_matrix_take(flat_matrix *flat, const region_tree *tree, uint32_t id, arena *scratch);

/* The stored matrix is directed just if `flat` is. */
void flatten_matrix(const kernel_ops *kernel, const cost_matrix *stored, const flat_matrix *flat);

/* The region is not open. The result lies in flat->packed. */
packed_matrix pack_matrix(const region_tree *tree, uint32_t id, const flat_matrix *flat);

/* The ground that FORMULA rows would have, given the entry from the first slot to the second, or 0
 * if they can't be. */
uint32_t formula_ground(const graph *map, const cost_matrix *costs, uint32_t second_entry);

/* The codings that rows may take with that ground, and that a block may with 0. */
static inline unsigned possible_codings(const graph *map, uint32_t ground) {
    unsigned barred = !is_planar(map) ? METRIC_CODINGS : ground ? 0 : 1u << CODING_FORMULA;
    return EVERY_CODING & ~barred;
}

/* What the region's matrix takes, whatever the terrain. */
size_t least_matrix_bytes(const region_tree *tree, const tree_region *region);
size_t most_matrix_bytes(const region_tree *tree, const tree_region *region);

#endif
