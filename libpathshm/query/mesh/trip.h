/* One query on a mesh, from its start. Positions in here are the mesh's own, without its origin. */
#ifndef PATHSHM_QUERY_MESH_TRIP_H
#define PATHSHM_QUERY_MESH_TRIP_H

#include "query/mesh/workspace.h"
#include "query/query.h"

typedef struct mesh_trip {
    query_context query;
    const navmesh *mesh;
    mesh_workspace *work;
    vec reach;
    mesh_spot start;
    uint8_t start_ground;
} mesh_trip;

/* PATHSHM_BAD_ARGUMENT, described, unless the map is a mesh. */
pathshm_status check_is_mesh(const graph *map, pathshm_error *error);

/* Likewise unless all three are finite, and with `is_extent`, unless none is below 0. */
pathshm_status check_triple(const double at[3], bool is_extent, pathshm_error *error);

/* `given` unless it is NULL or all 0, and then the mesh's default. */
vec reach_or_default(const navmesh *mesh, const double given[3]);

/* Like query_begin(), but the start is still to be set. The trip must not be copied. */
pathshm_status trip_open(mesh_trip *trip, pathshm *cache, bool complete,
                         const pathshm_options *options);

/* Moves a caller's position on to the mesh. `spot->face` is NO_FACE if that is out of reach. */
pathshm_status trip_place(const mesh_trip *trip, const double at[3], mesh_spot *spot);

/* Sets the start, which the options may hold open. PATHSHM_START_BLOCKED if it is off the mesh. */
pathshm_status trip_start_at(mesh_trip *trip, mesh_spot start);

/* The three above in turn. `from` is one of the pointers that must not be NULL. */
pathshm_status trip_begin(mesh_trip *trip, pathshm *cache, bool complete, const double from[3],
                          const pathshm_options *options);

static inline uint8_t face_ground(const mesh_trip *trip, uint32_t face) {
    return ground_at(&trip->query.terrain, face);
}

/* Reads the start's ground, which each attempt does afresh. */
static inline pathshm_status trip_check_start(mesh_trip *trip) {
    trip->start_ground = face_ground(trip, trip->start.face);
    return trip->start_ground ? PATHSHM_OK : PATHSHM_START_BLOCKED;
}

static inline pathshm_place place_of(const navmesh *mesh, vec at, uint32_t face) {
    at = vec_add(at, mesh->origin);
    return (pathshm_place){{at.x, at.y, at.z}, face, 0};
}

/* Marks the faces that can be reached from the start by portals within `radius` of it, and lists
 * them in the workspace's nodes. */
pathshm_status trip_flood(mesh_trip *trip, double radius);

#endif
