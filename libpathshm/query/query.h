/* One query in progress: its options, and the map as it sees it. */
#ifndef PATHSHM_QUERY_QUERY_H
#define PATHSHM_QUERY_QUERY_H

#include "query/view.h"

typedef struct query {
    const segment *shared;
    struct workspace *work;
    pathshm_error *error;
    pathshm_options options; /* checked; `view` is NULL unless it has edits */
    overlay private;
    terrain land;
    uint64_t limit;   /* max_cost in fixed point, or NO_PATH */
    uint64_t version; /* every batch up to this one was wholly live when the query began */
    uint64_t expanded;
    pathshm_source source;
} query;

/* Follows a replaced map, and checks `from` and the options. `complete` is false if a pointer that
 * the call needs is NULL. The query points into itself, so it must not be copied. */
pathshm_status query_begin(query *asked, pathshm *cache, bool complete, pathshm_node from,
                           const pathshm_options *options);

/* Uses one unit of the budget, unless none is left. */
static inline bool query_spend(query *asked) {
    if (asked->options.budget && asked->expanded >= asked->options.budget)
        return false;
    asked->expanded++;
    return true;
}

static inline double query_map_units(const query *asked, uint64_t cost) {
    return (double)cost / asked->shared->map.is.unit;
}

#endif
