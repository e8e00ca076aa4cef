/* The way from one node to the cheapest of a set, fewer than NO_INDEX. Targets are tried in order
 * of a lower bound, which a spread may sharpen, until none is left that could win. Matrices that
 * are stale by rises still give bounds, so they help too. */
#ifndef PATHSHM_QUERY_GOALS_TARGETS_H
#define PATHSHM_QUERY_GOALS_TARGETS_H

#include "query/context.h"

/* Like exact_route(), to the cheapest target, the first of equals, whose index it gives. A search
 * heads for `centre`, which may be any node, and is quicker the nearer the targets are to it. */
pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index);

#endif
