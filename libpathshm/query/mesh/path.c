/* The queries that find a path on a mesh.
 *
 * A straight line over ground of cost 1 can't be beaten. Otherwise the exact query finds the
 * cheapest way by points, from every point of the start's polygon to every point of the goal's, and
 * the faces that it crosses are the corridor in which the path is pulled taut. */
#include "base/status.h"
#include "query/exact.h"
#include "query/mesh/corridor.h"
#include "query/mesh/ray.h"
#include "query/stamp.h"

#include <math.h>
#include <stdlib.h>

typedef struct finding {
    bool wants_path; /* and its cost */
    mesh_spot end;
    double cost;
    size_t target;
} finding;

static terminals terminals_at(const navmesh *mesh, mesh_spot end, uint8_t ground, terminal *items) {
    size_t count = 0;
    vec at = vec_scale(vec_sub(end.at, mesh->low), mesh->unit);
    for (point_walk walk = face_points(mesh, end.face); next_point(mesh, &walk);) {
        const int32_t *near = point_of(mesh, walk.node)->at;
        double length = vec_distance(at, (vec){near[0], near[1], near[2]});
        items[count++] = (terminal){walk.node, (uint32_t)MIN(length, FACE_SPAN) * ground};
    }
    return (terminals){items, count};
}

static pathshm_status go_straight(mesh_trip *trip, finding *found) {
    trip->query.source = PATHSHM_SOURCE_LINE;
    found->cost = vec_distance(trip->start.at, found->end.at) * trip->start_ground;
    return corridor_from_ray(trip, found->end.at) ? PATHSHM_OK : FAIL_MEMORY(trip->query.error);
}

static pathshm_status go_by_points(mesh_trip *trip, uint8_t end_ground, finding *found) {
    terminals starts =
        terminals_at(trip->mesh, trip->start, trip->start_ground, trip->work->terminals[0]);
    terminals goals = terminals_at(trip->mesh, found->end, end_ground, trip->work->terminals[1]);
    if (!starts.count || !goals.count)
        return PATHSHM_UNREACHABLE;
    TRY(exact_route_between(&trip->query, starts, goals, found->wants_path));
    if (found->wants_path && !corridor_from_route(trip, found->end, &found->cost))
        return FAIL_MEMORY(trip->query.error);
    return PATHSHM_OK;
}

static pathshm_status try_going(mesh_trip *trip, finding *found) {
    const navmesh *mesh = trip->mesh;
    mesh_spot start = trip->start, end = found->end;
    uint8_t end_ground = end.face == NO_FACE ? 0 : face_ground(trip, end.face);
    if (!end_ground)
        return PATHSHM_GOAL_BLOCKED;
    if (face_at(mesh, start.face)->island != face_at(mesh, end.face)->island) {
        trip->query.source = PATHSHM_SOURCE_MATRIX;
        return PATHSHM_UNREACHABLE;
    }
    pathshm_status status = trip->start_ground == 1 ? ray_joins(trip, start, end, 1) : PATHSHM_CUT;
    if (status != PATHSHM_CUT)
        return status == PATHSHM_OK ? go_straight(trip, found) : status;
    status = go_by_points(trip, end_ground, found);
    /* Within one costly polygon, the way round by cheaper ones may or may not be worth it. */
    if (start.face != end.face || status < 0 ||
        (status == PATHSHM_OK && found->cost < vec_distance(start.at, end.at) * trip->start_ground))
        return status;
    trip->work->ray.count = 0;
    return go_straight(trip, found);
}

/* To found->end, whatever it costs. A polygon that an edit closes between the search and the funnel
 * has no cost left to read, so that trip is made again where no edit can reach. */
static pathshm_status go(mesh_trip *trip, finding *found) {
    trip->work->met_closed_face = false;
    pathshm_status status = try_going(trip, found);
    if (!trip->work->met_closed_face || trip->query.overlay)
        return status;
    TRY(query_use_mirror(&trip->query));
    status = try_going(trip, found);
    trip->query.source = PATHSHM_SOURCE_SEARCH;
    return status;
}

static face_welcome if_on_island(const void *context, uint32_t polygon) {
    const mesh_trip *trip = context;
    bool same =
        face_at(trip->mesh, polygon)->island == face_at(trip->mesh, trip->start.face)->island;
    return same && face_ground(trip, polygon) ? FACE_PREFERRED : FACE_REFUSED;
}

static face_welcome if_marked(const void *context, uint32_t polygon) {
    const mesh_trip *trip = context;
    return trip->work->marks[polygon] == trip->work->mark ? FACE_PREFERRED : FACE_REFUSED;
}

static bool is_cut_off(pathshm_status status) {
    return status == PATHSHM_UNREACHABLE || status == PATHSHM_GOAL_BLOCKED;
}

/* The nearest open spot of the island can usually be reached. If edits or one-way links prevent
 * that, a flood tells what can. Should an edit then close the way, the path stays where it is. */
static pathshm_status go_near(mesh_trip *trip, vec goal, finding *found) {
    const place_index *index = trip->query.shared->map.place_index;
    vec anywhere = {INFINITY, INFINITY, INFINITY};
    found->end = surface_nearest(trip->mesh, index, goal, anywhere, if_on_island, trip);
    pathshm_status status = go(trip, found);
    if (is_cut_off(status)) {
        TRY(trip_flood(trip, INFINITY));
        found->end = surface_nearest(trip->mesh, index, goal, anywhere, if_marked, trip);
        status = go(trip, found);
    }
    if (is_cut_off(status)) {
        found->end = trip->start;
        trip->work->ray.count = 0;
        status = go_straight(trip, found);
    }
    return status == PATHSHM_OK ? PATHSHM_PARTIAL : status;
}

static bool is_found(pathshm_status status) {
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

static bool is_over_limit(const mesh_trip *trip, double cost) {
    return cost > trip->query.options.max_cost * (1 + 1e-12);
}

static pathshm_status go_to(mesh_trip *trip, const double to[3], finding *found) {
    bool partial = trip->query.options.flags & PATHSHM_ALLOW_PARTIAL;
    TRY(trip_place(trip, to, &found->end));
    TRY(trip_check_start(trip));
    mesh_spot goal = found->end;
    if (!partial && is_over_limit(trip, vec_distance(trip->start.at, goal.at)) &&
        goal.face != NO_FACE && face_ground(trip, goal.face))
        return PATHSHM_OVER_LIMIT;
    pathshm_status status = go(trip, found);
    if (partial && is_cut_off(status))
        status = go_near(trip, goal.at, found);
    return is_found(status) && is_over_limit(trip, found->cost) ? PATHSHM_OVER_LIMIT : status;
}

static pathshm_status find(mesh_trip *trip, const double to[3], finding *found) {
    pathshm_status status;
    do
        status = go_to(trip, to, found);
    while (query_runs_again(&trip->query, &status));
    return status;
}

static pathshm_status deliver(mesh_trip *trip, pathshm_status status, const finding *found,
                              pathshm_place *corners, size_t capacity, pathshm_result *result) {
    result->source = trip->query.source;
    result->expanded = trip->query.expanded;
    if (!is_found(status))
        return status;
    result->cost = found->cost;
    result->end = found->end.face;
    result->target = found->target;
    result->length = corridor_write(trip, corners, capacity);
    result->stamp = query_stamp(&trip->query);
    return result->length > capacity ? PATHSHM_SHORT_BUFFER : status;
}

pathshm_status pathshm_mesh_path(pathshm *cache, const double from[3], const double to[3],
                                 const pathshm_options *options, pathshm_place *corners,
                                 size_t capacity, pathshm_result *result) {
    mesh_trip trip;
    finding found = {.wants_path = true};
    if (!result)
        return trip_open(&trip, cache, false, options);
    *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    TRY(trip_begin(&trip, cache, to && (corners || !capacity), from, options));
    return deliver(&trip, find(&trip, to, &found), &found, corners, capacity, result);
}

pathshm_status pathshm_mesh_distance(pathshm *cache, const double from[3], const double to[3],
                                     const pathshm_options *options, double *cost) {
    mesh_trip trip;
    finding found = {.wants_path = true};
    TRY(trip_begin(&trip, cache, to && cost, from, options));
    pathshm_status status = find(&trip, to, &found);
    if (is_found(status))
        *cost = found.cost;
    return status;
}

pathshm_status pathshm_mesh_reachable(pathshm *cache, const double from[3], const double to[3],
                                      const pathshm_options *options) {
    mesh_trip trip;
    TRY(trip_begin(&trip, cache, to != NULL, from, options));
    finding found = {.wants_path = trip.query.options.max_cost < PATHSHM_NO_LIMIT};
    return find(&trip, to, &found);
}

static int compare_targets(const void *a, const void *b) {
    const mesh_target *left = a, *right = b;
    return left->least != right->least
               ? (left->least > right->least) - (left->least < right->least)
               : (left->index > right->index) - (left->index < right->index);
}

/* Those that are open, the nearest in a straight line first. */
static pathshm_status place_targets(mesh_trip *trip, const double *targets, size_t count) {
    mesh_workspace *work = trip->work;
    work->targets.count = 0;
    for (size_t i = 0; i < count; i++) {
        mesh_spot spot;
        TRY(trip_place(trip, targets + 3 * i, &spot));
        mesh_target target = {spot, vec_distance(trip->start.at, spot.at), i};
        if (spot.face != NO_FACE && face_ground(trip, spot.face) &&
            !ARRAY_PUSH(work->targets, target))
            return FAIL_MEMORY(trip->query.error);
    }
    if (work->targets.count)
        qsort(work->targets.items, work->targets.count, sizeof(mesh_target), compare_targets);
    return PATHSHM_OK;
}

/* No path beats the straight line, so most targets need no query. */
static pathshm_status go_to_nearest(mesh_trip *trip, const double *targets, size_t count,
                                    finding *best) {
    TRY(place_targets(trip, targets, count));
    TRY(trip_check_start(trip));
    const mesh_target *next = trip->work->targets.items;
    size_t left = trip->work->targets.count;
    pathshm_status verdict = count && !left ? PATHSHM_GOAL_BLOCKED : PATHSHM_UNREACHABLE;
    bool holds_best = false;
    for (best->cost = INFINITY; left && next->least <= best->cost; next++, left--) {
        if (is_over_limit(trip, next->least)) {
            verdict = verdict == PATHSHM_OK ? verdict : PATHSHM_OVER_LIMIT;
            break;
        }
        finding found = {true, next->spot, 0, next->index};
        pathshm_status status = go(trip, &found);
        if (status != PATHSHM_OK && !is_cut_off(status))
            return status;
        holds_best =
            status == PATHSHM_OK &&
            (found.cost < best->cost || (found.cost == best->cost && found.target < best->target));
        if (holds_best) {
            *best = found;
            verdict = PATHSHM_OK;
        }
    }
    if (verdict == PATHSHM_OK && !holds_best)
        verdict = go(trip, best);
    return verdict == PATHSHM_OK && is_over_limit(trip, best->cost) ? PATHSHM_OVER_LIMIT : verdict;
}

pathshm_status pathshm_mesh_nearest(pathshm *cache, const double from[3], const double *targets,
                                    size_t count, const pathshm_options *options,
                                    pathshm_place *corners, size_t capacity,
                                    pathshm_result *result) {
    mesh_trip trip;
    finding found = {.wants_path = true};
    if (!result)
        return trip_open(&trip, cache, false, options);
    *result = (pathshm_result){.end = PATHSHM_NO_NODE};
    bool complete = (corners || !capacity) && (targets || !count);
    TRY(trip_begin(&trip, cache, complete, from, options));
    if (trip.query.options.flags & PATHSHM_ALLOW_PARTIAL)
        return FAIL(trip.query.error, PATHSHM_BAD_ARGUMENT,
                    "there is no partial path to many targets");
    pathshm_status status;
    do
        status = go_to_nearest(&trip, targets, count, &found);
    while (query_runs_again(&trip.query, &status));
    return deliver(&trip, status, &found, corners, capacity, result);
}
