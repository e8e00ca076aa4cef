/* A soup's polygons as a mesh stores them. */
#include "base/status.h"
#include "build/mesh/parts.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_REACH 2.0

/* Floats stay as they are, to the bit. Other numbers are taken from near their middle. */
static vec choose_origin(const soup *given) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double origin[3];
    bool floats = true;
    for (size_t i = 0; i < given->corners.count; i++) {
        double at[3];
        vec_store(given->vertices.items[given->corners.items[i].vertex], at);
        for (unsigned axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], at[axis]);
            high[axis] = fmax(high[axis], at[axis]);
            floats &= (float)at[axis] == at[axis];
        }
    }
    for (unsigned axis = 0; axis < 3; axis++)
        origin[axis] = floats ? 0 : 1024 * trunc((low[axis] + high[axis]) / 2048);
    return vec_of(origin);
}

typedef struct placed_corner {
    mesh_vertex vertex;
    uint32_t corner;
} placed_corner;

static int compare_positions(const void *a, const void *b) {
    const float *left = ((const mesh_vertex *)a)->at, *right = ((const mesh_vertex *)b)->at;
    unsigned axis = left[0] != right[0] ? 0 : left[2] != right[2] ? 2 : 1;
    return (left[axis] > right[axis]) - (left[axis] < right[axis]);
}

/* Corners at one position get one vertex. */
static bool weld(mesh_parts *parts, const soup *given) {
    size_t count = given->corners.count;
    placed_corner *sorted = malloc(count * sizeof *sorted);
    bool done = sorted && ARRAY_RESERVE(parts->corners, count);
    for (uint32_t i = 0; done && i < count; i++) {
        vec at =
            vec_sub(given->vertices.items[given->corners.items[i].vertex], parts->header.origin);
        /* Adding 0 makes -0 into 0. */
        sorted[i] =
            (placed_corner){{{(float)at.x + 0.0f, (float)at.y + 0.0f, (float)at.z + 0.0f}}, i};
    }
    if (done)
        qsort(sorted, count, sizeof *sorted, compare_positions);
    for (size_t i = 0; done && i < count; i++) {
        if (i == 0 || compare_positions(&sorted[i - 1], &sorted[i]) != 0)
            done = ARRAY_PUSH(parts->vertices, sorted[i].vertex);
        parts->corners.items[sorted[i].corner] = (uint32_t)parts->vertices.count - 1;
    }
    parts->corners.count = count;
    free(sorted);
    return done;
}

static void measure(mesh_parts *parts, const soup *given) {
    navmesh *header = &parts->header;
    vec low = part_vertex(parts, 0), high = low;
    for (uint32_t vertex = 1; vertex < parts->vertices.count; vertex++) {
        vec at = part_vertex(parts, vertex);
        low = (vec){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (vec){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    header->low = low;
    header->high = high;
    double furthest = fmax(fmax(-low.x, high.x), fmax(-low.z, high.z));
    header->tolerance = fmax(2 * FLT_EPSILON * furthest, FLT_MIN);
    header->reach = fmax(DEFAULT_REACH, given->agent_height);
    /* A soup that allows no step still has slopes to stand on. */
    header->climb = fmax(given->climb, header->reach / 4);
}

static vec first_corner(const soup *given, const soup_polygon *polygon) {
    return given->vertices.items[given->corners.items[polygon->first_corner].vertex];
}

static size_t detail_end(const soup *given, size_t polygon) {
    return polygon + 1 < given->polygons.count
               ? given->polygons.items[polygon + 1].first_detail_vertex
               : given->detail_vertices.count;
}

static bool add_detail(mesh_parts *parts, const soup *given) {
    const soup_polygon *polygons = given->polygons.items;
    double furthest = FLT_MIN;
    for (size_t i = 0; i < given->polygons.count; i++)
        for (size_t k = polygons[i].first_detail_vertex; k < detail_end(given, i); k++)
            furthest = fmax(furthest, vec_distance(given->detail_vertices.items[k],
                                                   first_corner(given, &polygons[i])));
    double step = parts->header.detail_step = furthest / INT16_MAX;
    for (size_t i = 0; i < given->polygons.count; i++)
        for (size_t k = polygons[i].first_detail_vertex; k < detail_end(given, i); k++) {
            vec at = vec_sub(given->detail_vertices.items[k], first_corner(given, &polygons[i]));
            detail_vertex vertex = {{(int16_t)lround(at.x / step), (int16_t)lround(at.y / step),
                                     (int16_t)lround(at.z / step)}};
            if (!ARRAY_PUSH(parts->detail_vertices, vertex))
                return false;
        }
    for (size_t i = 0; i < given->detail_triangles.count; i++)
        if (!ARRAY_PUSH(parts->detail_triangles, given->detail_triangles.items[i]))
            return false;
    return true;
}

pathshm_status parts_add_polygons(mesh_parts *parts, const soup *given) {
    parts->header = (navmesh){.version = MESH_VERSION,
                              .polygons = (uint32_t)given->polygons.count,
                              .origin = choose_origin(given)};
    if (!weld(parts, given) || !add_detail(parts, given))
        return FAIL_MEMORY(parts->error);
    measure(parts, given);
    for (size_t i = 0; i < given->polygons.count; i++) {
        soup_polygon polygon = given->polygons.items[i];
        mesh_face face = {.first_corner = polygon.first_corner,
                          .first_detail_vertex = polygon.first_detail_vertex,
                          .first_detail_triangle = polygon.first_detail_triangle};
        if (!ARRAY_PUSH(parts->faces, face) || !ARRAY_PUSH(parts->areas, polygon.area))
            return FAIL_MEMORY(parts->error);
    }
    mesh_face last = {.first_corner = (uint32_t)parts->corners.count,
                      .first_detail_vertex = (uint32_t)parts->detail_vertices.count,
                      .first_detail_triangle = (uint32_t)parts->detail_triangles.count};
    return ARRAY_PUSH(parts->faces, last) ? PATHSHM_OK : FAIL_MEMORY(parts->error);
}
