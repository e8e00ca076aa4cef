/* A mesh as a file or a caller gives it: polygons that are not yet joined. All zero is an empty
 * one. What is added is checked, and an error does not say where it is; the caller knows that. */
#ifndef PATHSHM_BUILD_MESH_SOUP_H
#define PATHSHM_BUILD_MESH_SOUP_H

#include "map/mesh/mesh.h"

#include <pathshm_mesh_build.h>

typedef enum edge_kind {
    EDGE_FREE,  /* joins an edge with the same ends, or failing that, any that runs along it */
    EDGE_TWIN,  /* joins only one with the same ends */
    EDGE_WALL,  /* joins nothing */
    EDGE_BORDER /* of a Detour tile: joins the like that run along it, by Detour's rule for heights
                 */
} edge_kind;

typedef struct soup_corner {
    uint32_t vertex;
    uint8_t edge; /* the kind of the edge to the next corner */
} soup_corner;

typedef struct soup_polygon {
    uint32_t first_corner, first_detail_vertex, first_detail_triangle;
    uint8_t corners, area;
    bool shut; /* starts blocked */
} soup_polygon;

typedef struct soup_link {
    pathshm_mesh_link given;
    bool shut;
} soup_link;

typedef struct soup {
    ARRAY(vec) vertices, detail_vertices;
    ARRAY(soup_corner) corners;
    ARRAY(soup_polygon) polygons;
    ARRAY(detail_triangle) detail_triangles;
    ARRAY(soup_link) links;
    double climb, agent_height;
    /* Of soup_add_polygon(): the area of the upright polygons, and of the rest as seen from above,
     * by the way they run round. */
    double upright_area, level_areas[2];
} soup;

void soup_free(soup *mesh);

pathshm_status soup_add_vertex(soup *mesh, vec at, pathshm_error *error);

/* 3 to PATHSHM_MAX_POLYGON_VERTICES corners, with the inside to their left. Only their vertices'
 * numbers are checked. */
pathshm_status soup_add_corners(soup *mesh, const soup_corner *corners, size_t count, uint8_t area,
                                pathshm_error *error);

/* For the last polygon. */
pathshm_status soup_add_detail_vertex(soup *mesh, vec at, pathshm_error *error);

/* A polygon that runs either way round. With `may_split`, one that is not convex or has too many
 * vertices becomes triangles. An upright one, such as a stair's riser, is taken to run as most do.
 */
pathshm_status soup_add_polygon(soup *mesh, const uint32_t *vertices, size_t count, uint8_t area,
                                bool may_split, pathshm_error *error);

pathshm_status soup_add_link(soup *mesh, soup_link link, pathshm_error *error);

/* Joins the polygons, attaches the links and spreads the points. */
pathshm_status soup_to_map(const soup *mesh, pathshm_map **map, pathshm_error *error);

#endif
