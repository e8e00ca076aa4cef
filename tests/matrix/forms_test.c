/* Maps that call for each form of matrix. On all of them every kernel must store the same bits and
 * find the same paths, from the matrices alone. */
#include "cache/handle.h"
#include "query/route/route.h"
#include "support/caches.h"

#include <string.h>

enum {
    SIDE = 96
};

enum {
    OPEN,
    HEXAGONS,
    FOUR_MOVES,
    PATCHES,
    RANDOM_COSTS,
    HIGH_COSTS,
    WINDING,
    ONE_WAY_LINK,
    GROUNDS
};

static void paint(world *model, rng *random, int count, uint32_t longest, spot with) {
    while (count--) {
        uint32_t x = rng_below(random, SIDE - longest), y = rng_below(random, SIDE - longest);
        uint32_t width = 1 + rng_below(random, longest), height = 1 + rng_below(random, longest);
        for (uint32_t i = 0; i < width * height; i++)
            model->spots[(y + i / width) * SIDE + x + i % width] = with;
    }
}

static world ground_of_kind(rng *random, int kind) {
    world model = world_grid(SIDE, SIDE, kind == HEXAGONS ? 6 : kind == FOUR_MOVES ? 4 : 8);
    model.hex = kind == HEXAGONS ? PATHSHM_HEX_ODD_R : 0;
    for (pathshm_node node = 0; node < model.count; node++) {
        uint32_t x = node % SIDE, y = node / SIDE;
        model.spots[node].cost = kind == RANDOM_COSTS ? 1 + rng_below(random, 9)
                                 : kind == HIGH_COSTS ? 200 + rng_below(random, 56)
                                                      : 1;
        model.spots[node].wall = kind == WINDING && y % 6 == 5 && (y % 12 == 5 ? x : SIDE - x) > 3;
    }
    paint(&model, random, kind == PATCHES ? 12 : 0, 30, (spot){.cost = 3});
    paint(&model, random, kind == WINDING ? 0 : 6, 9, (spot){.wall = true, .cost = 1});
    if (kind == ONE_WAY_LINK) {
        pathshm_node from = world_random_node(&model, random);
        world_add_arc(&model, from, world_random_node(&model, random), 3);
    }
    return model;
}

static uint32_t count_forms(const pathshm *cache, uint32_t mask, uint32_t wanted) {
    const region_tree *tree = &cache->shared->layers[0].tree;
    uint32_t count = 0;
    for (uint32_t id = 0; id < tree->facts.regions; id++)
        count += (region_form(tree, id) & mask) == wanted;
    return count;
}

static uint32_t count_open(const pathshm *cache) {
    return count_forms(cache, CODING_MASK << BLOCK_CODING_SHIFT, 0);
}

static void assert_same_path(const world *model, pathshm *one, pathshm *other, pathshm_node from,
                             pathshm_node to) {
    static pathshm_node paths[2][SIDE * SIDE];
    pathshm_result results[2];
    ASSERT_STATUS(pathshm_path(one, from, to, NULL, paths[0], SIDE * SIDE, &results[0]),
                  pathshm_path(other, from, to, NULL, paths[1], SIDE * SIDE, &results[1]));
    ck_assert_uint_ne(results[0].source, PATHSHM_SOURCE_SEARCH);
    ck_assert_uint_eq(results[0].length, results[1].length);
    ck_assert(memcmp(paths[0], paths[1], results[0].length * sizeof **paths) == 0);
    if (!results[0].length)
        return;
    ck_assert(paths[0][0] == from && paths[0][results[0].length - 1] == to);
    ck_assert(costs_agree(results[0].cost, world_walk(model, paths[0], results[0].length)));
}

START_TEST(every_kernel_has_the_same_bits_and_paths) {
    rng random = rng_seeded(_i);
    world model = ground_of_kind(&random, _i);
    pathshm *caches[INSTRUCTION_SETS];
    size_t count = 0;
    for (unsigned set = 0; set < INSTRUCTION_SETS; set++)
        if (kernel_for(set)) {
            setenv("PATHSHM_KERNEL", kernel_for(set)->name, 1);
            caches[count++] = world_cache(&model, 0);
        }
    for (int round = 0; round < 4; round++) {
        for (int trip = 0; trip < 100; trip++) {
            pathshm_node from = world_random_node(&model, &random);
            pathshm_node to = world_random_node(&model, &random);
            for (size_t i = 0; i < count; i++)
                assert_same_path(&model, caches[i], caches[0], from, to);
            if (trip < 3)
                world_verify(&model, caches[count - 1], from, to, NULL);
        }
        pathshm_edit edit = world_random_edit(&model, &random, PATHSHM_NO_NODE);
        world_apply(&model, &edit, 1);
        for (size_t i = 0; i < count; i++) {
            ASSERT_STATUS(pathshm_apply(caches[i], &edit, 1, NULL), PATHSHM_OK);
            ASSERT_STATUS(pathshm_repair(caches[i]), PATHSHM_OK);
            assert_same_derived(caches[i], caches[0]);
        }
    }
    while (count--) {
        repair_and_check(caches[count]);
        pathshm_detach(caches[count]);
    }
    world_free(&model);
}

START_TEST(each_ground_takes_the_form_that_suits_it) {
    static const coding common[GROUNDS] = {
        [PATCHES] = CODING_HALVED, [RANDOM_COSTS] = CODING_SHORT, [HIGH_COSTS] = CODING_WIDE};
    rng random = {(uint64_t)_i};
    world model = ground_of_kind(&random, _i);
    pathshm *cache = world_cache(&model, 0);
    uint32_t regions = cache->shared->tree.facts.regions;
    ck_assert_uint_gt(count_forms(cache, CODING_MASK, common[_i]), regions / 10);
    if (_i <= FOUR_MOVES)
        ck_assert_uint_gt(count_open(cache), regions / 10);
    uint32_t directed = count_forms(cache, FORM_DIRECTED, FORM_DIRECTED);
    ck_assert_uint_eq(directed > 0, _i == ONE_WAY_LINK);
    ck_assert_uint_lt(directed, 16); /* only the regions above the link */
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(an_open_region_takes_room_only_while_it_is_edited) {
    world model = world_grid(SIDE, SIDE, 8);
    pathshm *cache = world_cache(&model, 0);
    uint32_t open = count_open(cache);
    world_edit_node(&model, cache, PATHSHM_BLOCK, 0, 20 * SIDE + 20);
    repair_and_check(cache);
    ck_assert_uint_lt(count_open(cache), open);
    world_verify(&model, cache, 20 * SIDE + 19, 20 * SIDE + 21, NULL);
    world_edit_node(&model, cache, PATHSHM_UNBLOCK, 0, 20 * SIDE + 20);
    repair_and_check(cache);
    ck_assert_uint_eq(count_open(cache), open);
    pathshm_detach(cache);
    world_free(&model);
}

static void edit_the_middle(world *model, pathshm *cache, uint16_t action) {
    pathshm_edit edit = {action, 0, 10 * SIDE + 10, SIDE - 20, SIDE - 20};
    world_edit(model, cache, &edit, 1);
}

START_TEST(a_closed_region_takes_no_room_and_leads_nowhere) {
    rng random = rng_seeded(_i);
    world model = ground_of_kind(&random, _i);
    pathshm *cache = world_cache(&model, 0);
    edit_the_middle(&model, cache, PATHSHM_COVER);
    repair_and_check(cache);
    ck_assert_uint_gt(count_forms(cache, FORM_CLOSED, FORM_CLOSED),
                      cache->shared->tree.facts.regions / 10);
    size_t bytes;
    *heap_words(cache, &bytes) = 0;
    ASSERT_STATUS(pathshm_check(cache, 0, NULL), PATHSHM_DAMAGED);
    ASSERT_STATUS(pathshm_check(cache, PATHSHM_CHECK_FIX, NULL), PATHSHM_OK);
    for (int round = 0; round < 3; round++) {
        for (int trip = 0; trip < 6; trip++) {
            pathshm_node from = world_random_node(&model, &random) % (10 * SIDE);
            world_verify(&model, cache, from, SIDE * SIDE - 1 - from, NULL);
        }
        if (round == 0)
            edit_the_middle(&model, cache, PATHSHM_UNCOVER);
        else
            repair_and_check(cache);
    }
    ck_assert_uint_eq(count_forms(cache, FORM_CLOSED, FORM_CLOSED), 0);
    pathshm_detach(cache);
    world_free(&model);
}

/* Its longest cuts are wide enough for the climb to fetch their rows ahead. */
START_TEST(wide_open_ground_is_exact) {
    rng random = rng_seeded(0);
    world model = world_grid(340, 330, 8);
    for (int i = 0; i < 300; i++)
        model.spots[world_random_node(&model, &random)].wall = true;
    pathshm *cache = world_cache(&model, 0);
    pathshm_node from = world_random_node(&model, &random);
    double *shortest = world_costs(&model, from), cost;
    for (int i = 0; i < 500; i++) {
        pathshm_node to = world_random_node(&model, &random);
        ASSERT_STATUS(pathshm_distance(cache, i % 2 ? from : to, i % 2 ? to : from, NULL, &cost),
                      PATHSHM_OK);
        ck_assert(costs_agree(cost, shortest[to]));
    }
    free(shortest);
    pathshm_detach(cache);
    world_free(&model);
}

/* Each picture has one way of that cost among those that a detour tries. */
START_TEST(a_detour_is_found_from_its_cost) {
    static const struct {
        const char *picture;
        uint32_t straights, diagonals;
    } detours[] = {{"......./S..#..G/...#...", 4, 2},
                   {"...#.../S..#..G/.......", 4, 2},
                   {"S...../....../####../####../####.G", 5, 2},
                   {"G.####/..####/..####/....../.....S", 5, 2},
                   {".S./.../##./.../.G.", 2, 2}};

    pathshm_node start, goal;
    world model = world_drawn(detours[_i].picture, 8, &start, &goal);
    pathshm *cache = world_cache(&model, 0);
    const graph *map = &cache->shared->map;
    const map_terrain terrain = layer_terrain(cache->shared, cache->shared->layers);
    uint64_t cost =
        2 * (detours[_i].straights * STRAIGHT_WEIGHT + detours[_i].diagonals * DIAGONAL_WEIGHT);
    route path;
    pathshm_node nodes[16];
    ck_assert(route_allocate(&path, map));
    route_begin(&path, grid_point(map, start));
    ck_assert(!route_add_line(&path, &terrain, grid_point(map, goal), cost - 2));
    ck_assert(route_add_line(&path, &terrain, grid_point(map, goal), cost));
    route_write(&path, map, nodes);
    ck_assert_uint_eq(nodes[route_length(&path) - 1], goal);
    ck_assert(
        costs_agree(world_walk(&model, nodes, route_length(&path)), (double)cost / GRID_UNIT));
    route_free(&path);
    pathshm_detach(cache);
    world_free(&model);
}

static void assert_legs_on_map(const graph *map, point at, const leg *legs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        at = point_moved(at, legs[i].heading, legs[i].steps);
        ck_assert_msg(grid_holds(map, at), "a shape bends at %d,%d", at.x, at.y);
    }
}

/* A check mends only the lanes' bits for steps that the map has. */
START_TEST(no_shape_leaves_the_map_whatever_the_lanes_say) {
    world model = world_grid(9, 6, _i ? 6 : 8);
    model.hex = _i ? PATHSHM_HEX_ODD_R : 0;
    pathshm *cache = world_cache(&model, 0);
    const graph *map = &cache->shared->map;
    const map_terrain terrain = layer_terrain(cache->shared, cache->shared->layers);
    for (size_t word = 0; word < lane_words(map); word++)
        cache->shared->layers->lanes[word] = UINT64_MAX;
    for (pathshm_node pair = 0; pair < model.count * model.count; pair++) {
        point from = grid_point(map, pair / model.count), to = grid_point(map, pair % model.count);
        leg legs[MOST_LEGS];
        for (uint64_t swerves = 0; swerves < 3 && !same_point(from, to); swerves++) {
            uint64_t cost = grid_distance(map, from, to) + swerves * 2 * map->rules.sideways[0];
            assert_legs_on_map(map, from, legs, find_shape(&terrain, from, to, cost, EAST, legs));
        }
        assert_legs_on_map(map, from, legs, find_zigzag(&terrain, from, to, legs));
    }
    pathshm_detach(cache);
    world_free(&model);
}

/* Its parent is then mended from the differences between its old entries and the closed ones. */
START_TEST(a_region_can_close_cell_by_cell) {
    rng random = rng_seeded(_i);
    world model = ground_of_kind(&random, _i);
    pathshm *cache = world_cache(&model, 0);
    for (pathshm_node i = 0; i < 20 * 20; i++) {
        world_edit_node(&model, cache, PATHSHM_COVER, 0, (30 + i / 20) * SIDE + 30 + i % 20);
        ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
        if (i % 40 == 39)
            repair_and_check(cache);
    }
    ck_assert_uint_gt(count_forms(cache, FORM_CLOSED, FORM_CLOSED), 0);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_kernel_has_the_same_bits_and_paths, 0, GROUNDS);
    tcase_add_loop_test(tests, each_ground_takes_the_form_that_suits_it, 0, GROUNDS);
    tcase_add_test(tests, wide_open_ground_is_exact);
    tcase_add_loop_test(tests, no_shape_leaves_the_map_whatever_the_lanes_say, 0, 2);
    tcase_add_loop_test(tests, a_detour_is_found_from_its_cost, 0, 5);
    tcase_add_test(tests, an_open_region_takes_room_only_while_it_is_edited);
    tcase_add_loop_test(tests, a_closed_region_takes_no_room_and_leads_nowhere, 0, GROUNDS);
    tcase_add_loop_test(tests, a_region_can_close_cell_by_cell, PATCHES, HIGH_COSTS);
}
