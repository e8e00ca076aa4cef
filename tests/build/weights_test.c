/* The decimals that a graph's weights keep, whatever outliers there are. */
#include "support/world.h"

enum {
    ROAD = 3000,
    SPUR = ROAD + 1
};

static void join(world *model, pathshm_node a, pathshm_node b, double weight) {
    world_add_arc(model, a, b, weight);
    world_add_arc(model, b, a, weight);
}

static pathshm_result ask(pathshm *cache, pathshm_node from, pathshm_node to) {
    static pathshm_node path[SPUR + 1];
    pathshm_result result;
    ASSERT_STATUS(pathshm_path(cache, from, to, NULL, path, SPUR + 1, &result), PATHSHM_OK);
    return result;
}

START_TEST(a_huge_weight_leaves_the_small_ones_exact) {
    world model = world_graph(5);
    for (pathshm_node node = 0; node < 3; node++)
        join(&model, node, node + 1, _i ? 0.0004 : 0.4);
    join(&model, 0, 3, _i ? 0.0006 : 0.6);
    join(&model, 3, 4, _i ? 4e9 : 999999999);
    pathshm *cache = world_cache(&model, 0);
    for (pathshm_node to = 0; to < 5; to++)
        world_verify(&model, cache, 0, to, NULL);
    pathshm_detach(cache);
    world_free(&model);
}

/* A long road with a spur: its step's weight, the spur's, and how near the spur's cost must be. */
static const double ROADS[][3] = {
    {100, 0.2345678, 0.005}, {100, 1e-11, 0.01}, {1.25, 4e9, 0}, {0.001, 3e6, 0}, {100000, 7, 0}};

START_TEST(one_odd_weight_keeps_long_paths_in_the_matrices) {
    world model = world_graph(SPUR + 1);
    for (pathshm_node node = 0; node < ROAD; node++)
        join(&model, node, node + 1, ROADS[_i][0]);
    join(&model, 0, SPUR, ROADS[_i][1]);
    pathshm *cache = world_cache(&model, 0);
    pathshm_result road = ask(cache, 0, ROAD), spur = ask(cache, 0, SPUR);
    ck_assert_double_eq(road.cost, ROAD * ROADS[_i][0]);
    ck_assert_str_eq(pathshm_source_name(road.source), "matrix");
    ck_assert(spur.cost > 0 && fabs(spur.cost - ROADS[_i][1]) <= ROADS[_i][2]);
    pathshm_detach(cache);
    world_free(&model);
}

/* Some maps shut many of their arcs by a huge weight. */
START_TEST(many_huge_weights_that_paths_avoid_cost_no_decimals) {
    world model = world_graph(SPUR + 1);
    for (pathshm_node node = 0; node < ROAD; node++) {
        join(&model, node, node + 1, 100.01);
        if (node % 3 == 0)
            join(&model, node, node + 3, 999999);
    }
    pathshm *cache = world_cache(&model, 0);
    pathshm_result road = ask(cache, 0, ROAD);
    ck_assert_double_eq_tol(road.cost, ROAD * 100.01, 1e-6);
    ck_assert_str_eq(pathshm_source_name(road.source), "matrix");
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(whole_weights_leave_decimals_for_edits) {
    world model = world_graph(2);
    join(&model, 0, 1, 3);
    pathshm *cache = world_cache(&model, 0);
    world_edit_arcs(&model, cache, &(pathshm_arc_edit){PATHSHM_ARC_WEIGH, 0, 0, 1, 0, 2.25}, 1);
    ck_assert_double_eq(ask(cache, 1, 0).cost, 2.25);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_huge_weight_leaves_the_small_ones_exact, 0, 2);
    tcase_add_loop_test(tests, one_odd_weight_keeps_long_paths_in_the_matrices, 0, 5);
    tcase_add_test(tests, many_huge_weights_that_paths_avoid_cost_no_decimals);
    tcase_add_test(tests, whole_weights_leave_decimals_for_edits);
}
