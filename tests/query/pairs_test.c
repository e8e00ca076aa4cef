/* Many pairs in one call, against the calls for one and against the oracle. */
#include "base/array.h"
#include "mesh/meshes.h"
#include "support/caches.h"

#include <pathshm_pairs.h>

enum {
    PAIRS = 40,
    ROOM = 1 << 16
};

typedef struct answers {
    double costs[PAIRS];
    pathshm_node steps[PAIRS], nodes[ROOM];
    pathshm_result results[PAIRS];
    pathshm_status statuses[3][PAIRS];
} answers;

static answers given;

static void ask_all(pathshm *cache, const pathshm_pair *pairs, size_t count,
                    const pathshm_options *options, pathshm_status wanted) {
    memset(&given, 0x55, sizeof given);
    ASSERT_STATUS(
        pathshm_pair_distances(cache, pairs, count, options, given.costs, given.statuses[0]),
        wanted);
    ASSERT_STATUS(
        pathshm_pair_next_steps(cache, pairs, count, options, given.steps, given.statuses[1]),
        wanted);
    ASSERT_STATUS(pathshm_pair_paths(cache, pairs, count, options, given.nodes, ROOM, given.results,
                                     given.statuses[2]),
                  wanted);
}

static void assert_same_as_singly(pathshm *cache, const pathshm_pair *pairs,
                                  const pathshm_options *options) {
    static pathshm_node path[ROOM];
    ask_all(cache, pairs, PAIRS, options, PATHSHM_OK);
    const pathshm_node *next = given.nodes;
    for (size_t i = 0; i < PAIRS; i++) {
        pathshm_node from = pairs[i].from, to = pairs[i].to, step = PATHSHM_NO_NODE;
        double cost = PATHSHM_NO_COST;
        pathshm_result result;
        ASSERT_STATUS(given.statuses[0][i], pathshm_distance(cache, from, to, options, &cost));
        ASSERT_STATUS(given.statuses[1][i], pathshm_next_step(cache, from, to, options, &step));
        ASSERT_STATUS(given.statuses[2][i],
                      pathshm_path(cache, from, to, options, path, ROOM, &result));
        ck_assert_double_eq(given.costs[i], cost);
        ck_assert_uint_eq(given.steps[i], step);
        ck_assert_uint_eq(given.results[i].length, result.length);
        ck_assert(memcmp(next, path, result.length * sizeof *path) == 0);
        next += result.length;
    }
}

/* Ends fall on walls too, and every fourth goal is the one before. */
static void draw_pairs(const world *model, rng *random, pathshm_pair *pairs) {
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i].from = rng_below(random, model->count);
        pairs[i].to = i % 4 == 3 ? pairs[i - 1].to : rng_below(random, model->count);
    }
}

START_TEST(each_pair_gets_the_answer_that_it_would_alone) {
    rng random = rng_seeded(_i);
    world model = world_random_any(&random, _i);
    pathshm_profile wader;
    ASSERT_STATUS(pathshm_profile_parse("wader:2=1,3=9", &wader, NULL), PATHSHM_OK);
    pathshm_build_options build = world_options(&model);
    build.profiles = &wader;
    build.profile_count = 1;
    pathshm *cache = test_attach(world_build(&model, &build), PATHSHM_WRITE);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_OK);
    for (int round = 0; round < 8; round++) {
        pathshm_pair pairs[PAIRS];
        draw_pairs(&model, &random, pairs);
        assert_same_as_singly(cache, pairs, NULL);
        for (size_t i = 0; i < PAIRS; i += 5) {
            double shortest = world_shortest(&model, pairs[i].from, pairs[i].to);
            ck_assert(costs_agree(given.costs[i] < 0 ? INFINITY : given.costs[i], shortest));
        }
        pathshm_options options = PATHSHM_OPTIONS_INIT;
        options.profile = round & 1 ? "wader" : NULL;
        options.named_view = round & 2 ? "red" : NULL;
        options.avoid = &pairs[0].to;
        options.avoid_count = round >= 4;
        options.max_cost = round == 3 ? 20 : PATHSHM_NO_LIMIT;
        options.budget = round == 5 ? 10 : 0;
        options.shape = round % 3;
        options.flags = round == 6 && model.width ? PATHSHM_ALLOW_PARTIAL : 0;
        options.mode = round == 7 && model.width ? PATHSHM_BSTAR : PATHSHM_EXACT;
        assert_same_as_singly(cache, pairs, &options);
        edit_randomly(&model, cache, &random, 3);
        if (round % 2)
            repair_and_check(cache);
    }
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_path_that_does_not_fit_takes_no_room) {
    world model = world_grid(10, 1, 8);
    pathshm *cache = world_cache(&model, 0);
    const pathshm_pair pairs[] = {{0, 2}, {0, 9}, {5, 4}};
    pathshm_status *statuses = given.statuses[0];
    pathshm_node nodes[5];
    ASSERT_STATUS(pathshm_pair_paths(cache, pairs, 3, NULL, nodes, 5, given.results, statuses),
                  PATHSHM_OK);
    ck_assert_mem_eq(nodes, ((pathshm_node[]){0, 1, 2, 5, 4}), sizeof nodes);
    ASSERT_STATUS(statuses[1], PATHSHM_SHORT_BUFFER);
    ASSERT_STATUS(statuses[2], PATHSHM_OK);
    ck_assert_uint_eq(given.results[1].length, 10);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(an_error_ends_the_call_and_earlier_answers_stand) {
    world model = world_grid(10, 1, 8);
    pathshm *cache = world_cache(&model, 0);
    const pathshm_pair pairs[] = {{0, 2}, {3, 9}, {1, 10}, {5, 4}, {PATHSHM_NO_NODE, 1u << 31}};
    ask_all(cache, pairs, COUNT_OF(pairs), NULL, PATHSHM_BAD_NODE);
    ck_assert_mem_eq(given.costs, ((double[]){2, 6, -1, -1, -1}), 5 * sizeof(double));
    for (size_t i = 0; i < 3 * COUNT_OF(pairs); i++)
        ASSERT_STATUS(given.statuses[i % 3][i / 3], i / 3 < 2 ? PATHSHM_OK : PATHSHM_BAD_NODE);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = "nobody";
    ask_all(cache, pairs, 2, &options, PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "nobody");
    ck_assert_uint_eq(given.steps[1], PATHSHM_NO_NODE);
    ask_all(cache, NULL, 0, NULL, PATHSHM_OK);
    ask_all(cache, NULL, 1, NULL, PATHSHM_BAD_ARGUMENT);
    ask_all(NULL, pairs, 1, NULL, PATHSHM_BAD_ARGUMENT);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_mesh_refuses_pairs_of_nodes) {
    static quads floor;
    add_quad(&floor, 0, 0, 1, 1, 0, 0);
    add_quad(&floor, 1, 0, 2, 1, 0, 0);
    pathshm *cache = cache_of(map_of_quads(&floor), NULL);
    const pathshm_pair pairs[] = {{0, 1}, {1, 0}, {0, 1}, {1, 2}, {0, 0}, {1, 1}};
    ask_all(cache, pairs, COUNT_OF(pairs), NULL, PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "by position");
    pathshm_detach(cache);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_pair_gets_the_answer_that_it_would_alone, 0, ALL_KINDS);
    tcase_add_test(tests, a_path_that_does_not_fit_takes_no_room);
    tcase_add_test(tests, an_error_ends_the_call_and_earlier_answers_stand);
    tcase_add_test(tests, a_mesh_refuses_pairs_of_nodes);
}
