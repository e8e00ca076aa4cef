/* Range, partial paths, many targets, floods, limits and next steps, against Dijkstra. */
#include "query/scene.h"

enum {
    ROUNDS = 60,
    SEEDS = 2 * ALL_KINDS,
    MOST_TARGETS = 300
};

static bool is_in_range(const scene *at, pathshm_node node) {
    double range = at->options.range;
    return node == at->to ||
           (range > 0 && world_squared_apart(&at->seen, node, at->to) <= range * range);
}

typedef struct ending {
    pathshm_status status;
    double cost, apart;
} ending;

static ending best_ending(const scene *at) {
    ending full = {PATHSHM_GOAL_BLOCKED, INFINITY, 0}, part = {PATHSHM_PARTIAL, INFINITY, INFINITY};
    if (!world_is_open(&at->seen, at->from))
        return (ending){PATHSHM_START_BLOCKED, INFINITY, 0};
    double *costs = world_costs(&at->seen, at->from);
    bool may_fall_short = at->options.flags & PATHSHM_ALLOW_PARTIAL;
    for (pathshm_node node = 0; node < at->seen.count; node++) {
        if (is_in_range(at, node) && world_is_open(&at->seen, node)) {
            full.cost = fmin(full.cost, costs[node]);
            full.status = isfinite(full.cost) ? PATHSHM_OK : PATHSHM_UNREACHABLE;
        }
        double gap = may_fall_short ? world_squared_apart(&at->seen, node, at->to) : 0;
        if (isfinite(costs[node]) &&
            (gap < part.apart || (gap == part.apart && costs[node] < part.cost)))
            part = (ending){PATHSHM_PARTIAL, costs[node], gap};
    }
    free(costs);
    return full.status != PATHSHM_OK && may_fall_short ? part : full;
}

/* Whether there is a path to look at. */
static bool judge_status(const scene *at, pathshm_status status, ending best) {
    if (status == PATHSHM_OVER_BUDGET) {
        ck_assert(at->options.budget && !at->settled);
        return false;
    }
    bool limited = at->options.max_cost < PATHSHM_NO_LIMIT && best.cost > at->options.max_cost;
    if (limited && (isfinite(best.cost) ||
                    (best.status == PATHSHM_UNREACHABLE && status == PATHSHM_OVER_LIMIT)))
        best.status = PATHSHM_OVER_LIMIT;
    ASSERT_STATUS(status, best.status);
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

static void verify_ending(scene *at, ending best) {
    pathshm_result result;
    double cost;
    if (judge_status(at, pathshm_distance(at->cache, at->from, at->to, &at->options, &cost), best))
        ASSERT_COST(cost, best.cost);
    if (!judge_status(at, scene_path(at, &result), best))
        return;
    ASSERT_COST(result.cost, best.cost);
    ASSERT_COST(assert_walkable(&at->seen, at->path, at->from, &result), best.cost);
    ck_assert(best.status == PATHSHM_OK
                  ? is_in_range(at, result.end)
                  : world_squared_apart(&at->seen, result.end, at->to) == best.apart);
}

static void follow_next_steps(scene *at, ending best) {
    double walked = 0;
    pathshm_node node = at->from, next;
    for (uint32_t steps = 0;; steps++, node = next) {
        pathshm_status status = pathshm_next_step(at->cache, node, at->to, &at->options, &next);
        if (status != best.status || steps > at->seen.count)
            ck_abort_msg("%u to %u: %s at step %u", at->from, at->to, pathshm_status_name(status),
                         steps);
        if (next == node)
            break;
        walked += world_step(&at->seen, node, next);
    }
    ASSERT_COST(walked, best.cost);
}

static void seal_off(scene *at, pathshm_node centre) {
    double radius = 1 + rng_below(&at->random, 5);
    for (pathshm_node node = 0; node < at->shared.count; node++)
        if (fabs(sqrt(world_squared_apart(&at->shared, node, centre)) - radius) < 0.75)
            world_edit_node(&at->shared, at->cache, PATHSHM_BLOCK, 0, node);
}

START_TEST(paths_end_where_they_should) {
    scene at;
    scene_open(&at, _i, _i);
    bool placed = at.shared.width || at.shared.positions;
    for (int round = 0; round < ROUNDS; round++) {
        bool sealed = placed && round % 20 > 15;
        pathshm_node centre = at.to;
        if (sealed && round % 20 == 16)
            seal_off(&at, centre);
        scene_next(&at);
        at.to = sealed ? centre : round % 7 ? at.to : rng_below(&at.random, at.shared.count);
        at.options.flags |= placed && round % 3 ? PATHSHM_ALLOW_PARTIAL : 0;
        at.options.range = placed && round % 2 ? rng_below(&at.random, 24) / 2.0 : 0;
        ending best = best_ending(&at);
        verify_ending(&at, best);
        if (isfinite(best.cost) && !at.options.avoid &&
            !(at.options.flags & PATHSHM_LEAVE_BLOCKED_START))
            follow_next_steps(&at, best);
        at.options.max_cost = scene_limit(&at, best.cost);
        verify_ending(&at, best);
        at.options.budget = 1 + rng_below(&at.random, 100);
        verify_ending(&at, best);
    }
    scene_close(&at);
}

static void verify_targets(scene *at, const pathshm_node *targets, size_t count,
                           const double *costs) {
    bool may_start = world_is_open(&at->seen, at->from);
    ending best = {may_start ? PATHSHM_GOAL_BLOCKED : PATHSHM_START_BLOCKED, INFINITY, 0};
    double got[MOST_TARGETS];
    pathshm_status status =
        pathshm_distances(at->cache, at->from, targets, count, &at->options, got);
    bool answered =
        judge_status(at, status, (ending){may_start ? PATHSHM_OK : best.status, -INFINITY, 0}) ||
        !may_start;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        double cost = costs[targets[i]];
        if (answered && cost <= at->options.max_cost ? !costs_agree(got[i], cost)
                                                     : got[i] != PATHSHM_NO_COST)
            ck_abort_msg("%u to %u: %f, expected %f", at->from, targets[i], got[i], cost);
        if (may_start && world_is_open(&at->seen, targets[i]) && isinf(best.cost))
            best.status = PATHSHM_UNREACHABLE;
        if (cost < best.cost - 1e-9) {
            best = (ending){PATHSHM_OK, cost, 0};
            first = i;
        }
    }
    pathshm_result result;
    status = pathshm_nearest(at->cache, at->from, targets, count, &at->options, at->path,
                             at->seen.count, &result);
    if (!judge_status(at, status, best))
        return;
    ck_assert(result.target == first && result.end == targets[first]);
    ASSERT_COST(result.cost, best.cost);
    ASSERT_COST(assert_walkable(&at->seen, at->path, at->from, &result), best.cost);
}

START_TEST(many_targets_share_one_query) {
    scene at;
    scene_open(&at, _i, _i);
    for (int round = 0; round < ROUNDS; round++) {
        scene_next(&at);
        pathshm_node targets[MOST_TARGETS];
        size_t count = rng_below(&at.random, round % 3 ? (round % 2 ? MOST_TARGETS : 40) : 7);
        for (size_t i = 0; i < count; i++)
            targets[i] = scene_node(&at, at.to);
        double *costs = world_costs(&at.seen, at.from);
        verify_targets(&at, targets, count, costs);
        at.options.max_cost = scene_limit(&at, costs[at.to] * 0.8);
        verify_targets(&at, targets, count, costs);
        at.options.budget = 1 + rng_below(&at.random, 200);
        verify_targets(&at, targets, count, costs);
        free(costs);
    }
    scene_close(&at);
}

static void verify_flood(scene *at, const world *model, pathshm_reached *reached) {
    double *costs = world_costs(model, at->from);
    size_t count, wanted = 0;
    for (pathshm_node node = 0; node < model->count; node++)
        wanted += costs[node] <= at->options.max_cost;
    ASSERT_STATUS(pathshm_flood(at->cache, at->from, &at->options, reached, model->count, &count),
                  wanted ? PATHSHM_OK : PATHSHM_START_BLOCKED);
    ck_assert_uint_eq(count, wanted);
    bool *listed = calloc(model->count, sizeof *listed), right = !count || !reached[0].cost;
    for (size_t i = 0; i < count; listed[reached[i++].node] = true) {
        pathshm_reached one = reached[i];
        right &= costs_agree(one.cost, costs[one.node]) && !listed[one.node];
        right &=
            i ? listed[one.next] && one.cost >= reached[i - 1].cost &&
                    costs_agree(costs[one.next] + world_step(model, one.next, one.node), one.cost)
              : one.next == at->from;
    }
    ck_assert(right);
    if (wanted > 3) {
        ASSERT_STATUS(pathshm_flood(at->cache, at->from, &at->options, reached, 2, &count),
                      PATHSHM_SHORT_BUFFER);
        ck_assert_uint_eq(count, wanted);
        at->options.budget = 2;
        ASSERT_STATUS(pathshm_flood(at->cache, at->from, &at->options, reached, 9, &count),
                      PATHSHM_OVER_BUDGET);
    }
    free(listed);
    free(costs);
}

START_TEST(a_flood_lists_every_node_within_the_cost) {
    scene at;
    scene_open(&at, _i, _i);
    pathshm_reached *reached = malloc(at.shared.count * sizeof *reached);
    for (int round = 0; round < 30; round++) {
        scene_next(&at);
        at.options.flags |= round % 2 ? PATHSHM_TOWARD_SOURCE : 0;
        at.options.max_cost = round % 3 ? scene_limit(&at, round * 2) : PATHSHM_NO_LIMIT;
        world model = round % 2 ? world_reversed(&at.seen) : world_copy(&at.seen);
        verify_flood(&at, &model, reached);
        world_free(&model);
    }
    free(reached);
    scene_close(&at);
}

START_TEST(a_start_in_a_pocket_gets_a_partial_path) {
    scene at = {.random = rng_seeded(_i), .shared = world_grid(110, 90, 8)};
    at.cache = world_cache(&at.shared, 0);
    at.path = malloc(at.shared.count * sizeof *at.path);
    at.options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    at.options.flags = PATHSHM_ALLOW_PARTIAL;
    at.to = at.shared.count - 1;
    uint32_t side = _i ? 30 : 5;
    pathshm_edit walls[] = {{PATHSHM_BLOCK, 0, side, 1, side},
                            {PATHSHM_BLOCK, 0, side * 110, side, 1}};
    world_edit(&at.shared, at.cache, walls, 2);
    at.seen = world_copy(&at.shared);
    verify_ending(&at, best_ending(&at));
    repair_and_check(at.cache);
    at.settled = true;
    at.options.budget = 1000 * _i;
    verify_ending(&at, best_ending(&at));
    scene_close(&at);
}

START_TEST(costs_too_large_for_the_matrices_are_not_lost) {
    scene at = {.shared = world_grid(12000, 1, 8), .options = PATHSHM_OPTIONS_INIT, .to = 11999};
    at.cache = world_cache(&at.shared, 0);
    at.path = malloc(at.shared.count * sizeof *at.path);
    pathshm_edit edits[] = {{PATHSHM_SET_COST, 255, 0, 12000, 1}, {PATHSHM_BLOCK, 0, 11990, 0, 0}};
    world_edit(&at.shared, at.cache, edits, 2);
    repair_and_check(at.cache);
    at.seen = world_copy(&at.shared);
    double *costs = world_costs(&at.seen, 0);
    verify_targets(&at, (pathshm_node[]){11999, 11000, 9000, 7000, 8000, 11995}, 6, costs);
    at.options.flags = PATHSHM_ALLOW_PARTIAL;
    verify_ending(&at, best_ending(&at));
    free(costs);
    scene_close(&at);
}

START_TEST(a_limit_is_not_unreachable) {
    pathshm_node start, goal, path[15];
    pathshm_result result;
    world model = world_drawn("S.#G./..#../.....", 8, &start, &goal);
    pathshm *cache = world_cache(&model, 4);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.max_cost = 4;
    options.mode = _i;
    ASSERT_STATUS(pathshm_path(cache, start, goal, &options, path, 15, &result),
                  PATHSHM_OVER_LIMIT);
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_OVER_LIMIT);
    options.max_cost = 5 + M_SQRT2;
    ASSERT_STATUS(pathshm_reachable(cache, start, goal, &options), PATHSHM_OK);
    options.flags = PATHSHM_ALLOW_PARTIAL;
    ASSERT_STATUS(pathshm_path(cache, start, 2, &options, path, 15, &result), PATHSHM_PARTIAL);
    ck_assert_uint_eq(result.end, 1);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(options_that_do_not_apply_are_refused) {
    world model = world_graph(3);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_node target = 3;
    double cost;
    size_t count;
    ASSERT_STATUS(pathshm_distances(cache, 0, &target, 1, NULL, &cost), PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_distances(cache, 0, NULL, 1, NULL, &cost), PATHSHM_BAD_ARGUMENT);
    options.range = 2;
    ASSERT_STATUS(pathshm_reachable(cache, 0, 1, &options), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "a range needs coordinates");
    ASSERT_STATUS(pathshm_flood(cache, 0, &options, NULL, 0, &count), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "one goal");
    ASSERT_STATUS(pathshm_line_of_sight(cache, 0, 1, NULL), PATHSHM_BAD_ARGUMENT);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, paths_end_where_they_should, 0, SEEDS);
    tcase_add_loop_test(tests, many_targets_share_one_query, 0, SEEDS);
    tcase_add_loop_test(tests, a_flood_lists_every_node_within_the_cost, 0, ALL_KINDS);
    tcase_add_loop_test(tests, a_start_in_a_pocket_gets_a_partial_path, 0, 2);
    tcase_add_test(tests, costs_too_large_for_the_matrices_are_not_lost);
    tcase_add_loop_test(tests, a_limit_is_not_unreachable, 0, 2);
    tcase_add_test(tests, options_that_do_not_apply_are_refused);
}
