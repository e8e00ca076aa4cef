/* One pass of repair: bring the private terrains up to a version, and then each profile's matrices
 * up to its terrain, the map's own first. The named views' layers come after that.
 *
 * A matrix for which there is no room stays as it was, unstamped, and so do its ancestors. Every
 * later pass tries them again. */
#ifndef PATHSHM_REPAIR_PASS_H
#define PATHSHM_REPAIR_PASS_H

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

/* Whether a pass would have anything to do. */
bool repair_is_due(const repair_state *state);

/* After an error the shared matrices are sound, but `state` must be made anew. */
pathshm_status repair_pass(repair_state *state, pathshm_error *error);

#endif
