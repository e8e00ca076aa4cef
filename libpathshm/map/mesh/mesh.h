/* A navigation mesh: one block of memory without pointers, which caches and saved files hold as it
 * is.
 *
 * A face is a polygon or an off-mesh link, and is the node of that number. Two faces meet at a
 * portal: a stretch of edge, or the spot where a link ends. Points are spread along each portal,
 * and are the nodes after the faces. Only they are vertices of the tree. An arc joins any two
 * points of one face, at its length times that face's ground, unless they lie between the same two
 * faces. So there are no parallel arcs, and each arc is in exactly one face.
 *
 * Polygons are convex, with their inside to the left of each edge. Positions are relative to the
 * origin, so that floats do for a level that is far from 0. */
#ifndef PATHSHM_MAP_MESH_MESH_H
#define PATHSHM_MAP_MESH_MESH_H

#include "base/array.h"
#include "map/mesh/vec.h"

#include <pathshm_mesh.h>

enum {
    MESH_VERSION = 1,
    MAX_FACE_POINTS = 4096,
    /* Of the points' coordinates, and of how far apart they are in one face. Then no arc is heavy.
     */
    MESH_SPAN = 1 << 29,
    FACE_SPAN = 1 << 20
};

#define MAX_COORDINATE 1e9
#define LEAST_MESH_UNIT 0x1p-40 /* a mesh with long edges has one below 1 */

/* Each range ends where the next face's starts, and one more face ends the last. */
typedef struct mesh_face {
    uint32_t first_corner, first_side;
    uint32_t first_detail_vertex, first_detail_triangle;
    uint32_t island; /* equal for faces that portals join */
} mesh_face;

typedef struct mesh_link {
    uint32_t flags; /* PATHSHM_POLYGON_ bits */
    uint32_t user_id;
} mesh_link;

typedef struct mesh_vertex {
    float at[3];
} mesh_vertex;

/* A side is a portal's number times 2, plus which of its faces one leaves. The end of the same
 * index is then on the right. A link's first side is its entrance. One more portal ends the last.
 */
typedef struct mesh_portal {
    uint32_t faces[2];
    uint32_t ends[2]; /* vertices */
    uint32_t first_point;
} mesh_portal;

/* In whole units of cost, so that every machine finds the same lengths. A tree needs a vertex, so a
 * mesh without portals has one point all the same. It is all 0, as is the extra portal. */
typedef struct mesh_point {
    int32_t at[3];
    uint32_t portal;
} mesh_point;

/* The ground inside a polygon, where its corners alone don't tell. A vertex is in steps from the
 * first corner. A triangle numbers the corners first, and then those vertices. */
typedef struct detail_vertex {
    int16_t steps[3];
} detail_vertex;

typedef struct detail_triangle {
    uint8_t vertices[3];
} detail_triangle;

typedef enum mesh_part {
    MESH_FACES,
    MESH_AREAS, /* a byte for each face */
    MESH_LINKS,
    MESH_CORNERS, /* vertex numbers */
    MESH_VERTICES,
    MESH_SIDES,
    MESH_PORTALS,
    MESH_POINTS,
    MESH_DETAIL_VERTICES,
    MESH_DETAIL_TRIANGLES,
    MESH_PARTS
} mesh_part;

typedef struct navmesh {
    uint32_t version, polygons;
    uint32_t counts[MESH_PARTS];
    uint64_t offsets[MESH_PARTS]; /* from the start of this header */
    vec origin, low, high;
    double unit;        /* the fixed-point cost of a length of 1 */
    double tolerance;   /* positions this close are one */
    double climb;       /* a position this near above or below a polygon stands on it */
    double reach;       /* the default, level; it is twice that up and down */
    double detail_step; /* see detail_vertex */
} navmesh;

extern const uint8_t MESH_ITEM_BYTES[MESH_PARTS];

/* Sets the offsets from the counts, and returns the size of the whole. */
uint64_t mesh_lay_out(navmesh *mesh);

static inline const void *mesh_items(const navmesh *mesh, mesh_part part) {
    return (const char *)mesh + mesh->offsets[part];
}

static inline uint32_t mesh_face_count(const navmesh *mesh) {
    return mesh->counts[MESH_AREAS];
}

static inline const mesh_face *face_at(const navmesh *mesh, uint32_t face) {
    return (const mesh_face *)mesh_items(mesh, MESH_FACES) + face;
}

static inline uint8_t face_area(const navmesh *mesh, uint32_t face) {
    return ((const uint8_t *)mesh_items(mesh, MESH_AREAS))[face];
}

static inline bool face_is_link(const navmesh *mesh, uint32_t face) {
    return face >= mesh->polygons;
}

static inline const mesh_link *link_at(const navmesh *mesh, uint32_t face) {
    return (const mesh_link *)mesh_items(mesh, MESH_LINKS) + (face - mesh->polygons);
}

static inline vec vertex_at(const navmesh *mesh, uint32_t vertex) {
    const float *at = ((const mesh_vertex *)mesh_items(mesh, MESH_VERTICES))[vertex].at;
    return (vec){at[0], at[1], at[2]};
}

typedef struct index_range {
    const uint32_t *next, *end;
} index_range;

static inline index_range face_corners(const navmesh *mesh, uint32_t face) {
    const uint32_t *corners = mesh_items(mesh, MESH_CORNERS);
    const mesh_face *at = face_at(mesh, face);
    return (index_range){corners + at[0].first_corner, corners + at[1].first_corner};
}

/* The sides by which one leaves the face. */
static inline index_range face_sides(const navmesh *mesh, uint32_t face) {
    const uint32_t *sides = mesh_items(mesh, MESH_SIDES);
    const mesh_face *at = face_at(mesh, face);
    return (index_range){sides + at[0].first_side, sides + at[1].first_side};
}

static inline const mesh_portal *portal_at(const navmesh *mesh, uint32_t portal) {
    return (const mesh_portal *)mesh_items(mesh, MESH_PORTALS) + portal;
}

static inline uint32_t face_beyond(const navmesh *mesh, uint32_t side) {
    return portal_at(mesh, side / 2)->faces[~side & 1];
}

static inline vec side_right(const navmesh *mesh, uint32_t side) {
    return vertex_at(mesh, portal_at(mesh, side / 2)->ends[side & 1]);
}

static inline vec side_left(const navmesh *mesh, uint32_t side) {
    return side_right(mesh, side ^ 1);
}

static inline bool face_is_one_way(const navmesh *mesh, uint32_t face) {
    return face_is_link(mesh, face) && link_at(mesh, face)->flags & PATHSHM_POLYGON_ONE_WAY;
}

/* False for the way into a one-way link at its far end. */
static inline bool side_is_passable(const navmesh *mesh, uint32_t side) {
    uint32_t face = face_beyond(mesh, side);
    return !face_is_one_way(mesh, face) || *face_sides(mesh, face).next == (side ^ 1);
}

static inline const mesh_point *point_of(const navmesh *mesh, pathshm_node node) {
    return (const mesh_point *)mesh_items(mesh, MESH_POINTS) + (node - mesh_face_count(mesh));
}

static inline vec point_position(const navmesh *mesh, pathshm_node node) {
    const int32_t *at = point_of(mesh, node)->at;
    return vec_add(mesh->low, vec_scale((vec){at[0], at[1], at[2]}, 1 / mesh->unit));
}

/* Rounded down. An arc is 1 longer, so none is free and none beats a straight line. */
static inline uint64_t points_apart(const mesh_point *a, const mesh_point *b) {
    int64_t x = a->at[0] - b->at[0], y = a->at[1] - b->at[1], z = a->at[2] - b->at[2];
    return (uint64_t)(int64_t)__builtin_sqrt((double)(x * x + y * y + z * z));
}

/* Visits the points of a face:
 *     for (point_walk walk = face_points(mesh, face); next_point(mesh, &walk);) use(walk.node); */
typedef struct point_walk {
    pathshm_node node, end;
    uint32_t beyond; /* the point's other face */
    index_range sides;
} point_walk;

static inline point_walk face_points(const navmesh *mesh, uint32_t face) {
    return (point_walk){.sides = face_sides(mesh, face)};
}

static inline bool next_point(const navmesh *mesh, point_walk *walk) {
    if (++walk->node < walk->end)
        return true;
    if (walk->sides.next == walk->sides.end)
        return false;
    uint32_t side = *walk->sides.next++;
    const mesh_portal *portal = portal_at(mesh, side / 2);
    walk->node = mesh_face_count(mesh) + portal[0].first_point;
    walk->end = mesh_face_count(mesh) + portal[1].first_point;
    walk->beyond = portal->faces[~side & 1];
    return true;
}

#endif
