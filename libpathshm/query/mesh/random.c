/* A random point near a start. Each polygon that the flood finds offers the part of its box that is
 * within the circle's box. A point is drawn evenly from all of those, until one lies in both its
 * polygon and the circle, so every such point is as likely. */
#include "base/status.h"
#include "query/mesh/trip.h"

#include <math.h>

enum {
    DRAWS = 1000 /* then what can be reached is next to nothing, and the start serves */
};

typedef struct level_box {
    vec low, high;
} level_box;

/* SplitMix64, from 0 up to 1. */
static double draw(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static level_box offered_box(const mesh_trip *trip, uint32_t face, double radius) {
    vec low = {INFINITY, 0, INFINITY}, high = {-INFINITY, 0, -INFINITY}, centre = trip->start.at;
    for (index_range corners = face_corners(trip->mesh, face); corners.next != corners.end;) {
        vec at = vertex_at(trip->mesh, *corners.next++);
        low = (vec){MIN(low.x, at.x), 0, MIN(low.z, at.z)};
        high = (vec){MAX(high.x, at.x), 0, MAX(high.z, at.z)};
    }
    return (level_box){{MAX(low.x, centre.x - radius), 0, MAX(low.z, centre.z - radius)},
                       {MIN(high.x, centre.x + radius), 0, MIN(high.z, centre.z + radius)}};
}

/* The first whose running total is above `share` of the whole. */
static size_t pick(const double *totals, size_t count, double share) {
    size_t low = 0, high = count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (totals[middle] > share * totals[count - 1])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static pathshm_status choose(mesh_trip *trip, double radius, uint64_t random_seed,
                             pathshm_place *place) {
    const navmesh *mesh = trip->mesh;
    mesh_workspace *work = trip->work;
    TRY(trip_check_start(trip));
    TRY(trip_flood(trip, radius));
    if (!ARRAY_RESERVE(work->weights, work->nodes.count))
        return FAIL_MEMORY(trip->query.error);
    double total = 0;
    for (size_t i = 0; i < work->nodes.count; i++) {
        level_box box = offered_box(trip, work->nodes.items[i], radius);
        vec size = vec_sub(box.high, box.low);
        if (!face_is_link(mesh, work->nodes.items[i]) && size.x > 0 && size.z > 0)
            total += size.x * size.z;
        work->weights.items[i] = total;
    }
    *place = place_of(mesh, trip->start.at, trip->start.face);
    for (unsigned i = 0; total > 0 && i < DRAWS; i++) {
        uint32_t face =
            work->nodes.items[pick(work->weights.items, work->nodes.count, draw(&random_seed))];
        level_box box = offered_box(trip, face, radius);
        vec at = {vec_between(box.low, box.high, draw(&random_seed)).x, 0, 0};
        at.z = vec_between(box.low, box.high, draw(&random_seed)).z;
        if (!face_is_link(mesh, face) && level_distance(at, trip->start.at) <= radius &&
            level_distance_squared(surface_clamp(mesh, face, at), at) == 0) {
            *place = place_of(mesh, surface_drop(mesh, face, at), face);
            break;
        }
    }
    return PATHSHM_OK;
}

pathshm_status pathshm_mesh_random_point(pathshm *cache, const double from[3], double radius,
                                         uint64_t random_seed, const pathshm_options *options,
                                         pathshm_place *place) {
    mesh_trip trip;
    TRY(trip_begin(&trip, cache, place != NULL, from, options));
    if (!(radius >= 0))
        return FAIL(trip.query.error, PATHSHM_BAD_ARGUMENT, "the radius is %g; it can't be below 0",
                    radius);
    pathshm_status status;
    do
        status = choose(&trip, radius, random_seed, place);
    while (query_runs_again(&trip.query, &status));
    return status;
}
