/* Handing a route to the caller, in the shape that was asked for. */
#ifndef PATHSHM_QUERY_ROUTE_SHAPE_H
#define PATHSHM_QUERY_ROUTE_SHAPE_H

#include "query/query.h"
#include "query/route/route.h"

/* Writes the route's turns or any-angle waypoints, as many as fit, and returns how many there are.
 * Grids only. */
size_t write_waypoints(const query_context *query, const route *path, pathshm_node *nodes,
                       size_t capacity);

#endif
