/* A mesh's arrays while they grow, and the stages that fill them. */
#ifndef PATHSHM_BUILD_MESH_PARTS_H
#define PATHSHM_BUILD_MESH_PARTS_H

#include "build/mesh/soup.h"
#include "map/places.h"

/* `faces` always ends in the extra one, and `portals` does once there are points. */
typedef struct mesh_parts {
    navmesh header;
    ARRAY(mesh_face) faces;
    ARRAY(uint8_t) areas;
    ARRAY(mesh_link) links;
    u32_array corners, sides;
    ARRAY(mesh_vertex) vertices;
    ARRAY(mesh_portal) portals;
    ARRAY(mesh_point) points;
    ARRAY(detail_vertex) detail_vertices;
    ARRAY(detail_triangle) detail_triangles;
    pathshm_error *error;
} mesh_parts;

static inline vec part_vertex(const mesh_parts *parts, uint32_t vertex) {
    const float *at = parts->vertices.items[vertex].at;
    return (vec){at[0], at[1], at[2]};
}

/* The origin, the vertices without repeats, and the polygons with their detail. */
pathshm_status parts_add_polygons(mesh_parts *parts, const soup *given);

/* The portals between polygons. */
pathshm_status parts_join(mesh_parts *parts, const soup *given);

/* Each face's sides, its island, and the portals' points. */
pathshm_status parts_add_points(mesh_parts *parts);

#endif
