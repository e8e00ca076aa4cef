/* A cell's state under a query's views, and why it is closed.
 *
 * The map has no list of buildings. But a building is closed in one way throughout, and the door or
 * wall beside it in another. So a closed position counts as part of the same obstacle as another if
 * it has no cause of closure that the other lacks. */
#ifndef PATHSHM_QUERY_LOCAL_CELLS_H
#define PATHSHM_QUERY_LOCAL_CELLS_H

#include "cache/view.h"
#include "map/state.h"
#include "query/context.h"
#include "query/local/node_table.h"

typedef struct cell_source {
    const query_context *query;
    const node_table *named; /* the named view's patches; NULL without one */
    const pathshm_profile *profile;
} cell_source;

/* 0 for a wall. */
static inline uint32_t cell_state(const cell_source *source, pathshm_node cell) {
    const segment *shared = source->query->shared;
    uint32_t index = graph_index(&shared->map, cell);
    if (index == NO_INDEX)
        return 0;
    const pathshm_view *view = source->query->options.view;
    uint32_t state = atomic_load_explicit(&shared->states[index], memory_order_relaxed);
    state = source->named ? state_patched(state, node_table_get(source->named, cell)) : state;
    return view ? state_patched(state, table_get(&view->patches, cell, 0)) : state;
}

enum {
    CLOSED_BY_COVER = 1,
    CLOSED_BY_BLOCK = 2,
    CLOSED_AS_DOOR = 4,   /* blocked, and built so: a door, or a wall that can be opened */
    CLOSED_IN_VIEW = 8,   /* blocked only there */
    CLOSED_BY_UNIT = 16,  /* avoided */
    CLOSED_FOR_GOOD = 32, /* a wall, or terrain that the profile can't cross */
    ANY_CLOSURE = 2 * CLOSED_FOR_GOOD - 1
};

/* The causes among the cells under the unit at a position, which is closed. */
unsigned closure_at(const cell_source *source, pathshm_node position);

static inline bool is_part_of(unsigned closure, unsigned obstacle) {
    return !(closure & (~obstacle | CLOSED_FOR_GOOD));
}

#endif
