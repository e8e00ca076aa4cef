#include "build/mesh/soup.h"

#include "base/status.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_SPLIT_VERTICES = 1024,
    MAX_VERTICES = 1 << 28
};

#define STRAIGHT_ENOUGH 1e-4 /* the sine of a turn the wrong way that rounding may explain */

void soup_free(soup *mesh) {
    free(mesh->vertices.items);
    free(mesh->detail_vertices.items);
    free(mesh->corners.items);
    free(mesh->polygons.items);
    free(mesh->detail_triangles.items);
    free(mesh->links.items);
}

static pathshm_status check_position(vec at, size_t count, pathshm_error *error) {
    if (!(fabs(at.x) <= MAX_COORDINATE && fabs(at.y) <= MAX_COORDINATE &&
          fabs(at.z) <= MAX_COORDINATE))
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "%g,%g,%g is no position; each number must be within %g of 0", at.x, at.y, at.z,
                    MAX_COORDINATE);
    if (count >= MAX_VERTICES)
        return FAIL(error, PATHSHM_TOO_LARGE, "the mesh has more than %d vertices", MAX_VERTICES);
    return PATHSHM_OK;
}

pathshm_status soup_add_vertex(soup *mesh, vec at, pathshm_error *error) {
    TRY(check_position(at, mesh->vertices.count, error));
    return ARRAY_PUSH(mesh->vertices, at) ? PATHSHM_OK : FAIL_MEMORY(error);
}

pathshm_status soup_add_detail_vertex(soup *mesh, vec at, pathshm_error *error) {
    TRY(check_position(at, mesh->detail_vertices.count, error));
    return ARRAY_PUSH(mesh->detail_vertices, at) ? PATHSHM_OK : FAIL_MEMORY(error);
}

static pathshm_status check_room(const soup *mesh, pathshm_error *error) {
    if (mesh->polygons.count + mesh->links.count < PATHSHM_MAX_POLYGONS)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_TOO_LARGE, "the mesh has more than %u polygons and links",
                PATHSHM_MAX_POLYGONS);
}

static pathshm_status check_vertex(const soup *mesh, uint32_t vertex, pathshm_error *error) {
    if (vertex < mesh->vertices.count)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "vertex %u is named, but there are only %zu", vertex,
                mesh->vertices.count);
}

pathshm_status soup_add_corners(soup *mesh, const soup_corner *corners, size_t count, uint8_t area,
                                pathshm_error *error) {
    TRY(check_room(mesh, error));
    soup_polygon polygon = {(uint32_t)mesh->corners.count,
                            (uint32_t)mesh->detail_vertices.count,
                            (uint32_t)mesh->detail_triangles.count,
                            (uint8_t)count,
                            area,
                            false};
    for (size_t i = 0; i < count; i++) {
        TRY(check_vertex(mesh, corners[i].vertex, error));
        if (!ARRAY_PUSH(mesh->corners, corners[i]))
            return FAIL_MEMORY(error);
    }
    return ARRAY_PUSH(mesh->polygons, polygon) ? PATHSHM_OK : FAIL_MEMORY(error);
}

/* A polygon's corners, with the inside to their left. */
typedef struct outline {
    const vec *positions;
    soup_corner corners[MAX_SPLIT_VERTICES];
    size_t count;
} outline;

static vec corner_position(const outline *shape, size_t i) {
    return shape->positions[shape->corners[i % shape->count].vertex];
}

/* Convex if it never turns right, and goes round once. */
static bool is_convex(const outline *shape) {
    double turned = 0;
    vec last = {0, 0, 0};
    for (size_t i = 0; i < 2 * shape->count; i++) {
        vec edge = vec_sub(corner_position(shape, i + 1), corner_position(shape, i));
        if (level_dot(edge, edge) == 0)
            continue;
        double turn = atan2(level_cross(last, edge), level_dot(last, edge));
        last = edge;
        if (i < shape->count)
            continue;
        if (turn < -STRAIGHT_ENOUGH)
            return false;
        turned += turn;
    }
    return turned < 3 * M_PI;
}

/* Whether the corner after `i` turns left, and its triangle holds no other corner. */
static bool is_ear(const outline *shape, size_t i) {
    vec ear[3] = {corner_position(shape, i), corner_position(shape, i + 1),
                  corner_position(shape, i + 2)};
    if (level_cross(vec_sub(ear[1], ear[0]), vec_sub(ear[2], ear[1])) <= 0)
        return false;
    for (size_t other = 3; other < shape->count; other++) {
        vec at = corner_position(shape, i + other);
        bool inside = true;
        for (unsigned k = 0; k < 3 && inside; k++)
            inside = level_cross(vec_sub(ear[(k + 1) % 3], ear[k]), vec_sub(at, ear[k])) >= 0 &&
                     level_distance_squared(at, ear[k]) > 0;
        if (inside)
            return false;
    }
    return true;
}

static pathshm_status clip_ears(soup *mesh, outline *shape, uint8_t area, pathshm_error *error) {
    for (size_t i = 0, misses = 0; shape->count > 3; i = (i + 1) % shape->count) {
        if (!is_ear(shape, i)) {
            if (++misses == shape->count)
                break;
            continue;
        }
        size_t tip = (i + 1) % shape->count;
        soup_corner ear[3] = {shape->corners[i], shape->corners[tip],
                              shape->corners[(i + 2) % shape->count]};
        TRY(soup_add_corners(mesh, ear, 3, area, error));
        for (shape->count--, misses = 0; tip < shape->count; tip++)
            shape->corners[tip] = shape->corners[tip + 1];
    }
    return PATHSHM_OK;
}

/* Twice the area, which is below 0 if the inside is to the right, and 0 if it is a line. */
static double signed_area(const outline *shape) {
    double area = 0, longest = 0;
    for (size_t i = 1; i < shape->count; i++) {
        vec spoke = vec_sub(corner_position(shape, i), corner_position(shape, 0));
        area +=
            level_cross(spoke, vec_sub(corner_position(shape, i + 1), corner_position(shape, 0)));
        longest = fmax(longest, level_dot(spoke, spoke));
    }
    return fabs(area) > longest * 1e-7 ? area : 0;
}

static double upright_area(const outline *shape) {
    vec sum = {0, 0, 0};
    for (size_t i = 1; i < shape->count; i++) {
        vec a = vec_sub(corner_position(shape, i), corner_position(shape, 0));
        vec b = vec_sub(corner_position(shape, i + 1), corner_position(shape, 0));
        sum = vec_add(sum, vec_sub(vec_scale(a, b.y), vec_scale(b, a.y)));
    }
    return sqrt(level_dot(sum, sum)) / 2;
}

pathshm_status soup_add_polygon(soup *mesh, const uint32_t *vertices, size_t count, uint8_t area,
                                bool may_split, pathshm_error *error) {
    size_t most = may_split ? MAX_SPLIT_VERTICES : PATHSHM_MAX_POLYGON_VERTICES;
    if (count < 3 || count > most)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the polygon has %zu vertices, and needs 3 to %zu",
                    count, most);
    outline shape;
    shape.positions = mesh->vertices.items;
    shape.count = count;
    for (size_t i = 0; i < count; i++) {
        TRY(check_vertex(mesh, vertices[i], error));
        shape.corners[i].vertex = vertices[i];
    }
    double size = signed_area(&shape);
    mesh->level_areas[size > 0] += fabs(size) / 2;
    mesh->upright_area += size == 0 ? upright_area(&shape) : 0;
    bool reversed = size == 0 ? mesh->level_areas[0] >= mesh->level_areas[1] : size < 0;
    for (size_t i = 0; i < count; i++)
        shape.corners[i] = (soup_corner){vertices[reversed ? (count - i) % count : i],
                                         size == 0 ? EDGE_TWIN : EDGE_FREE};
    if (may_split && size != 0 && (count > PATHSHM_MAX_POLYGON_VERTICES || !is_convex(&shape))) {
        TRY(clip_ears(mesh, &shape, area, error));
        if (signed_area(&shape) == 0)
            return PATHSHM_OK;
    }
    if (shape.count > PATHSHM_MAX_POLYGON_VERTICES || (size != 0 && !is_convex(&shape)))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the polygon %s",
                    may_split ? "crosses itself as seen from above, with y up. If this is a "
                                "level's geometry, bake it with Recast first"
                              : "is not convex as seen from above, with y up");
    return soup_add_corners(mesh, shape.corners, shape.count, area, error);
}

pathshm_status soup_add_link(soup *mesh, soup_link link, pathshm_error *error) {
    TRY(check_room(mesh, error));
    TRY(check_position(vec_of(link.given.from), 0, error));
    TRY(check_position(vec_of(link.given.to), 0, error));
    if (!(link.given.radius >= 0))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the link's radius is %g; it can't be below 0",
                    link.given.radius);
    if (link.given.flags & ~(uint32_t)PATHSHM_POLYGON_ONE_WAY || link.given.reserved ||
        link.given.area > UINT8_MAX)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the link has an unknown flag, or an area over 255");
    return ARRAY_PUSH(mesh->links, link) ? PATHSHM_OK : FAIL_MEMORY(error);
}
