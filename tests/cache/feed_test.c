/* Edits as data: the list, the feed, the state's hash, restating, and conditions on a batch. */
#include "support/child.h"
#include "support/team.h"

#include <pathshm_live.h>

enum {
    ROOM = 4096
};

static pathshm_change changes[ROOM];

static pathshm_state state_of(pathshm *cache) {
    pathshm_state state;
    ASSERT_DONE(pathshm_get_state(cache, &state), pathshm_last_error(cache));
    return state;
}

static pathshm_status restate(pathshm *cache, size_t count, uint32_t flags, uint64_t hash) {
    pathshm_restatement given;
    pathshm_restatement_init(&given, sizeof given);
    given.flags = flags;
    given.changes = changes;
    given.count = count;
    given.hash = hash;
    return pathshm_restate(cache, &given, NULL);
}

static void catch_up(pathshm *primary, pathshm *follower, pathshm_state *seen, unsigned *listings) {
    size_t count;
    pathshm_status status = pathshm_changes(primary, seen, changes, ROOM, &count);
    bool behind = status == PATHSHM_BEHIND;
    *listings += behind;
    ASSERT_STATUS(behind ? pathshm_list_edits(primary, changes, ROOM, &count, seen) : status,
                  PATHSHM_OK);
    ASSERT_DONE(restate(follower, count, PATHSHM_RESTATE_TO_HASH | behind * PATHSHM_RESTATE_ALL,
                        seen->hash),
                pathshm_last_error(follower));
}

START_TEST(a_copy_that_follows_the_feed_or_the_list_is_the_same_map) {
    rng random = rng_seeded((uint64_t)_i);
    world model = _i < WORLD_KINDS ? world_random(&random, _i)
                                   : world_random_rules(&random, _i - WORLD_KINDS);
    pathshm_build_options options = world_options(&model);
    options.queue_size = 16;
    pathshm *primary = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    pathshm *follower = world_cache(&model, 7);
    pathshm_state seen = state_of(primary), first = seen;
    team side = team_create("red", &model, primary);
    unsigned listings = 0;
    for (int round = 0; round < 12; round++) {
        edit_randomly(&model, primary, &random, round % 4 == 3 ? 60 : 2);
        world_edit_random_arc(&model, primary, &random);
        if (round % 5 == 4) {
            ASSERT_STATUS(pathshm_named_view_destroy(primary, "red"), PATHSHM_OK);
            team_free(&side);
            side = team_create("red", &model, primary);
        }
        team_edit_randomly(&side, &model, primary, &random);
        catch_up(primary, follower, &seen, &listings);
        ck_assert_uint_eq(state_of(follower).hash, stats_of(primary).state_hash);
        world in_view = world_seen_in(&model, &side, NULL);
        pathshm_options asked = PATHSHM_OPTIONS_INIT;
        asked.named_view = "red";
        world_verify(&in_view, follower, world_random_node(&model, &random),
                     world_random_node(&model, &random), &asked);
        world_free(&in_view);
    }
    ck_assert(listings > 0 && listings < 12 && seen.hash != first.hash);
    assert_cache_matches(&model, follower, &random);
    size_t count;
    ASSERT_STATUS(restate(follower, 0, PATHSHM_RESTATE_ALL | PATHSHM_RESTATE_TO_HASH, first.hash),
                  PATHSHM_OK);
    ASSERT_STATUS(pathshm_list_edits(follower, NULL, 0, &count, NULL), PATHSHM_OK);
    repair_and_check(follower);
    team_free(&side);
    pathshm_detach(primary);
    pathshm_detach(follower);
    world_free(&model);
}

static pathshm *small_town(world *model) {
    *model = world_drawn("..+./.#..", 8, NULL, NULL);
    return world_cache(model, 0);
}

START_TEST(changes_come_by_batch_and_the_list_has_only_what_differs) {
    world model;
    pathshm *cache = small_town(&model);
    pathshm_state seen = state_of(cache);
    size_t count;
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_SET_COST, 4, 0, 2, 1}, 1);
    world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, 2);
    world_edit_node(&model, cache, PATHSHM_SET_COST, 1, 0);
    ASSERT_STATUS(pathshm_changes(cache, &seen, changes, 3, &count), PATHSHM_SHORT_BUFFER);
    ck_assert(count == 4 && seen.version == 0);
    ASSERT_STATUS(pathshm_changes(cache, &seen, changes, 4, &count), PATHSHM_OK);
    ck_assert(changes[0].version == 2 && changes[1].version == 2 && changes[2].version == 3);
    ck_assert(changes[1].node == 1 && changes[1].cost == 4 && seen.version == 4);
    ASSERT_STATUS(pathshm_list_edits(cache, changes, ROOM, &count, NULL), PATHSHM_OK);
    ck_assert(count == 2 && changes[0].node == 1 && changes[1].node == 2 && !changes[1].blocked);
    seen.version++;
    ASSERT_STATUS(pathshm_changes(cache, &seen, changes, 4, &count), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_sync(cache, seen.version, 0), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "no version 5; its latest is 4");
    pathshm_detach(cache);
    world_free(&model);
}

static pathshm_status block_later(void *cache) {
    usleep(20000);
    return pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 0, 0, 0}, 1, NULL);
}

START_TEST(a_reader_sleeps_until_something_changes) {
    world model = world_grid(3, 3, 8);
    const char *name = world_build(&model, NULL);
    pathshm *reader = test_attach(name, PATHSHM_READ), *writer = test_attach(name, PATHSHM_WRITE);
    pathshm_state seen = state_of(reader);
    ASSERT_STATUS(pathshm_wait(reader, &seen, 0.001), PATHSHM_TIMEOUT);
    pid_t editor = child_start(block_later, writer);
    ASSERT_STATUS(pathshm_wait(reader, &seen, 60), PATHSHM_OK);
    seen = state_of(reader);
    ck_assert_uint_eq(seen.version, 1);
    assert_child_succeeds(editor);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_wait(reader, &seen, 60), PATHSHM_GONE);
    pathshm_detach(reader);
    pathshm_detach(writer);
    world_free(&model);
}

static void replace_with_grid(const char *name, uint32_t width) {
    pathshm_map *map;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    ASSERT_STATUS(pathshm_map_grid(width, 4, NULL, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(name, map, &options, NULL), PATHSHM_OK);
    pathshm_map_destroy(map);
}

START_TEST(a_batch_is_held_to_its_map_its_version_and_its_mark) {
    const char *name = test_cache_name();
    replace_with_grid(name, 40);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    pathshm_state seen = state_of(cache);
    pathshm_batch edits;
    pathshm_batch_init(&edits, sizeof edits);
    edits.flags = PATHSHM_BATCH_ONCE;
    edits.generation = seen.generation;
    edits.mark[1] = 7;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_OK);
    edits.edits = &(pathshm_edit){PATHSHM_COVER, 0, 85, 0, 0};
    edits.edit_count = 1;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_CONFLICT);
    edits.mark[1] = 8;
    edits.version = 0;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_CONFLICT);
    edits.version = 1;
    replace_with_grid(name, 56);
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_GONE);
    size_t count;
    ASSERT_STATUS(pathshm_changes(cache, &seen, changes, ROOM, &count), PATHSHM_GONE);
    ASSERT_STATUS(pathshm_list_edits(cache, changes, ROOM, &count, &seen), PATHSHM_OK);
    ck_assert(count == 0 && seen.version == 1 && seen.mark[1] == 7);
    edits.generation = seen.generation;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_OK);
    pathshm_detach(cache);
}

START_TEST(a_follower_takes_edits_only_from_its_source) {
    const char *name = test_cache_name();
    replace_with_grid(name, 4);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    ASSERT_STATUS(restate(cache, 0, PATHSHM_RESTATE_FOLLOWING, 0), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_follow(cache, "the stream world"), PATHSHM_OK);
    replace_with_grid(name, 5);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_DENIED);
    ASSERT_CONTAINS(pathshm_last_error(cache), "follows the stream world");
    ASSERT_STATUS(restate(cache, 0, PATHSHM_RESTATE_FOLLOWING, 0), PATHSHM_OK);
    ASSERT_STATUS(pathshm_follow(cache, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_OK);
    pathshm_detach(cache);
}

static const struct {
    pathshm_change change;
    const char *cause;
} BAD_CHANGES[] = {
    {{.kind = 9}, "no kind of change 9"},
    {{.kind = PATHSHM_CHANGE_NODE, .node = 8, .cost = 1}, "off the map"},
    {{.kind = PATHSHM_CHANGE_NODE, .node = 5, .cost = 1}, "1,1 is a wall"},
    {{.kind = PATHSHM_CHANGE_NODE}, "cost 0"},
    {{.kind = PATHSHM_CHANGE_NODE, .cost = 1, .covers = 40000}, "covers"},
    {{.kind = PATHSHM_CHANGE_NODE, .named_view = "red"}, "no view named"},
    {{.kind = PATHSHM_CHANGE_VIEW, .named_view = "a b"}, "can't name a view"},
    {{.kind = PATHSHM_CHANGE_ARC, .to = UINT32_MAX}, "arc that the map does not have"},
    {{.kind = PATHSHM_CHANGE_STEPS, .fences = 1}, "--one-way"},
};

START_TEST(a_bad_change_is_refused_with_its_batch) {
    world model;
    pathshm *cache = small_town(&model);
    changes[0] = (pathshm_change){.kind = PATHSHM_CHANGE_NODE, .cost = 3};
    changes[1] = BAD_CHANGES[_i].change;
    ck_assert_int_lt(restate(cache, 2, 0, 0), 0);
    ASSERT_CONTAINS(pathshm_last_error(cache), BAD_CHANGES[_i].cause);
    ASSERT_STATUS(restate(cache, 1, PATHSHM_RESTATE_TO_HASH, 1), PATHSHM_CONFLICT);
    ck_assert_uint_eq(state_of(cache).version, 0);
    pathshm_detach(cache);
    world_free(&model);
}

static const struct {
    pathshm_arc_edit edit;
    const char *cause;
} BAD_ARC_EDITS[] = {{{PATHSHM_ARC_CLOSE, PATHSHM_ONE_WAY, 0, 1, 0, 0}, "build it with --one-way"},
                     {{PATHSHM_ARC_CLOSE, 0, 0, 3, 0, 0}, "no step or link from 0,0 to 3,0"},
                     {{PATHSHM_ARC_WEIGH, 0, 0, 1, 0, 2}, "no weight of its own"},
                     {{PATHSHM_ARC_WEIGH, 0, 0, 1, 0, -1}, "below 0"},
                     {{9, 0, 0, 1, 0, 0}, "unknown action"}};

START_TEST(a_bad_arc_edit_is_refused_with_its_batch) {
    world model;
    pathshm *cache = small_town(&model);
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    edits.edits = &(pathshm_edit){PATHSHM_BLOCK, 0, 0, 0, 0};
    edits.arc_edits = &BAD_ARC_EDITS[_i].edit;
    edits.edit_count = edits.arc_edit_count = 1;
    ck_assert_int_lt(pathshm_apply_batch(cache, &edits, NULL), 0);
    ASSERT_CONTAINS(pathshm_last_error(cache), BAD_ARC_EDITS[_i].cause);
    ck_assert_uint_eq(state_of(cache).version, 0);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_copy_that_follows_the_feed_or_the_list_is_the_same_map, 0,
                        WORLD_KINDS + RULE_KINDS);
    tcase_add_test(tests, changes_come_by_batch_and_the_list_has_only_what_differs);
    tcase_add_test(tests, a_reader_sleeps_until_something_changes);
    tcase_add_test(tests, a_batch_is_held_to_its_map_its_version_and_its_mark);
    tcase_add_test(tests, a_follower_takes_edits_only_from_its_source);
    tcase_add_loop_test(tests, a_bad_change_is_refused_with_its_batch, 0,
                        sizeof BAD_CHANGES / sizeof *BAD_CHANGES);
    tcase_add_loop_test(tests, a_bad_arc_edit_is_refused_with_its_batch, 0,
                        sizeof BAD_ARC_EDITS / sizeof *BAD_ARC_EDITS);
}
