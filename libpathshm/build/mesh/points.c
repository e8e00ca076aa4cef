/* From portals to the graph: each face's sides, the islands, and the points. */
#include "base/status.h"
#include "build/mesh/parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_POINTS = 16,       /* on one portal */
    UNITS_PER_SPACING = 256 /* at most; rounding then costs a path far less than the spacing does */
};

/* A matrix grows as the square of the points on its cut, so open ground gets no more than this. */
#define POINTS_PER_POLYGON 2.25
#define POINTS_PER_PORTAL 1.1 /* or this, where polygons have many neighbours */
#define SPACING_GROWTH 1.1

/* By polygon, so that neighbours are near in memory. */
static int compare_portals(const void *a, const void *b) {
    const mesh_portal *left = a, *right = b;
    uint64_t keys[2][2];
    for (unsigned i = 0; i < 2; i++) {
        const mesh_portal *one = i ? right : left;
        keys[i][0] = (uint64_t)one->faces[0] << 32 | one->faces[1];
        keys[i][1] = (uint64_t)one->ends[0] << 32 | one->ends[1];
    }
    unsigned which = keys[0][0] == keys[1][0];
    return compare_u64(&keys[0][which], &keys[1][which]);
}

static bool list_sides(mesh_parts *parts) {
    mesh_face *faces = parts->faces.items;
    size_t count = 2 * parts->portals.count;
    if (!ARRAY_RESERVE(parts->sides, count))
        return false;
    parts->sides.count = count;
    for (size_t side = 0; side < count; side++)
        faces[parts->portals.items[side / 2].faces[side & 1]].first_side++;
    for (size_t face = 1; face < parts->faces.count; face++)
        faces[face].first_side += faces[face - 1].first_side;
    for (size_t side = count; side--;)
        parts->sides.items[--faces[parts->portals.items[side / 2].faces[side & 1]].first_side] =
            (uint32_t)side;
    return true;
}

static uint32_t island_root(mesh_face *faces, uint32_t face) {
    while (faces[face].island != face)
        face = faces[face].island = faces[faces[face].island].island;
    return face;
}

/* An island is named by its first face. */
static void find_islands(mesh_parts *parts) {
    mesh_face *faces = parts->faces.items;
    for (uint32_t face = 0; face < parts->areas.count; face++)
        faces[face].island = face;
    for (size_t i = 0; i < parts->portals.count; i++) {
        uint32_t a = island_root(faces, parts->portals.items[i].faces[0]);
        uint32_t b = island_root(faces, parts->portals.items[i].faces[1]);
        faces[MAX(a, b)].island = MIN(a, b);
    }
    for (uint32_t face = 0; face < parts->areas.count; face++)
        faces[face].island = faces[faces[face].island].island;
}

static double portal_length(const mesh_parts *parts, const mesh_portal *portal) {
    return level_distance(part_vertex(parts, portal->ends[0]), part_vertex(parts, portal->ends[1]));
}

/* How far apart any two ends of the face's portals may be. */
static double face_span(const mesh_parts *parts, uint32_t face) {
    uint32_t first = parts->faces.items[face].first_side,
             end = parts->faces.items[face + 1].first_side;
    double furthest = 0;
    for (uint32_t i = 2 * first; i < 2 * end; i++) {
        const mesh_portal *portals = parts->portals.items;
        vec start = part_vertex(parts, portals[parts->sides.items[first] / 2].ends[0]);
        vec at = part_vertex(parts, portals[parts->sides.items[i / 2] / 2].ends[i % 2]);
        furthest = fmax(furthest, vec_distance(start, at));
    }
    return 2 * furthest;
}

/* A power of two, which scales exactly. */
static double choose_unit(const mesh_parts *parts, double spacing) {
    double most = fmin(UNITS_PER_SPACING / spacing,
                       MESH_SPAN / 2.0 / vec_distance(parts->header.low, parts->header.high));
    for (uint32_t face = 0; face < parts->areas.count; face++)
        most = fmin(most, FACE_SPAN / 2.0 / face_span(parts, face));
    return exp2(floor(log2(fmin(most, 0x1p40))));
}

static unsigned points_on(const mesh_parts *parts, const mesh_portal *portal, double spacing) {
    /* The margin keeps portals of one length from getting two points by rounding. */
    double wanted = ceil(portal_length(parts, portal) / spacing - 1e-3);
    return (unsigned)fmax(fmin(wanted, MOST_POINTS), 1);
}

/* The mean length of the first `edges` portals, or more if that would make too many points. */
static double choose_spacing(const mesh_parts *parts, size_t edges) {
    double total = 0;
    for (size_t i = 0; i < edges; i++)
        total += portal_length(parts, &parts->portals.items[i]);
    double spacing = total > 0 ? total / (double)edges : 1;
    double most =
        fmax(POINTS_PER_POLYGON * parts->header.polygons, POINTS_PER_PORTAL * (double)edges);
    for (;;) {
        double points = 0;
        for (size_t i = 0; i < edges; i++)
            points += points_on(parts, &parts->portals.items[i], spacing);
        if (points <= most)
            return spacing;
        spacing *= SPACING_GROWTH;
    }
}

static bool spread_points(mesh_parts *parts, uint32_t number, double spacing) {
    mesh_portal *portal = &parts->portals.items[number];
    vec right = part_vertex(parts, portal->ends[0]), left = part_vertex(parts, portal->ends[1]);
    unsigned count = points_on(parts, portal, spacing);
    portal->first_point = (uint32_t)parts->points.count;
    for (unsigned i = 0; i < count; i++) {
        vec at = vec_scale(vec_sub(vec_between(right, left, (i + 0.5) / count), parts->header.low),
                           parts->header.unit);
        mesh_point point = {{(int32_t)lround(at.x), (int32_t)lround(at.y), (int32_t)lround(at.z)},
                            number};
        if (!ARRAY_PUSH(parts->points, point))
            return false;
    }
    return true;
}

static pathshm_status check_counts(const mesh_parts *parts) {
    if (parts->points.count + parts->areas.count > PATHSHM_MAX_NODES)
        return FAIL(parts->error, PATHSHM_TOO_LARGE,
                    "the mesh needs %zu nodes for its polygons and portals, and the limit is %u",
                    parts->points.count + parts->areas.count, PATHSHM_MAX_NODES);
    for (const mesh_face *face = parts->faces.items; face < parts->faces.items + parts->areas.count;
         face++) {
        uint32_t points = 0;
        for (uint32_t i = face[0].first_side; i < face[1].first_side; i++) {
            const mesh_portal *portal = &parts->portals.items[parts->sides.items[i] / 2];
            points += portal[1].first_point - portal[0].first_point;
        }
        vec at = vec_add(part_vertex(parts, parts->corners.items[face->first_corner]),
                         parts->header.origin);
        if (points > MAX_FACE_POINTS)
            return FAIL(parts->error, PATHSHM_TOO_LARGE,
                        "the polygon at %g,%g,%g has %u neighbours, which is too many; split it",
                        at.x, at.y, at.z, face[1].first_side - face[0].first_side);
    }
    return PATHSHM_OK;
}

pathshm_status parts_add_points(mesh_parts *parts) {
    size_t count = parts->portals.count, edges = 0;
    while (edges < count && parts->portals.items[edges].faces[1] < parts->header.polygons)
        edges++;
    if (edges)
        qsort(parts->portals.items, edges, sizeof(mesh_portal), compare_portals);
    if (!list_sides(parts))
        return FAIL_MEMORY(parts->error);
    find_islands(parts);
    double spacing = choose_spacing(parts, edges);
    parts->header.unit = choose_unit(parts, spacing);
    for (uint32_t portal = 0; portal < count; portal++)
        if (!spread_points(parts, portal, spacing))
            return FAIL_MEMORY(parts->error);
    if (!ARRAY_PUSH(parts->portals, (mesh_portal){.first_point = (uint32_t)parts->points.count}))
        return FAIL_MEMORY(parts->error);
    if (count == 0 && !ARRAY_PUSH(parts->points, (mesh_point){{0, 0, 0}, 0}))
        return FAIL_MEMORY(parts->error);
    return check_counts(parts);
}
