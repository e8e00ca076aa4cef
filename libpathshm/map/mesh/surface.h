/* The ground of a mesh's polygons, and the nearest spot on it. */
#ifndef PATHSHM_MAP_MESH_SURFACE_H
#define PATHSHM_MAP_MESH_SURFACE_H

#include "map/mesh/mesh.h"
#include "map/places.h"

#define NO_FACE PATHSHM_NO_NODE

typedef struct mesh_spot {
    vec at;
    uint32_t face;
} mesh_spot;

/* Corners and detail vertices, as a detail triangle numbers them. */
uint32_t surface_vertex_count(const navmesh *mesh, uint32_t face);
vec surface_vertex(const navmesh *mesh, uint32_t face, uint32_t number);

/* `at` if it is over the polygon, and else the nearest point of its outline as seen from above. */
vec surface_clamp(const navmesh *mesh, uint32_t polygon, vec at);

/* `at`, which is over the polygon or nearly, at the height of its ground. */
vec surface_drop(const navmesh *mesh, uint32_t polygon, vec at);

typedef enum face_welcome {
    FACE_REFUSED,
    FACE_ACCEPTED,
    FACE_PREFERRED /* to one that is as near, within the tolerance */
} face_welcome;

typedef face_welcome face_filter(const void *context, uint32_t polygon);

/* The nearest spot within `reach` along each axis, or one with NO_FACE. A polygon that `at` stands
 * on beats a nearer edge, so that a position just above a slope is not moved sideways. `filter` may
 * be NULL. */
mesh_spot surface_nearest(const navmesh *mesh, const place_index *index, vec at, vec reach,
                          face_filter *filter, const void *context);

#endif
