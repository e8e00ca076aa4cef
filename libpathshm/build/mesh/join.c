/* Finding where polygons meet, from their geometry alone: the links that Detour saves can't be
 * trusted, and other formats have none.
 *
 * Neighbours run along their shared edge in opposite directions. Most share both its vertices. The
 * edges that are left are compared with those nearby, and the stretch where two lie on one line is
 * a portal if their heights agree. Each end of that stretch is a vertex of one of them. */
#include "base/status.h"
#include "build/mesh/parts.h"
#include "build/places.h"

#include <math.h>
#include <stdlib.h>

#define BORDER_GAP 0.01     /* Detour's, between the edges of two tiles */
#define GAP_PER_LENGTH 1e-3 /* elsewhere, of the mean edge: what rounding in a text file leaves */

enum {
    PORTALS_PER_EDGE = 16,      /* on average; more means heaps of polygons in one place */
    COMPARISONS_PER_EDGE = 4096 /* likewise */
};

typedef struct edge {
    uint32_t from, to, polygon;
    uint8_t kind;
    bool joined;
} edge;

typedef struct joiner {
    place_search search;
    mesh_parts *parts;
    ARRAY(edge) edges;
    uint32_t current;
    double gaps[EDGE_BORDER + 1], steps[EDGE_BORDER + 1]; /* by kind: sideways, and in height */
    uint64_t comparisons_left;
    pathshm_status status;
} joiner;

static void refuse_heap(joiner *job, const edge *one) {
    vec at = vec_add(part_vertex(job->parts, one->from), job->parts->header.origin);
    job->status =
        FAIL(job->parts->error, PATHSHM_TOO_LARGE,
             "too many polygons lie on top of each other, as near %g,%g,%g", at.x, at.y, at.z);
}

static void add_portal(joiner *job, const edge *one, const edge *other, uint32_t right,
                       uint32_t left) {
    mesh_portal portal = {{one->polygon, other->polygon}, {right, left}, 0};
    if (job->parts->portals.count > PORTALS_PER_EDGE * job->parts->corners.count)
        refuse_heap(job, one);
    else if (!ARRAY_PUSH(job->parts->portals, portal))
        job->status = FAIL_MEMORY(job->parts->error);
}

static uint64_t ends_key(const edge *one) {
    return (uint64_t)MIN(one->from, one->to) << 32 | MAX(one->from, one->to);
}

/* By their ends, and those that run up before those that run down. */
static int compare_edges(const void *a, const void *b) {
    const edge *left = a, *right = b;
    uint64_t keys[2] = {ends_key(left), ends_key(right)};
    if (keys[0] != keys[1])
        return compare_u64(&keys[0], &keys[1]);
    return left->from != right->from ? compare_u32(&left->from, &right->from)
                                     : compare_u32(&left->polygon, &right->polygon);
}

static void join_twins(joiner *job) {
    edge *edges = job->edges.items, *end = edges + job->edges.count;
    qsort(edges, job->edges.count, sizeof *edges, compare_edges);
    for (edge *first = edges, *down, *after; first < end; first = after) {
        for (down = first; down < end && down->from == first->from && down->to == first->to;)
            down++;
        for (after = down; after < end && ends_key(after) == ends_key(first);)
            after++;
        for (edge *one = first; one < down; one++)
            for (edge *other = down; other < after && job->status == PATHSHM_OK; other++)
                if (one->kind != EDGE_BORDER && other->kind != EDGE_BORDER &&
                    one->polygon != other->polygon) {
                    add_portal(job, one, other, one->from, one->to);
                    one->joined = other->joined = true;
                }
    }
    job->edges.count = 0;
    for (const edge *one = edges; one < end; one++)
        if (!one->joined && one->kind != EDGE_TWIN)
            edges[job->edges.count++] = *one;
}

/* Detour joins two tiles' edges if they cross, or come near enough at either end. */
static bool heights_agree(edge_kind kind, const double apart[2], double step) {
    bool near[2] = {fabs(apart[0]) <= step, fabs(apart[1]) <= step};
    return kind == EDGE_BORDER ? near[0] || near[1] || apart[0] * apart[1] < 0 : near[0] && near[1];
}

static void join_if_along(place_search *search, uint32_t number) {
    joiner *job = (joiner *)search;
    const edge *one = &job->edges.items[job->current], *other = &job->edges.items[number];
    if (job->status == PATHSHM_OK && job->comparisons_left-- == 0)
        refuse_heap(job, one);
    if (job->status != PATHSHM_OK || number <= job->current || one->kind != other->kind ||
        one->polygon == other->polygon)
        return;
    mesh_parts *parts = job->parts;
    vec a = part_vertex(parts, one->from), b = part_vertex(parts, one->to), along = vec_sub(b, a);
    vec c = part_vertex(parts, other->to), d = part_vertex(parts, other->from);
    double length = level_distance(a, b), gap = job->gaps[one->kind];
    double starts = level_dot(vec_sub(c, a), along) / length;
    double stops = level_dot(vec_sub(d, a), along) / length;
    if (fmin(stops, length) - fmax(starts, 0) < 2 * gap)
        return;
    uint32_t ends[2] = {starts > 0 ? other->to : one->from, stops < length ? other->from : one->to};
    double apart[2], widest = 0;
    for (unsigned i = 0; i < 2; i++) {
        vec at = part_vertex(parts, ends[i]);
        vec here = level_nearest(a, b, at), there = level_nearest(c, d, at);
        widest = fmax(widest, level_distance(here, there));
        apart[i] = here.y - there.y;
    }
    if (widest > gap || !heights_agree(one->kind, apart, job->steps[one->kind]))
        return;
    /* A ray must not stop in the crack between two portals. */
    parts->header.tolerance = fmax(parts->header.tolerance, 2 * widest);
    add_portal(job, one, other, ends[0], ends[1]);
}

static place_box edge_box(const void *context, uint32_t number) {
    const joiner *job = context;
    vec a = part_vertex(job->parts, job->edges.items[number].from);
    vec b = part_vertex(job->parts, job->edges.items[number].to);
    return (place_box){{fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)},
                       {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}};
}

static void join_overlaps(joiner *job) {
    size_t bytes;
    place_index *index = places_build((uint32_t)job->edges.count, 1, edge_box, job, &bytes);
    if (!index)
        job->status = FAIL_MEMORY(job->parts->error);
    job->comparisons_left = COMPARISONS_PER_EDGE * (uint64_t)job->edges.count;
    for (; job->status == PATHSHM_OK && job->current < job->edges.count; job->current++) {
        place_box box = edge_box(job, job->current);
        edge_kind kind = job->edges.items[job->current].kind;
        if (box.low[0] == box.high[0] && box.low[2] == box.high[2])
            continue;
        job->search = (place_search){.within = INFINITY, .visit = join_if_along};
        for (unsigned axis = 0; axis < 3; axis++) {
            job->search.at[axis] = (box.low[axis] + box.high[axis]) / 2;
            job->search.reach[axis] =
                (box.high[axis] - box.low[axis]) / 2 + (axis == 1 ? job->steps : job->gaps)[kind];
        }
        places_search(index, &job->search);
    }
    free(index);
}

static bool list_edges(joiner *job, const soup *given) {
    const mesh_parts *parts = job->parts;
    double total = 0;
    for (uint32_t polygon = 0; polygon < given->polygons.count; polygon++) {
        uint32_t first = given->polygons.items[polygon].first_corner;
        for (uint32_t i = 0, count = given->polygons.items[polygon].corners; i < count; i++) {
            edge one = {parts->corners.items[first + i],
                        parts->corners.items[first + (i + 1) % count], polygon,
                        given->corners.items[first + i].edge, false};
            total += level_distance(part_vertex(parts, one.from), part_vertex(parts, one.to));
            if (one.kind != EDGE_WALL && one.from != one.to && !ARRAY_PUSH(job->edges, one))
                return false;
        }
    }
    double rounding = parts->header.tolerance, mean = total / (double)parts->corners.count;
    job->gaps[EDGE_FREE] = fmax(rounding, fmin(mean * GAP_PER_LENGTH, BORDER_GAP));
    job->gaps[EDGE_BORDER] = fmax(rounding, BORDER_GAP);
    job->steps[EDGE_FREE] = given->climb + job->gaps[EDGE_FREE];
    job->steps[EDGE_BORDER] = 2 * given->climb + rounding;
    return true;
}

pathshm_status parts_join(mesh_parts *parts, const soup *given) {
    joiner job = {.parts = parts};
    if (!list_edges(&job, given))
        job.status = FAIL_MEMORY(parts->error);
    if (job.status == PATHSHM_OK && job.edges.count)
        join_twins(&job);
    if (job.status == PATHSHM_OK)
        join_overlaps(&job);
    free(job.edges.items);
    return job.status;
}
