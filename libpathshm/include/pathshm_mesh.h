/* Queries by position (-lpathshm): paths on navigation meshes, and the nearest node of any map.
 * What pathshm.h says of threads, edits and errors holds here too.
 *
 * A position is three doubles: x, y and z. On a mesh y is up, as in Detour.
 *
 * A mesh's nodes are its polygons and then its off-mesh links, each in the order of its file.
 * Edits, views, profiles and nodes to avoid take them like any node, and pathshm_mesh_select()
 * finds them. The queries between two nodes in pathshm.h refuse a mesh. */
#ifndef PATHSHM_MESH_H
#define PATHSHM_MESH_H

#include "pathshm.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {                      /* pathshm_place.flags, on a path */
    PATHSHM_LINK_START = 1, /* the off-mesh link `node` leads from here to the next corner */
    PATHSHM_LINK_END = 2    /* one leads here */
};

typedef struct pathshm_place {
    double at[3];
    pathshm_node node; /* on a path, the polygon or link that it goes on by, or ends in */
    uint32_t flags;
} pathshm_place;

/* The open node nearest to `at` in a straight line, or on a mesh the nearest point of an open
 * polygon. PATHSHM_UNREACHABLE if there is none within options->reach, which here is unlimited by
 * default. A graph needs coordinates; z is ignored on a map without heights. */
PATHSHM_API pathshm_status pathshm_locate(pathshm *cache, const double at[3],
                                          const pathshm_options *options, pathshm_place *place);

/* ---- Queries on a mesh ----------------------------------------------------------------------
 * Each position is first moved on to the nearest polygon within options->reach, which by default is
 * pathshm_mesh_info.reach. If there is none, or it is closed, the status is PATHSHM_START_BLOCKED
 * or PATHSHM_GOAL_BLOCKED. A path costs its length from corner to corner, each part times the cost
 * of its polygon or link. The mode must be exact, and the range 0. */

/* Writes the corners of the taut path, both ends included. With the shape PATHSHM_CROSSINGS there
 * is also one wherever it enters a polygon, so that it follows the ground. result->end is a
 * polygon. With PATHSHM_SHORT_BUFFER, `result` is complete and `corners` holds the first
 * `capacity`. */
PATHSHM_API pathshm_status pathshm_mesh_path(pathshm *cache, const double from[3],
                                             const double to[3], const pathshm_options *options,
                                             pathshm_place *corners, size_t capacity,
                                             pathshm_result *result);

/* That path's cost. `*cost` is set with PATHSHM_OK and PATHSHM_PARTIAL. */
PATHSHM_API pathshm_status pathshm_mesh_distance(pathshm *cache, const double from[3],
                                                 const double to[3], const pathshm_options *options,
                                                 double *cost);

/* The status that pathshm_mesh_distance() would return, sooner. */
PATHSHM_API pathshm_status pathshm_mesh_reachable(pathshm *cache, const double from[3],
                                                  const double to[3],
                                                  const pathshm_options *options);

/* Like pathshm_nearest(). `targets` holds `count` positions, one after another. */
PATHSHM_API pathshm_status pathshm_mesh_nearest(pathshm *cache, const double from[3],
                                                const double *targets, size_t count,
                                                const pathshm_options *options,
                                                pathshm_place *corners, size_t capacity,
                                                pathshm_result *result);

typedef struct pathshm_hit {
    pathshm_place place; /* where the ray ends, on the ground */
    double fraction;     /* of the way that it got, 0 to 1 */
    double normal[3];    /* of the edge that stopped it, level and of length 1; else 0 */
    uint64_t reserved[4];
} pathshm_hit;

/* Walks straight toward `to` as seen from above, so its y is ignored, and takes no link. PATHSHM_OK
 * if it gets there, and PATHSHM_CUT at the mesh's edge or a closed polygon. Both fill `hit`. */
PATHSHM_API pathshm_status pathshm_mesh_raycast(pathshm *cache, const double from[3],
                                                const double to[3], const pathshm_options *options,
                                                pathshm_hit *hit);

/* Like pathshm_check_path(), for corners as a query wrote them, or the last few of them. The first
 * may be the walker's own position, with PATHSHM_NO_NODE. `*cut` is the first that can't be
 * reached.
 */
PATHSHM_API pathshm_status pathshm_mesh_check_path(pathshm *cache, const pathshm_place *corners,
                                                   size_t length, const pathshm_options *options,
                                                   uint64_t *stamp, size_t *cut);

/* A point within `radius` of `from` as seen from above, that can be reached through the polygons
 * that touch that circle; all are equally likely. PATHSHM_NO_LIMIT is anywhere that can be reached.
 * One seed gives one point. The time follows the number of those polygons. */
PATHSHM_API pathshm_status pathshm_mesh_random_point(pathshm *cache, const double from[3],
                                                     double radius, uint64_t random_seed,
                                                     const pathshm_options *options,
                                                     pathshm_place *place);

/* ---- Finding nodes to edit ------------------------------------------------------------------ */

enum { /* What to select. `extent` is as far as it reaches from `at` along each axis. */
    /* The one polygon that a query would move `at` on to, open or not. `extent` may be NULL. */
    PATHSHM_SELECT_UNDER = 1,
    PATHSHM_SELECT_BOX = 2,    /* the polygons that the box touches */
    PATHSHM_SELECT_CIRCLE = 3, /* or an upright cylinder of radius extent[0]; extent[2] is unused */
    PATHSHM_SELECT_LINK = 4 /* the link with the nearest end within `extent`, which may be NULL */
};

/* Writes nodes in ascending order. `*count` is how many there are, perhaps 0, also with
 * PATHSHM_SHORT_BUFFER. The answer does not depend on edits. */
PATHSHM_API pathshm_status pathshm_mesh_select(pathshm *cache, unsigned what, const double at[3],
                                               const double extent[3], pathshm_node *nodes,
                                               size_t capacity, size_t *count);

/* ---- Reading a mesh back -------------------------------------------------------------------- */

typedef struct pathshm_mesh_info {
    uint32_t polygons;    /* nodes 0 to polygons - 1 */
    uint32_t links;       /* the nodes after them */
    uint32_t loose_links; /* those with an end that is not on the mesh; no path takes them */
    uint32_t portals;     /* stretches of edge that two polygons share */
    double low[3], high[3];
    double reach[3]; /* the default: 2, 4, 2, or more on a mesh for a taller agent */
    uint64_t reserved[6];
} pathshm_mesh_info;

/* PATHSHM_BAD_ARGUMENT if the map is no mesh, like every pathshm_mesh_ call. */
PATHSHM_API pathshm_status pathshm_mesh_get_info(pathshm *cache, pathshm_mesh_info *info);

#define PATHSHM_MAX_POLYGON_VERTICES 64

enum {                        /* pathshm_polygon.flags */
    PATHSHM_POLYGON_LINK = 1, /* an off-mesh link, from its first vertex to its second */
    PATHSHM_POLYGON_ONE_WAY = 2,
    PATHSHM_POLYGON_LOOSE = 4
};

typedef struct pathshm_polygon {
    uint32_t flags;
    uint32_t area;    /* as in its file */
    uint32_t user_id; /* a link's */
    uint32_t vertex_count;
    double vertices[PATHSHM_MAX_POLYGON_VERTICES][3];
    uint64_t reserved[4];
} pathshm_polygon;

/* A polygon or a link. pathshm_get_node() gives its state. */
PATHSHM_API pathshm_status pathshm_mesh_get_polygon(pathshm *cache, pathshm_node node,
                                                    pathshm_polygon *polygon);

#ifdef __cplusplus
}
#endif

#endif
