/* What a handle remembers of earlier paths never shows in a later one. */
#include "query/lookup/memo.h"
#include "query/stage.h"

enum {
    TRIPS = 400,
    OTHER_TRIPS = 6,
    OBSTACLES = 12
};

static void assert_as_if_new(const stage *at) {
    pathshm *fresh;
    ASSERT_STATUS(pathshm_clone(at->cache, &fresh), PATHSHM_OK);
    assert_same_reply(at, at->cache, fresh);
    pathshm_detach(fresh);
}

/* The map's own layer, each profile's, and each of those under the named view. */
static void choose_layer_number(stage *at, unsigned number) {
    unsigned profile = number % (PROFILES + 1);
    at->profile = profile ? &at->profiles[profile - 1] : NULL;
    pathshm_options_init(&at->options, sizeof at->options);
    at->options.profile = at->profile ? at->profile->name : NULL;
    at->options.named_view = number / (PROFILES + 1) % 2 ? "team" : NULL;
}

/* These maps are small, so the ring goes round many times and long paths outrun their share. */
START_TEST(many_trips_on_one_version) {
    stage at;
    stage_open(&at, _i);
    for (int i = 0; i < OBSTACLES; i++)
        stage_edit_view(&at);
    ASSERT_STATUS(pathshm_repair(at.cache), PATHSHM_OK);
    for (unsigned trip = 0; trip < TRIPS; trip++) {
        choose_layer_number(&at, rng_below(&at.random, 2 * (PROFILES + 1)));
        *(trip % 2 ? &at.from : &at.to) = stage_node(&at, trip % 2 ? at.from : at.to);
        assert_as_if_new(&at);
    }
    stage_close(&at);
}

/* Starts a new version, so that the path's legs lie past those that a first path overwrites. */
static reply reply_after_others(stage *at) {
    const pathshm_node from = at->from, to = at->to;
    world_edit_node(&at->shared, at->cache, PATHSHM_COVER, 0, from);
    world_edit_node(&at->shared, at->cache, PATHSHM_UNCOVER, 0, from);
    ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
    for (int other = 0; other < OTHER_TRIPS; other++) {
        at->from = world_random_node(&at->shared, &at->random);
        at->to = world_random_node(&at->shared, &at->random);
        free(reply_of(at, at->cache).path);
    }
    at->from = from;
    at->to = to;
    return reply_of(at, at->cache);
}

/* Another way often costs the same, so the entries on the path stay as they were. */
START_TEST(an_obstacle_on_the_last_path_is_seen) {
    stage at;
    stage_open(&at, _i);
    for (unsigned round = 0; round < 4 * OBSTACLES; round++) {
        if (round % 4 == 0) {
            choose_layer_number(&at, round / 4);
            at.from = world_random_node(&at.shared, &at.random);
            at.to = world_random_node(&at.shared, &at.random);
        }
        reply last = reply_after_others(&at);
        if (last.status == PATHSHM_OK && last.result.length > 2) {
            size_t step = 1 + rng_below(&at.random, (uint32_t)last.result.length - 2);
            pathshm_edit obstacle = {PATHSHM_BLOCK, 0, last.path[step], 0, 0};
            if (at.options.named_view) {
                at.views[0].edits[at.views[0].edit_count++] = obstacle;
                edit_named_view(at.cache, &obstacle);
            } else {
                world_edit(&at.shared, at.cache, &obstacle, 1);
            }
        }
        free(last.path);
        ASSERT_STATUS(pathshm_repair(at.cache), PATHSHM_OK);
        assert_as_if_new(&at);
        world seen = stage_seen(&at);
        world_verify(&seen, at.cache, at.from, at.to, &at.options);
        world_free(&seen);
    }
    stage_close(&at);
}

static void remember(entry_memo *memo, piece entry, uint32_t steps) {
    uint32_t first = memo->head;
    memo_write(memo, &(leg){.steps = steps, EAST, 1}, 1);
    memo_keep(memo, entry, first, memo->head);
}

START_TEST(positions_start_again_before_they_overflow) {
    const layer seen = {.identity = 0};
    const piece early = {1, 2, 3, 100, 0}, late = {4, 5, 6, 200, 0};
    entry_memo memo;
    ck_assert(memo_allocate(&memo, 1000));
    memo_begin(&memo, &seen, 0);
    remember(&memo, early, 7);
    ck_assert_uint_eq(memo_legs_at(&memo, memo_find(&memo, early)->first)->steps, 7);

    memo.head = UINT32_MAX - 2;
    memo_begin(&memo, &seen, 0);
    remember(&memo, late, 9);
    ck_assert_ptr_null(memo_find(&memo, early));
    ck_assert_uint_eq(memo_legs_at(&memo, memo_find(&memo, late)->first)->steps, 9);
    memo_free(&memo);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, many_trips_on_one_version, 0, STAGE_KINDS);
    tcase_add_loop_test(tests, an_obstacle_on_the_last_path_is_seen, 0, STAGE_KINDS);
    tcase_add_test(tests, positions_start_again_before_they_overflow);
}
