/* The cost from one start to each of many targets. Whatever a shared method would not do quicker
 * goes to the driver one target at a time, so the call is no slower than a loop. */
#ifndef PATHSHM_QUERY_GOALS_DISTANCES_H
#define PATHSHM_QUERY_GOALS_DISTANCES_H

#include "query/context.h"

/* In the map's units, or PATHSHM_NO_COST. They are complete only with PATHSHM_OK. */
pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals, double *costs);

#endif
