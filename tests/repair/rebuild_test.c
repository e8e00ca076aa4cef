/* Repair against a rebuild, by each method, and the cases that random batches rarely find. */
#include "cache/handle.h"
#include "repair/repairer.h"
#include "support/caches.h"

enum {
    METHODS = 3
};

static pathshm *repairing_cache(const world *model, uint32_t region_size, repair_method method) {
    pathshm *cache = world_cache(model, region_size);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    cache->repairer->state.reviser.method = method;
    return cache;
}

/* A cache that is built from the edited map has the same regions, so it must have the same bits. */
static void assert_equals_rebuild(const world *model, pathshm *cache, uint32_t region_size) {
    world edited = world_copy(model);
    for (pathshm_node node = 0; node < edited.count; node++)
        edited.spots[node].blocked |= edited.spots[node].covers != 0;
    pathshm *rebuilt = world_cache(&edited, region_size);
    assert_same_derived(cache, rebuilt);
    pathshm_detach(rebuilt);
    world_free(&edited);
}

START_TEST(mixed_batches_give_the_bits_of_a_rebuild) {
    rng random = rng_seeded(_i);
    repair_method method = _i / WORLD_KINDS % METHODS;
    uint32_t region_size = (uint32_t[]){0, 3, 150}[(_i + _i / WORLD_KINDS / METHODS) % 3];
    world model = world_random(&random, _i);
    pathshm *cache = repairing_cache(&model, region_size, method);
    for (int round = 0; round < 40; round++) {
        pathshm_node near = world_random_node(&model, &random);
        pathshm_edit edits[120];
        size_t count = 1 + rng_below(&random, round % 8 ? 4 : 120);
        for (size_t i = 0; i < count; i++) {
            edits[i] = world_random_edit(&model, &random, i < 4 ? near : PATHSHM_NO_NODE);
            world_apply(&model, &edits[i], 1);
        }
        ASSERT_STATUS(pathshm_apply(cache, edits, count, NULL), PATHSHM_OK);
        repair_and_check(cache);
    }
    assert_equals_rebuild(&model, cache, region_size);
    pathshm_stats stats = stats_of(cache);
    ck_assert(method != REPAIR_BY_SEARCH || stats.entries_searched);
    ck_assert(method != REPAIR_BY_FILL || (!stats.entries_searched && stats.regions_refilled));
    pathshm_detach(cache);
    world_free(&model);
}

/* Cuts of over 64 nodes need more than one word in each set. */
START_TEST(wide_regions_give_the_bits_of_a_rebuild) {
    rng random = rng_seeded(_i);
    world model = world_grid(150, 140, 8);
    for (pathshm_node node = 0; node < model.count; node++)
        model.spots[node].wall = rng_below(&random, 100) < 2;
    if (_i % 2) {
        pathshm_node from = world_random_node(&model, &random);
        world_add_arc(&model, from, world_random_node(&model, &random), 3);
    }
    pathshm *cache = repairing_cache(&model, 0, _i / 2 ? REPAIR_QUICKEST : REPAIR_BY_SEARCH);
    for (int round = 0; round < 30; round++) {
        pathshm_edit edit = world_random_edit(&model, &random, PATHSHM_NO_NODE);
        world_edit(&model, cache, &edit, 1);
        if (round % 3)
            ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
        if (round % 5 == 0)
            world_verify(&model, cache, world_random_node(&model, &random), edit.node, NULL);
    }
    assert_equals_rebuild(&model, cache, 0);
    pathshm_detach(cache);
    world_free(&model);
}

static void add_both_ways(world *model, pathshm_node a, pathshm_node b, double weight) {
    world_add_arc(model, a, b, weight);
    world_add_arc(model, b, a, weight);
}

START_TEST(a_block_and_a_new_way_in_one_batch) {
    enum {
        S,
        U,
        Y,
        Z,
        DOOR,
        NODES
    };

    world model = world_graph(NODES);
    const pathshm_arc arcs[] = {{S, U, 2}, {U, Y, 2},      {Y, Z, 1},
                                {S, Z, 4}, {S, DOOR, 0.5}, {DOOR, Y, 0.5}};
    for (size_t i = 0; i < COUNT_OF(arcs); i++)
        (_i & 1 ? add_both_ways : world_add_arc)(&model, arcs[i].from, arcs[i].to, arcs[i].weight);
    model.spots[DOOR].blocked = true;
    pathshm *cache = repairing_cache(&model, 1 + _i / 2, REPAIR_BY_SEARCH);
    world_edit(&model, cache,
               (pathshm_edit[]){{PATHSHM_BLOCK, 0, U, 0, 0}, {PATHSHM_UNBLOCK, 0, DOOR, 0, 0}}, 2);
    repair_and_check(cache);
    ck_assert_double_eq(world_verify(&model, cache, S, Z, NULL).cost, 2);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(nodes_joined_at_no_cost_do_not_explain_each_other) {
    enum {
        S,
        U,
        X,
        Y,
        NODES
    };

    world model = world_graph(NODES);
    (_i & 1 ? add_both_ways : world_add_arc)(&model, S, U, 1);
    (_i & 1 ? add_both_ways : world_add_arc)(&model, U, X, 1);
    add_both_ways(&model, X, Y, 0);
    pathshm *cache = repairing_cache(&model, 1 + _i / 2, REPAIR_BY_SEARCH);
    world_edit_node(&model, cache, PATHSHM_BLOCK, 0, U);
    repair_and_check(cache);
    ASSERT_STATUS(pathshm_reachable(cache, S, X, NULL), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_reachable(cache, S, Y, NULL), PATHSHM_UNREACHABLE);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_tied_route_made_dearer_is_not_returned) {
    pathshm_node start, goal;
    world model = world_drawn("........./S#######G/.........", 8, &start, &goal);
    pathshm *cache = repairing_cache(&model, 4, REPAIR_QUICKEST);
    for (pathshm_node node = _i * 2 * model.width, end = node + model.width; node < end; node++) {
        world_edit_node(&model, cache, PATHSHM_SET_COST, 9, node);
        ck_assert_double_eq(world_verify(&model, cache, start, goal, NULL).cost, 10);
        repair_and_check(cache);
        ck_assert_double_eq(world_verify(&model, cache, start, goal, NULL).cost, 10);
        world_edit_node(&model, cache, PATHSHM_SET_COST, 1, node);
        repair_and_check(cache);
    }
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_lapped_queue_loses_nothing) {
    rng random = rng_seeded(_i);
    world model = world_random(&random, _i);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = 4;
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    repair_and_check(cache);
    /* This leaves regions stale whose arcs are as they were, and then overwrites the evidence. */
    world_edit_node(&model, cache, PATHSHM_BLOCK, 0, 0);
    world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, 0);
    edit_randomly(&model, cache, &random, 20);
    repair_and_check(cache);
    ASSERT_STATUS(pathshm_sync(cache, PATHSHM_LATEST, 0), PATHSHM_OK);
    pathshm_stats stats = stats_of(cache);
    ck_assert_uint_eq(stats.queue_laps, 1);
    assert_equals_rebuild(&model, cache, 0);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, mixed_batches_give_the_bits_of_a_rebuild, 0,
                        2 * METHODS * WORLD_KINDS);
    tcase_add_loop_test(tests, wide_regions_give_the_bits_of_a_rebuild, 0, 4);
    tcase_add_loop_test(tests, a_block_and_a_new_way_in_one_batch, 0, 10);
    tcase_add_loop_test(tests, nodes_joined_at_no_cost_do_not_explain_each_other, 0, 8);
    tcase_add_loop_test(tests, a_tied_route_made_dearer_is_not_returned, 0, 2);
    tcase_add_loop_test(tests, a_lapped_queue_loses_nothing, 0, WORLD_KINDS);
}
