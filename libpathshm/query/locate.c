/* The open node that is nearest to a position. Of equals, the lowest wins. */
#include "base/status.h"
#include "query/mesh/trip.h"

#include <math.h>

typedef struct locator {
    place_search search;
    const map_terrain *terrain;
    pathshm_node best;
    double least; /* its distance, squared */
} locator;

static inline void offer(locator *job, pathshm_node node, vec at) {
    vec apart = vec_sub(at, vec_of(job->search.at));
    double squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
    const double *reach = job->search.reach;
    if (squared > job->least || (squared == job->least && node > job->best) ||
        fabs(apart.x) > reach[0] || fabs(apart.y) > reach[1] || fabs(apart.z) > reach[2] ||
        !ground_at(job->terrain, node))
        return;
    job->best = node;
    job->least = squared;
    /* The margin keeps rounding from hiding an equal. */
    job->search.within = __builtin_sqrt(squared) * (1 + 1e-12);
}

static void offer_node(place_search *search, uint32_t node) {
    locator *job = (locator *)search;
    offer(job, node, vec_of(job->terrain->map->positions + 3 * (size_t)node));
}

/* A column or row near `at` that is on the map. */
static uint32_t clamped(double at, uint32_t count) {
    return at > 0 ? at < count - 1 ? (uint32_t)at : count - 1 : 0;
}

/* Offers the cells within `radius` along both axes. Runs of 32 walls are passed over at once. */
static void offer_square(locator *job, double radius) {
    const graph *map = job->terrain->map;
    const double *at = job->search.at, *reach = job->search.reach;
    uint32_t width = map->facts.width;
    uint32_t left = clamped(at[0] - MIN(radius, reach[0]), width);
    uint32_t right = clamped(at[0] + MIN(radius, reach[0]), width);
    uint32_t bottom = clamped(at[1] + MIN(radius, reach[1]), map->facts.height);
    for (uint32_t y = clamped(at[1] - MIN(radius, reach[1]), map->facts.height); y <= bottom; y++)
        for (pathshm_node row = y * width, node = row + left; node <= row + right; node++) {
            uint32_t ahead = map->ranks[node / 32].bits >> node % 32;
            if (ahead & 1)
                offer(job, node, (vec){node - row, y, 0});
            else
                node = ahead ? node + (uint32_t)__builtin_ctz(ahead) - 1 : node | 31;
        }
}

/* A grid is its own index: squares of growing size, until one holds the circle of the best so far.
 */
static void search_grid(locator *job) {
    const graph_facts *facts = &job->terrain->map->facts;
    const double *at = job->search.at, *reach = job->search.reach;
    double gap = MAX(MAX(-at[0], at[0] - facts->width), MAX(-at[1], at[1] - facts->height));
    double furthest = MAX(MAX(at[0], facts->width - at[0]), MAX(at[1], facts->height - at[1]));
    furthest = MIN(furthest, MAX(reach[0], reach[1]));
    for (double growth = 1, radius = -1; radius < MIN(furthest, job->search.within); growth *= 2) {
        radius = MAX(gap, 0) + growth;
        radius = job->best == PATHSHM_NO_NODE ? radius : job->search.within;
        offer_square(job, radius);
    }
}

static face_welcome if_open(const void *terrain, uint32_t polygon) {
    return ground_at(terrain, polygon) ? FACE_PREFERRED : FACE_REFUSED;
}

pathshm_status pathshm_locate(pathshm *cache, const double at[3], const pathshm_options *options,
                              pathshm_place *place) {
    query_context query;
    if (!place)
        return query_open(&query, cache, false, options);
    *place = (pathshm_place){.node = PATHSHM_NO_NODE};
    TRY(query_open(&query, cache, at != NULL, options));
    const graph *map = &query.shared->map;
    if (!is_grid(map) && !map->place_index)
        return FAIL(query.error, PATHSHM_BAD_ARGUMENT,
                    "this graph has no coordinates, so no node is near a position");
    TRY(check_triple(at, false, query.error));
    TRY(check_triple(query.options.reach, true, query.error));
    TRY(query_lay(&query, (node_set){NULL, 0}));
    vec reach = vec_of(query.options.reach);
    if (reach.x == 0 && reach.y == 0 && reach.z == 0)
        reach = (vec){INFINITY, INFINITY, INFINITY};
    if (map->mesh) {
        mesh_spot spot =
            surface_nearest(map->mesh, map->place_index, vec_sub(vec_of(at), map->mesh->origin),
                            reach, if_open, &query.terrain);
        if (spot.face == NO_FACE)
            return PATHSHM_UNREACHABLE;
        *place = place_of(map->mesh, spot.at, spot.face);
        return PATHSHM_OK;
    }
    double z = map->facts.flags & GRAPH_HEIGHTS ? at[2] : 0;
    locator job = {{{at[0], at[1], z}, {reach.x, reach.y, reach.z}, INFINITY, offer_node},
                   &query.terrain,
                   PATHSHM_NO_NODE,
                   INFINITY};
    if (is_grid(map))
        search_grid(&job);
    else
        places_search(map->place_index, &job.search);
    if (job.best == PATHSHM_NO_NODE)
        return PATHSHM_UNREACHABLE;
    place->node = job.best;
    graph_position(map, job.best, place->at);
    return PATHSHM_OK;
}
