/* One pass of repair: bring the private ground up to a version, then the matrices up to that
 * ground.
 *
 * The pass reads `applied` first and stamps only that version. The ground that it works from may be
 * newer, when it had to read the live states, but the edits that it then saw early had stamped
 * their regions before, so those stay stale until a later pass. */
#ifndef PATHSHM_REPAIR_PASS_H
#define PATHSHM_REPAIR_PASS_H

#include "matrix/mend.h"
#include "segment/segment.h"

/* Which way a matrix is recomputed. Tests force each, since both must give the same bits. */
typedef enum repair_method {
    REPAIR_QUICKEST,
    REPAIR_BY_SEARCH,
    REPAIR_BY_FILL
} repair_method;

/* What a pass has in store for a region. All zero between passes. */
typedef struct region_task {
    bool listed;
    bool refill;               /* its matrix, or its list of changed steps, can't be relied on */
    bool arcs_touched;         /* some own node is in `touched` */
    bool block_changed_widely; /* too widely to list */
    size_t first_change, change_count; /* in its block, for its parent */
} region_task;

typedef struct repair_state {
    const segment *shared;
    repair_method method;
    uint64_t version;
    bool starting; /* it has not finished a pass, and distrusts every stale matrix */
    /* By node: the ground that the matrices reflect, and that they will after this pass. */
    _Atomic uint8_t *before, *after;
    uint64_t *touched; /* the nodes that end an arc which may have changed */
    region_task *tasks;
    u32_array changed_nodes, listed_regions;
    ARRAY(uint64_t) queued;
    change_list block_changes, steps;
    mending mended;
    u32_array matrix;
    arena scratch;
} repair_state;

/* False if memory ran out. */
bool repair_state_create(repair_state *state, const segment *shared);
void repair_state_free(repair_state *state);

/* False if memory ran out. The shared matrices are then sound, but `state` must be made anew. */
bool repair_pass(repair_state *state);

/* Recomputes and publishes one listed region, whose children are done. */
bool repair_region(repair_state *state, uint32_t id);

#endif
