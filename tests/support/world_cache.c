/* Holding a cache against the oracle. */
#include "support/world.h"

#include <stdlib.h>

static void add_ways(const world *model, pathshm_map *map) {
    pathshm_error error;
    for (size_t i = 0; i < model->arc_count; i++) {
        pathshm_arc arc = model->arcs[i];
        if (arc.weight == PATHSHM_CLOSED && arc.from != arc.to)
            ASSERT_DONE(pathshm_map_close_step(map, arc.from, arc.to, &error), error.message);
        arc.weight = arc.weight == PATHSHM_CLOSED ? model->built_arcs[i].weight : arc.weight;
        if (pathshm_map_add_arcs(map, &arc, 1, &error) != PATHSHM_OK)
            ck_abort_msg("%s", error.message);
    }
    for (pathshm_node node = 0, around[8]; node < model->count; node++)
        for (size_t i = model->fences[node].now ? world_neighbours(model, node, around) : 0; i--;)
            if (model->fences[node].now & world_fence_bit(model, node, around[i]))
                ASSERT_DONE(pathshm_map_close_step(map, node, around[i], &error), error.message);
}

pathshm_map *world_map(const world *model) {
    pathshm_map *map;
    pathshm_error error;
    ASSERT_DONE(model->width ? pathshm_map_grid(model->width, model->height, NULL, &map, &error)
                             : pathshm_map_graph(model->count, 0, &map, &error),
                error.message);
    for (pathshm_node node = 0; node < model->count; node++) {
        const spot *at = &model->spots[node];
        if (at->wall || at->cost != 1)
            ASSERT_DONE(pathshm_map_set_cost(map, node, at->wall ? 0 : at->cost, &error),
                        error.message);
        if (at->blocked && !at->wall)
            ASSERT_DONE(pathshm_map_set_door(map, node, &error), error.message);
    }
    add_ways(model, map);
    if (model->positions)
        ASSERT_DONE(pathshm_map_set_positions(map, model->positions, &error), error.message);
    return map;
}

static pathshm_build_options with_rules(const world *model, pathshm_build_options options) {
    options.moves = model->moves;
    options.corners = model->corners;
    options.hex = model->hex;
    options.diagonal = model->diagonal;
    options.flags |= model->one_way ? PATHSHM_BUILD_ONE_WAY : 0;
    return options;
}

pathshm_build_options world_options(const world *model) {
    return with_rules(model, (pathshm_build_options)PATHSHM_BUILD_OPTIONS_INIT);
}

const char *world_build(const world *model, const pathshm_build_options *options) {
    pathshm_build_options chosen = options ? with_rules(model, *options) : world_options(model);
    const char *name = test_cache_name();
    pathshm_map *map = world_map(model);
    pathshm_error error;
    ASSERT_DONE(pathshm_build(name, map, &chosen, &error), error.message);
    pathshm_map_destroy(map);
    return name;
}

pathshm *test_attach(const char *name, unsigned access) {
    pathshm *cache;
    pathshm_error error;
    ASSERT_DONE(pathshm_attach(name, access, &cache, &error), error.message);
    return cache;
}

pathshm *world_cache(const world *model, uint32_t region_size) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = region_size;
    return test_attach(world_build(model, &options), PATHSHM_WRITE);
}

void world_edit(world *model, pathshm *cache, const pathshm_edit *edits, size_t count) {
    ASSERT_DONE(pathshm_apply(cache, edits, count, NULL), pathshm_last_error(cache));
    world_apply(model, edits, count);
}

void world_edit_node(world *model, pathshm *cache, unsigned action, unsigned value,
                     pathshm_node node) {
    world_edit(model, cache, &(pathshm_edit){(uint16_t)action, (uint16_t)value, node, 0, 0}, 1);
}

void world_edit_arcs(world *model, pathshm *cache, const pathshm_arc_edit *edits, size_t count) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.arc_edits = edits;
    batch.arc_edit_count = count;
    ASSERT_DONE(pathshm_apply_batch(cache, &batch, NULL), pathshm_last_error(cache));
    world_apply_arcs(model, edits, count);
}

void world_edit_random_arc(world *model, pathshm *cache, rng *random) {
    pathshm_arc_edit edit = world_random_arc_edit(model, random);
    world_edit_arcs(model, cache, &edit, 1);
}

bool repeats_a_node(const world *model, const pathshm_node *path, size_t length) {
    bool *seen = calloc(model->count, sizeof *seen), repeats = false;
    for (size_t i = 0; i < length; i++) {
        repeats |= seen[path[i]];
        seen[path[i]] = true;
    }
    free(seen);
    return repeats;
}

pathshm_result world_verify(const world *model, pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options) {
    double best = world_shortest(model, from, to), distance = INFINITY;
    pathshm_status wanted = !world_is_open(model, from) ? PATHSHM_START_BLOCKED
                            : !world_is_open(model, to) ? PATHSHM_GOAL_BLOCKED
                            : isfinite(best)            ? PATHSHM_OK
                                                        : PATHSHM_UNREACHABLE;
    pathshm_node *path = malloc(model->count * sizeof *path), next = PATHSHM_NO_NODE;
    pathshm_result result;
    pathshm_status got[] = {pathshm_path(cache, from, to, options, path, model->count, &result),
                            pathshm_distance(cache, from, to, options, &distance),
                            pathshm_next_step(cache, from, to, options, &next),
                            pathshm_reachable(cache, from, to, options)};
    for (size_t i = 0; i < 4; i++)
        ck_assert_msg(got[i] == wanted, "%u to %u, call %zu: %s, expected %s", from, to, i,
                      pathshm_status_name(got[i]), pathshm_status_name(wanted));
    if (wanted == PATHSHM_OK) {
        double walked = world_walk(model, path, result.length);
        ck_assert_msg(costs_agree(result.cost, best) && costs_agree(walked, best) &&
                          distance == result.cost,
                      "%u to %u by %s: cost %f, walked %f, distance %f, shortest %f", from, to,
                      pathshm_source_name(result.source), result.cost, walked, distance, best);
        ck_assert(path[0] == from && path[result.length - 1] == to && result.end == to);
        ck_assert_msg(!repeats_a_node(model, path, result.length), "%u to %u has a loop", from, to);
        ck_assert_msg(from == to        ? next == to
                      : next == path[1] ? true
                                        : costs_agree(world_step(model, from, next) +
                                                          world_shortest(model, next, to),
                                                      best),
                      "%u to %u: the next step %u is off every shortest path", from, to, next);
    } else {
        result.cost = INFINITY;
    }
    free(path);
    return result;
}

pathshm_stats stats_of(pathshm *cache) {
    pathshm_stats stats;
    ASSERT_DONE(pathshm_get_stats(cache, &stats), pathshm_last_error(cache));
    return stats;
}

void repair_and_check(pathshm *cache) {
    pathshm_check_report report;
    ASSERT_DONE(pathshm_repair(cache), pathshm_last_error(cache));
    ASSERT_DONE(pathshm_check(cache, 0, &report), pathshm_last_error(cache));
    pathshm_stats stats = stats_of(cache);
    ck_assert_uint_eq(report.regions_skipped + stats.stale_regions + stats.pending_edits, 0);
}
