/* pathshm_locate() on graphs and grids, against a look at every node. */
#include "mesh/meshes.h"

enum {
    SIDE = 45,
    NODES = SIDE * SIDE
};

static pathshm_node nearest_by_scan(pathshm *cache, const double at[3],
                                    const pathshm_options *options) {
    pathshm_node best = PATHSHM_NO_NODE;
    double least = INFINITY;
    for (pathshm_node node = 0; node < NODES; node++) {
        pathshm_node_state state;
        pathshm_get_node_as(cache, options, node, &state);
        double gaps[3] = {state.x - at[0], state.y - at[1], state.z - at[2]}, squared = 0;
        for (unsigned axis = 0; axis < 3; axis++)
            squared += options->reach[0] && fabs(gaps[axis]) > options->reach[axis]
                           ? INFINITY
                           : gaps[axis] * gaps[axis];
        if (state.open && squared < least) {
            least = squared;
            best = node;
        }
    }
    return best;
}

/* A grid with a few open cells, one with many, and a graph on five floors that is far from 0. */
static pathshm *make_cache(rng *random, int kind, double offset) {
    static uint8_t costs[NODES];
    static double positions[NODES][3];
    for (size_t i = 0; i < NODES; i++) {
        costs[i] = i == 7 || rng_below(random, kind ? 2 : 150) == 0;
        for (unsigned axis = 0; axis < 3; axis++)
            positions[i][axis] =
                axis == 2 ? 4 * rng_below(random, 5) : offset + rng_below(random, 4 * SIDE) / 4.0;
    }
    pathshm_map *map;
    ASSERT_STATUS(kind < 2 ? pathshm_map_grid(SIDE, SIDE, costs, &map, NULL)
                           : pathshm_map_graph(NODES, 0, &map, NULL),
                  PATHSHM_OK);
    if (kind == 2)
        ASSERT_STATUS(pathshm_map_set_positions_3d(map, positions[0], NULL), PATHSHM_OK);
    return cache_of(map, NULL);
}

START_TEST(it_finds_the_nearest_open_node) {
    rng random = rng_seeded((uint64_t)_i);
    double offset = _i == 2 ? 4e7 : 0;
    pathshm *cache = make_cache(&random, _i, offset);
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    for (unsigned i = 0; i < 200; i++) {
        pathshm_options options = PATHSHM_OPTIONS_INIT;
        options.view = i % 2 ? view : NULL;
        double at[3] = {0, 0, _i == 2 ? 16 * rng_share(&random) : 0};
        for (unsigned axis = 0; axis < 3; axis++) {
            if (axis < 2)
                at[axis] = offset + rng_below(&random, 4 * SIDE) / 2.0 - SIDE / 2.0;
            options.reach[axis] = i % 3 ? 0 : 1 + rng_below(&random, 9);
        }
        pathshm_place place;
        pathshm_node wanted = nearest_by_scan(cache, at, &options);
        ASSERT_STATUS(pathshm_locate(cache, at, &options, &place),
                      wanted == PATHSHM_NO_NODE ? PATHSHM_UNREACHABLE : PATHSHM_OK);
        ck_assert_uint_eq(place.node, wanted);
        pathshm_edit block = {PATHSHM_BLOCK, 0, wanted, 0, 0};
        if (wanted != PATHSHM_NO_NODE && i % (_i ? 1 : 15) == 0)
            ASSERT_STATUS(i % 2 ? pathshm_view_apply(cache, view, &block, 1)
                                : pathshm_apply(cache, &block, 1, NULL),
                          PATHSHM_OK);
    }
    pathshm_view_destroy(view);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_graph_needs_coordinates) {
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_graph(3, 0, &map, NULL), PATHSHM_OK);
    pathshm *cache = cache_of(map, NULL);
    pathshm_place place;
    ASSERT_STATUS(pathshm_locate(cache, AT(0, 0, 0), NULL, &place), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_mesh_reachable(cache, AT(0, 0, 0), AT(0, 0, 0), NULL),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "needs a navigation mesh");
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_finds_the_nearest_open_node, 0, 3);
    tcase_add_test(tests, a_graph_needs_coordinates);
}
