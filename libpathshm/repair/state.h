/* All that a repairer keeps in private memory between passes. */
#ifndef PATHSHM_REPAIR_STATE_H
#define PATHSHM_REPAIR_STATE_H

#include "matrix/revise.h"
#include "repair/view_layers.h"

/* What a pass has to do in one profile's layer. Between passes, only the regions that there was no
 * room for are left. */
typedef struct layer_work {
    u32_array listed;   /* regions */
    uint64_t *pending;  /* those of them that are not done */
    uint64_t *touched;  /* nodes */
    region_task *tasks; /* by region */
} layer_work;

typedef struct repair_state {
    const segment *shared;
    terrains terrains;
    heap_room room;
    view_layers views;
    reviser reviser;
    bool starting; /* it has not finished a pass, and distrusts every stale matrix */
    bool damaged;  /* likewise their refs */
    layer_work work[MAX_LAYERS];
    size_t lacking_count; /* of the regions that were left pending */
    u32_array copy;       /* of a matrix */
} repair_state;

/* False if memory ran out. Call repair_state_free() in any case. */
bool repair_state_create(repair_state *state, const segment *shared);
void repair_state_free(repair_state *state);

#endif
