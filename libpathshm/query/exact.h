/* The shortest path between two nodes, by the quickest means that is sure to be right. */
#ifndef PATHSHM_QUERY_EXACT_H
#define PATHSHM_QUERY_EXACT_H

#include "query/query.h"

/* Judges the ends, then finds the cost and, with `want_route`, the path. Both are left in the
 * workspace's route. `to` is on the map. */
pathshm_status exact_route(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route);

#endif
