#include "query/local/mirror.h"

#include "map/grid/lanes.h"
#include "query/local/node_walk.h"
#include "segment/change.h"

#include <stdlib.h>

/* Following one change takes about as long as copying this many nodes. */
enum {
    NODES_PER_CHANGE = 64
};

static uint8_t usual_ground(const pathshm_profile *profile) {
    uint8_t cost = 0;
    for (size_t value = 1; !cost && value < COUNT_OF(profile->costs); value++)
        cost = profile->costs[value];
    return cost;
}

bool mirror_allocate(mirror *copy, const segment *shared, const layer *original) {
    const graph *map = &shared->map;
    *copy = (mirror){.shared = shared, .original = original};
    copy->ground = calloc(map->facts.node_limit, sizeof *copy->ground);
    if (!is_grid(map))
        return copy->ground;
    copy->lanes = calloc(lane_words(map), sizeof *copy->lanes);
    return copy->ground && copy->lanes &&
           planes_allocate(&copy->planes, map, usual_ground(original->profile));
}

void mirror_free(mirror *copy) {
    free((void *)copy->ground);
    free((void *)copy->lanes);
    planes_free(&copy->planes);
    *copy = (mirror){0};
}

/* Each node's byte is one that it had meanwhile, which is all that a reader needs. Stretches of
 * zeros that are already there are not written, so their pages are never made. */
__attribute__((no_sanitize("thread"))) static void copy_sparsely(void *to, const void *from,
                                                                 size_t bytes) {
    typedef uint64_t racing_word __attribute__((may_alias, aligned(1)));
    size_t at = 0;
    for (; at + sizeof(racing_word) <= bytes; at += sizeof(racing_word)) {
        uint64_t word = *(const volatile racing_word *)((const char *)from + at);
        racing_word *own = (racing_word *)((char *)to + at);
        if (word || *own)
            *own = word;
    }
    for (; at < bytes; at++)
        ((char *)to)[at] = ((const volatile char *)from)[at];
}

bool mirror_follow(mirror *copy, uint64_t version, void (*renew)(void *context, pathshm_node node),
                   void *context) {
    const graph *map = &copy->shared->map;
    uint64_t last = copy->version;
    copy->terrain = layer_terrain(copy->shared, copy->original);
    copy->terrain.ground = copy->ground;
    copy->terrain.lanes = copy->lanes;
    copy->version = version;
    if (copy->is_filled &&
        (version == last ||
         (version - last <= map->facts.node_limit / NODES_PER_CHANGE + NODES_PER_CHANGE &&
          visit_changed_nodes(copy->shared, copy->original, last, version, renew, context))))
        return true;
    copy->is_filled = true;
    copy->revision++;
    if (is_grid(map) && map->facts.node_count < map->facts.node_limit / NODES_PER_CHANGE) {
        for (node_walk walk = {.map = map}; next_node(&walk);)
            mirror_renew(copy, walk.node, mirror_original(copy, walk.node));
        return false;
    }
    copy_sparsely((void *)copy->ground, (const void *)copy->original->ground,
                  map->facts.node_limit);
    if (is_grid(map)) {
        copy_sparsely((void *)copy->lanes, (const void *)copy->original->lanes,
                      lane_words(map) * sizeof *copy->lanes);
        planes_fill(&copy->planes, map, (const uint8_t *)copy->ground);
    }
    return false;
}

void mirror_renew(mirror *copy, pathshm_node node, uint8_t ground) {
    const graph *map = copy->terrain.map;
    uint8_t old = ground_at(&copy->terrain, node);
    atomic_store_explicit(&copy->ground[node], ground, memory_order_relaxed);
    copy->revision++;
    if (is_grid(map)) {
        planes_update(&copy->planes, grid_cell(map, node), old, ground);
        lanes_update(copy->lanes, &copy->terrain, node);
    }
}
