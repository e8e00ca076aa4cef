/* A next step that makes progress where arcs cost nothing.
 *
 * Shortest paths from two ends of a free arc may each lead through the other, and a walker would go
 * to and fro for ever. So it heads, by the fewest free arcs, for a node where a shortest path ends
 * or takes an arc with a cost. Each step then lowers the cost left, or that number of arcs. */
#ifndef PATHSHM_QUERY_ROUTE_FREE_STEPS_H
#define PATHSHM_QUERY_ROUTE_FREE_STEPS_H

#include "query/context.h"

/* `*next` is the second node of the query's route, a shortest one from `from` to `end`. It is
 * replaced if the step to it is free. */
pathshm_status choose_free_step(query_context *query, pathshm_node from, pathshm_node end,
                                pathshm_node *next);

#endif
