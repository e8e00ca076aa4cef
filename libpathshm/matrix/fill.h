/* Computing a region's whole matrix from its steps, by Floyd-Warshall. */
#ifndef PATHSHM_MATRIX_FILL_H
#define PATHSHM_MATRIX_FILL_H

#include "base/arena.h"
#include "matrix/tree.h"

/* Writes the matrix of region `id` to `matrix`, from `terrain` and the children's matrices.
 * `matrix` is followed by VECTOR readable entries. False if `scratch` could not grow. */
bool fill_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id, uint32_t *matrix,
                 arena *scratch);

#endif
