/* The builder's options, its bad input, and maps of awkward shapes. */
#include "support/caches.h"

#include <stddef.h>
#include <stdlib.h>

static pathshm_info info_of(pathshm *cache) {
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    return info;
}

/* Frees the model. */
static void assert_build_refused(world model, const pathshm_build_options *options,
                                 pathshm_status status, const char *cause) {
    const char *name = test_cache_name();
    pathshm_map *map = world_map(&model);
    pathshm_error error = {""};
    ASSERT_STATUS(pathshm_build(name, map, options, &error), status);
    ASSERT_CONTAINS(error.message, cause);
    assert_no_cache(name);
    pathshm_map_destroy(map);
    world_free(&model);
}

START_TEST(a_taken_name_is_refused_and_its_cache_unharmed) {
    rng random = rng_seeded(1);
    world model = world_random_grid(&random, 1), other = world_grid(3, 3, 8);
    const char *name = world_build(&model, NULL);
    pathshm_map *map = world_map(&other);
    pathshm_error error;
    ASSERT_STATUS(pathshm_build(name, map, NULL, &error), PATHSHM_EXISTS);
    ASSERT_CONTAINS(error.message, name);
    ASSERT_CONTAINS(error.message, "--replace");
    ASSERT_STATUS(pathshm_build(test_cache_name(), NULL, NULL, NULL), PATHSHM_BAD_ARGUMENT);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    assert_cache_matches(&model, cache, &random);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
    world_free(&model);
    world_free(&other);
}

END_TEST

static const struct {
    size_t field;
    uint32_t value;
    pathshm_status status;
    const char *cause;
} EXTREMES[] = {
    {offsetof(pathshm_build_options, size), 0, PATHSHM_BAD_ARGUMENT, "_INIT"},
    {offsetof(pathshm_build_options, flags), 16, PATHSHM_BAD_ARGUMENT, "unknown flag"},
    {offsetof(pathshm_build_options, moves), 5, PATHSHM_BAD_ARGUMENT, "4 or 8"},
    {offsetof(pathshm_build_options, queue_size), UINT32_MAX, PATHSHM_TOO_LARGE, "the limit"},
    {offsetof(pathshm_build_options, permissions), 640, PATHSHM_BAD_ARGUMENT, "permissions"},
    {offsetof(pathshm_build_options, region_size), UINT32_MAX, PATHSHM_OK, NULL},
    {offsetof(pathshm_build_options, region_size), 1, PATHSHM_OK, NULL},
    {offsetof(pathshm_build_options, threads), UINT32_MAX, PATHSHM_OK, NULL},
};

START_TEST(an_extreme_option_works_or_is_refused_by_name) {
    rng random = rng_seeded(1);
    world model = world_grid(20, 20, 8);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    memcpy((char *)&options + EXTREMES[_i].field, &EXTREMES[_i].value, sizeof(uint32_t));
    if (EXTREMES[_i].cause) {
        assert_build_refused(model, &options, EXTREMES[_i].status, EXTREMES[_i].cause);
        return;
    }
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_READ);
    assert_cache_matches(&model, cache, &random);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(impossible_maps_are_refused) {
    assert_build_refused(world_drawn("##/##", 8, NULL, NULL), NULL, PATHSHM_BAD_ARGUMENT, "wall");
    world into_wall = world_drawn(".#.", 8, NULL, NULL), dear = world_copy(&into_wall);
    world_add_arc(&into_wall, 0, 1, 1);
    assert_build_refused(into_wall, NULL, PATHSHM_BAD_NODE, "from 0,0 to 1,0 ends in a wall");
    world_add_arc(&dear, 0, 2, 1e7);
    assert_build_refused(dear, NULL, PATHSHM_TOO_LARGE, "the limit");
}

END_TEST

START_TEST(open_walls_are_doors_that_start_shut) {
    world model = world_drawn(".#./.#./##.", 8, NULL, NULL);
    world doors = world_drawn(".+./.+./++.", 8, NULL, NULL);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_OPEN_WALLS;
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    pathshm_info info = info_of(cache);
    ck_assert(info.nodes == 9 && info.open_nodes == 5 && info.islands == 1);
    assert_states_match(&doors, cache);
    ASSERT_STATUS(pathshm_reachable(cache, 0, 2, NULL), PATHSHM_UNREACHABLE);
    world_edit_node(&doors, cache, PATHSHM_UNBLOCK, 0, 1);
    repair_and_check(cache);
    ck_assert(world_verify(&doors, cache, 0, 2, NULL).cost == 2);
    pathshm_detach(cache);
    world_free(&model);
    world_free(&doors);
}

END_TEST

/* Frees the model, and returns what the cache said of itself. */
static pathshm_info put_through_its_paces(world model, uint32_t region_size) {
    rng random = rng_seeded(model.count);
    pathshm *cache = world_cache(&model, region_size);
    assert_cache_matches(&model, cache, &random);
    edit_randomly(&model, cache, &random, 6);
    assert_cache_matches(&model, cache, &random);
    repair_and_check(cache);
    ASSERT_STATUS(pathshm_save(cache, test_path("paces")), PATHSHM_OK);
    pathshm *loaded = load_valid(test_path("paces"));
    assert_cache_matches(&model, loaded, &random);
    pathshm_info info = info_of(cache);
    pathshm_detach(loaded);
    pathshm_detach(cache);
    world_free(&model);
    return info;
}

START_TEST(a_region_size_of_the_whole_map_gives_one_matrix) {
    rng random = rng_seeded(1);
    world model = _i ? world_random_graph(&random, 0) : world_grid(15, 15, 8);
    ck_assert_uint_eq(put_through_its_paces(model, model.count).regions, 1);
}

END_TEST

START_TEST(one_node_is_a_map) {
    world loop = world_graph(1);
    world_add_arc(&loop, 0, 0, 5);
    world models[] = {world_grid(1, 1, 8), world_drawn("##/#.", 4, NULL, NULL), world_graph(1),
                      loop};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        pathshm_info info = put_through_its_paces(models[i], 0);
        ck_assert(info.nodes == 1 && info.islands == 1 && info.arcs == 0);
    }
}

END_TEST

/* The bounds on the bytes would not hold for a tree that gave up cutting. */
START_TEST(graphs_without_arcs_and_many_islands_stay_small) {
    pathshm_info info = put_through_its_paces(world_graph(5000), 0);
    ck_assert(info.islands == 5000 && info.bytes < 2000000);
    world rooms = world_grid(120, 120, 8), pairs = world_graph(6000);
    for (pathshm_node cell = 0; cell < rooms.count; cell++)
        rooms.spots[cell].wall = cell % 3 == 2 || cell / 120 % 3 == 2;
    info = put_through_its_paces(rooms, 0);
    ck_assert(info.islands == 1600 && info.bytes < 2000000);
    for (pathshm_node node = 0; node < 3000; node++)
        world_add_arc(&pairs, node, node + 3000, 1);
    info = put_through_its_paces(pairs, 0);
    ck_assert(info.islands == 3000 && info.bytes < 2000000);
}

END_TEST

START_TEST(a_star_stays_small) {
    world star = world_graph(5000);
    for (pathshm_node node = 1; node < star.count; node++) {
        world_add_arc(&star, 0, node, 1 + node % 7);
        world_add_arc(&star, node, 0, 1 + node % (_i ? 7 : 5));
    }
    pathshm_info info = put_through_its_paces(star, 0);
    ck_assert_uint_eq(info.flags, _i ? 0 : PATHSHM_MAP_DIRECTED);
    ck_assert_uint_lt(info.bytes, 3000000);
}

END_TEST

START_TEST(cliques_build_although_they_have_no_cut) {
    enum {
        SIZE = 60
    };

    rng random = rng_seeded(1);
    world model = world_graph((uint32_t)_i * SIZE);
    for (pathshm_node from = 0; from < model.count; from++)
        for (pathshm_node i = 0; i <= SIZE; i++)
            if (i < SIZE || from % SIZE == 0)
                world_add_arc(&model, from, (from - from % SIZE + i) % model.count,
                              1 + rng_below(&random, 50));
    ck_assert_uint_eq(put_through_its_paces(model, 0).islands, 1);
}

END_TEST

static const struct {
    double weights[3];
    double share; /* of a weight, that it may be off by */
} WEIGHTS[] = {{{1, 7, 4e9}, 0},
               {{0, 0, 0}, 0},
               {{0.1, 0.25, 1234.567}, 1e-15},
               {{1e-9, 3e-9, 2.5e-8}, 1e-15},
               {{1.0 / 3, 3.14159265358979, 100.0 / 7}, 1e-4}};

START_TEST(weights_keep_their_precision) {
    world model = world_graph(4);
    const double *weights = WEIGHTS[_i].weights;
    for (pathshm_node node = 0; node < 3; node++)
        world_add_arc(&model, node, node + 1, weights[node]);
    pathshm *cache = world_cache(&model, 0);
    double sum = 0, cost;
    for (pathshm_node node = 0; node < 3; node++) {
        pathshm_arc arc;
        size_t count;
        sum += weights[node];
        ASSERT_STATUS(pathshm_get_arcs(cache, node, &arc, 1, &count), PATHSHM_OK);
        ASSERT_STATUS(pathshm_distance(cache, 0, node + 1, NULL, &cost), PATHSHM_OK);
        ck_assert_double_le(fabs(arc.weight - weights[node]), weights[node] * WEIGHTS[_i].share);
        ck_assert_double_le(fabs(cost - sum), sum * WEIGHTS[_i].share);
    }
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

/* Large enough for several processes to cut it, and several threads to fill it. */
START_TEST(one_thread_and_four_give_the_same_bits) {
    rng random = rng_seeded(1);
    world model = _i ? world_graph(14000) : world_grid(140, 130, 8);
    for (pathshm_node node = 0; node < model.count; node++) {
        model.spots[node].wall = model.width && rng_below(&random, 4) == 0;
        for (int arcs = 0; !model.width && arcs < 2; arcs++)
            world_add_arc(&model, node, (node + rng_below(&random, 12)) % model.count,
                          1 + node % 9);
    }
    contents files[2];
    for (size_t i = 0; i < 2; i++) {
        pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
        options.threads = i ? 4 : 1;
        pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_READ);
        files[i] = saved_contents(cache);
        pathshm_detach(cache);
    }
    assert_same_contents(files[0], files[1]);
    free(files[0].data);
    free(files[1].data);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_taken_name_is_refused_and_its_cache_unharmed);
    tcase_add_loop_test(tests, an_extreme_option_works_or_is_refused_by_name, 0,
                        sizeof EXTREMES / sizeof *EXTREMES);
    tcase_add_test(tests, impossible_maps_are_refused);
    tcase_add_test(tests, open_walls_are_doors_that_start_shut);
    tcase_add_loop_test(tests, a_region_size_of_the_whole_map_gives_one_matrix, 0, 2);
    tcase_add_test(tests, one_node_is_a_map);
    tcase_add_test(tests, graphs_without_arcs_and_many_islands_stay_small);
    tcase_add_loop_test(tests, a_star_stays_small, 0, 2);
    tcase_add_loop_test(tests, cliques_build_although_they_have_no_cut, 1, 4);
    tcase_add_loop_test(tests, weights_keep_their_precision, 0, sizeof WEIGHTS / sizeof *WEIGHTS);
    tcase_add_loop_test(tests, one_thread_and_four_give_the_same_bits, 0, 2);
}
