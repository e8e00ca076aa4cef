#include "map/mesh/surface.h"

#include <math.h>

uint32_t surface_vertex_count(const navmesh *mesh, uint32_t face) {
    const mesh_face *at = face_at(mesh, face);
    return at[1].first_corner - at[0].first_corner + at[1].first_detail_vertex -
           at[0].first_detail_vertex;
}

vec surface_vertex(const navmesh *mesh, uint32_t face, uint32_t number) {
    index_range corners = face_corners(mesh, face);
    uint32_t count = (uint32_t)(corners.end - corners.next);
    if (number < count)
        return vertex_at(mesh, corners.next[number]);
    const detail_vertex *details = mesh_items(mesh, MESH_DETAIL_VERTICES);
    const int16_t *steps = details[face_at(mesh, face)->first_detail_vertex + number - count].steps;
    return vec_add(vertex_at(mesh, corners.next[0]),
                   vec_scale((vec){steps[0], steps[1], steps[2]}, mesh->detail_step));
}

/* Only an edge that `at` is not inside of can have the nearest point. */
vec surface_clamp(const navmesh *mesh, uint32_t polygon, vec at) {
    index_range corners = face_corners(mesh, polygon);
    vec from = vertex_at(mesh, corners.end[-1]), nearest = at;
    for (double least = INFINITY; corners.next != corners.end;) {
        vec to = vertex_at(mesh, *corners.next++), along = vec_sub(to, from);
        if (level_cross(along, vec_sub(at, from)) <= 0 && level_dot(along, along) > 0) {
            vec near = level_nearest(from, to, at);
            double distance = level_distance_squared(near, at);
            if (distance < least) {
                least = distance;
                nearest = near;
            }
        }
        from = to;
    }
    return nearest;
}

/* Rounding leaves cracks between triangles, so the one that `at` is least outside of serves. */
vec surface_drop(const navmesh *mesh, uint32_t polygon, vec at) {
    const mesh_face *face = face_at(mesh, polygon);
    const detail_triangle *triangles = mesh_items(mesh, MESH_DETAIL_TRIANGLES);
    uint32_t details = face[1].first_detail_triangle - face->first_detail_triangle;
    uint32_t count = details ? details : face[1].first_corner - face->first_corner - 2;
    double deepest = -INFINITY, height = surface_vertex(mesh, polygon, 0).y;
    for (uint32_t i = 0; i < count && deepest < 0; i++) {
        detail_triangle triangle = details
                                       ? triangles[face->first_detail_triangle + i]
                                       : (detail_triangle){{0, (uint8_t)(i + 1), (uint8_t)(i + 2)}};
        vec a = surface_vertex(mesh, polygon, triangle.vertices[0]);
        vec b = vec_sub(surface_vertex(mesh, polygon, triangle.vertices[1]), a);
        vec c = vec_sub(surface_vertex(mesh, polygon, triangle.vertices[2]), a);
        double area = level_cross(b, c);
        if (area == 0)
            continue;
        double of_b = level_cross(vec_sub(at, a), c) / area;
        double of_c = level_cross(b, vec_sub(at, a)) / area;
        double of_a = 1 - of_b - of_c, depth = MIN(of_a, MIN(of_b, of_c));
        if (depth > deepest) {
            deepest = depth;
            of_b = MAX(of_b, 0);
            of_c = MAX(of_c, 0);
            height = a.y + (of_b * b.y + of_c * c.y) / (MAX(of_a, 0) + of_b + of_c);
        }
    }
    return (vec){at.x, height, at.z};
}

typedef struct nearest_search {
    place_search search;
    const navmesh *mesh;
    face_filter *filter;
    const void *context;
    mesh_spot best;
    double score; /* the best's distance, plus the climb unless `at` stands on it */
} nearest_search;

static void consider(place_search *search, uint32_t face) {
    nearest_search *job = (nearest_search *)search;
    const navmesh *mesh = job->mesh;
    if (face_is_link(mesh, face))
        return;
    face_welcome welcome = job->filter ? job->filter(job->context, face) : FACE_PREFERRED;
    if (welcome == FACE_REFUSED)
        return;
    vec at = vec_of(search->at), near = surface_clamp(mesh, face, at);
    double aside = level_distance(near, at), slack = mesh->tolerance;
    if (aside > search->within || fabs(near.x - at.x) > search->reach[0] ||
        fabs(near.z - at.z) > search->reach[2])
        return;
    near = surface_drop(mesh, face, near);
    double distance = vec_distance(near, at);
    bool stands = aside <= slack && distance <= mesh->climb;
    double score = distance + (stands ? 0 : mesh->climb) + (welcome == FACE_PREFERRED ? 0 : slack);
    if (fabs(near.y - at.y) > search->reach[1] || !(score < job->score))
        return;
    job->best = (mesh_spot){near, face};
    job->score = score;
    search->within = (stands ? distance : MAX(distance, mesh->climb)) + slack;
}

mesh_spot surface_nearest(const navmesh *mesh, const place_index *index, vec at, vec reach,
                          face_filter *filter, const void *context) {
    double slack = mesh->tolerance;
    nearest_search job = {{{at.x, at.y, at.z},
                           {reach.x + slack, reach.y + slack, reach.z + slack},
                           INFINITY,
                           consider},
                          mesh,
                          filter,
                          context,
                          {at, NO_FACE},
                          INFINITY};
    places_search(index, &job.search);
    return job.best;
}
