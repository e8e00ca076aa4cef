/* From the entries that mending changed to the bytes that a fresh fill would give. */
#ifndef PATHSHM_MATRIX_PATCH_H
#define PATHSHM_MATRIX_PATCH_H

#include "matrix/mend.h"

/* A 32-bit word of a stored matrix, and what it is to hold. */
typedef struct entry_write {
    size_t at;
    uint32_t cost;
} entry_write;

typedef ARRAY(entry_write) write_list;

/* Lists the words to change in `stored`, whose flags stay as they are and which is neither open nor
 * large. False if its form has to change instead, or memory ran out. */
bool patch_matrix(const region_tree *tree, const cost_matrix *stored, const mending *changes,
                  arena *scratch, write_list *writes);

/* The whole of `stored` with the changes, for those flags of its steps. It lies in `scratch`. False
 * if that could not grow. */
bool repack_matrix(const region_tree *tree, const cost_matrix *stored, const mending *changes,
                   uint32_t flags, arena *scratch, packed_matrix *packed);

#endif
