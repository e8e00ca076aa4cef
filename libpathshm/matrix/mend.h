/* Recomputing only those entries of a matrix that changed steps make invalid. */
#ifndef PATHSHM_MATRIX_MEND_H
#define PATHSHM_MATRIX_MEND_H

#include "base/arena.h"
#include "matrix/steps.h"

/* A step or an entry whose cost changed. Unless the matrix is directed, a step stands for both
 * ways. */
typedef struct step_change {
    uint16_t from, to; /* slots */
    uint32_t before, after;
} step_change;

typedef ARRAY(step_change) change_list;

/* An entry between a boundary node and an own node that changed. */
typedef struct moved_entry {
    uint16_t position, own;
    uint32_t before, after;
    direction way;
} moved_entry;

/* All zero to begin with, and kept between calls for its memory. */
typedef struct mending {
    change_list rows[2]; /* by direction; `from` is the row */
    change_list block;
    uint64_t searched; /* entries recomputed */
    ARRAY(moved_entry) moved;
    arena scratch;
} mending;

/* What fill_matrix() takes, in the units of `budget`: about a nanosecond each. */
uint64_t fill_effort(const cost_matrix *stored);

/* Lists the entries of `old` that differ over the region's new `steps`, of which `changes` are
 * those that differ. If `old` is not directed, nor are they. False if that would take more effort
 * than `budget`, or memory ran out. */
bool mend_matrix(const region_steps *steps, const cost_matrix *old, const change_list *changes,
                 uint64_t budget, mending *result);

void mending_free(mending *result);

#endif
