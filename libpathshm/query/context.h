/* One query in progress: its options, the map as it sees it, and how far it may trust a matrix. */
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

/* How the ground of a region's subtree differs, for one query, from what its matrix is for. */
enum {
    MARK_RISE = 1,
    MARK_DROP = 2,
    MARK_AVOIDED = 4
};

/* It points into itself, so it must not be copied. */
typedef struct query_context {
    const segment *shared;
    const layer *layer;
    struct workspace *work;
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

    struct {
        const void *avoided;
        pathshm_node opened;
    } private; /* see query.h */
} query_context;

/* Keeps the count in `*writes`, for matrix_unchanged(). Private edits were judged to be rises or
 * drops at the query's version, so they say nothing of a matrix that may be of a later one. */
static inline validity query_validity(const query_context *query, uint32_t id, uint64_t *writes) {
    validity trust = matrix_validity(query->layer, id, writes);
    trust = MAX(trust, query->best_trust);
    if (__builtin_expect(!query->overlay, 1))
        return trust;
    const stamps *all = query->layer->stamps;
    unsigned mark = query->marks ? query->marks[id] : 0;
    if (mark & MARK_DROP ||
        (all && atomic_load_explicit(&all[id].changed_at, memory_order_relaxed) > query->version))
        return MATRIX_INVALID;
    return mark ? MAX(trust, MATRIX_LOWER_BOUND) : trust;
}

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
