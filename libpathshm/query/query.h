/* One query in progress: its options, and the map as it sees it. */
#ifndef PATHSHM_QUERY_QUERY_H
#define PATHSHM_QUERY_QUERY_H

#include "cache/handle.h"
#include "cache/view.h"
#include "map/overlay.h"
#include "segment/layer.h"

typedef struct query_context {
    const segment *shared;
    const layer *layer;
    layer_choice choice;
    struct workspace *work;
    pathshm_error *error;
    pathshm_options options; /* checked; `view` is NULL unless it has edits */
    overlay private;
    map_terrain terrain;
    uint64_t limit;   /* max_cost in fixed point, or NO_PATH */
    uint64_t version; /* every batch up to this one was wholly live when the query began */
    uint64_t expanded;
    pathshm_source source;
} query_context;

pathshm_status query_set_up(query_context *query, pathshm *cache, pathshm_node from,
                            const pathshm_options *options);

/* Follows a replaced map, and checks `from` and the options. `complete` is false if a pointer that
 * the call needs is NULL. The query points into itself, so it must not be copied. */
static inline pathshm_status query_begin(query_context *query, pathshm *cache, bool complete,
                                         pathshm_node from, const pathshm_options *options) {
    TRY(handle_enter(cache, complete));
    return query_set_up(query, cache, from, options);
}

/* True, once at most, if an edit may have closed the start under a query that is to treat it as
 * open. The start is then held open, and the query must be run again. */
bool query_reopens_start(query_context *query, pathshm_node from);

/* Uses one unit of the budget, unless none is left. */
static inline bool query_spend(query_context *query) {
    if (query->options.budget && query->expanded >= query->options.budget)
        return false;
    query->expanded++;
    return true;
}

static inline double query_map_units(const query_context *query, uint64_t cost) {
    return (double)cost / query->shared->map.facts.unit;
}

#endif
