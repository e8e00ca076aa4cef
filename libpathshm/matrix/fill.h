/* Computing a region's whole matrix from its steps, by Floyd-Warshall. */
#ifndef PATHSHM_MATRIX_FILL_H
#define PATHSHM_MATRIX_FILL_H

#include "base/arena.h"
#include "matrix/tree.h"

/* Computes the matrix of region `id` from `terrain` and the children's matrices. It lies in
 * `scratch`, until that is next used. False if `scratch` could not grow. */
bool fill_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id, arena *scratch,
                 packed_matrix *filled);

#endif
