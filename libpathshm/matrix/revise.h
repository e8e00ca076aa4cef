/* Bringing one layer's matrices from one terrain to the next, a region at a time and children
 * first.
 *
 * Each is mended or refilled, whichever is quicker, and both give the same bytes. Nothing here
 * writes to the store: the caller publishes each revision before it asks for the parent's. */
#ifndef PATHSHM_MATRIX_REVISE_H
#define PATHSHM_MATRIX_REVISE_H

#include "matrix/patch.h"

/* Which way a matrix is recomputed. Tests force each, since both must give the same bits. */
typedef enum repair_method {
    REPAIR_QUICKEST,
    REPAIR_BY_SEARCH,
    REPAIR_BY_FILL
} repair_method;

/* What a pass has in store for a region. Between passes, only `refill` may be set. */
typedef struct region_task {
    bool refill;               /* its matrix, or its list of changed steps, can't be relied on */
    bool arcs_touched;         /* some own node is in `touched` */
    bool block_changed_widely; /* too widely to list */
    size_t first_change, change_count; /* in its block, for its parent */
} region_task;

/* All zero to begin with, but for the first group, which the caller sets and owns. */
typedef struct reviser {
    const region_tree *tree;
    repair_method method;
    map_terrain before, after; /* without lanes */
    const uint64_t *touched;   /* the nodes that end an arc which may have changed */
    region_task *tasks;        /* by region */

    change_list block_changes, steps;
    mending mended;
    write_list writes;
    arena scratch, lines;
} reviser;

/* It lies in the reviser, until that is next used. */
typedef struct revision {
    bool is_whole;
    packed_matrix whole;
    const entry_write *writes; /* otherwise: 32-bit words to change in the stored matrix */
    size_t write_count;
    uint64_t searched; /* entries recomputed by search */
} revision;

/* False if memory ran out. */
bool revise_matrix(reviser *state, uint32_t id, revision *revised);

/* Instead of revise_matrix(), where the caller has the new matrix already. */
void revise_to(reviser *state, uint32_t id, packed_matrix fresh);

/* Forgets the changes that regions handed to their parents. The caller clears the tasks. */
void reviser_end_pass(reviser *state);
void reviser_free(reviser *state);

#endif
