/* Files of format version 1, which every later release must load.
 *
 * PATHSHM_WRITE_FIXTURES=1 writes them afresh. Once a format has been released, its files stay as
 * they are, and a new format gets files of its own. */
#include "support/caches.h"

#include <stdlib.h>

#define GRID_FILE "tests/saved/fixtures/grid-v1.pathshm"
#define GRAPH_FILE "tests/saved/fixtures/graph-v1.pathshm"

static const pathshm_edit GRID_EDITS[] = {{PATHSHM_UNBLOCK, 0, 14, 0, 0},
                                          {PATHSHM_BLOCK, 0, 31, 0, 0},
                                          {PATHSHM_SET_COST, 7, 7, 2, 2},
                                          {PATHSHM_COVER, 0, 51, 2, 1},
                                          {PATHSHM_COVER, 0, 52, 0, 0}};
static const pathshm_edit GRAPH_EDITS[] = {{PATHSHM_BLOCK, 0, 9, 0, 0},
                                           {PATHSHM_SET_COST, 3, 2, 0, 0}};
static const char *const NAMES[] = {"gate", "yard",  "well", "smithy", "hall",    "tower",
                                    "moat", "crypt", "café", "stable", "a \"b\"", "island"};

enum {
    NAME_COUNT = sizeof NAMES / sizeof *NAMES
};

static world grid_model(void) {
    world model = world_drawn("....#...../.33.+...../.33.#..#../....#..#../.##.+..#9./....#.....",
                              8, NULL, NULL);
    world_add_arc(&model, 0, 59, 2.5);
    world_add_arc(&model, 9, 50, 0);
    world_add_arc(&model, 23, 25, 40);
    return model;
}

static world graph_model(void) {
    world model = world_graph(NAME_COUNT);
    model.positions = calloc(2 * (size_t)NAME_COUNT, sizeof(double));
    for (size_t node = 0; node < NAME_COUNT; node++) {
        model.positions[2 * node] = 1.5 * (double)node;
        model.positions[2 * node + 1] = -(double)(node % 3);
    }
    for (uint32_t node = 0; node < NAME_COUNT - 1; node++) {
        world_add_arc(&model, node, (node + 1) % (NAME_COUNT - 1), 1.25 + node % 4);
        if (node >= 2)
            world_add_arc(&model, node, node - 2, 4.5);
    }
    return model;
}

static void write_fixture(const char *file, const world *model, const pathshm_edit *edits,
                          size_t count) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = model->width ? 6 : 2;
    options.queue_size = 16;
    pathshm_map *map = world_map(model);
    const char *name = test_cache_name();
    if (!model->width)
        ASSERT_STATUS(pathshm_map_set_names(map, NAMES, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(name, map, &options, NULL), PATHSHM_OK);
    pathshm_map_destroy(map);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    ASSERT_STATUS(pathshm_apply(cache, edits, count, NULL), PATHSHM_OK);
    ASSERT_DONE(pathshm_save(cache, file), pathshm_last_error(cache));
    pathshm_detach(cache);
}

/* Frees the model. */
static pathshm *load_fixture(const char *file, world model, const pathshm_edit *edits,
                             size_t count) {
    if (getenv("PATHSHM_WRITE_FIXTURES"))
        write_fixture(file, &model, edits, count);
    world_apply(&model, edits, count);
    ck_assert(pathshm_is_saved(file));
    pathshm *cache = load_valid(file);
    assert_states_match(&model, cache);
    for (uint32_t pair = 0; pair < model.count * model.count; pair++)
        world_verify(&model, cache, pair / model.count, pair % model.count, NULL);
    rng random = rng_seeded(1);
    edit_randomly(&model, cache, &random, 10);
    repair_and_check(cache);
    assert_cache_matches(&model, cache, &random);
    world_free(&model);
    return cache;
}

START_TEST(a_grid_with_links_costs_and_edits_loads) {
    pathshm *cache =
        load_fixture(GRID_FILE, grid_model(), GRID_EDITS, sizeof GRID_EDITS / sizeof *GRID_EDITS);
    pathshm_info info;
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ck_assert(info.width == 10 && info.height == 6 && info.arcs == 3 && info.regions > 2);
    ASSERT_STATUS(pathshm_get_node(cache, NULL, 48, &state), PATHSHM_OK);
    ck_assert_uint_eq(state.built_cost, 9);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_named_directed_graph_with_coordinates_loads) {
    pathshm *cache = load_fixture(GRAPH_FILE, graph_model(), GRAPH_EDITS,
                                  sizeof GRAPH_EDITS / sizeof *GRAPH_EDITS);
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ck_assert_uint_eq(info.flags, PATHSHM_MAP_DIRECTED | PATHSHM_MAP_POSITIONS | PATHSHM_MAP_NAMES);
    ck_assert(info.islands == 2 && info.regions > 1);
    for (pathshm_node node = 0, found; node < NAME_COUNT; node++) {
        pathshm_node_state state;
        ASSERT_STATUS(pathshm_node_parse(cache, NAMES[node], &found), PATHSHM_OK);
        ASSERT_STATUS(pathshm_get_node(cache, NULL, found, &state), PATHSHM_OK);
        ck_assert(found == node && state.x == 1.5 * node && state.y == -(double)(node % 3));
    }
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_grid_with_links_costs_and_edits_loads);
    tcase_add_test(tests, a_named_directed_graph_with_coordinates_loads);
}
