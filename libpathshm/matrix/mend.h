/* Recomputing only those entries of a matrix that changed steps make invalid. */
#ifndef PATHSHM_MATRIX_MEND_H
#define PATHSHM_MATRIX_MEND_H

#include "base/arena.h"
#include "matrix/tree.h"

/* A step of a region whose cost changed. Unless the graph is directed, it stands for both ways. */
typedef struct step_change {
    uint16_t from, to; /* slots */
    uint32_t before, after;
} step_change;

typedef ARRAY(step_change) change_list;

typedef struct entry_write {
    size_t at;
    uint32_t cost;
} entry_write;

/* An entry between a boundary node and an own node that changed. */
typedef struct moved_entry {
    uint16_t position, own;
    uint32_t before, after;
    direction way;
} moved_entry;

/* All zero to begin with, and kept between calls for its memory. */
typedef struct mending {
    ARRAY(entry_write) writes; /* turn the old matrix into the new one, but for its flag */
    change_list upward;        /* the changes in its block, in the parent's slots */
    uint64_t searched;         /* entries recomputed */
    ARRAY(moved_entry) moved;
    arena scratch;
} mending;

/* What fill_matrix() takes, in the units of `budget`: about a nanosecond each. */
uint64_t fill_effort(const region_tree *tree, const tree_region *region);

/* Reads the old matrix of region `id`, and the new `terrain` and children's matrices. False if that
 * would take more effort than `budget`, or memory ran out. */
bool mend_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id,
                 const change_list *changes, uint64_t budget, mending *result);

void mending_free(mending *result);

#endif
