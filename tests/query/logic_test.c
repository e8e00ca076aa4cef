/* The queries of a unit's logic, under profiles, views and units, against the oracle. */
#include "query/stage.h"

enum {
    ROUNDS = 16,
    SOURCES = 4
};

static pathshm *cache_drawn(const char *picture, pathshm_node *start, pathshm_node *goal) {
    world model = world_drawn(picture, 8, start, goal);
    pathshm *cache = world_cache(&model, 0);
    world_free(&model);
    return cache;
}

START_TEST(a_flood_from_many_gives_each_node_its_cheapest_source) {
    stage at;
    stage_open(&at, _i);
    pathshm_reached *reached = malloc(at.shared.count * sizeof *reached);
    for (int round = 0; round < ROUNDS / 4; round++) {
        stage_next(&at);
        pathshm_node sources[SOURCES] = {at.from, at.to, stage_node(&at, at.to), at.from};
        world seen = stage_world(&at, sources, SOURCES, false);
        double *least = world_costs(&seen, sources[0]);
        for (int i = 1; i < SOURCES; i++) {
            double *costs = world_costs(&seen, sources[i]);
            for (pathshm_node node = 0; node < seen.count; node++)
                least[node] = fmin(least[node], costs[node]);
            free(costs);
        }
        size_t count, wanted = 0;
        at.options.max_cost = 12.0037;
        for (pathshm_node node = 0; node < seen.count; node++)
            wanted += least[node] <= at.options.max_cost;
        ASSERT_STATUS(pathshm_flood_many(at.cache, sources, SOURCES, &at.options, reached,
                                         seen.count, &count),
                      wanted ? PATHSHM_OK : PATHSHM_START_BLOCKED);
        ck_assert_uint_eq(count, wanted);
        for (const pathshm_reached *item = reached; item < reached + count; item++) {
            double step = item->next == item->node ? 0 : world_step(&seen, item->next, item->node);
            ck_assert(costs_agree(item->cost, least[item->node]) &&
                      costs_agree(least[item->next] + step, least[item->node]));
        }
        free(least);
        world_free(&seen);
    }
    free(reached);
    stage_close(&at);
}

START_TEST(a_random_node_is_within_reach_and_does_not_depend_on_repair) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < ROUNDS / 2; round++) {
        stage_next(&at);
        world seen = stage_seen(&at);
        double cost, *costs = world_costs(&seen, at.from);
        pathshm_node node, again;
        at.options.max_cost = round % 2 ? 6.0037 : PATHSHM_NO_LIMIT;
        bool is_open = world_is_open(&seen, at.from);
        ASSERT_STATUS(pathshm_random_reachable(at.cache, at.from, &at.options, round, &node, &cost),
                      is_open ? PATHSHM_OK : PATHSHM_START_BLOCKED);
        ASSERT_STATUS(pathshm_repair(at.cache), PATHSHM_OK);
        pathshm_random_reachable(at.cache, at.from, &at.options, round, &again, NULL);
        ck_assert(!is_open ||
                  (costs_agree(cost, costs[node]) && cost <= at.options.max_cost && again == node));
        free(costs);
        world_free(&seen);
    }
    stage_close(&at);
}

/* On the wide map most draws fail, so the flood decides. */
START_TEST(every_reachable_node_is_as_likely) {
    enum {
        CELLS = 6,
        DRAWS = 3000
    };

    world model = world_grid(_i ? 600 : 8, 1, 8);
    model.spots[CELLS].wall = true;
    pathshm *cache = world_cache(&model, 0);
    int hits[CELLS] = {0};
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        pathshm_node node = CELLS;
        if (pathshm_random_reachable(cache, 1, NULL, draw, &node, NULL) || node >= CELLS)
            ck_abort_msg("drew %u", node);
        hits[node]++;
    }
    for (int i = 0; i < CELLS; i++)
        ck_assert_int_lt(abs(hits[i] - DRAWS / CELLS), 100); /* 5 standard deviations */
    pathshm_detach(cache);
    world_free(&model);
}

/* The cell that the range counts from, of the unit at `position`. */
static pathshm_node cell_to_measure(const stage *at, pathshm_node position) {
    if (!(at->options.flags & PATHSHM_RANGE_FROM_EDGE) || !at->profile)
        return position;
    const uint32_t width = at->shared.width, size = at->profile->unit_size;
    pathshm_node cell = position;
    for (uint32_t step = 1; step < size; step++)
        cell += (cell % width < at->to % width) + (cell / width < at->to / width) * width;
    return cell;
}

/* Sight itself is held against geometry in rules_test.c. */
static double cheapest_in_range(const stage *at, const world *seen) {
    pathshm_view *patches;
    ASSERT_STATUS(pathshm_view_create(at->cache, &patches), PATHSHM_OK);
    if (at->private_view)
        pathshm_view_apply(at->cache, patches, at->private_view->edits,
                           at->private_view->edit_count);
    pathshm_options looking = PATHSHM_OPTIONS_INIT, near = PATHSHM_OPTIONS_INIT;
    looking.flags = PATHSHM_SEE_BLOCKED_GOAL;
    looking.view = patches;
    looking.named_view = at->options.named_view;
    near = looking;
    near.range = at->options.range;
    double least = INFINITY, apart, *costs = world_costs(seen, at->from);
    for (pathshm_node node = 0; node < seen->count; node++) {
        pathshm_node cell = cell_to_measure(at, node);
        if (costs[node] < least && !pathshm_distance(at->cache, cell, at->to, &near, &apart) &&
            apart == 0 &&
            (!(at->options.flags & PATHSHM_NEED_SIGHT) ||
             !pathshm_line_of_sight(at->cache, cell, at->to, &looking)))
            least = costs[node];
    }
    free(costs);
    pathshm_view_destroy(patches);
    return least;
}

START_TEST(a_range_with_sight_ends_at_the_cheapest_node_that_sees) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < ROUNDS / 2; round++) {
        stage_next(&at);
        at.options.flags =
            (round % 4 == 3 ? 0 : PATHSHM_NEED_SIGHT) | (round % 2 ? PATHSHM_RANGE_FROM_EDGE : 0);
        at.options.range = 1.3 + rng_below(&at.random, 7);
        double cost = INFINITY;
        pathshm_status status = pathshm_distance(at.cache, at.from, at.to, &at.options, &cost);
        if (!at.shared.width) {
            ASSERT_STATUS(status, PATHSHM_BAD_ARGUMENT);
            break;
        }
        world seen = stage_seen(&at);
        double wanted = cheapest_in_range(&at, &seen);
        ck_assert_msg(status >= 0 && costs_agree(cost, wanted), "%f, expected %f", cost, wanted);
        at.options.flags = 0;
        at.options.range = 0;
        world_verify(&seen, at.cache, at.from, at.to, &at.options);
        world_free(&seen);
    }
    stage_close(&at);
}

START_TEST(an_archer_walks_round_a_wall_to_see_a_building) {
    pathshm_node start, goal, path[16];
    pathshm *cache = cache_drawn("S.#..G./..#..../.......", &start, &goal);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_COVER, 0, goal - 1, 3, 2}, 1, NULL),
                  PATHSHM_OK);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_result result;
    options.range = 4;
    ASSERT_STATUS(pathshm_path(cache, start, goal, &options, path, 16, &result), PATHSHM_OK);
    ck_assert_uint_eq(result.end, 1);
    options.flags = PATHSHM_NEED_SIGHT;
    ASSERT_STATUS(pathshm_path(cache, start, goal, &options, path, 16, &result), PATHSHM_OK);
    ck_assert_uint_eq(result.end, 2 * 7 + 2);
    ASSERT_STATUS(pathshm_line_of_sight(cache, result.end, goal, NULL), PATHSHM_CUT);
    options.flags = PATHSHM_SEE_BLOCKED_GOAL;
    ASSERT_STATUS(pathshm_line_of_sight(cache, result.end, goal, &options), PATHSHM_OK);
    ASSERT_STATUS(pathshm_line_of_sight(cache, start, goal, &options), PATHSHM_CUT);
    pathshm_detach(cache);
}

/* A building over three columns, whose east side touches a gate that is shut in one of three ways.
 */
static pathshm *keep_with_gate(unsigned way, pathshm_options *options) {
    pathshm *cache =
        cache_drawn(way ? "....#../......./....#.." : "....#../....+../....#..", NULL, NULL);
    pathshm_batch gate = PATHSHM_BATCH_INIT;
    gate.edits = &(pathshm_edit){PATHSHM_BLOCK, 0, 7 + 4, 0, 0};
    gate.edit_count = 1;
    *options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    options->named_view = gate.named_view = way == 2 ? "team" : NULL;
    ASSERT_STATUS(pathshm_named_view_create(cache, "team"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_apply_batch(cache, &gate, NULL), PATHSHM_OK);
    pathshm_edit building = {way == 1 ? PATHSHM_COVER : PATHSHM_BLOCK, 0, 1, 3, 3};
    ASSERT_STATUS(pathshm_apply(cache, &building, 1, NULL), PATHSHM_OK);
    repair_and_check(cache);
    return cache;
}

START_TEST(a_gate_beside_a_building_is_no_way_out_of_it) {
    pathshm_options options;
    pathshm *cache = keep_with_gate(_i, &options);
    options.flags = PATHSHM_LEAVE_BLOCKED_AREA;
    ASSERT_STATUS(pathshm_reachable(cache, 7 + 3, 7 + 6, &options), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_reachable(cache, 7 + 3, 0, &options), PATHSHM_OK);
    pathshm_detach(cache);
}

START_TEST(a_gate_beside_a_building_hides_it) {
    pathshm_options options;
    pathshm *cache = keep_with_gate(_i, &options);
    options.flags = PATHSHM_SEE_BLOCKED_GOAL;
    ASSERT_STATUS(pathshm_line_of_sight(cache, 7 + 6, 7 + 2, &options), PATHSHM_CUT);
    ASSERT_STATUS(pathshm_line_of_sight(cache, 7 + 6, 7 + 4, &options), PATHSHM_OK);
    ASSERT_STATUS(pathshm_line_of_sight(cache, 7, 7 + 3, &options), PATHSHM_OK);
    options.flags = PATHSHM_NEED_SIGHT;
    options.range = 5;
    ASSERT_STATUS(pathshm_reachable(cache, 7 + 6, 7 + 2, &options), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_reachable(cache, 7, 7 + 3, &options), PATHSHM_OK);
    pathshm_detach(cache);
}

START_TEST(a_unit_leaves_a_building_by_the_nearest_side) {
    world model = world_grid(12, 9, 8);
    pathshm *cache = world_cache(&model, 0);
    pathshm_node start = 4 * 12 + 3, goal = 4 * 12 + 11, path[12 * 9];
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_COVER, 0, 12 + 1, 9, 7}, 1);
    if (_i)
        repair_and_check(cache);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.flags = PATHSHM_LEAVE_BLOCKED_START;
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_UNREACHABLE);
    options.flags = PATHSHM_LEAVE_BLOCKED_AREA;
    world seen = world_copy(&model);
    for (pathshm_node node = 0; node < seen.count; node++)
        if (abs((int)(node % 12) - 3) + abs((int)(node / 12) - 4) < 3)
            seen.spots[node].covers = 0;
    pathshm_result result = world_verify(&seen, cache, start, goal, &options);
    ck_assert_double_gt(result.cost, 18); /* round the building, where through it is 8 */
    size_t cut;
    pathshm_path(cache, start, goal, &options, path, seen.count, &result);
    ASSERT_STATUS(pathshm_check_path(cache, path, result.length, &options, NULL, &cut), PATHSHM_OK);
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, NULL), PATHSHM_START_BLOCKED);
    for (size_t steps = 0; start != goal; steps++) {
        ASSERT_STATUS(pathshm_next_step(cache, start, goal, &options, &start), PATHSHM_OK);
        ck_assert_uint_lt(steps, result.length);
    }
    pathshm_detach(cache);
    world_free(&seen);
    world_free(&model);
}

/* Node 2 is on the floor above the goal, and node 1 beside it. */
START_TEST(a_range_and_a_partial_path_measure_height_too) {
    const double places[] = {0, 0, 0, 8, 0, 0, 10, 0, 9, 10, 0, 0};
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_graph(4, 0, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_add_arcs(map, (pathshm_arc[]){{0, 1, 30}, {0, 2, 20}}, 2, NULL),
                  PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_set_positions_3d(map, places, NULL), PATHSHM_OK);
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_build(name, map, NULL, NULL), PATHSHM_OK);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.flags = _i ? PATHSHM_ALLOW_PARTIAL : 0;
    options.range = _i ? 0 : 3;
    pathshm_node next;
    ASSERT_STATUS(pathshm_next_step(cache, 0, 3, &options, &next),
                  _i ? PATHSHM_PARTIAL : PATHSHM_OK);
    ck_assert_uint_eq(next, 1);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
}

/* A road of nodes 1 apart, the last ten of which are cut off. */
START_TEST(a_range_and_a_partial_path_read_only_the_nodes_near_the_goal) {
    enum {
        NODES = 30000,
        JOINED = NODES - 10
    };

    static double places[NODES][2];
    static pathshm_arc arcs[JOINED - 1];
    for (pathshm_node node = 0; node < NODES; node++)
        places[node][0] = node;
    for (pathshm_node node = 1; node < JOINED; node++)
        arcs[node - 1] = (pathshm_arc){node - 1, node, 1};
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_graph(NODES, 0, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_add_arcs(map, arcs, JOINED - 1, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_set_positions(map, (double *)places, NULL), PATHSHM_OK);
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_build(name, map, NULL, NULL), PATHSHM_OK);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.budget = 1;
    options.flags = PATHSHM_ALLOW_PARTIAL;
    double cost;
    ASSERT_STATUS(pathshm_distance(cache, 0, NODES - 1, &options, &cost), PATHSHM_PARTIAL);
    ck_assert_double_eq(cost, JOINED - 1);
    options.range = 25;
    ASSERT_STATUS(pathshm_distance(cache, 0, NODES - 1, &options, &cost), PATHSHM_OK);
    ck_assert_double_eq(cost, NODES - 1 - 25);
    options.range = NODES - 2;
    ASSERT_STATUS(pathshm_distance(cache, 0, NODES - 1, &options, &cost), PATHSHM_OVER_BUDGET);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
}

START_TEST(bad_input_is_named_and_changes_nothing) {
    pathshm_node start, goal, node, units[] = {1, 99};
    pathshm *cache = cache_drawn("S.G", &start, &goal);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_view *view;
    size_t count;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    options.view = view;
    ASSERT_STATUS(pathshm_view_avoid(cache, view, units, 1), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_avoid(cache, view, units + 1, 1), PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_view_avoid(cache, view, NULL, 1), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_UNREACHABLE);
    options.view = NULL;
    options.avoid = units;
    options.avoid_count = 2;
    for (int again = 0; again < 2; again++)
        ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_BAD_NODE);
    options.avoid = &start;
    options.avoid_count = 1;
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_OK);
    ASSERT_STATUS(pathshm_flood_many(cache, units, 2, NULL, NULL, 0, &count), PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_flood_many(cache, NULL, 0, NULL, NULL, 0, &count), PATHSHM_START_BLOCKED);
    options.flags = PATHSHM_ALLOW_PARTIAL;
    ASSERT_STATUS(pathshm_random_reachable(cache, start, &options, 0, &node, NULL),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "a partial path");
    pathshm_view_destroy(view);
    pathshm_detach(cache);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_flood_from_many_gives_each_node_its_cheapest_source, 0,
                        STAGE_KINDS);
    tcase_add_loop_test(tests, a_random_node_is_within_reach_and_does_not_depend_on_repair, 0,
                        STAGE_KINDS);
    tcase_add_loop_test(tests, every_reachable_node_is_as_likely, 0, 2);
    tcase_add_loop_test(tests, a_range_with_sight_ends_at_the_cheapest_node_that_sees, 0,
                        STAGE_KINDS);
    tcase_add_test(tests, an_archer_walks_round_a_wall_to_see_a_building);
    tcase_add_loop_test(tests, a_gate_beside_a_building_is_no_way_out_of_it, 0, 3);
    tcase_add_loop_test(tests, a_gate_beside_a_building_hides_it, 0, 3);
    tcase_add_loop_test(tests, a_unit_leaves_a_building_by_the_nearest_side, 0, 2);
    tcase_add_loop_test(tests, a_range_and_a_partial_path_measure_height_too, 0, 2);
    tcase_add_test(tests, a_range_and_a_partial_path_read_only_the_nodes_near_the_goal);
    tcase_add_test(tests, bad_input_is_named_and_changes_nothing);
}
