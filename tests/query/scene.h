/* A random map under edits, and the options that one query brings to it. */
#ifndef PATHSHM_TESTS_QUERY_SCENE_H
#define PATHSHM_TESTS_QUERY_SCENE_H

#include "support/world.h"

#include <stdlib.h>

typedef struct scene {
    rng random;
    world shared;
    pathshm *cache;
    pathshm_view *view;
    pathshm_node *path; /* room for any */

    /* Drawn by scene_next(). */
    pathshm_node from, to, avoid[6];
    pathshm_options options;
    world seen;   /* the map as those options show it */
    bool settled; /* nothing is stale, and nothing is private */
} scene;

static inline void scene_open(scene *at, int number, unsigned kind) {
    static const uint32_t region_sizes[] = {0, 4, 12, 1, 700};
    *at = (scene){.random = rng_seeded((uint64_t)number)};
    at->shared = world_random_any(&at->random, kind);
    at->seen = world_copy(&at->shared);
    at->cache = world_cache(&at->shared, region_sizes[number / WORLD_KINDS % 5]);
    at->path = malloc(at->shared.count * sizeof *at->path);
    ASSERT_STATUS(pathshm_view_create(at->cache, &at->view), PATHSHM_OK);
}

static inline void scene_close(scene *at) {
    pathshm_view_destroy(at->view);
    pathshm_detach(at->cache);
    world_free(&at->shared);
    world_free(&at->seen);
    free(at->path);
}

/* Often close to `near`. */
static inline pathshm_node scene_node(scene *at, pathshm_node near) {
    pathshm_node node = near + rng_below(&at->random, 7) - 3;
    node += (rng_below(&at->random, 7) - 3) * at->shared.width;
    bool fits = node < at->shared.count && rng_below(&at->random, 3);
    return fits ? node : world_random_node(&at->shared, &at->random);
}

static inline void scene_lay_view(scene *at) {
    pathshm_view_clear(at->view);
    at->options.view = at->view;
    for (uint32_t edits = 1 + rng_below(&at->random, 8); edits--;) {
        pathshm_edit edit = world_random_edit(&at->seen, &at->random, scene_node(at, at->to));
        /* A view can't take a shared cover away. */
        edit.action = edit.action == PATHSHM_UNCOVER ? PATHSHM_BLOCK : edit.action;
        ASSERT_STATUS(pathshm_view_apply(at->cache, at->view, &edit, 1), PATHSHM_OK);
        world_apply(&at->seen, &edit, 1);
    }
}

static inline void scene_avoid(scene *at) {
    at->options.avoid = at->avoid;
    at->options.avoid_count = 1 + rng_below(&at->random, 6);
    for (size_t i = 0; i < at->options.avoid_count; i++) {
        at->avoid[i] = scene_node(at, i % 2 ? at->from : at->to);
        at->seen.spots[at->avoid[i]].blocked |= at->avoid[i] != at->from;
    }
}

/* Edits the map, perhaps repairs it, and draws two ends and options. */
static inline void scene_next(scene *at) {
    rng *random = &at->random;
    at->from = world_random_node(&at->shared, random);
    at->to =
        rng_below(random, 4) ? world_random_node(&at->shared, random) : scene_node(at, at->from);
    pathshm_edit edit = world_random_edit(&at->shared, random, at->to);
    world_edit(&at->shared, at->cache, &edit, 1);
    bool repaired = rng_below(random, 3), leaves = rng_below(random, 8) == 0;
    if (leaves && rng_below(random, 2))
        world_edit_node(&at->shared, at->cache, PATHSHM_COVER, 0, at->from);
    if (repaired)
        ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
    world_free(&at->seen);
    at->seen = world_copy(&at->shared);
    at->options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    if (rng_below(random, 4) == 0)
        scene_lay_view(at);
    if (rng_below(random, 4) == 0)
        scene_avoid(at);
    if (leaves) {
        at->options.flags |= PATHSHM_LEAVE_BLOCKED_START;
        at->seen.spots[at->from].blocked = false;
        at->seen.spots[at->from].covers = 0;
    }
    at->settled = repaired && !leaves && !at->options.view && !at->options.avoid;
}

static inline pathshm_status scene_path(scene *at, pathshm_result *result) {
    return pathshm_path(at->cache, at->from, at->to, &at->options, at->path, at->shared.count,
                        result);
}

/* A limit that is near `cost`, on either side, and that no path's cost equals. */
static inline double scene_limit(scene *at, double cost) {
    return (isfinite(cost) ? floor(cost) : 20) + rng_below(&at->random, 3) * 0.97 - (cost >= 1) +
           0.00731;
}

/* The path must be legal and free of loops. Returns its cost in the model. */
static inline double assert_walkable(const world *model, const pathshm_node *path,
                                     pathshm_node from, const pathshm_result *result) {
    ck_assert(path[0] == from && path[result->length - 1] == result->end);
    bool loops = repeats_a_node(model, path, result->length);
    double cost = world_walk(model, path, result->length);
    ck_assert_msg(!loops && isfinite(cost), "%u to %u loops or is illegal", from, result->end);
    return cost;
}

#define ASSERT_COST(cost, wanted) \
    ck_assert_msg(costs_agree(cost, wanted), "the cost is %f, expected %f", cost, wanted)

#endif
