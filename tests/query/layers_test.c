/* Profiles, named and private views, units and blocked starts, in every combination and on every
 * kind of map, against the oracle. One handle serves them in turn, so its own terrain is reused. */
#include "query/stage.h"

enum {
    ROUNDS = 70
};

static void open_start(const stage *at, world *seen) {
    world unblocked = stage_world(at, &at->from, 1, true);
    seen->spots[at->from] = unblocked.spots[at->from];
    world_free(&unblocked);
}

static void verify_distances(stage *at, const world *seen) {
    enum {
        TARGETS = 9
    };

    pathshm_node targets[TARGETS];
    double got[TARGETS], *costs = world_costs(seen, at->from), least = INFINITY;
    for (int i = 0; i < TARGETS; i++)
        targets[i] = stage_node(at, at->to);
    ASSERT_STATUS(pathshm_distances(at->cache, at->from, targets, TARGETS, &at->options, got),
                  PATHSHM_OK);
    for (int i = 0; i < TARGETS; i++) {
        ck_assert(costs_agree(got[i] < 0 ? INFINITY : got[i], costs[targets[i]]));
        least = fmin(least, costs[targets[i]]);
    }
    pathshm_result result;
    pathshm_status status =
        pathshm_nearest(at->cache, at->from, targets, TARGETS, &at->options, NULL, 0, &result);
    ck_assert(costs_agree(status == PATHSHM_SHORT_BUFFER ? result.cost : INFINITY, least));
    free(costs);
}

START_TEST(every_combination_is_exact) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < ROUNDS; round++) {
        stage_next(&at);
        world seen = stage_seen(&at);
        at.options.flags = (round % 5 ? 0 : PATHSHM_REPEATABLE);
        if (round % 4 == 0) {
            at.options.flags |= PATHSHM_LEAVE_BLOCKED_START;
            open_start(&at, &seen);
        }
        world_verify(&seen, at.cache, at.from, at.to, &at.options);
        if (round % 3 == 0 && world_is_open(&seen, at.from))
            verify_distances(&at, &seen);
        world_free(&seen);
    }
    stage_close(&at);
}

static void vary_goal(stage *at, int round) {
    bool placed = at->shared.width || at->shared.positions;
    at->options.flags |= placed && round % 2 ? PATHSHM_ALLOW_PARTIAL : 0;
    at->options.range = placed && round % 3 == 0 ? 3 : 0;
}

START_TEST(a_used_handle_gives_the_path_that_a_new_one_does) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < ROUNDS / 2; round++) {
        if (round % 4 == 0)
            stage_next(&at);
        at.to = world_random_node(&at.shared, &at.random);
        vary_goal(&at, round);
        ASSERT_STATUS(pathshm_repair(at.cache), PATHSHM_OK);
        pathshm *fresh;
        ASSERT_STATUS(pathshm_clone(at.cache, &fresh), PATHSHM_OK);
        assert_same_reply(&at, at.cache, fresh);
        pathshm_detach(fresh);
    }
    stage_close(&at);
}

/* The other cache has other regions, is never repaired, and gets there by other edits. */
START_TEST(a_repeatable_path_depends_only_on_the_state) {
    stage at;
    stage_open(&at, _i);
    pathshm *other = stage_build(&at, 20, 0);
    for (int round = 0; round < ROUNDS / 2; round++) {
        pathshm_edit edit = stage_edit(&at, round % 2);
        pathshm_edit detour[] = {{PATHSHM_COVER, 0, at.to, 0, 0},
                                 {PATHSHM_UNCOVER, 0, at.to, 0, 0}};
        if (round % 2) {
            edit_named_view(at.cache, &edit);
            edit_named_view(other, &edit);
        } else {
            world_edit(&at.shared, at.cache, &edit, 1);
            ASSERT_STATUS(pathshm_apply(other, &edit, 1, NULL), PATHSHM_OK);
        }
        for (int i = 0; i < 2; i++)
            ASSERT_STATUS(pathshm_apply(other, &detour[i], 1, NULL), PATHSHM_OK);
        ASSERT_STATUS(pathshm_repair(at.cache), PATHSHM_OK);
        stage_choose(&at);
        at.options.flags = PATHSHM_REPEATABLE;
        at.options.shape = round % 3;
        at.options.budget = round % 5 ? 0 : 40;
        at.options.max_cost = round % 7 ? PATHSHM_NO_LIMIT : 20;
        vary_goal(&at, round / 2);
        assert_same_reply(&at, at.cache, other);
    }
    pathshm_detach(other);
    stage_close(&at);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_combination_is_exact, 0, STAGE_KINDS);
    tcase_add_loop_test(tests, a_used_handle_gives_the_path_that_a_new_one_does, 0, STAGE_KINDS);
    tcase_add_loop_test(tests, a_repeatable_path_depends_only_on_the_state, 0, STAGE_KINDS);
}
