/* Walking a straight line over a mesh, as seen from above.
 *
 * A line is walkable if there is a chain of open polygons whose portals it touches in order. They
 * are convex, so it stays inside between the portals. Paths run through vertices and along edges,
 * where it touches several portals at once, so the chain is looked for depth first. Elsewhere there
 * is no choice, and that is a plain walk. */
#ifndef PATHSHM_QUERY_MESH_RAY_H
#define PATHSHM_QUERY_MESH_RAY_H

#include "query/mesh/trip.h"

/* PATHSHM_OK if the line joins the spots over ground that costs `dearest` at most, or PATHSHM_CUT.
 * Either may be the end of a link. The workspace's ray then holds the chain. */
pathshm_status ray_joins(mesh_trip *trip, mesh_spot from, mesh_spot to, uint8_t dearest);

/* Likewise over any ground, to whichever polygon holds `to` at its height, and sets `to->face`. */
pathshm_status ray_arrives(mesh_trip *trip, mesh_spot from, mesh_spot *to);

/* From the start, as pathshm_mesh_raycast() does. */
pathshm_status ray_cast(mesh_trip *trip, vec to, pathshm_hit *hit);

#endif
