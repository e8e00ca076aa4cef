#include "build/mesh/validate.h"

#include "map/mesh/surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_position(vec at) {
    return fabs(at.x) <= 2 * MAX_COORDINATE && fabs(at.y) <= 2 * MAX_COORDINATE &&
           fabs(at.z) <= 2 * MAX_COORDINATE;
}

static bool is_length(double length) {
    return length > 0 && length <= 0x1p40;
}

static bool header_is_sound(const navmesh *mesh, size_t bytes, uint32_t node_limit) {
    navmesh expected = *mesh;
    const uint32_t *counts = mesh->counts;
    uint64_t faces = mesh_face_count(mesh);
    return mesh_lay_out(&expected) == bytes &&
           memcmp(expected.offsets, mesh->offsets, sizeof mesh->offsets) == 0 && mesh->polygons &&
           (uint64_t)mesh->polygons + counts[MESH_LINKS] == faces &&
           counts[MESH_FACES] == faces + 1 && faces + counts[MESH_POINTS] == node_limit &&
           2 * (uint64_t)counts[MESH_PORTALS] == counts[MESH_SIDES] + UINT64_C(2) &&
           is_position(mesh->origin) && is_position(mesh->low) && is_position(mesh->high) &&
           is_length(mesh->unit) && mesh->unit >= LEAST_MESH_UNIT && is_length(mesh->tolerance) &&
           is_length(mesh->climb) && is_length(mesh->reach) && is_length(mesh->detail_step);
}

static bool ranges_are_sound(const navmesh *mesh) {
    const mesh_face *first = face_at(mesh, 0), *last = face_at(mesh, mesh_face_count(mesh));
    for (const mesh_face *face = first; face < last; face++)
        if (face[0].first_corner > face[1].first_corner ||
            face[0].first_side > face[1].first_side ||
            face[0].first_detail_vertex > face[1].first_detail_vertex ||
            face[0].first_detail_triangle > face[1].first_detail_triangle)
            return false;
    return first->first_side == 0 && last->first_side == mesh->counts[MESH_SIDES] &&
           last->first_corner == mesh->counts[MESH_CORNERS] &&
           last->first_detail_vertex == mesh->counts[MESH_DETAIL_VERTICES] &&
           last->first_detail_triangle == mesh->counts[MESH_DETAIL_TRIANGLES];
}

static bool shape_is_sound(const navmesh *mesh, uint32_t face) {
    index_range corners = face_corners(mesh, face);
    ptrdiff_t count = corners.end - corners.next;
    if (face_is_link(mesh, face) ? count != 2 : count < 3 || count > PATHSHM_MAX_POLYGON_VERTICES)
        return false;
    for (; corners.next != corners.end; corners.next++)
        if (*corners.next >= mesh->counts[MESH_VERTICES])
            return false;
    const detail_triangle *triangles = mesh_items(mesh, MESH_DETAIL_TRIANGLES);
    const mesh_face *at = face_at(mesh, face);
    for (uint32_t i = at[0].first_detail_triangle; i < at[1].first_detail_triangle; i++)
        for (unsigned k = 0; k < 3; k++)
            if (triangles[i].vertices[k] >= surface_vertex_count(mesh, face))
                return false;
    return true;
}

static bool portal_is_sound(const navmesh *mesh, uint32_t number) {
    const mesh_portal *portal = portal_at(mesh, number);
    if (portal->faces[0] >= mesh->polygons || portal->faces[1] >= mesh_face_count(mesh) ||
        portal->faces[0] == portal->faces[1] ||
        MAX(portal->ends[0], portal->ends[1]) >= mesh->counts[MESH_VERTICES] ||
        face_at(mesh, portal->faces[0])->island != face_at(mesh, portal->faces[1])->island ||
        portal[0].first_point >= portal[1].first_point ||
        portal[1].first_point > mesh->counts[MESH_POINTS])
        return false;
    const mesh_point *points = mesh_items(mesh, MESH_POINTS);
    for (uint32_t i = portal[0].first_point; i < portal[1].first_point; i++)
        for (unsigned axis = 0; axis < 3; axis++)
            if (points[i].portal != number || llabs(points[i].at[axis]) > MESH_SPAN)
                return false;
    return true;
}

/* As there are two sides for each portal, this also puts each side in its face's list. */
static bool sides_are_sound(const navmesh *mesh, uint32_t face) {
    index_range sides = face_sides(mesh, face);
    if (face_is_link(mesh, face) &&
        sides.end - sides.next != (link_at(mesh, face)->flags & PATHSHM_POLYGON_LOOSE ? 0 : 2))
        return false;
    for (const uint32_t *side = sides.next; side != sides.end; side++)
        if (*side >= mesh->counts[MESH_SIDES] || face_beyond(mesh, *side ^ 1) != face ||
            (side != sides.next && side[-1] >= side[0]))
            return false;
    const mesh_point *first = NULL;
    uint32_t count = 0;
    for (point_walk walk = face_points(mesh, face); next_point(mesh, &walk);) {
        first = first ? first : point_of(mesh, walk.node);
        if (++count > MAX_FACE_POINTS || points_apart(first, point_of(mesh, walk.node)) > FACE_SPAN)
            return false;
    }
    return true;
}

static bool has_only_the_spare_point(const navmesh *mesh) {
    static const char zeros[sizeof(mesh_portal)];
    return mesh->counts[MESH_POINTS] == 1 && memcmp(portal_at(mesh, 0), zeros, sizeof zeros) == 0 &&
           memcmp(mesh_items(mesh, MESH_POINTS), zeros, sizeof(mesh_point)) == 0;
}

const char *mesh_fault(const void *data, size_t bytes, uint32_t first_vertex, uint32_t node_limit) {
    const navmesh *mesh = data;
    if (bytes < sizeof *mesh || mesh->version != MESH_VERSION)
        return "a version that this release can't read";
    if (mesh_face_count(mesh) != first_vertex || !header_is_sound(mesh, bytes, node_limit) ||
        !ranges_are_sound(mesh))
        return "sizes that don't agree";
    for (uint32_t vertex = 0; vertex < mesh->counts[MESH_VERTICES]; vertex++)
        if (!is_position(vertex_at(mesh, vertex)))
            return "a vertex that is no position";
    uint32_t portals = mesh->counts[MESH_PORTALS] - 1;
    if (portals ? portal_at(mesh, 0)->first_point != 0 ||
                      portal_at(mesh, portals)->first_point != mesh->counts[MESH_POINTS]
                : !has_only_the_spare_point(mesh))
        return "a point without a portal";
    for (uint32_t portal = 0; portal < portals; portal++)
        if (!portal_is_sound(mesh, portal))
            return "an impossible portal";
    for (uint32_t face = 0; face < mesh_face_count(mesh); face++)
        if (!shape_is_sound(mesh, face) || !sides_are_sound(mesh, face))
            return "an impossible polygon or link";
    return NULL;
}
