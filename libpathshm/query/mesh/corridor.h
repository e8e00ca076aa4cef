/* From a way across faces to the corners of a path, in the workspace. */
#ifndef PATHSHM_QUERY_MESH_CORRIDOR_H
#define PATHSHM_QUERY_MESH_CORRIDOR_H

#include "query/mesh/trip.h"

/* The straight line that ray_joins() has just walked. False if memory ran out. */
bool corridor_from_ray(mesh_trip *trip, vec goal);

/* The taut path along the query's route by points, and its cost. False if memory ran out. */
bool corridor_from_route(mesh_trip *trip, mesh_spot goal, double *cost);

/* Writes at most `capacity` of the path's corners in the query's shape, and returns their number.
 */
size_t corridor_write(mesh_trip *trip, pathshm_place *places, size_t capacity);

#endif
