/* What a batch of edits does to the states, and what it refuses. */
#include "support/caches.h"

#include <stdlib.h>

#define EDIT(action, value, node) \
    { PATHSHM_##action, value, node, 0, 0 }

/* Cell 3 is a wall, and 11 a shut door. */
static world yard(void) {
    return world_drawn("...#..../.4.+..../...#..../...#....", 8, NULL, NULL);
}

static pathshm_node_state state_of(pathshm *cache, pathshm_node node) {
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_node(cache, NULL, node, &state), PATHSHM_OK);
    return state;
}

static uint64_t apply_one(pathshm *cache, pathshm_edit edit) {
    uint64_t version = UINT64_MAX;
    ASSERT_DONE(pathshm_apply(cache, &edit, 1, &version), pathshm_last_error(cache));
    return version;
}

START_TEST(a_state_reads_back_with_its_three_parts_independent) {
    world model = yard();
    pathshm *cache = world_cache(&model, 4);
    ck_assert(state_of(cache, 3).wall && state_of(cache, 11).blocked && !state_of(cache, 9).stale);
    pathshm_edit edits[] = {EDIT(BLOCK, 0, 9), EDIT(BLOCK, 0, 9), EDIT(COVER, 0, 9),
                            EDIT(SET_COST, 200, 9)};
    world_edit(&model, cache, edits, 4);
    pathshm_node_state state = state_of(cache, 9);
    ck_assert(!state.open && state.blocked && state.covers == 1 && state.stale);
    ck_assert(state.cost == 200 && state.built_cost == 4 && state.x == 1 && state.y == 1);
    world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, 9);
    ck_assert(!state_of(cache, 9).open && !state_of(cache, 9).blocked);
    world_edit_node(&model, cache, PATHSHM_UNCOVER, 0, 9);
    ck_assert(state_of(cache, 9).open && state_of(cache, 9).cost == 200);
    repair_and_check(cache);
    ck_assert(!state_of(cache, 9).stale);
    assert_states_match(&model, cache);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(removing_one_of_two_overlapping_buildings_leaves_the_other) {
    world model = world_grid(6, 4, 8);
    pathshm *cache = world_cache(&model, 4);
    pathshm_edit buildings[] = {{PATHSHM_COVER, 0, 1, 2, 4}, {PATHSHM_COVER, 0, 2, 2, 4}};
    world_edit(&model, cache, buildings, 2);
    ck_assert_uint_eq(state_of(cache, 8).covers, 2);
    for (size_t i = 0; i < 2; i++) {
        ASSERT_STATUS(pathshm_reachable(cache, 0, 5, NULL), PATHSHM_UNREACHABLE);
        buildings[i].action = PATHSHM_UNCOVER;
        world_edit(&model, cache, &buildings[i], 1);
        ck_assert(state_of(cache, 7).open && state_of(cache, 8).open == i);
    }
    ck_assert(world_verify(&model, cache, 0, 5, NULL).cost == 5);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(covers_count_up_to_their_limit) {
    enum {
        MOST = 32767
    };

    world model = yard();
    pathshm *cache = world_cache(&model, 0);
    pathshm_edit *covers = calloc(MOST, sizeof *covers);
    for (size_t i = 0; i < MOST; i++)
        covers[i].action = PATHSHM_COVER;
    world_edit(&model, cache, covers, MOST);
    ASSERT_STATUS(pathshm_apply(cache, covers, 1, NULL), PATHSHM_TOO_LARGE);
    ASSERT_CONTAINS(pathshm_last_error(cache), "32767");
    assert_states_match(&model, cache);
    free(covers);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(random_rectangles_match_the_model_with_any_queue) {
    static const uint16_t actions[] = {PATHSHM_BLOCK, PATHSHM_UNBLOCK, PATHSHM_SET_COST,
                                       PATHSHM_UNBLOCK};
    rng random = rng_seeded((uint64_t)_i);
    world model = world_random_grid(&random, (unsigned)_i);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = _i % 2 ? 1 : 0;
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    for (int round = 0; round < 10; round++) {
        pathshm_edit edits[3];
        for (size_t i = 0; i < 3; i++) {
            uint32_t x = rng_below(&random, model.width - 1), y = rng_below(&random, model.height);
            edits[i].action = actions[rng_below(&random, 4)];
            edits[i].value = (uint16_t)(1 + rng_below(&random, 255));
            edits[i].node = y * model.width + x;
            edits[i].width = 2 + rng_below(&random, model.width - x - 1);
            edits[i].height = 1 + rng_below(&random, model.height - y);
        }
        world_edit(&model, cache, edits, 3);
        if (round % 2)
            repair_and_check(cache);
        assert_cache_matches(&model, cache, &random);
    }
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_batch_longer_than_the_queue_loses_nothing) {
    rng random = rng_seeded(1);
    world model = world_grid(80, 80, 8);
    pathshm *cache = world_cache(&model, 0);
    repair_and_check(cache);
    ck_assert_uint_lt(stats_of(cache).queue_size, model.count);
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_SET_COST, 3, 0, 80, 80}, 1);
    ck_assert_uint_eq(stats_of(cache).pending_edits, model.count);
    assert_cache_matches(&model, cache, &random);
    repair_and_check(cache);
    ck_assert_uint_eq(stats_of(cache).queue_laps, 1);
    assert_cache_matches(&model, cache, &random);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

static const struct {
    pathshm_edit edit;
    pathshm_status status;
    const char *cause;
} REFUSALS[] = {
    {EDIT(UNBLOCK, 0, 3), PATHSHM_BAD_NODE, "3,0 is a wall"},
    {{PATHSHM_UNBLOCK, 0, 3, 1, 1}, PATHSHM_BAD_NODE, "--open-walls"},
    {EDIT(BLOCK, 0, 32), PATHSHM_BAD_NODE, "off the map"},
    {EDIT(BLOCK, 0, PATHSHM_NO_NODE), PATHSHM_BAD_NODE, "off the map"},
    {EDIT(UNCOVER, 0, 2), PATHSHM_BAD_ARGUMENT, "2,0 is not covered"},
    {{PATHSHM_UNCOVER, 0, 1, 2, 1}, PATHSHM_BAD_ARGUMENT, "2,0 is not covered"},
    {EDIT(SET_COST, 0, 2), PATHSHM_BAD_ARGUMENT, "between 1 and 255"},
    {EDIT(SET_COST, 256, 2), PATHSHM_BAD_ARGUMENT, "between 1 and 255"},
    {{0, 0, 2, 0, 0}, PATHSHM_BAD_ARGUMENT, "action"},
    {{6, 0, 2, 0, 0}, PATHSHM_BAD_ARGUMENT, "action"},
    {{PATHSHM_BLOCK, 0, 2, 3, 0}, PATHSHM_BAD_ARGUMENT, "no cells"},
    {{PATHSHM_BLOCK, 0, 6, 3, 1}, PATHSHM_BAD_NODE, "runs off"},
    {{PATHSHM_BLOCK, 0, 8, 1, 4}, PATHSHM_BAD_NODE, "runs off"},
    {{PATHSHM_BLOCK, 0, 9, UINT32_MAX, UINT32_MAX}, PATHSHM_BAD_NODE, "runs off"},
};

START_TEST(one_bad_edit_refuses_the_whole_batch) {
    world model = yard();
    pathshm *cache = world_cache(&model, 4);
    pathshm_edit edits[] = {EDIT(UNBLOCK, 0, 11), EDIT(COVER, 0, 1), REFUSALS[_i].edit,
                            EDIT(BLOCK, 0, 0)};
    ASSERT_STATUS(pathshm_apply(cache, edits, 4, NULL), REFUSALS[_i].status);
    ASSERT_CONTAINS(pathshm_last_error(cache), REFUSALS[_i].cause);
    assert_states_match(&model, cache);
    ck_assert_uint_eq(stats_of(cache).version + stats_of(cache).stale_regions, 0);
    world_edit(&model, cache, edits, 2);
    assert_states_match(&model, cache);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_rectangle_needs_a_grid) {
    world model = world_graph(9);
    pathshm *cache = world_cache(&model, 0);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 0, 2, 2}, 1, NULL),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "needs a grid");
    ASSERT_STATUS(pathshm_apply(cache, NULL, 1, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_apply(NULL, NULL, 0, NULL), PATHSHM_BAD_ARGUMENT);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(edits_that_change_nothing_succeed_and_make_no_work) {
    world model = yard();
    pathshm *cache = world_cache(&model, 4);
    pathshm_edit edits[] = {EDIT(BLOCK, 0, 3),   EDIT(UNCOVER, 0, 3), EDIT(BLOCK, 0, 11),
                            EDIT(UNBLOCK, 0, 0), EDIT(COVER, 0, 1),   EDIT(UNCOVER, 0, 1),
                            EDIT(BLOCK, 0, 2),   EDIT(UNBLOCK, 0, 2), EDIT(SET_COST, 4, 9)};
    uint64_t version = 1;
    ASSERT_STATUS(pathshm_apply(cache, NULL, 0, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_apply(cache, edits, sizeof edits / sizeof *edits, &version), PATHSHM_OK);
    ck_assert_uint_eq(version + stats_of(cache).stale_regions, 0);
    assert_states_match(&model, cache);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(sync_waits_for_its_version_only) {
    world model = yard();
    const char *name = world_build(&model, NULL);
    pathshm *cache = test_attach(name, PATHSHM_WRITE), *reader = test_attach(name, PATHSHM_READ);
    ASSERT_STATUS(pathshm_sync(reader, PATHSHM_LATEST, 0), PATHSHM_OK);
    uint64_t first = apply_one(cache, (pathshm_edit)EDIT(UNBLOCK, 0, 11));
    ASSERT_STATUS(pathshm_sync(reader, first, 0), PATHSHM_TIMEOUT);
    repair_and_check(cache);
    uint64_t second = apply_one(cache, (pathshm_edit)EDIT(BLOCK, 0, 0));
    ck_assert(first > 0 && second > first && stats_of(reader).version == second);
    ck_assert_uint_eq(apply_one(cache, (pathshm_edit)EDIT(BLOCK, 0, 0)), second);
    ASSERT_STATUS(pathshm_sync(reader, first, 0), PATHSHM_OK);
    ASSERT_STATUS(pathshm_sync(reader, second, 0.01), PATHSHM_TIMEOUT);

    pid_t repairer = start_repairer(cache);
    uint64_t third = apply_one(cache, (pathshm_edit)EDIT(SET_COST, 9, 1));
    ASSERT_STATUS(pathshm_sync(reader, third, 60), PATHSHM_OK);
    ck_assert(stats_of(reader).repaired_version == third && !stats_of(reader).stale_regions);
    end_child(repairer);
    apply_one(cache, (pathshm_edit)EDIT(UNBLOCK, 0, 0));
    ASSERT_STATUS(pathshm_sync(reader, PATHSHM_LATEST, 60), PATHSHM_NO_REPAIRER);
    ASSERT_CONTAINS(pathshm_last_error(reader), "pathshm-repair");
    pathshm_detach(reader);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_rectangle_of_hexagons_goes_by_columns_and_rows) {
    world model = world_grid(5, 6, 6);
    model.hex = PATHSHM_HEX_ODD_R + _i;
    pathshm *cache = world_cache(&model, 0);
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 1, 4, 6}, 1);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 29, 2, 1}, 1, NULL),
                  PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_reachable(cache, 0, 25, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_reachable(cache, 0, 29, NULL), PATHSHM_GOAL_BLOCKED);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_rectangle_of_hexagons_goes_by_columns_and_rows, 0, 4);
    tcase_add_test(tests, a_state_reads_back_with_its_three_parts_independent);
    tcase_add_test(tests, removing_one_of_two_overlapping_buildings_leaves_the_other);
    tcase_add_test(tests, covers_count_up_to_their_limit);
    tcase_add_loop_test(tests, random_rectangles_match_the_model_with_any_queue, 0, GRID_KINDS);
    tcase_add_test(tests, a_batch_longer_than_the_queue_loses_nothing);
    tcase_add_loop_test(tests, one_bad_edit_refuses_the_whole_batch, 0,
                        sizeof REFUSALS / sizeof *REFUSALS);
    tcase_add_test(tests, a_rectangle_needs_a_grid);
    tcase_add_test(tests, edits_that_change_nothing_succeed_and_make_no_work);
    tcase_add_test(tests, sync_waits_for_its_version_only);
}
