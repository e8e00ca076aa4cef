/* Profiles and named views, alone and together, against the oracle and under every kind of edit. */
#include "cache/handle.h"
#include "support/caches.h"
#include "support/team.h"

#include <pathshm_live.h>
#include <stdio.h>

enum {
    PROFILES = 4,
    TEAMS = 2
};

typedef struct game {
    rng random;
    world model;
    pathshm_profile profiles[PROFILES];
    pathshm *cache;
    team teams[TEAMS];
} game;

static void build(game *play, uint64_t view_bytes_cap) {
    const char *sized[] = {"cart:size=2", "tank:size=3,2=1,5=wall", "twin", "boat:1=7,3=1,*=wall"};
    const char *small[] = {"cart:1=2", "tank:2=1,5=wall", "twin", "boat:1=7,3=1,*=wall"};
    for (size_t i = 0; i < PROFILES; i++)
        ASSERT_STATUS(
            pathshm_profile_parse((play->model.width && !play->model.hex ? sized : small)[i],
                                  &play->profiles[i], NULL),
            PATHSHM_OK);
    pathshm_build_options options = world_options(&play->model);
    options.region_size = 8;
    options.profiles = play->profiles;
    options.profile_count = PROFILES;
    options.view_bytes_cap = view_bytes_cap;
    options.queue_size = 8;
    play->cache = test_attach(world_build(&play->model, &options), PATHSHM_WRITE);
    play->teams[0] = team_create("red", &play->model, play->cache);
    play->teams[1] = team_create("blue", &play->model, play->cache);
}

static void build_of_kind(game *play, unsigned kind) {
    *play = (game){.random = rng_seeded(kind)};
    play->model = kind < WORLD_KINDS ? world_random(&play->random, kind)
                                     : world_random_rules(&play->random, kind - WORLD_KINDS);
    build(play, 0);
}

static void end_game(game *play) {
    for (size_t i = 0; i < TEAMS; i++)
        team_free(&play->teams[i]);
    pathshm_detach(play->cache);
    world_free(&play->model);
}

static void edit_everything(game *play) {
    edit_randomly(&play->model, play->cache, &play->random, 1 + rng_below(&play->random, 9));
    world_edit_random_arc(&play->model, play->cache, &play->random);
    for (size_t i = 0; i < 3 * TEAMS; i++)
        team_edit_randomly(&play->teams[i % TEAMS], &play->model, play->cache, &play->random);
}

/* Returns how many answers needed a search. */
static unsigned verify_layer(game *play, const team *side, const pathshm_profile *profile) {
    world seen = world_seen_in(&play->model, side, profile);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = profile ? profile->name : NULL;
    options.named_view = side ? side->name : NULL;
    unsigned searches = 0;
    for (int i = 0; i < 3; i++) {
        pathshm_node from = world_random_node(&seen, &play->random);
        pathshm_node_state state;
        ASSERT_STATUS(pathshm_get_node_as(play->cache, &options, from, &state), PATHSHM_OK);
        ck_assert(state.open == world_is_open(&seen, from));
        ck_assert(!state.open || state.cost == seen.spots[from].cost);
        searches += world_verify(&seen, play->cache, from, world_random_node(&seen, &play->random),
                                 &options)
                        .source == PATHSHM_SOURCE_SEARCH;
    }
    world_free(&seen);
    return searches;
}

static unsigned verify_every_layer(game *play) {
    unsigned searches = 0;
    for (size_t side = 0; side <= TEAMS; side++)
        for (size_t kind = 0; kind <= PROFILES; kind++)
            searches += verify_layer(play, side < TEAMS ? &play->teams[side] : NULL,
                                     kind < PROFILES ? &play->profiles[kind] : NULL);
    return searches;
}

START_TEST(every_layer_is_exact_and_needs_no_search_once_repaired) {
    game play;
    build_of_kind(&play, _i);
    for (int round = 0; round < 4; round++) {
        edit_everything(&play);
        verify_every_layer(&play);
        if (round == 2)
            pathshm_repair_resign(play.cache);
        repair_and_check(play.cache);
        ck_assert_uint_eq(stats_of(play.cache).view_layers, TEAMS * (PROFILES + 1));
        /* The costs of arcs may outgrow the matrices. */
        ck_assert(verify_every_layer(&play) == 0 || play.model.arc_count);
    }
    end_game(&play);
}

/* Most of these die out below the root, where a view's matrices must be left as they are. */
START_TEST(views_follow_single_edits_with_the_bits_of_a_rebuild) {
    game play;
    build_of_kind(&play, _i);
    for (unsigned round = 0; round < 24; round++) {
        if (round % 8 < TEAMS)
            team_edit_randomly(&play.teams[round % 8], &play.model, play.cache, &play.random);
        else if (round % 2)
            world_edit_random_arc(&play.model, play.cache, &play.random);
        else
            edit_randomly(&play.model, play.cache, &play.random, 1);
        repair_and_check(play.cache);
    }
    end_game(&play);
}

static uint64_t view_bytes_wanted(void) {
    game play = {.random = rng_seeded(1), .model = world_grid(30, 30, 8)};
    build(&play, 0);
    edit_everything(&play);
    repair_and_check(play.cache);
    uint64_t bytes = stats_of(play.cache).view_bytes;
    end_game(&play);
    return bytes;
}

START_TEST(views_past_the_cap_are_slower_but_exact) {
    game play = {.random = rng_seeded(1), .model = world_grid(30, 30, 8)};
    uint64_t cap = view_bytes_wanted() * 2 / 3;
    build(&play, cap);
    for (int round = 0; round < 4; round++) {
        edit_everything(&play);
        repair_and_check(play.cache);
        verify_every_layer(&play);
        pathshm_stats stats = stats_of(play.cache);
        ck_assert_uint_gt(stats.view_layers, 0);
        ck_assert_uint_gt(stats.view_layers_without_room, 0);
        ck_assert_uint_le(stats.view_bytes, cap);
        ck_assert_uint_eq(stats.view_layers + stats.view_layers_without_room,
                          TEAMS * (PROFILES + 1));
    }
    end_game(&play);
}

static uint32_t matrices_not_shared(const game *play, uint32_t index) {
    const segment *shared = play->cache->shared;
    uint32_t count = 0;
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        count += store_ref(&shared->layers[index].tree.store, id) !=
                 store_ref(&shared->layers->tree.store, id);
    return count;
}

START_TEST(a_profile_that_finds_the_same_map_shares_every_matrix_whatever_is_edited) {
    game play = {.random = rng_seeded(2)};
    play.model = world_random_grid(&play.random, 1);
    build(&play, 0);
    for (int round = 0; round < 10; round++) {
        ck_assert_uint_eq(matrices_not_shared(&play, 3), 0);
        edit_everything(&play);
        repair_and_check(play.cache);
    }
    ck_assert_uint_gt(matrices_not_shared(&play, 1), 0);
    end_game(&play);
}

START_TEST(a_matrix_that_changes_alike_for_all_who_share_it_stays_where_it_is) {
    game play = {.random = rng_seeded(4), .model = world_grid(30, 30, 8)};
    for (pathshm_node node = 0; node < play.model.count; node++)
        play.model.spots[node].cost = (uint8_t)(1 + rng_below(&play.random, 2));
    build(&play, 0);
    const layer *plain = play.cache->shared->layers, *twin = plain + 3;
    pathshm_node cell = 7 * 30 + 7;
    uint32_t id = home_region(&plain->tree, cell);
    matrix_ref ref = store_ref(&plain->tree.store, id);
    repair_and_check(play.cache);
    world_edit_node(&play.model, play.cache, PATHSHM_SET_COST, 4, cell);
    repair_and_check(play.cache);
    ck_assert_uint_eq(twin->stamps[id].writes, 2);
    ck_assert_uint_eq(store_ref(&plain->tree.store, id), ref);
    ck_assert_uint_eq(store_ref(&twin->tree.store, id), ref);
    end_game(&play);
}

static uint64_t bytes_of(pathshm *cache) {
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    return info.bytes;
}

START_TEST(room_is_used_again) {
    game play = {.random = rng_seeded(3), .model = world_grid(40, 40, 8)};
    build(&play, 0);
    uint64_t settled = 0;
    for (unsigned round = 0; round < 60; round++) {
        team passing = team_create("run", &play.model, play.cache);
        pathshm_edit wall = {PATHSHM_BLOCK, 0, 5 * 40 + 5 + round % 3, 3, 30};
        team_edit_randomly(&passing, &play.model, play.cache, &play.random);
        for (; wall.action <= PATHSHM_UNBLOCK; wall.action++) {
            world_edit(&play.model, play.cache, &wall, 1);
            ASSERT_STATUS(pathshm_repair(play.cache), PATHSHM_OK);
        }
        ASSERT_STATUS(pathshm_named_view_destroy(play.cache, "run"), PATHSHM_OK);
        team_free(&passing);
        if (round % 7 == 0)
            pathshm_repair_resign(play.cache);
        settled = round == 15 ? bytes_of(play.cache) : settled;
    }
    ck_assert_uint_le(bytes_of(play.cache), settled + settled / 4);
    repair_and_check(play.cache);
    end_game(&play);
}

static void append_name(const char *name, void *text) {
    snprintf(strchr(text, '\0'), 20, "%s ", name);
}

START_TEST(bad_names_get_clear_errors_and_change_nothing) {
    game play = {.model = world_grid(6, 6, 8)};
    build(&play, 0);
    pathshm *cache = play.cache;
    uint64_t version = stats_of(cache).version;
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = "ship";
    ASSERT_STATUS(pathshm_reachable(cache, 0, 1, &options), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache),
                    "no profile named \"ship\"; it has cart, tank, twin, boat");
    options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    options.named_view = "green";
    ASSERT_STATUS(pathshm_reachable(cache, 0, 1, &options), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "no view named \"green\"");
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_EXISTS);
    ASSERT_STATUS(pathshm_named_view_create(cache, "a b"), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_named_view_create(cache, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_named_view_destroy(cache, "green"), PATHSHM_BAD_ARGUMENT);
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    edits.named_view = "red";
    edits.edits = (pathshm_edit[]){{PATHSHM_BLOCK, 0, 1, 0, 0}, {PATHSHM_UNCOVER, 0, 2, 0, 0}};
    edits.edit_count = 2;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_BAD_ARGUMENT);
    ck_assert_uint_eq(stats_of(cache).version, version);
    char names[100] = "";
    ASSERT_STATUS(pathshm_named_view_list(cache, append_name, names), PATHSHM_OK);
    ck_assert_str_eq(names, "blue red ");
    end_game(&play);
}

START_TEST(views_are_refused_past_their_limit_and_a_slot_starts_empty) {
    world model = world_grid(3, 1, 4);
    pathshm *cache = world_cache(&model, 0);
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    char name[20];
    edits.edits = &(pathshm_edit){PATHSHM_BLOCK, 0, 1, 0, 0};
    edits.edit_count = 1;
    edits.named_view = options.named_view = name;
    for (int i = 0; i < PATHSHM_MAX_NAMED_VIEWS; i++) {
        snprintf(name, sizeof name, "v%d", i);
        ck_assert(!pathshm_named_view_create(cache, name) &&
                  !pathshm_apply_batch(cache, &edits, NULL));
    }
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    ASSERT_STATUS(pathshm_reachable(cache, 0, 2, &options), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_named_view_create(cache, "more"), PATHSHM_TOO_LARGE);
    ASSERT_STATUS(pathshm_named_view_destroy(cache, name), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, name), PATHSHM_OK);
    ASSERT_STATUS(pathshm_reachable(cache, 0, 2, &options), PATHSHM_OK);
    pathshm_detach(cache);
    world_free(&model);
}

static void block_row_in(pathshm *cache, const char *view, uint32_t row) {
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    edits.edits = &(pathshm_edit){PATHSHM_BLOCK, 0, 50 * row, 50, 1};
    edits.edit_count = 1;
    edits.named_view = view;
    ASSERT_STATUS(pathshm_apply_batch(cache, &edits, NULL), PATHSHM_OK);
}

static size_t count_edits(pathshm *cache) {
    size_t count;
    ck_assert_int_ge(pathshm_list_edits(cache, NULL, 0, &count, NULL), PATHSHM_OK);
    return count;
}

/* So each one's patches lie between the other's, and then also before its own first. */
START_TEST(views_that_grow_in_turn_keep_their_own_patches) {
    world model = world_grid(50, 8, 4);
    pathshm *cache = world_cache(&model, 0);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, "blue"), PATHSHM_OK);
    for (uint32_t turn = 0; turn < 8; turn++)
        block_row_in(cache, turn % 2 ? "blue" : "red", turn / 2);
    ck_assert_uint_eq(count_edits(cache), 2 + 400);
    ASSERT_STATUS(pathshm_named_view_destroy(cache, "red"), PATHSHM_OK);
    for (uint32_t row = 4; row < 8; row++)
        block_row_in(cache, "blue", row);
    ck_assert_uint_eq(count_edits(cache), 1 + 400);
    ASSERT_STATUS(pathshm_named_view_destroy(cache, "blue"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, "green"), PATHSHM_OK);
    block_row_in(cache, "green", 0);
    ck_assert_uint_eq(count_edits(cache), 1 + 50);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, views_that_grow_in_turn_keep_their_own_patches);
    tcase_add_loop_test(tests, every_layer_is_exact_and_needs_no_search_once_repaired, 0,
                        WORLD_KINDS + RULE_KINDS);
    tcase_add_loop_test(tests, views_follow_single_edits_with_the_bits_of_a_rebuild, 0,
                        WORLD_KINDS + RULE_KINDS);
    tcase_add_test(tests, views_past_the_cap_are_slower_but_exact);
    tcase_add_test(tests, a_profile_that_finds_the_same_map_shares_every_matrix_whatever_is_edited);
    tcase_add_test(tests, a_matrix_that_changes_alike_for_all_who_share_it_stays_where_it_is);
    tcase_add_test(tests, room_is_used_again);
    tcase_add_test(tests, bad_names_get_clear_errors_and_change_nothing);
    tcase_add_test(tests, views_are_refused_past_their_limit_and_a_slot_starts_empty);
}
