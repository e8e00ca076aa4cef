/* Rules and profiles as a user gives them, and the hash of a map. */
#include "base/array.h"
#include "support/caches.h"

static pathshm_map *small_map(bool is_grid) {
    pathshm_map *map;
    ASSERT_STATUS(is_grid ? pathshm_map_grid(9, 8, NULL, &map, NULL)
                          : pathshm_map_graph(4, 0, &map, NULL),
                  PATHSHM_OK);
    return map;
}

/* Frees the map. */
static void assert_refused(pathshm_map *map, const pathshm_build_options *options,
                           const char *cause) {
    const char *name = test_cache_name();
    pathshm_error error;
    ck_assert_int_lt(pathshm_build(name, map, options, &error), 0);
    ASSERT_CONTAINS(error.message, cause);
    assert_no_cache(name);
    pathshm_map_destroy(map);
}

static const struct {
    bool is_grid;
    uint32_t moves, corners, hex;
    double diagonal;
    const char *profile, *cause;
} CONTRADICTIONS[] = {{true, 5, 0, 0, 0, NULL, "not 5"},
                      {true, 6, 0, 0, 0, NULL, "layout of hexagons"},
                      {true, 8, 0, 1, 0, NULL, "hexagons have 6 moves"},
                      {true, 0, 0, 5, 0, NULL, "not a layout"},
                      {true, 4, 1, 0, 0, NULL, "corners needs a grid with 8 moves"},
                      {true, 0, 3, 0, 0, NULL, "not a rule for corners"},
                      {true, 0, 0, 2, 1.5, NULL, "has hexagons"},
                      {true, 0, 0, 0, 0.9, NULL, "1 to 3"},
                      {true, 0, 0, 0, NAN, NULL, "1 to 3"},
                      {true, 0, 0, 3, 0, "cart:size=2", "square cells"},
                      {false, 0, 0, 0, 0, "cart:size=2", "a graph"},
                      {false, 0, 2, 0, 0, NULL, "a graph"},
                      {false, 0, 0, 1, 0, NULL, "need a grid"}};

START_TEST(a_contradiction_is_refused) {
    pathshm_build_options options;
    pathshm_build_options_init(&options, sizeof options);
    options.moves = CONTRADICTIONS[_i].moves;
    options.corners = CONTRADICTIONS[_i].corners;
    options.hex = CONTRADICTIONS[_i].hex;
    options.diagonal = CONTRADICTIONS[_i].diagonal;
    pathshm_profile profile;
    options.profiles = &profile;
    options.profile_count = pathshm_profile_parse(CONTRADICTIONS[_i].profile, &profile, NULL) == 0;
    assert_refused(small_map(CONTRADICTIONS[_i].is_grid), &options, CONTRADICTIONS[_i].cause);
}

START_TEST(what_does_not_fit_the_map_is_refused) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    pathshm_map *map = small_map(true);
    ASSERT_STATUS(pathshm_map_close_step(map, 3, 3, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_map_close_step(map, 3, 72, NULL), PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_map_close_step(map, 8, 9, NULL), PATHSHM_OK);
    assert_refused(map, NULL, "from 8,0 to 0,1");
    ASSERT_STATUS(pathshm_map_close_step(map = small_map(false), 0, 1, NULL), PATHSHM_OK);
    assert_refused(map, NULL, "no arc");
    options.hex = PATHSHM_HEX_ODD_R;
    ASSERT_STATUS(pathshm_map_set_hex(map = small_map(true), PATHSHM_HEX_ODD_Q, NULL), PATHSHM_OK);
    assert_refused(map, &options, "odd-q, not odd-r");
    ASSERT_STATUS(pathshm_map_grid(2, 50000, NULL, &map, NULL), PATHSHM_OK);
    assert_refused(map, &options, "limit");

    pathshm_profile profiles[PATHSHM_MAX_PROFILES + 1] = {{"boat", 1, 0, {0}, {0}},
                                                          {"boat", 1, 0, {0}, {0}}};
    options.profiles = profiles;
    options.profile_count = 2;
    assert_refused(small_map(true), &options, "two profiles");
    options.profile_count = COUNT_OF(profiles);
    assert_refused(small_map(true), &options, "limit is 16");
}

START_TEST(a_profile_is_read_in_any_order) {
    pathshm_profile read;
    ASSERT_STATUS(pathshm_profile_parse("boat: *=wall, 5 = 1,size=3,9=200,", &read, NULL),
                  PATHSHM_OK);
    ck_assert_str_eq(read.name, "boat");
    for (int value = 0; value < 256; value++)
        ck_assert(read.costs[value] == (value == 5 ? 1 : value == 9 ? 200 : 0));
    ck_assert_uint_eq(read.unit_size, 3);
    ASSERT_STATUS(pathshm_profile_parse("scout:2=Wall", &read, NULL), PATHSHM_OK);
    ck_assert(read.unit_size == 1 && read.costs[2] == 0 && read.costs[255] == 255);
}

static const char *const BAD_PROFILES[][2] = {{"", "can't name"},
                                              {"size=2", "':' before"},
                                              {"a:size=33", "limit is 32"},
                                              {"a:size=99999999999999999999", "limit is 32"},
                                              {"a:size=0", "size=0"},
                                              {"a:size=2.5", "size=2.5"},
                                              {"a:0=1", "0=1"},
                                              {"a:256=1", "256=1"},
                                              {"a:1=0", "or wall"},
                                              {"a:1=256", "or wall"},
                                              {"a:wall", "\"wall\""},
                                              {"a:5=1,5=wall", "contradicts"}};

START_TEST(a_bad_profile_is_refused_with_its_rule) {
    pathshm_profile read;
    pathshm_error error;
    ck_assert_int_lt(pathshm_profile_parse(BAD_PROFILES[_i][0], &read, &error), 0);
    ASSERT_CONTAINS(error.message, BAD_PROFILES[_i][1]);
}

static pathshm_info info_of(const world *model, const pathshm_build_options *options) {
    pathshm *cache = test_attach(world_build(model, options), PATHSHM_READ);
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    pathshm_detach(cache);
    return info;
}

START_TEST(the_hash_is_of_the_map_and_its_rules_alone) {
    world model = world_grid(9, 8, 8);
    pathshm_profile profiles[3];
    for (int i = 0; i < 3; i++)
        ASSERT_STATUS(pathshm_profile_parse(i % 2 ? "a:size=2" : "b", &profiles[i], NULL),
                      PATHSHM_OK);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.profiles = profiles;
    options.profile_count = 2;
    uint64_t last = info_of(&model, &options).map_hash;
    options.profiles++;
    options.region_size = options.queue_size = 3;
    ck_assert_uint_eq(info_of(&model, &options).map_hash, last);
    for (int change = 0; change < 8; change++) {
        model.spots[7].cost += change == 0;
        model.spots[8].blocked |= change == 1;
        model.spots[9].wall |= change == 2;
        model.corners += change == 3;
        model.diagonal += change == 4;
        profiles[1].costs[1] += change == 5;
        if (change == 6)
            world_close_step(&model, 20, 21);
        if (change == 7)
            world_add_arc(&model, 20, 40, 1);
        pathshm_info info = info_of(&model, &options);
        ck_assert(info.map_hash != last && !(info.flags & PATHSHM_MAP_DIRECTED) == (change < 6));
        last = info.map_hash;
    }
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_contradiction_is_refused, 0, COUNT_OF(CONTRADICTIONS));
    tcase_add_test(tests, what_does_not_fit_the_map_is_refused);
    tcase_add_test(tests, a_profile_is_read_in_any_order);
    tcase_add_loop_test(tests, a_bad_profile_is_refused_with_its_rule, 0, COUNT_OF(BAD_PROFILES));
    tcase_add_test(tests, the_hash_is_of_the_map_and_its_rules_alone);
}
