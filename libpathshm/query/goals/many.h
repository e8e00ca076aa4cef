/* The queries that give many costs at once. */
#ifndef PATHSHM_QUERY_GOALS_MANY_H
#define PATHSHM_QUERY_GOALS_MANY_H

#include "query/goals/targets.h"

/* Refuses targets off the map, and options that have no meaning for a set of them. */
pathshm_status check_targets(const query_context *query, node_set goals);

#endif
