/* Lines of sight, as queries ask them. */
#ifndef PATHSHM_QUERY_GOALS_SIGHT_H
#define PATHSHM_QUERY_GOALS_SIGHT_H

#include "query/goals/nearby.h"

/* Keeps, of the cells that the lookout has found, those that see its centre. What a unit can't walk
 * on, and other units, hide nothing: so this is on the map's own ground, under the query's views.
 * `spread` is the range's. */
pathshm_status keep_those_in_sight(lookout *round, int32_t spread);

/* PATHSHM_OK or PATHSHM_CUT, for the line on the query's terrain to a goal that may be closed. */
pathshm_status look_into(query_context *query, pathshm_node from, pathshm_node to);

#endif
