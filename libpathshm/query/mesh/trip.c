#include "query/mesh/trip.h"

#include "base/status.h"
#include "cache/view.h"
#include "query/workspace.h"

#include <math.h>

#define FAR_AWAY 1e100 /* its square is still a number */

pathshm_status check_is_mesh(const graph *map, pathshm_error *error) {
    if (map->mesh)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "this needs a navigation mesh, and the map is a %s",
                is_grid(map) ? "grid" : "graph");
}

pathshm_status check_triple(const double at[3], bool is_extent, pathshm_error *error) {
    if (is_extent ? at[0] >= 0 && at[1] >= 0 && at[2] >= 0
                  : fabs(at[0]) < FAR_AWAY && fabs(at[1]) < FAR_AWAY && fabs(at[2]) < FAR_AWAY)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "%g,%g,%g is no %s", at[0], at[1], at[2],
                is_extent ? "reach or extent, which can't be below 0" : "position");
}

vec reach_or_default(const navmesh *mesh, const double given[3]) {
    return given && (given[0] != 0 || given[1] != 0 || given[2] != 0)
               ? vec_of(given)
               : (vec){mesh->reach, 2 * mesh->reach, mesh->reach};
}

pathshm_status trip_open(mesh_trip *trip, pathshm *cache, bool complete,
                         const pathshm_options *options) {
    query_context *query = &trip->query;
    TRY(query_open(query, cache, complete, options));
    TRY(check_is_mesh(&query->shared->map, query->error));
    if (query->options.mode != PATHSHM_EXACT || query->options.range != 0)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT, "a mesh has neither B* nor a range");
    TRY(check_triple(query->options.reach, true, query->error));
    trip->mesh = query->shared->map.mesh;
    trip->work = query->work->mesh;
    trip->reach = reach_or_default(trip->mesh, query->options.reach);
    /* The limit is on the taut path, which is shorter than the way by points. */
    query->limit = NO_PATH;
    return query_lay(query, (node_set){NULL, 0});
}

/* On the edge between an open polygon and a closed one, a walker stands in the open. */
static face_welcome prefer_open(const void *trip, uint32_t polygon) {
    return face_ground(trip, polygon) ? FACE_PREFERRED : FACE_ACCEPTED;
}

pathshm_status trip_place(const mesh_trip *trip, const double at[3], mesh_spot *spot) {
    TRY(check_triple(at, false, trip->query.error));
    *spot =
        surface_nearest(trip->mesh, trip->query.shared->map.place_index,
                        vec_sub(vec_of(at), trip->mesh->origin), trip->reach, prefer_open, trip);
    return PATHSHM_OK;
}

pathshm_status trip_start_at(mesh_trip *trip, mesh_spot start) {
    const pathshm_options *options = &trip->query.options;
    trip->start = start;
    if (start.face == NO_FACE)
        return PATHSHM_START_BLOCKED;
    if (options->avoid_count || (options->view && options->view->avoided.count) ||
        options->flags & (PATHSHM_LEAVE_BLOCKED_START | PATHSHM_LEAVE_BLOCKED_AREA))
        return query_lay(&trip->query, (node_set){&trip->start.face, 1});
    return PATHSHM_OK;
}

pathshm_status trip_begin(mesh_trip *trip, pathshm *cache, bool complete, const double from[3],
                          const pathshm_options *options) {
    mesh_spot start;
    TRY(trip_open(trip, cache, complete && from, options));
    TRY(trip_place(trip, from, &start));
    return trip_start_at(trip, start);
}

pathshm_status trip_flood(mesh_trip *trip, double radius) {
    const navmesh *mesh = trip->mesh;
    mesh_workspace *work = trip->work;
    vec centre = trip->start.at;
    clear_marks(work);
    work->marks[trip->start.face] = work->mark;
    work->nodes.items[0] = trip->start.face;
    work->nodes.count = 1;
    for (size_t i = 0; i < work->nodes.count; i++) {
        index_range sides = face_sides(mesh, work->nodes.items[i]);
        for (; sides.next != sides.end; sides.next++) {
            uint32_t side = *sides.next, face = face_beyond(mesh, side);
            if (work->marks[face] == work->mark || !face_ground(trip, face) ||
                !side_is_passable(mesh, side))
                continue;
            vec near = level_nearest(side_left(mesh, side), side_right(mesh, side), centre);
            if (level_distance_squared(near, centre) > radius * radius)
                continue;
            work->marks[face] = work->mark;
            if (!ARRAY_PUSH(work->nodes, face))
                return FAIL_MEMORY(trip->query.error);
        }
    }
    return PATHSHM_OK;
}
