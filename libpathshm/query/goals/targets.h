/* Queries from one node to a set of others, fewer than NO_INDEX. */
#ifndef PATHSHM_QUERY_GOALS_TARGETS_H
#define PATHSHM_QUERY_GOALS_TARGETS_H

#include "query/context.h"

/* Like exact_route(), to the cheapest target, the first of equals, whose index it gives. A search
 * heads for `centre`, which may be any node, and is quicker the nearer the targets are to it. */
pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index);

/* In the map's units, or PATHSHM_NO_COST. */
pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals, double *costs);

#endif
