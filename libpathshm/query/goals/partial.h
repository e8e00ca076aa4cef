/* Where a partial path ends: the reachable node nearest to a goal that is not. */
#ifndef PATHSHM_QUERY_GOALS_PARTIAL_H
#define PATHSHM_QUERY_GOALS_PARTIAL_H

#include "query/goals/nearby.h"

/* Like exact_route(), to the cheapest of the nearest nodes to the lookout's centre, the lowest of
 * equals, which is left in `*end`. The query has no limit. */
pathshm_status nearest_route(lookout *round, pathshm_node from, bool want_route, pathshm_node *end);

/* The same to the cheapest of the nodes that the lookout has found. */
pathshm_status route_to_found(const lookout *round, pathshm_node from, bool want_route,
                              pathshm_node *end);

static inline bool is_cut_off(pathshm_status status) {
    return status == PATHSHM_UNREACHABLE || status == PATHSHM_GOAL_BLOCKED;
}

#endif
