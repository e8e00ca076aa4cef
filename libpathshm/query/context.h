/* One query in progress: its options, and the map as it sees it. */
#ifndef PATHSHM_QUERY_CONTEXT_H
#define PATHSHM_QUERY_CONTEXT_H

#include "base/status.h"
#include "query/route/route.h"
#include "segment/layer.h"
#include "segment/stamps.h"

/* What one way of answering gives: a status, or UNDECIDED, and then the driver tries the next way.
 * No caller of the library ever sees that. */
typedef pathshm_status outcome;
#define UNDECIDED ((outcome)31)

/* All are on the map. */
typedef struct node_set {
    const pathshm_node *nodes;
    size_t count;
} node_set;

/* It points into itself, so it must not be copied. */
typedef struct query_context {
    const segment *shared;
    const layer *layer;
    struct workspace *work;
    struct climber *climber;
    route *route; /* where each way of answering leaves its cost and its path */
    pathshm_error *error;
    map_terrain terrain;
    struct overlay *overlay; /* NULL unless the terrain is the handle's own */
    const uint8_t *marks;    /* by region; NULL unless that terrain has private edits */
    validity best_trust;     /* no matrix deserves more */
    pathshm_source source;
    uint64_t limit;   /* max_cost in fixed point, or NO_PATH */
    uint64_t version; /* every batch up to this one was wholly live when the query began */
    uint64_t expanded;
    node_set starts;
    pathshm_node start;      /* where a single one is kept */
    uint8_t retried;         /* a bit for each reason that the query was run again */
    pathshm_options options; /* checked; `view` is NULL unless it has edits */
    layer_choice choice;

} query_context;

/* Whether the shared map has stood still since the query began. */
static inline bool query_is_undisturbed(const query_context *query) {
    return committed_by_now(query->shared) == query->version;
}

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
