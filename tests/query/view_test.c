/* Views, nodes to avoid and blocked starts, against Dijkstra. */
#include "cache/view.h"
#include "query/scene.h"

START_TEST(private_edits_add_to_shared_ones) {
    scene at;
    scene_open(&at, _i, _i);
    for (int round = 0; round < 60; round++) {
        scene_next(&at);
        world_verify(&at.seen, at.cache, at.from, at.to, &at.options);
        world_verify(&at.shared, at.cache, at.from, at.to, NULL);
    }
    scene_close(&at);
}

static pathshm_view *view_with(pathshm *cache, const pathshm_edit *edits, size_t count) {
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_apply(cache, view, edits, count), PATHSHM_OK);
    return view;
}

START_TEST(a_door_shut_in_one_view_is_open_to_others) {
    world model = world_drawn("S.G", 8, NULL, NULL);
    pathshm *cache = world_cache(&model, 0);
    pathshm_view *a = view_with(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 1, 0, 0}, 1);
    pathshm_view *b = view_with(cache, NULL, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = a;
    ASSERT_STATUS(pathshm_reachable(cache, 0, 2, &options), PATHSHM_UNREACHABLE);
    options.view = b;
    ck_assert_double_eq(world_verify(&model, cache, 0, 2, &options).cost, 2);
    ck_assert_double_eq(world_verify(&model, cache, 0, 2, NULL).cost, 2);
    pathshm_view_destroy(a);
    pathshm_view_destroy(b);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_views_cost_outlasts_a_shared_rise_past_it) {
    world model = world_drawn("...../.###./.....", 4, NULL, NULL);
    pathshm *cache = world_cache(&model, 2);
    pathshm_edit mud = {PATHSHM_SET_COST, 2, 2, 0, 0};
    pathshm_view *view = view_with(cache, &mud, 1);
    world_edit_node(&model, cache, PATHSHM_SET_COST, 9, 2);
    repair_and_check(cache);
    ck_assert_double_eq(world_verify(&model, cache, 0, 4, NULL).cost, 8);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = view;
    world_apply(&model, &mud, 1);
    ck_assert_double_eq(world_verify(&model, cache, 0, 4, &options).cost, 5);
    pathshm_view_destroy(view);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_thousand_views_take_under_ten_megabytes) {
    enum {
        ALLOCATOR_OVERHEAD = 3 * 32
    };

    rng random = rng_seeded(0);
    world model = world_grid(200, 200, 8);
    pathshm *cache = world_cache(&model, 0);
    size_t bytes = 0;
    for (int i = 0; i < 1000; i++) {
        pathshm_edit edits[20];
        for (int j = 0; j < 20; j++)
            edits[j] = (pathshm_edit){PATHSHM_BLOCK, 0, world_random_node(&model, &random), 0, 0};
        pathshm_view *view = view_with(cache, edits, 20);
        bytes += sizeof *view + ALLOCATOR_OVERHEAD + view->patches.capacity * sizeof(table_slot);
        pathshm_view_destroy(view);
    }
    ck_assert_uint_lt(bytes, 10000000);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, private_edits_add_to_shared_ones, 0, 2 * ALL_KINDS);
    tcase_add_test(tests, a_door_shut_in_one_view_is_open_to_others);
    tcase_add_test(tests, a_views_cost_outlasts_a_shared_rise_past_it);
    tcase_add_test(tests, a_thousand_views_take_under_ten_megabytes);
}
