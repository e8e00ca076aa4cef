/* Whether two layers must have the same matrix for a region, so that one can take the other's. */
#ifndef PATHSHM_MATRIX_ALIKE_H
#define PATHSHM_MATRIX_ALIKE_H

#include "matrix/tree.h"

/* True if all that the matrix is computed from is the same in both: the children's refs, and the
 * terrain round the region's nodes. The two terrains have the same weights. */
bool region_is_alike(const region_tree *trees[2], const map_terrain *terrains[2], uint32_t id);

bool matrices_are_equal(packed_matrix one, packed_matrix other);

#endif
