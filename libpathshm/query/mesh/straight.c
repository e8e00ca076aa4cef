/* The queries on a mesh that only walk straight lines: a ray, and a held path. */
#include "base/status.h"
#include "query/mesh/ray.h"
#include "query/stamp.h"

pathshm_status pathshm_mesh_raycast(pathshm *cache, const double from[3], const double to[3],
                                    const pathshm_options *options, pathshm_hit *hit) {
    mesh_trip trip;
    if (hit)
        *hit = (pathshm_hit){.place.node = PATHSHM_NO_NODE};
    TRY(trip_begin(&trip, cache, to && hit, from, options));
    TRY(check_triple(to, false, trip.query.error));
    pathshm_status status;
    do {
        status = trip_check_start(&trip);
        if (status == PATHSHM_OK)
            status = ray_cast(&trip, vec_sub(vec_of(to), trip.mesh->origin), hit);
    } while (query_runs_again(&trip.query, &status));
    return status;
}

static bool is_link_end(const navmesh *mesh, uint32_t link, vec at) {
    index_range ends = face_corners(mesh, link);
    return vec_distance(vertex_at(mesh, ends.next[0]), at) <= mesh->climb ||
           vec_distance(vertex_at(mesh, ends.next[1]), at) <= mesh->climb;
}

/* A corner without a node is looked for. So is one that is not where its node is, as after a caller
 * has kept it in floats. */
static pathshm_status spot_of(const mesh_trip *trip, const pathshm_place *corner, mesh_spot *spot) {
    const navmesh *mesh = trip->mesh;
    if (corner->node == PATHSHM_NO_NODE)
        return trip_place(trip, corner->at, spot);
    TRY(graph_check_node(&trip->query.shared->map, corner->node, trip->query.error));
    TRY(check_triple(corner->at, false, trip->query.error));
    *spot = (mesh_spot){vec_sub(vec_of(corner->at), mesh->origin), corner->node};
    bool is_there = face_is_link(mesh, spot->face)
                        ? is_link_end(mesh, spot->face, spot->at)
                        : level_distance(surface_clamp(mesh, spot->face, spot->at), spot->at) <=
                              4 * mesh->tolerance;
    return is_there ? PATHSHM_OK : trip_place(trip, corner->at, spot);
}

static pathshm_status walk_corners(mesh_trip *trip, const pathshm_place *corners, size_t length,
                                   size_t *cut) {
    mesh_spot from = trip->start, to;
    *cut = 0;
    if (!face_ground(trip, from.face))
        return PATHSHM_CUT;
    for (*cut = 1; *cut < length; ++*cut, from = to) {
        TRY(spot_of(trip, &corners[*cut], &to));
        if (to.face == NO_FACE)
            return PATHSHM_CUT;
        /* A link is no line over the ground: what counts is the way on from its end. */
        if (face_is_link(trip->mesh, from.face))
            from.at = to.at;
        pathshm_status status = ray_joins(trip, from, to, UINT8_MAX);
        /* A vertex may also belong to a polygon that meets the path's own nowhere else. */
        if (status == PATHSHM_CUT && corners[*cut].node == PATHSHM_NO_NODE &&
            !face_is_link(trip->mesh, from.face))
            status = ray_arrives(trip, from, &to);
        TRY(status);
    }
    return PATHSHM_OK;
}

pathshm_status pathshm_mesh_check_path(pathshm *cache, const pathshm_place *corners, size_t length,
                                       const pathshm_options *options, uint64_t *stamp,
                                       size_t *cut) {
    mesh_trip trip;
    bool complete = cut && (corners || !length);
    pathshm_status status = trip_open(&trip, cache, complete, options);
    if (!cache || !complete)
        return status;
    *cut = 0;
    /* Before any complaint, since the old map's nodes and views need not fit the new one. */
    if (stamp && *stamp && (*stamp & ~STAMP_GROUND) != stamp_of_map(cache->shared))
        return PATHSHM_CUT;
    if (status != PATHSHM_OK || length == 0)
        return status;
    mesh_spot start;
    TRY(spot_of(&trip, corners, &start));
    if (start.face == NO_FACE)
        return PATHSHM_CUT;
    TRY(trip_start_at(&trip, start));
    /* A stamp vouches for the corners, but not for the way from where the walker now is. */
    if (stamp && *stamp & 1 && *stamp == query_stamp(&trip.query)) {
        TRY(walk_corners(&trip, corners, corners->node == PATHSHM_NO_NODE ? MIN(length, 2) : 1,
                         cut));
        *cut = length;
        return PATHSHM_OK;
    }
    do
        status = walk_corners(&trip, corners, length, cut);
    while (query_runs_again(&trip.query, &status));
    if (status == PATHSHM_OK && stamp)
        *stamp = query_stamp(&trip.query);
    return status;
}
