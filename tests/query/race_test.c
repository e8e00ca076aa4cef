/* The queries of a game, while another process edits and repairs. Each answer must lie between
 * those of the most open and the most closed map. */
#include "query/scene.h"
#include "support/caches.h"

#include <unistd.h>

enum {
    DOORS = 60,
    FEW_TARGETS = 12,
    MANY_TARGETS = 150
};

static void swing_doors(pathshm *cache, const pathshm_node *doors, rng random) {
    for (;;) {
        pathshm_edit edit = {rng_below(&random, 2) ? PATHSHM_BLOCK : PATHSHM_UNBLOCK, 0,
                             doors[rng_below(&random, DOORS)], 0, 0};
        if (pathshm_apply(cache, &edit, 1, NULL) != PATHSHM_OK ||
            (rng_below(&random, 2) && pathshm_repair(cache) != PATHSHM_OK))
            _exit(1);
    }
}

static bool is_between(double cost, double least, double most) {
    return (cost >= least || costs_agree(cost, least)) && (cost <= most || costs_agree(cost, most));
}

/* INFINITY without a path. One that saw a door both shut and open may pass a node twice. */
static double judge_path(const scene *at, pathshm_status status, const pathshm_result *result) {
    ck_assert_int_ge(status, 0);
    if (status != PATHSHM_OK && status != PATHSHM_PARTIAL)
        return INFINITY;
    ck_assert(at->path[0] == at->from && at->path[result->length - 1] == result->end);
    double walked = world_walk(&at->shared, at->path, result->length);
    ck_assert_msg(isfinite(walked), "%u to %u is illegal", at->from, result->end);
    ck_assert(is_between(result->cost, walked, INFINITY));
    return result->cost;
}

static void ask(scene *at, pathshm_memory *memory, const double *least, const double *most) {
    size_t count = rng_below(&at->random, 4) ? FEW_TARGETS : MANY_TARGETS;
    pathshm_node targets[MANY_TARGETS];
    double costs[MANY_TARGETS], open = INFINITY, closed = INFINITY;
    for (size_t i = 0; i < count; i++)
        targets[i] = world_random_node(&at->shared, &at->random);
    pathshm_status status = pathshm_distances(at->cache, at->from, targets, count, NULL, costs);
    bool right = status >= 0;
    for (size_t i = 0; i < count; i++) {
        right &=
            is_between(costs[i] < 0 ? INFINITY : costs[i], least[targets[i]], most[targets[i]]);
        open = fmin(open, least[targets[i]]);
        closed = fmin(closed, most[targets[i]]);
    }
    pathshm_result result;
    status = pathshm_nearest(at->cache, at->from, targets, count, NULL, at->path, at->shared.count,
                             &result);
    ck_assert(right && is_between(judge_path(at, status, &result), open, closed));

    at->options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    at->options.mode = PATHSHM_BSTAR;
    at->options.memory = memory;
    status = scene_path(at, &result);
    ck_assert(isfinite(judge_path(at, status, &result)) || isinf(most[at->to]));
    at->options.mode = PATHSHM_EXACT;
    at->options.flags = PATHSHM_ALLOW_PARTIAL;
    status = scene_path(at, &result);
    double cost = judge_path(at, status, &result);
    ck_assert(isfinite(cost) || isinf(most[at->from]));
    ck_assert(is_between(status == PATHSHM_OK ? cost : INFINITY, least[at->to], most[at->to]));
}

START_TEST(answers_lie_between_the_open_and_the_closed_map) {
    scene at;
    scene_open(&at, _i, _i);
    pathshm_node doors[DOORS];
    for (int i = 0; i < DOORS; i++) {
        doors[i] = world_random_node(&at.shared, &at.random);
        world_edit_node(&at.shared, at.cache, PATHSHM_UNBLOCK, 0, doors[i]);
        at.seen.spots[doors[i]].blocked = true;
    }
    pid_t editor = test_fork();
    if (editor == 0)
        swing_doors(at.cache, doors, at.random);
    pathshm_memory *memory = pathshm_memory_create(4);
    for (int round = 0; round < 40; round++) {
        at.from = world_random_node(&at.shared, &at.random);
        at.to = round % 2 ? doors[round] : world_random_node(&at.shared, &at.random);
        double *least = world_costs(&at.shared, at.from), *most = world_costs(&at.seen, at.from);
        for (int again = 0; again < 25; again++)
            ask(&at, again % 2 ? memory : NULL, least, most);
        free(least);
        free(most);
    }
    end_child(editor);
    pathshm_memory_destroy(memory);
    scene_close(&at);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, answers_lie_between_the_open_and_the_closed_map, 0, GRID_KINDS);
}
