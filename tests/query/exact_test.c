/* Queries against Dijkstra. The loop index is the seed, and Check prints it on failure. */
#include "query/query.h"
#include "query/workspace.h"
#include "support/world.h"

#include <stdlib.h>

static const uint32_t REGION_SIZES[] = {0, 4, 1, 12, 700};

static pathshm_node middle_of_path(const world *model, pathshm *cache, pathshm_node from,
                                   pathshm_node to) {
    pathshm_node *path = malloc(model->count * sizeof *path), middle = from;
    pathshm_result result;
    if (pathshm_path(cache, from, to, NULL, path, model->count, &result) == PATHSHM_OK)
        middle = path[result.length / 2];
    free(path);
    return middle;
}

static void ask_settled(const world *model, pathshm *cache, rng *random, int count) {
    for (pathshm_node goal = 0; count--;) {
        /* The same goal again uses the levels that were kept. */
        goal = count % 3 ? goal : world_random_node(model, random);
        pathshm_result result =
            world_verify(model, cache, world_random_node(model, random), goal, NULL);
        ck_assert_uint_ne(result.source, PATHSHM_SOURCE_SEARCH);
    }
}

START_TEST(answers_are_exact_under_edits) {
    rng random = rng_seeded(_i);
    if (_i / WORLD_KINDS % 2)
        setenv("PATHSHM_KERNEL", "portable", 1);
    world model = world_random(&random, _i);
    pathshm *cache = world_cache(&model, REGION_SIZES[_i / WORLD_KINDS % 5]);
    ask_settled(&model, cache, &random, 30);
    for (int round = 0; round < 30; round++) {
        pathshm_node from = world_random_node(&model, &random),
                     to = world_random_node(&model, &random);
        pathshm_node near = middle_of_path(&model, cache, from, to);
        for (uint32_t edits = 1 + rng_below(&random, 3); edits--;) {
            pathshm_edit edit = world_random_edit(&model, &random, near);
            world_edit(&model, cache, &edit, 1);
            world_verify(&model, cache, from, to, NULL);
        }
        world_verify(&model, cache, to, world_random_node(&model, &random), NULL);
        if (rng_below(&random, 3)) {
            world_verify(&model, cache, from, to, NULL);
            repair_and_check(cache);
            ck_assert_uint_ne(world_verify(&model, cache, from, to, NULL).source,
                              PATHSHM_SOURCE_SEARCH);
            ask_settled(&model, cache, &random, 2);
        }
    }
    pathshm_detach(cache);
    world_free(&model);
}

/* Half of these have one-way links, which make the costs to a goal differ from those from it. */
static world long_hall(rng *random, bool linked) {
    world model = world_grid(260, 20, 8);
    for (pathshm_node node = 0; node < model.count; node++)
        model.spots[node].wall = rng_below(random, 6) == 0;
    for (int links = linked ? 30 : 0; links--;) {
        pathshm_node from = world_random_node(&model, random);
        pathshm_node to = from - 9 + rng_below(random, 12);
        if (to < model.count && !model.spots[to].wall)
            world_add_arc(&model, from, to, 1);
    }
    return model;
}

static pathshm_node node_in_column(const world *model, rng *random, uint32_t x) {
    for (;;) {
        pathshm_node node = world_random_node(model, random);
        if (node % model->width == x && world_is_open(model, node))
            return node;
    }
}

/* The driver reads a guide only on larger maps than this, so the push is called directly. */
static uint64_t push_round(pathshm *cache, pathshm_node from, pathshm_node to, bool is_guided,
                           double cost) {
    query_context query;
    ASSERT_STATUS(query_begin(&query, cache, true, from, NULL), PATHSHM_OK);
    workspace *work = query.work;
    push_aids aids = {.unpacker = &work->unpacker, .may_climb = true};
    if (is_guided)
        spread_begin(aids.guide = &work->spread, &query, to, BACKWARD, LARGE_COST);
    terminal start = {from, 0}, goal = {to, 0};
    route_request asked = {{&start, 1}, {&goal, 1}, {to, 0}, .want_route = true};
    ASSERT_STATUS(push_request(&work->pusher, &query, &asked, aids), PATHSHM_OK);
    ck_assert(costs_agree(query_map_units(&query, query.route->cost), cost));
    return query.expanded;
}

START_TEST(stale_matrices_guide_the_search_round_a_block) {
    rng random = rng_seeded(_i);
    world model = long_hall(&random, _i % 2);
    model.spots[world_random_node(&model, &random)].cost = 2; /* which rules the jump search out */
    pathshm *cache = world_cache(&model, 0);
    uint64_t guided = 0, unguided = 0;
    for (int round = 0; round < 40; round++) {
        pathshm_node from = node_in_column(&model, &random, 20 + round % 2 * 220);
        pathshm_node to = node_in_column(&model, &random, 240 - round % 2 * 220);
        pathshm_node middle = middle_of_path(&model, cache, from, to);
        world_edit_node(&model, cache, PATHSHM_BLOCK, 0, middle);
        pathshm_result result = world_verify(&model, cache, from, to, NULL);
        if (result.length) {
            guided += push_round(cache, from, to, true, result.cost);
            unguided += push_round(cache, from, to, false, result.cost);
        }
        /* The guide must give way to an edit that makes its costs too high. */
        repair_and_check(cache);
        pathshm_node next = middle_of_path(&model, cache, from, to);
        world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, middle);
        world_edit_node(&model, cache, PATHSHM_BLOCK, 0, next);
        world_verify(&model, cache, from, to, NULL);
        world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, next);
        repair_and_check(cache);
    }
    if (has_default_maps())
        ck_assert_uint_lt(guided, unguided * 3 / 4);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(the_matrices_answer_when_every_arc_is_free) {
    rng random = rng_seeded(_i);
    world model = world_graph(30 * 30);
    for (pathshm_node node = 0; node < model.count; node++)
        for (uint32_t step = 1; step <= 30; step += 29)
            if (node + step < model.count) {
                world_add_arc(&model, node, node + step, 0);
                world_add_arc(&model, node + step, node, _i && rng_below(&random, 4) == 0);
            }
    pathshm *cache = world_cache(&model, 8);
    ask_settled(&model, cache, &random, 60);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(costs_too_large_for_the_matrices_stay_exact) {
    world model = world_grid(12000, 1 + _i, 8);
    pathshm *cache = world_cache(&model, 0);
    pathshm_node last = model.count - 1;
    pathshm_edit swamp = {PATHSHM_SET_COST, 255, 0, model.width, model.height};
    world_edit(&model, cache, &swamp, 1);
    ck_assert_double_gt(world_verify(&model, cache, 0, last, NULL).cost, 3e6);
    repair_and_check(cache);
    for (pathshm_node to = 1000; to < model.width; to += 1357)
        world_verify(&model, cache, 7, to, NULL);
    ck_assert_uint_eq(world_verify(&model, cache, 0, last, NULL).source, PATHSHM_SOURCE_SEARCH);
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 9000, 1, model.height}, 1);
    repair_and_check(cache);
    ck_assert(isinf(world_verify(&model, cache, 0, last, NULL).cost));
    swamp.value = 1;
    world_edit(&model, cache, &swamp, 1);
    repair_and_check(cache);
    ck_assert_uint_eq(world_verify(&model, cache, 0, last, NULL).source, PATHSHM_SOURCE_MATRIX);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(heavy_arcs_stay_exact) {
    rng random = rng_seeded(_i);
    world model = world_random_graph(&random, _i);
    for (size_t i = 0; i < model.arc_count; i++)
        model.arcs[i].weight = round(model.arcs[i].weight) * (i / 2 % 50 ? 1e3 * (1 << _i) : 7e7);
    pathshm *cache = world_cache(&model, 8);
    for (int round = 0; round < 60; round++) {
        pathshm_edit edit = world_random_edit(&model, &random, PATHSHM_NO_NODE);
        world_edit(&model, cache, &edit, 1);
        if (round % 4)
            repair_and_check(cache);
        pathshm_node from = world_random_node(&model, &random);
        world_verify(&model, cache, from, world_random_node(&model, &random), NULL);
    }
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(each_outcome_has_its_own_status) {
    pathshm_node start, goal, path[3];
    pathshm_result result;
    world model = world_drawn("S..G#./..+.#.", 8, &start, &goal);
    pathshm *cache = world_cache(&model, 4);
    ASSERT_STATUS(pathshm_path(cache, start, goal, NULL, path, 3, &result), PATHSHM_SHORT_BUFFER);
    ck_assert_uint_eq(result.length, 4);
    ck_assert_double_eq(result.cost, 3);
    ASSERT_STATUS(pathshm_path(cache, goal, goal, NULL, path, 3, &result), PATHSHM_OK);
    ck_assert(result.length == 1 && result.cost == 0 && result.source == PATHSHM_SOURCE_LINE);
    ASSERT_STATUS(pathshm_reachable(cache, start, 5, NULL), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_reachable(cache, start, 4, NULL), PATHSHM_GOAL_BLOCKED);
    ASSERT_STATUS(pathshm_reachable(cache, 8, 4, NULL), PATHSHM_START_BLOCKED);
    ASSERT_STATUS(pathshm_reachable(cache, start, 12, NULL), PATHSHM_BAD_NODE);
    ASSERT_CONTAINS(pathshm_last_error(cache), "node 12 is off the map");
    ASSERT_STATUS(pathshm_distance(cache, start, goal, NULL, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &(pathshm_options){0}),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "_INIT");
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, answers_are_exact_under_edits, 0, 5 * WORLD_KINDS);
    tcase_add_loop_test(tests, stale_matrices_guide_the_search_round_a_block, 0, 4);
    tcase_add_loop_test(tests, the_matrices_answer_when_every_arc_is_free, 0, 2);
    tcase_add_loop_test(tests, costs_too_large_for_the_matrices_stay_exact, 0, 2);
    tcase_add_loop_test(tests, heavy_arcs_stay_exact, 0, 12);
    tcase_add_test(tests, each_outcome_has_its_own_status);
}
