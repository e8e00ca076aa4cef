/* One query in progress: its options, and the map as it sees it. */
#ifndef PATHSHM_QUERY_QUERY_H
#define PATHSHM_QUERY_QUERY_H

#include "cache/handle.h"
#include "cache/view.h"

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

pathshm_status query_set_up(query *asked, pathshm *cache, pathshm_node from,
                            const pathshm_options *options);

/* Follows a replaced map, and checks `from` and the options. `complete` is false if a pointer that
 * the call needs is NULL. The query points into itself, so it must not be copied. */
static inline pathshm_status query_begin(query *asked, pathshm *cache, bool complete,
                                         pathshm_node from, const pathshm_options *options) {
    TRY(handle_enter(cache, complete));
    return query_set_up(asked, cache, from, options);
}

/* True, once at most, if an edit may have closed the start under a query that is to treat it as
 * open. The start is then held open, and the query must be run again. */
bool query_reopens_start(query *asked, pathshm_node from);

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
