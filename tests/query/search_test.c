/* Each search on its own, against the oracle, and the work and memory that it takes. */
#include "query/exact.h"
#include "query/query.h"
#include "query/search/pocket.h"
#include "query/stage.h"
#include "query/workspace.h"

static void begin_on_mirror(query_context *query, const stage *at) {
    ASSERT_STATUS(query_begin(query, at->cache, true, at->from, &at->options), PATHSHM_OK);
    ASSERT_STATUS(query_use_mirror(query), PATHSHM_OK);
}

static void assert_route(const query_context *query, const stage *at, const world *seen,
                         outcome status) {
    double best = world_shortest(seen, at->from, at->to);
    ASSERT_STATUS(status, isfinite(best) ? PATHSHM_OK : PATHSHM_UNREACHABLE);
    if (status != PATHSHM_OK)
        return;
    size_t length = route_length(query->route);
    pathshm_node *path = malloc(length * sizeof *path);
    route_write(query->route, query->terrain.map, path);
    ck_assert(path[0] == at->from && path[length - 1] == at->to);
    ck_assert(costs_agree(query_map_units(query, query->route->cost), best));
    ck_assert(costs_agree(world_walk(seen, path, length), best));
    free(path);
}

static bool never_stop(query_context *query, uint64_t expansions) {
    return query && expansions;
}

static void try_pocket(const query_context *query, const stage *at, const world *seen) {
    pocket shut;
    if (!find_pocket(&query->overlay->copy.planes, query->terrain.map, at->from, &shut))
        return;
    double *costs = world_costs(seen, at->from);
    bool holds_all = true;
    for (pathshm_node node = 0; node < seen->count; node++)
        holds_all &= isinf(costs[node]) || pocket_holds(&shut, query->terrain.map, node);
    ck_assert(holds_all);
    free(costs);
}

/* Here the push has to answer alone, even where a quicker method would have. */
START_TEST(each_search_is_exact_on_its_own) {
    stage at;
    stage_open(&at, STAGE_KINDS + _i);
    for (int round = 0; round < 60; round++) {
        if (round % 3 == 0)
            stage_next(&at);
        at.to = world_random_node(&at.shared, &at.random);
        world seen = stage_seen(&at);
        query_context query;
        begin_on_mirror(&query, &at);
        if (at.from != at.to && world_is_open(&seen, at.from) && world_is_open(&seen, at.to)) {
            terminal start = {at.from, 0}, goal = {at.to, 0};
            route_request asked = {{&start, 1}, {&goal, 1}, {at.to, 0}, .want_route = true};
            assert_route(&query, &at, &seen, searched_route(&query, &asked));
            ck_assert_ptr_null(query.work->searcher.pages);
            if (seen.width)
                try_pocket(&query, &at, &seen);
            for (direction way = FORWARD; at.is_even && way <= BACKWARD; way++)
                assert_route(&query, &at, &seen,
                             jump_route(&query, &query.work->jumper, &query.overlay->copy.planes,
                                        at.from, at.to, way, never_stop, true));
        }
        world_free(&seen);
    }
    stage_close(&at);
}

static pathshm_result ask(pathshm *cache, pathshm_node from, pathshm_node to,
                          const pathshm_options *options, pathshm_status wanted) {
    static pathshm_node path[1 << 16];
    pathshm_result result;
    ASSERT_STATUS(pathshm_path(cache, from, to, options, path, COUNT_OF(path), &result), wanted);
    return result;
}

static pathshm_view *view_with_a_box(pathshm *cache, uint32_t width, pathshm_node corner,
                                     uint32_t side) {
    pathshm_edit walls[] = {{PATHSHM_BLOCK, 0, corner, side, 1},
                            {PATHSHM_BLOCK, 0, corner, 1, side},
                            {PATHSHM_BLOCK, 0, corner + side - 1, 1, side},
                            {PATHSHM_BLOCK, 0, corner + (side - 1) * width, side, 1}};
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_apply(cache, view, walls, 4), PATHSHM_OK);
    return view;
}

START_TEST(a_sealed_end_takes_no_search) {
    world model = world_grid(200, 200, 8);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_view *view = view_with_a_box(cache, 200, 100 * 200 + 100, 7);
    pathshm_node inside = 103 * 200 + 103, outside = 103 * 200 + 3;
    options.view = view;
    ck_assert_uint_eq(ask(cache, outside, inside, &options, PATHSHM_UNREACHABLE).expanded, 0);
    ck_assert_uint_eq(ask(cache, inside, outside, &options, PATHSHM_UNREACHABLE).expanded, 0);
    options.flags = PATHSHM_ALLOW_PARTIAL;
    pathshm_result result = ask(cache, outside, inside, &options, PATHSHM_PARTIAL);
    ck_assert(result.end == inside - 4 && result.expanded == 0);
    ck_assert_uint_eq(ask(cache, inside, outside, &options, PATHSHM_PARTIAL).expanded, 25);
    options.budget = 10;
    ck_assert_uint_eq(ask(cache, inside, outside, &options, PATHSHM_OVER_BUDGET).expanded, 10);
    pathshm_view_destroy(view);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_view_spoils_only_what_it_changes) {
    world model = world_drawn("...../.###./.#.#./...#.", 8, NULL, NULL);
    pathshm *cache = world_cache(&model, 4);
    pathshm_edit edits[] = {{PATHSHM_BLOCK, 0, 2, 0, 0},
                            {PATHSHM_UNBLOCK, 0, 2, 0, 0},
                            {PATHSHM_SET_COST, 5, 17, 0, 0}};
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_apply(cache, view, edits, 3), PATHSHM_OK);
    options.view = view;
    ck_assert_uint_eq(ask(cache, 15, 19, &options, PATHSHM_OK).source, PATHSHM_SOURCE_MATRIX);
    pathshm_view_destroy(view);
    pathshm_detach(cache);
    world_free(&model);
}

/* Two rooms in the corners of a huge grid of walls. */
START_TEST(work_and_scratch_follow_the_nodes_and_not_the_cells) {
    enum {
        SIDE = 3000,
        ROOM = 20
    };

    uint8_t *cells = calloc(SIDE, SIDE);
    for (size_t i = 0; i < (size_t)ROOM * ROOM; i++)
        cells[i / ROOM * SIDE + i % ROOM] = cells[SIDE * SIDE - 1 - i / ROOM * SIDE - i % ROOM] = 1;
    pathshm_map *map;
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_map_grid(SIDE, SIDE, cells, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(name, map, NULL, NULL), PATHSHM_OK);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    size_t count;
    ASSERT_STATUS(pathshm_flood(cache, 0, NULL, NULL, 0, &count), PATHSHM_SHORT_BUFFER);
    ck_assert_uint_eq(count, (size_t)ROOM * ROOM);
    ck_assert_uint_le(cache->work->searcher.labels.capacity, 4 * count);
    ck_assert_ptr_null(cache->work->overlays[0].copy.ground);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.flags = PATHSHM_ALLOW_PARTIAL;
    options.budget = 10;
    ask(cache, 0, SIDE * SIDE - 1, &options, PATHSHM_OVER_BUDGET);
    /* Looking at every cell would take a hundred times this budget. */
    options.budget = 1500;
    ck_assert_uint_eq(
        ask(cache, 0, SIDE * (SIDE / 2) + SIDE / 2 - 9, &options, PATHSHM_PARTIAL).end,
        (ROOM - 1) * SIDE + ROOM - 1);
    options.avoid = &(pathshm_node){(ROOM - 1) * SIDE + ROOM - 1};
    options.avoid_count = 1;
    ck_assert_uint_eq(ask(cache, 0, SIDE * SIDE - 1, &options, PATHSHM_PARTIAL).end,
                      (ROOM - 2) * SIDE + ROOM - 1);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
    free(cells);
}

/* Pillars on a grid of four moves, where neither a direct route nor a jump search helps much. */
START_TEST(many_targets_share_a_spread_or_a_push_and_few_do_not) {
    world model = world_grid(90, 90, 4);
    pathshm *cache = world_cache(&model, 0);
    pathshm_node *targets = malloc(model.count * sizeof *targets);
    double *costs = malloc(model.count * sizeof *costs);
    rng random = rng_seeded(1);
    for (pathshm_node node = 0; node < model.count; node++) {
        targets[node] = model.count - 1 - node;
        if (node / 90 > 1 && node % 90 > 1 && !rng_below(&random, 6))
            world_edit_node(&model, cache, PATHSHM_BLOCK, 0, node);
    }
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    ASSERT_STATUS(pathshm_distances(cache, 0, targets, 8, NULL, costs), PATHSHM_OK);
    ck_assert_uint_eq(cache->work->spread.visit, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.budget = model.count / 2; /* too little for a flood */
    for (int is_stale = 0; is_stale <= 1; is_stale++) {
        if (is_stale)
            world_edit_node(&model, cache, PATHSHM_BLOCK, 0, 1);
        ASSERT_STATUS(pathshm_distances(cache, 0, targets, model.count, &options, costs),
                      PATHSHM_OK);
        ck_assert_uint_gt(cache->work->spread.visit, 0);
        double *wanted = world_costs(&model, 0);
        bool right = true;
        for (size_t i = 0; i < model.count; i++)
            right &= costs_agree(costs[i] < 0 ? INFINITY : costs[i], wanted[targets[i]]);
        ck_assert(right);
        free(wanted);
    }
    free(targets);
    free(costs);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(a_long_search_gives_its_memory_back) {
    world model = world_grid(300, 300, 4);
    pathshm *cache = world_cache(&model, 0);
    size_t count;
    ASSERT_STATUS(pathshm_flood(cache, 0, NULL, NULL, 0, &count), PATHSHM_SHORT_BUFFER);
    ck_assert(count == model.count && !cache->work->searcher.labels.items);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_search_is_exact_on_its_own, 0, STAGE_KINDS);
    tcase_add_test(tests, a_sealed_end_takes_no_search);
    tcase_add_test(tests, a_view_spoils_only_what_it_changes);
    tcase_add_test(tests, work_and_scratch_follow_the_nodes_and_not_the_cells);
    tcase_add_test(tests, many_targets_share_a_spread_or_a_push_and_few_do_not);
    tcase_add_test(tests, a_long_search_gives_its_memory_back);
}
