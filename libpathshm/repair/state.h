/* All that a repairer keeps in private memory between passes. */
#ifndef PATHSHM_REPAIR_STATE_H
#define PATHSHM_REPAIR_STATE_H

#include "matrix/revise.h"
#include "repair/view_layers.h"

typedef struct repair_state {
    const segment *shared;
    terrains terrains;
    heap_room room;
    view_layers views;
    reviser reviser;
    bool starting;              /* it has not finished a pass, and distrusts every stale matrix */
    bool damaged;               /* likewise their refs */
    uint64_t *touched, *listed; /* nodes, and regions, of the layer in hand */
    u32_array listed_regions;
    uint64_t *lacking[MAX_LAYERS]; /* the regions that there was no room for */
    uint32_t lacking_count;
    u32_array copy; /* of a matrix */
} repair_state;

/* False if memory ran out. Call repair_state_free() in any case. */
bool repair_state_create(repair_state *state, const segment *shared);
void repair_state_free(repair_state *state);

#endif
