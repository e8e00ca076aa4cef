#include "query/local/cells.h"

#include "map/profile.h"

static unsigned cause_of_block(const segment *shared, pathshm_node cell) {
    change item = {.kind = ITEM_STATE, .node = cell};
    return !(item_now(shared, item) & STATE_BLOCKED)     ? CLOSED_IN_VIEW
           : item_as_built(shared, item) & STATE_BLOCKED ? CLOSED_AS_DOOR
                                                         : CLOSED_BY_BLOCK;
}

unsigned closure_at(const cell_source *source, pathshm_node position) {
    const segment *shared = source->query->shared;
    const node_box square = cells_under(&shared->map, source->profile, position);
    unsigned causes = square.tall ? 0 : CLOSED_FOR_GOOD;
    FOR_EACH_IN_BOX(cell, &shared->map, square) {
        uint32_t state = cell_state(source, cell);
        if (!state || !profile_cost(&shared->map, source->profile, cell, (uint8_t)state))
            causes |= CLOSED_FOR_GOOD;
        if (state & STATE_COVERS)
            causes |= CLOSED_BY_COVER;
        if (state & STATE_BLOCKED)
            causes |= cause_of_block(shared, cell);
    }
    return causes ? causes : CLOSED_BY_UNIT;
}
