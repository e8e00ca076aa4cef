/* Paths that may end short of the goal: within a range of it, or as near as it is possible to get.
 */
#ifndef PATHSHM_QUERY_GOALS_APPROACH_H
#define PATHSHM_QUERY_GOALS_APPROACH_H

#include "query/context.h"

/* Like exact_route(), honouring the mode, the range and PATHSHM_ALLOW_PARTIAL. With PATHSHM_OK and
 * PATHSHM_PARTIAL, `*end` is where the route ends. */
pathshm_status approach_route(query_context *query, pathshm_node from, pathshm_node to,
                              bool want_route, pathshm_node *end);

#endif
