/* B* against flood fill and Dijkstra. */
#include "query/scene.h"

static pathshm_options bstar_options(void) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.mode = PATHSHM_BSTAR;
    return options;
}

/* On a 4x4 map, as bits. A diagonal never joins what straight steps do not. */
static unsigned flood_fill(unsigned open, unsigned start) {
    unsigned reached = 1u << start;
    for (int round = 0; round < 16; round++)
        reached |= open & (reached << 4 | reached >> 4 | (reached & 0x7777) << 1 |
                           (reached & 0xeeee) >> 1);
    return reached;
}

static bool is_simple_walk(unsigned open, unsigned moves, const pathshm_node *path, size_t length) {
    unsigned visited = 1u << path[0];
    for (size_t i = 1; i < length; i++) {
        unsigned a = path[i - 1], b = path[i];
        int dx = abs((int)(a % 4) - (int)(b % 4)), dy = abs((int)(a / 4) - (int)(b / 4));
        unsigned needed = 1u << b | 1u << (a / 4 * 4 + b % 4) | 1u << (b / 4 * 4 + a % 4);
        if (dx > 1 || dy > 1 || (moves == 4 && dx && dy) || needed & ~open || visited >> b & 1)
            return false;
        visited |= 1u << b;
    }
    return true;
}

/* Check's assertions write to a pipe even when they pass, so these millions only fail. */
static void try_every_pair(pathshm *cache, unsigned open, unsigned moves) {
    pathshm_options options = bstar_options();
    pathshm_node path[16];
    pathshm_result result;
    for (unsigned from = 0; from < 16; from++) {
        unsigned reached = flood_fill(open, from);
        for (unsigned to = 0; to < 16 && open >> from & 1; to++) {
            if (!(open >> to & 1))
                continue;
            pathshm_status status = pathshm_path(cache, from, to, &options, path, 16, &result);
            bool right = reached >> to & 1 ? status == PATHSHM_OK && path[0] == from &&
                                                 path[result.length - 1] == to &&
                                                 is_simple_walk(open, moves, path, result.length)
                                           : status == PATHSHM_UNREACHABLE;
            if (!right ||
                (result.source != PATHSHM_SOURCE_BSTAR && result.source != PATHSHM_SOURCE_LINE))
                ck_abort_msg("map %04x, %u to %u: %s", open, from, to, pathshm_status_name(status));
        }
    }
}

START_TEST(matches_flood_fill_on_every_4x4_map) {
    world model = world_grid(4, 4, _i ? 8 : 4);
    pathshm *cache = world_cache(&model, 0);
    unsigned open = 0xffff;
    /* In Gray code order, one edit leads to the next map. */
    for (unsigned map = 1; try_every_pair(cache, open, model.moves), map < 1 << 16; map++) {
        pathshm_node cell = (pathshm_node)__builtin_ctz(map);
        open ^= 1u << cell;
        pathshm_edit edit = {open >> cell & 1 ? PATHSHM_UNBLOCK : PATHSHM_BLOCK, 0, cell, 0, 0};
        if (pathshm_apply(cache, &edit, 1, NULL) != PATHSHM_OK)
            ck_abort_msg("%s", pathshm_last_error(cache));
    }
    pathshm_detach(cache);
    world_free(&model);
}

/* Returns the cost, or INFINITY. */
static double verify(scene *at) {
    double best = world_shortest(&at->seen, at->from, at->to);
    pathshm_result result;
    pathshm_status status = scene_path(at, &result);
    if (status == PATHSHM_OVER_BUDGET) {
        ck_assert(at->options.budget && result.expanded == at->options.budget);
    } else if (!world_is_open(&at->seen, at->from)) {
        ASSERT_STATUS(status, PATHSHM_START_BLOCKED);
    } else if (!world_is_open(&at->seen, at->to)) {
        ASSERT_STATUS(status, PATHSHM_GOAL_BLOCKED);
    } else if (best <= at->options.max_cost) {
        ASSERT_STATUS(status, PATHSHM_OK);
        double walked = assert_walkable(&at->seen, at->path, at->from, &result);
        ck_assert(result.end == at->to && result.cost <= at->options.max_cost);
        /* The oracle takes a link between neighbours where B* takes the step. */
        ck_assert(costs_agree(result.cost, walked) || (at->seen.arc_count && walked < result.cost));
        return result.cost;
    } else if (status != PATHSHM_OVER_LIMIT || at->options.max_cost == PATHSHM_NO_LIMIT) {
        ASSERT_STATUS(status, PATHSHM_UNREACHABLE);
        ck_assert(isinf(best));
    }
    return INFINITY;
}

START_TEST(finds_a_way_whenever_there_is_one) {
    scene at;
    scene_open(&at, _i, _i % GRID_KINDS);
    for (int round = 0; round < 100; round++) {
        scene_next(&at);
        at.options.mode = PATHSHM_BSTAR;
        verify(&at);
        at.options.max_cost = scene_limit(&at, world_shortest(&at.seen, at.from, at.to));
        verify(&at);
        at.options.budget = 1 + rng_below(&at.random, 60);
        verify(&at);
    }
    scene_close(&at);
}

START_TEST(a_repeated_trip_never_gets_longer) {
    scene at;
    scene_open(&at, _i, _i % GRID_KINDS);
    pathshm_memory *memory = pathshm_memory_create(3);
    pathshm_node from = 0, to = 0;
    double saved = 0;
    for (int round = 0; round < 40; round++) {
        scene_next(&at);
        /* Some trips are made again after the edit, with key points that it may have spoiled. */
        if (round % 4 && !at.options.avoid && !at.options.flags) {
            at.from = from;
            at.to = to;
        }
        from = at.from;
        to = at.to;
        at.options.mode = PATHSHM_BSTAR;
        if (round % 5 == 4)
            at.options.max_cost = scene_limit(&at, 1.1 * world_shortest(&at.seen, from, to));
        double unaided = verify(&at), last = round % 5 == 4 ? INFINITY : unaided;
        at.options.memory = memory;
        for (int trip = 0; trip < 11 && isfinite(unaided); trip++) {
            double cost = verify(&at);
            ck_assert(cost <= last);
            last = cost;
        }
        saved += isfinite(unaided) ? unaided - last : 0;
    }
    /* Open maps leave little to learn, and on the densest, links carry most trips. */
    if (has_default_maps())
        ck_assert(saved > 0 || _i % GRID_KINDS == 0 || _i % GRID_KINDS == 5);
    pathshm_memory_destroy(memory);
    scene_close(&at);
}

static double trip_cost(pathshm *cache, pathshm_node from, pathshm_node to,
                        const pathshm_options *options) {
    double cost = INFINITY;
    pathshm_distance(cache, from, to, options, &cost);
    return cost;
}

START_TEST(trips_that_share_a_memory_never_get_longer) {
    rng random = rng_seeded(1);
    world model = world_random_grid(&random, 1);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = bstar_options();
    options.memory = pathshm_memory_create(50);
    for (int crowd = 0; crowd < 3; crowd++) {
        pathshm_node ends[51];
        double costs[50];
        for (int i = 0; i <= 50; i++)
            ends[i] = world_random_node(&model, &random);
        for (int i = 0; i < 50 * 12; i++) {
            double cost = trip_cost(cache, ends[i % 50], ends[i % 50 + 1], &options);
            ck_assert(i < 50 || cost <= costs[i % 50]);
            costs[i % 50] = cost;
        }
    }
    ck_assert(!pathshm_memory_create(0) && !pathshm_memory_create(SIZE_MAX));
    pathshm_memory_destroy(options.memory);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(key_points_give_way_to_edits) {
    pathshm_node start, goal;
    world model = world_drawn("......./...#.../S..+..G/...#.../...#.../.......", 8, &start, &goal);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = bstar_options();
    options.memory = pathshm_memory_create(1);
    pathshm_edit edits[] = {{PATHSHM_BLOCK, 0, 2, 3, 1},
                            {PATHSHM_BLOCK, 0, 38, 0, 0},
                            {PATHSHM_UNBLOCK, 0, 2, 3, 1},
                            {PATHSHM_UNBLOCK, 0, 17, 0, 0}};
    for (size_t i = 0; i < 4; i++) {
        for (int trip = 0; trip < 10; trip++)
            trip_cost(cache, start, goal, &options);
        world_edit(&model, cache, &edits[i], 1);
        ASSERT_COST(trip_cost(cache, start, goal, &options), world_shortest(&model, start, goal));
    }
    pathshm_memory_destroy(options.memory);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(long_lines_are_walked_in_every_heading) {
    scene at = {.random = rng_seeded(_i), .options = bstar_options()};
    at.shared = world_grid(_i % 2 ? 150 : 70, _i % 2 ? 70 : 150, _i < 2 ? 8 : 4);
    for (int i = 0; i < 120; i++)
        at.shared.spots[rng_below(&at.random, at.shared.count)] = (spot){i % 4, false, 3, 0};
    at.seen = world_copy(&at.shared);
    at.cache = world_cache(&at.shared, 0);
    at.path = malloc(at.shared.count * sizeof *at.path);
    for (int round = 0; round < 40; round++) {
        at.from = world_random_node(&at.shared, &at.random);
        at.to = world_random_node(&at.shared, &at.random);
        verify(&at);
    }
    scene_close(&at);
}

START_TEST(ends_on_spirals_and_pockets_and_takes_links_last) {
    static const char *const pictures[] = {
        "S....../######./.....#./.###.#./.#G..#./.#####./.......",
        "......./.####../....#../S...#.G/....#../.####../.......",
        "......./..###../S.#G#../..###../......."};
    pathshm_node start, goal, path[49];
    pathshm_result result;
    pathshm_options options = bstar_options();
    world model = world_drawn(pictures[_i % 3], 8, &start, &goal);
    if (_i >= 3)
        world_add_arc(&model, 6, goal, 1);
    pathshm *cache = world_cache(&model, 4);
    ASSERT_STATUS(pathshm_path(cache, start, goal, &options, path, 49, &result),
                  _i == 2 ? PATHSHM_UNREACHABLE : PATHSHM_OK);
    ck_assert_uint_eq(result.source, _i == 5 ? PATHSHM_SOURCE_MATRIX : PATHSHM_SOURCE_BSTAR);
    options.budget = 3;
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_OVER_BUDGET);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_graph_is_refused) {
    world model = world_graph(2);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = bstar_options();
    ASSERT_STATUS(pathshm_reachable(cache, 0, 1, &options), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "needs a grid");
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, matches_flood_fill_on_every_4x4_map, 0, 2);
    tcase_add_loop_test(tests, finds_a_way_whenever_there_is_one, 0, 3 * GRID_KINDS);
    tcase_add_loop_test(tests, a_repeated_trip_never_gets_longer, 0, 2 * GRID_KINDS);
    tcase_add_test(tests, trips_that_share_a_memory_never_get_longer);
    tcase_add_test(tests, key_points_give_way_to_edits);
    tcase_add_loop_test(tests, long_lines_are_walked_in_every_heading, 0, 4);
    tcase_add_loop_test(tests, ends_on_spirals_and_pockets_and_takes_links_last, 0, 6);
    tcase_add_test(tests, a_graph_is_refused);
}
