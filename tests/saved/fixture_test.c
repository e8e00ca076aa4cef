/* Files of every format, which every later release must load.
 *
 * Release 0.1 wrote those of format 1. PATHSHM_WRITE_FIXTURES=1 writes those of the current format
 * afresh. Once a format has been released, its files stay as they are, and a new format gets files
 * of its own. */
#include "base/array.h"
#include "build/load/format_1.h"
#include "saved/large_models.h"
#include "saved/unzip.h"

#include <pathshm_mesh.h>
#include <pathshm_mesh_build.h>

#define FIXTURE(name) "tests/saved/fixtures/" name ".pathshm"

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

static void assert_all_pairs(const world *model, pathshm *cache, const pathshm_options *options) {
    for (uint32_t pair = 0; pair<model->count * model->count; pair += model->count> 20 ? 7 : 1)
        world_verify(model, cache, pair / model->count, pair % model->count, options);
}

/* Frees the model. */
static pathshm *load_fixture(const char *file, world model, const pathshm_edit *edits,
                             size_t count) {
    world_apply(&model, edits, count);
    ck_assert(pathshm_is_saved(file));
    pathshm *cache = load_valid(file);
    assert_states_match(&model, cache);
    if (model.count < 100)
        assert_all_pairs(&model, cache, NULL);
    rng random = rng_seeded(1);
    edit_randomly(&model, cache, &random, 10);
    repair_and_check(cache);
    assert_cache_matches(&model, cache, &random);
    world_free(&model);
    return cache;
}

START_TEST(a_grid_with_links_costs_and_edits_loads) {
    pathshm *cache =
        load_fixture(FIXTURE("grid-v1"), grid_model(), GRID_EDITS, COUNT_OF(GRID_EDITS));
    pathshm_info info;
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ck_assert(info.width == 10 && info.height == 6 && info.arcs == 3 && info.regions > 2);
    ck_assert_uint_eq(info.open_nodes, info.nodes - 2);
    ck_assert_uint_eq(stats_of(cache).queue_size, 16);
    ASSERT_STATUS(pathshm_get_node(cache, NULL, 48, &state), PATHSHM_OK);
    ck_assert_uint_eq(state.built_cost, 9);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_named_directed_graph_with_coordinates_loads) {
    pathshm *cache =
        load_fixture(FIXTURE("graph-v1"), graph_model(), GRAPH_EDITS, COUNT_OF(GRAPH_EDITS));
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

START_TEST(files_of_many_chunks_load) {
    contents file = read_unzipped(_i ? FIXTURE("roads-v1") ".gz" : FIXTURE("wide-v1") ".gz");
    const char *path = test_file("large", file.data, file.bytes);
    pathshm *cache = _i ? load_fixture(path, roads_model(), ROAD_EDITS, COUNT_OF(ROAD_EDITS))
                        : load_fixture(path, wide_model(), WIDE_EDITS, COUNT_OF(WIDE_EDITS));
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ck_assert_uint_eq(info.regions, ((v1_header *)file.data)->regions);
    ck_assert_uint_eq(info.islands, ((v1_header *)file.data)->islands);
    ck_assert_uint_eq(info.flags & PATHSHM_MAP_DIRECTED, _i ? PATHSHM_MAP_DIRECTED : 0);
    for (pathshm_node node = 0, found; _i && node < ROAD_NODES; node++) {
        char name[PATHSHM_NAME_MAX];
        road_name(node, name);
        ASSERT_STATUS(pathshm_node_parse(cache, name, &found), PATHSHM_OK);
        ck_assert_uint_eq(found, node);
    }
    free(file.data);
    pathshm_detach(cache);
}

END_TEST

/* ---- Format 2: the same two maps, with everything that format 1 could not hold */

static const pathshm_arc_edit GRID_ARC_EDITS[] = {{PATHSHM_ARC_CLOSE, 0, 5, 6, 0, 0},
                                                  {PATHSHM_ARC_OPEN, 0, 0, 10, 0, 0},
                                                  {PATHSHM_ARC_WEIGH, 0, 23, 25, 0, 1.5}};
static const pathshm_arc_edit GRAPH_ARC_EDITS[] = {{PATHSHM_ARC_CLOSE, PATHSHM_ONE_WAY, 4, 5, 0, 0},
                                                   {PATHSHM_ARC_WEIGH, 0, 6, 4, 0, 0.375}};
static const pathshm_edit VIEW_EDITS[] = {
    {PATHSHM_UNBLOCK, 0, 9, 0, 0}, {PATHSHM_SET_COST, 5, 1, 0, 0}, {PATHSHM_BLOCK, 0, 6, 0, 0}};
static const pathshm_frame FRAME = {-3, 5, 16, 8.5, {0}};

static void write_fixture(const char *file, const world *model, const pathshm_profile *profile,
                          const pathshm_batch *edits) {
    pathshm_build_options options = world_options(model);
    options.region_size = model->width ? 6 : 2;
    options.queue_size = 16;
    options.profiles = profile;
    options.profile_count = 1;
    pathshm_map *map = world_map(model);
    double xyz[NAME_COUNT][3];
    for (int node = 0; node < NAME_COUNT; node++)
        memcpy(xyz[node], (double[]){node, 0, 2.5 * node}, sizeof *xyz);
    ck_assert(model->width ? pathshm_map_set_frame(map, &FRAME, NULL) == PATHSHM_OK
                           : pathshm_map_set_names(map, NAMES, NULL) == PATHSHM_OK &&
                                 pathshm_map_set_positions_3d(map, *xyz, NULL) == PATHSHM_OK);
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_build(name, map, &options, NULL), PATHSHM_OK);
    pathshm_map_destroy(map);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    pathshm_batch in_view = PATHSHM_BATCH_INIT;
    in_view.named_view = "red";
    in_view.edits = VIEW_EDITS;
    in_view.edit_count = COUNT_OF(VIEW_EDITS);
    ASSERT_STATUS(pathshm_apply_batch(cache, edits, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(cache, "empty"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_apply_batch(cache, &in_view, NULL), PATHSHM_OK);
    ASSERT_DONE(pathshm_save(cache, file), pathshm_last_error(cache));
    pathshm_detach(cache);
}

static void assert_labels(pathshm *cache, bool is_grid) {
    pathshm_frame frame;
    pathshm_node node;
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_node_parse(cache, is_grid ? "8,0" : "café", &node), PATHSHM_OK);
    ASSERT_STATUS(pathshm_get_node(cache, NULL, node, &state), PATHSHM_OK);
    ck_assert(node == 8 && state.x == 8 && state.z == (is_grid ? 0 : 20));
    ck_assert(!is_grid || (pathshm_get_frame(cache, &frame) == PATHSHM_OK && frame.origin_x == -3 &&
                           frame.origin_y == 5 && frame.tile_height == 8.5));
}

START_TEST(rules_profiles_fences_arcs_and_views_load) {
    static const uint64_t map_hashes[] = {10922194718532096428u, 12123425787837413998u};
    const char *file = _i ? FIXTURE("graph-v2") : FIXTURE("grid-v2");
    world model = _i ? graph_model() : grid_model();
    model.corners = _i ? 0 : PATHSHM_CORNERS_CUT;
    model.diagonal = _i ? 0 : 1.5;
    world_close_step(&model, 0, _i ? 1 : 10);
    world_close_step(&model, 1, 2);
    pathshm_profile profile;
    ASSERT_STATUS(pathshm_profile_parse(_i ? "cart:3=wall" : "cart:size=2,3=1", &profile, NULL),
                  PATHSHM_OK);
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    edits.edits = _i ? GRAPH_EDITS : GRID_EDITS;
    edits.edit_count = _i ? COUNT_OF(GRAPH_EDITS) : COUNT_OF(GRID_EDITS);
    edits.arc_edits = _i ? GRAPH_ARC_EDITS : GRID_ARC_EDITS;
    edits.arc_edit_count = _i ? COUNT_OF(GRAPH_ARC_EDITS) : COUNT_OF(GRID_ARC_EDITS);
    if (getenv("PATHSHM_WRITE_FIXTURES"))
        write_fixture(file, &model, &profile, &edits);
    world_apply(&model, edits.edits, edits.edit_count);
    world_apply_arcs(&model, edits.arc_edits, edits.arc_edit_count);

    pathshm *cache = load_valid(file);
    pathshm_info info;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ck_assert_uint_eq(info.map_hash, map_hashes[_i]);
    ck_assert_uint_eq(stats_of(cache).named_views, 2);
    assert_labels(cache, !_i);
    assert_states_match(&model, cache);
    assert_all_pairs(&model, cache, NULL);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = "cart";
    options.named_view = "red";
    world_apply(&model, VIEW_EDITS, COUNT_OF(VIEW_EDITS));
    world seen = world_seen_by(&model, &profile);
    assert_all_pairs(&seen, cache, &options);
    pathshm_detach(cache);
    world_free(&seen);
    world_free(&model);
}

END_TEST

/* Three squares in a row, of which the middle one is blocked, and a one-way jump over that. */
static void write_mesh_fixture(const char *file) {
    static const double vertices[] = {0, 0, 0, 4, 0, 0, 8, 0, 0, 12, 0, 0,
                                      0, 0, 4, 4, 0, 4, 8, 0, 4, 12, 0, 4};
    pathshm_mesh_arrays arrays = PATHSHM_MESH_ARRAYS_INIT;
    arrays.vertices = vertices;
    arrays.vertex_count = 8;
    arrays.indices = (uint32_t[]){0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6};
    arrays.index_count = 12;
    arrays.sizes = (uint32_t[]){4, 4, 4};
    arrays.polygon_count = 3;
    arrays.links = &(pathshm_mesh_link){{3, 0, 2}, {9, 0, 2}, 1, PATHSHM_POLYGON_ONE_WAY, 0, 7, 0};
    arrays.link_count = 1;
    pathshm_map *map;
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_map_mesh(&arrays, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(name, map, NULL, NULL), PATHSHM_OK);
    pathshm_map_destroy(map);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, 1, 0, 0}, 1, NULL),
                  PATHSHM_OK);
    ASSERT_DONE(pathshm_save(cache, file), pathshm_last_error(cache));
    pathshm_detach(cache);
}

START_TEST(a_mesh_with_a_link_and_an_edit_loads) {
    if (getenv("PATHSHM_WRITE_FIXTURES"))
        write_mesh_fixture(FIXTURE("mesh-v2"));
    pathshm *cache = load_valid(FIXTURE("mesh-v2"));
    const double west[] = {1, 0, 2}, east[] = {11, 0, 2};
    double cost;
    ASSERT_STATUS(pathshm_mesh_distance(cache, west, east, NULL, &cost), PATHSHM_OK);
    ck_assert_double_eq_tol(cost, 10, 1e-3);
    ASSERT_STATUS(pathshm_mesh_reachable(cache, east, west, NULL), PATHSHM_UNREACHABLE);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_UNBLOCK, 0, 1, 0, 0}, 1, NULL),
                  PATHSHM_OK);
    ASSERT_STATUS(pathshm_mesh_reachable(cache, east, west, NULL), PATHSHM_OK);
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_grid_with_links_costs_and_edits_loads);
    tcase_add_test(tests, a_named_directed_graph_with_coordinates_loads);
    tcase_add_loop_test(tests, files_of_many_chunks_load, 0, 2);
    tcase_add_loop_test(tests, rules_profiles_fences_arcs_and_views_load, 0, 2);
    tcase_add_test(tests, a_mesh_with_a_link_and_an_edit_loads);
}
