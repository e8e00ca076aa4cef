/* Maps that are large in one way only build, and those that can't fit are refused. */
#include "build/memory.h"
#include "support/caches.h"

#include <stdlib.h>
#include <sys/resource.h>

/* Frees the costs. */
static pathshm *build_grid(uint32_t width, uint32_t height, uint8_t *costs) {
    const char *name = test_cache_name();
    pathshm_map *map;
    pathshm_error error;
    ASSERT_DONE(pathshm_map_grid(width, height, costs, &map, &error), error.message);
    ASSERT_DONE(pathshm_build(name, map, NULL, &error), error.message);
    pathshm_map_destroy(map);
    free(costs);
    return test_attach(name, PATHSHM_WRITE);
}

static void assert_path(pathshm *cache, pathshm_node from, pathshm_node to, double cost,
                        size_t length) {
    pathshm_node *path = calloc(length, sizeof *path);
    pathshm_result result;
    ASSERT_STATUS(pathshm_path(cache, from, to, NULL, path, length, &result), PATHSHM_OK);
    ck_assert_msg(costs_agree(result.cost, cost), "the cost is %f, not %f", result.cost, cost);
    ck_assert(result.length == length && path[length - 1] == to);
    free(path);
}

/* Only the outermost cells are open. */
START_TEST(a_grid_of_4096_by_4096_builds_and_answers) {
    enum {
        SIDE = 4096,
        LAST = SIDE - 1
    };

    uint8_t *costs = calloc(SIDE, SIDE);
    for (size_t i = 0; i < SIDE; i++)
        costs[i] = costs[i * SIDE] = costs[i * SIDE + LAST] = costs[(size_t)LAST * SIDE + i] = 1;
    pathshm *cache = build_grid(SIDE, SIDE, costs);
    assert_path(cache, 2, LAST * SIDE + LAST, 2 * LAST - 2, 2 * LAST - 1);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, LAST, 0, 0}, 1, NULL),
                  PATHSHM_OK);
    assert_path(cache, 2, LAST * SIDE + LAST, 2 * LAST + 2, 2 * LAST + 3);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    assert_path(cache, 2, LAST * SIDE + LAST, 2 * LAST + 2, 2 * LAST + 3);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_grid_of_200000_by_2_builds_and_answers) {
    enum {
        LONG = 200000
    };

    uint32_t along = _i ? 2 : 1;
    pathshm *cache = _i ? build_grid(2, LONG, NULL) : build_grid(LONG, 2, NULL);
    pathshm_edit block = {PATHSHM_BLOCK, 0, LONG / 2 * along, 0, 0};
    assert_path(cache, 0, (LONG - 1) * along, LONG - 1, LONG);
    ASSERT_STATUS(pathshm_apply(cache, &block, 1, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    assert_path(cache, 0, (LONG - 1) * along, LONG - 3 + 2 * M_SQRT2, LONG);
    pathshm_detach(cache);
}

END_TEST

static pathshm_map *tangle(uint32_t nodes) {
    rng random = rng_seeded(1);
    size_t count = 6 * (size_t)nodes;
    pathshm_arc *arcs = calloc(count, sizeof *arcs);
    for (size_t i = 0; i < count; i++)
        arcs[i] = (pathshm_arc){(pathshm_node)(i % nodes), rng_below(&random, nodes), 1};
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_graph(nodes, 0, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_add_arcs(map, arcs, count, NULL), PATHSHM_OK);
    free(arcs);
    return map;
}

/* Filling any of these would outlast the runner's timeout. The limit on the first only makes sure
 * that it never takes a large machine's memory. */
static const struct {
    uint32_t nodes;
    int resource;
    uint64_t limit;
    const char *cause;
} TANGLES[] = {{90000, RLIMIT_FSIZE, UINT64_C(4) << 30, " GB"},

#ifndef __SANITIZE_ADDRESS__ /* METIS comes so near this limit that ASan runs out, and hangs. */
               {40000, RLIMIT_AS, 200 << 20, "(ulimit -v)"},
#endif
               {12000, RLIMIT_AS, 300 << 20, "(ulimit -v)"},
               {12000, RLIMIT_FSIZE, 20 << 20, "(ulimit -f)"}};

START_TEST(a_dense_graph_is_refused_with_what_it_needs) {
    pathshm_map *map = tangle(TANGLES[_i].nodes);
    const char *name = test_cache_name();
    int resource = TANGLES[_i].resource;
    /* A sanitizer has mapped a great deal already. */
    uint64_t limit = TANGLES[_i].limit + (resource == RLIMIT_AS ? mapped_bytes() : 0);
    struct rlimit usual;
    getrlimit(resource, &usual);
    ck_assert_int_eq(setrlimit(resource, &(struct rlimit){limit, usual.rlim_max}), 0);
    pathshm_error error;
    pathshm_status status = pathshm_build(name, map, NULL, &error);
    setrlimit(resource, &usual);
    ck_assert_msg(status == PATHSHM_TOO_LARGE || status == PATHSHM_NO_SPACE, "%s", error.message);
    ASSERT_CONTAINS(error.message, " need");
    ASSERT_CONTAINS(error.message, TANGLES[_i].cause);
    assert_no_cache(name);
    pathshm_map_destroy(map);
}

END_TEST

static void forbid_progress(const char *stage, double done, void *context) {
    (void)done, (void)context;
    ck_assert_str_ne(stage, "partitioning");
}

START_TEST(a_grid_that_could_never_fit_is_refused_before_it_is_cut) {
    pathshm_map *map;
    pathshm_error error;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.progress = forbid_progress;
    ASSERT_STATUS(pathshm_map_grid(2048, 2048, NULL, &map, NULL), PATHSHM_OK);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){60 << 20, usual.rlim_max}), 0);
    pathshm_status status = pathshm_build(test_cache_name(), map, &options, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_STATUS(status, PATHSHM_NO_SPACE);
    ASSERT_CONTAINS(error.message, "needs at least");
    pathshm_map_destroy(map);
}

END_TEST

/* At cost 255, the way along it would cost over 2^63. */
START_TEST(a_chain_too_heavy_to_add_up_is_refused) {
    enum {
        NODES = 4600000
    };

    pathshm_map *map;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_graph(NODES, 0, &map, NULL), PATHSHM_OK);
    pathshm_status status = PATHSHM_OK;
    for (pathshm_node node = 1; node < NODES && status == PATHSHM_OK; node++)
        status = pathshm_map_add_arcs(map, &(pathshm_arc){node - 1, node, 4e9}, 1, NULL);
    ASSERT_STATUS(status, PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(test_cache_name(), map, NULL, &error), PATHSHM_TOO_LARGE);
    ASSERT_CONTAINS(error.message, "add up");
    pathshm_map_destroy(map);
}

END_TEST

START_TEST(a_single_matrix_over_too_many_nodes_is_refused) {
    pathshm_map *map;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = UINT32_MAX;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_grid(150, 150, NULL, &map, NULL), PATHSHM_OK);
    ck_assert_int_lt(pathshm_build(test_cache_name(), map, &options, &error), 0);
    ASSERT_CONTAINS(error.message, "at least 1.0 GB");
    pathshm_map_destroy(map);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_grid_that_could_never_fit_is_refused_before_it_is_cut);
    tcase_add_test(tests, a_grid_of_4096_by_4096_builds_and_answers);
    tcase_add_loop_test(tests, a_grid_of_200000_by_2_builds_and_answers, 0, 2);
    tcase_add_loop_test(tests, a_dense_graph_is_refused_with_what_it_needs, 0,
                        sizeof TANGLES / sizeof *TANGLES);
    tcase_add_test(tests, a_chain_too_heavy_to_add_up_is_refused);
    tcase_add_test(tests, a_single_matrix_over_too_many_nodes_is_refused);
}
