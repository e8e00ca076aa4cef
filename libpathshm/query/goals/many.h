/* The queries that give many costs at once. */
#ifndef PATHSHM_QUERY_GOALS_MANY_H
#define PATHSHM_QUERY_GOALS_MANY_H

#include "query/goals/targets.h"

/* Refuses the options that need a single goal. */
pathshm_status check_plain(const query_context *query);

/* Refuses targets off the map, and options that have no meaning for a set of them. */
pathshm_status check_targets(const query_context *query, node_set goals);

/* Begins the workspace's search from the query's open starts, in the direction that it asks. */
pathshm_status begin_flood(query_context *query);

#endif
