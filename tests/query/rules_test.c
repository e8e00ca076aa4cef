/* Corners, diagonals, hexagons and fences in every kind of query, against the oracle and plain
 * geometry, under edits that are repaired and not. */
#include "support/world.h"

#include <stdlib.h>

enum {
    LONGEST_LINE = 256
};

typedef struct cell {
    int x, y;
} cell;

typedef struct vector {
    double x, y;
} vector;

typedef struct cell_walk {
    cell cells[LONGEST_LINE];
    size_t count;
} cell_walk;

static cell cell_of(const world *model, pathshm_node node) {
    return (cell){(int)(node % model->width), (int)(node / model->width)};
}

static pathshm_node node_of(const world *model, cell at) {
    bool on_map = (uint32_t)at.x < model->width && (uint32_t)at.y < model->height;
    return on_map ? (uint32_t)at.y * model->width + (uint32_t)at.x : PATHSHM_NO_NODE;
}

static vector centre(const world *model, cell at) {
    int odd = model->hex == PATHSHM_HEX_ODD_R || model->hex == PATHSHM_HEX_ODD_Q;
    if (model->hex == PATHSHM_HEX_ODD_R || model->hex == PATHSHM_HEX_EVEN_R)
        return (vector){at.x + 0.5 * ((at.y & 1) == odd), at.y * sqrt(0.75)};
    return model->hex ? (vector){at.x * sqrt(0.75), at.y + 0.5 * ((at.x & 1) == odd)}
                      : (vector){at.x, at.y};
}

static double apart(vector a, vector b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static double nodes_apart(const world *model, pathshm_node a, pathshm_node b) {
    return sqrt(world_squared_apart(model, a, b));
}

/* The cell with the nearest centre. */
static cell cell_under(const world *model, vector place) {
    vector origin = centre(model, (cell){0, 0}), pitch = centre(model, (cell){2, 2});
    cell guess = {(int)lround(2 * place.x / (pitch.x - origin.x)),
                  (int)lround(2 * place.y / (pitch.y - origin.y))},
         best = guess;
    for (int i = 0; i < 9; i++) {
        cell other = {guess.x + i % 3 - 1, guess.y + i / 3 - 1};
        if (apart(centre(model, other), place) < apart(centre(model, best), place))
            best = other;
    }
    return best;
}

/* Adds the cells after that under `a`, by halving. Cells are convex, so none is missed. */
static void trace(const world *model, vector a, vector b, cell_walk *walk) {
    cell last = walk->cells[walk->count - 1], end = cell_under(model, b);
    if (end.x == last.x && end.y == last.y)
        return;
    if (apart(a, b) < 1e-5) {
        walk->cells[walk->count++] = end;
        return;
    }
    vector middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    trace(model, a, middle, walk);
    trace(model, middle, b, walk);
}

/* The cells under the line when it is moved a hair to one side, off any corner. */
static cell_walk cells_beside(const world *model, pathshm_node from, pathshm_node to, double side) {
    vector a = centre(model, cell_of(model, from)), b = centre(model, cell_of(model, to));
    double hair = side * 1e-4 / fmax(apart(a, b), 1);
    vector shift = {(a.y - b.y) * hair, (b.x - a.x) * hair};
    cell_walk walk = {{cell_of(model, from)}, 1};
    trace(model, (vector){a.x + shift.x, a.y + shift.y}, (vector){b.x + shift.x, b.y + shift.y},
          &walk);
    return walk;
}

static bool can_step(const world *model, cell from, cell to) {
    pathshm_node a = node_of(model, from), b = node_of(model, to);
    return a == PATHSHM_NO_NODE || b == PATHSHM_NO_NODE || isfinite(world_grid_step(model, a, b));
}

static bool is_in_sight(const world *model, pathshm_node from, pathshm_node to) {
    cell_walk walks[2] = {cells_beside(model, from, to, 1), cells_beside(model, from, to, -1)};
    bool clear = world_is_open(model, from);
    for (const cell_walk *walk = walks; walk < walks + 2; walk++)
        for (size_t i = 1, last = 0; i < walk->count; i++) {
            /* Where the two part, the line makes a diagonal step. */
            if (model->moves == 8 && walks[0].cells[i].x != walks[1].cells[i].x)
                continue;
            clear &= can_step(model, walk->cells[last], walk->cells[i]);
            last = i;
        }
    return clear;
}

/* ---- The tests */

typedef struct trial {
    rng random;
    world model;
    pathshm *cache;
    pathshm_node from, to;
    pathshm_node *path;
    pathshm_options options;
    pathshm_result result;
} trial;

static trial trial_open(int number) {
    trial at = {.random = rng_seeded((uint64_t)number)};
    at.model = world_random_rules(&at.random, (unsigned)number);
    at.cache = world_cache(&at.model, number / RULE_KINDS % 2 ? 5 : 0);
    at.path = calloc(at.model.count, sizeof *at.path);
    return at;
}

static void trial_close(trial *at) {
    repair_and_check(at->cache);
    pathshm_detach(at->cache);
    world_free(&at->model);
    free(at->path);
}

/* A map that was built without fences gets its first half way through. */
static void trial_next(trial *at, int round) {
    at->from = world_random_node(&at->model, &at->random);
    at->to = world_random_node(&at->model, &at->random);
    at->options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    pathshm_edit edit = world_random_edit(&at->model, &at->random, at->to);
    world_edit(&at->model, at->cache, &edit, 1);
    if (round >= 20)
        world_edit_random_arc(&at->model, at->cache, &at->random);
    if (round % 8 > 4)
        ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
}

static pathshm_status trial_path(trial *at) {
    return pathshm_path(at->cache, at->from, at->to, &at->options, at->path, at->model.count,
                        &at->result);
}

static pathshm_status check_held(trial *at, size_t *cut) {
    return pathshm_check_path(at->cache, at->path, at->result.length, &at->options, NULL, cut);
}

START_TEST(paths_are_shortest) {
    trial at = trial_open(_i);
    for (int round = 0; round < 40; round++) {
        trial_next(&at, round);
        pathshm_result result = world_verify(&at.model, at.cache, at.from, at.to, NULL);
        ck_assert(round % 8 <= 4 || result.cost > 1e5 || result.source != PATHSHM_SOURCE_SEARCH);
    }
    trial_close(&at);
}

START_TEST(bstar_finds_a_legal_way_whenever_there_is_one) {
    trial at = trial_open(_i);
    pathshm_memory *memory = pathshm_memory_create(2);
    unsigned walks = 0;
    for (int round = 0; round < 40; round++) {
        trial_next(&at, round);
        at.options.mode = PATHSHM_BSTAR;
        at.options.memory = memory;
        bool exists = isfinite(world_shortest(&at.model, at.from, at.to));
        for (int again = 0; again < 4; again++) {
            pathshm_status status = trial_path(&at);
            ck_assert(status >= 0 && (status == PATHSHM_OK) == exists);
            if (!exists)
                break;
            double cost = world_walk(&at.model, at.path, at.result.length);
            ck_assert(at.path[0] == at.from && at.path[at.result.length - 1] == at.to &&
                      !repeats_a_node(&at.model, at.path, at.result.length));
            ck_assert(costs_agree(at.result.cost, cost) ||
                      (at.model.arc_count && cost < at.result.cost));
            walks += at.result.source == PATHSHM_SOURCE_BSTAR;
        }
    }
    ck_assert(walks > 0 || !has_default_maps());
    pathshm_memory_destroy(memory);
    trial_close(&at);
}

START_TEST(sight_and_waypoints_follow_the_geometry) {
    trial at = trial_open(_i);
    for (int round = 0; round < 40; round++) {
        trial_next(&at, round);
        for (int i = 0; i < 6; i++) {
            cell near = cell_of(&at.model, at.from);
            near.x += (int)rng_below(&at.random, 11) - 5;
            near.y += (int)rng_below(&at.random, 11) - 5;
            pathshm_node seen = node_of(&at.model, near);
            if (seen != PATHSHM_NO_NODE)
                ck_assert_msg((pathshm_line_of_sight(at.cache, at.from, seen, NULL) ==
                               PATHSHM_OK) == is_in_sight(&at.model, at.from, seen),
                              "%u to %u, %u wide", at.from, seen, at.model.width);
        }
        at.options.shape = round % 2 ? PATHSHM_TURNS : PATHSHM_ANY_ANGLE;
        if (trial_path(&at) != PATHSHM_OK)
            continue;
        ck_assert(at.path[0] == at.from && at.path[at.result.length - 1] == at.to);
        for (size_t i = 1; i < at.result.length; i++)
            ck_assert(isfinite(world_step(&at.model, at.path[i - 1], at.path[i])) ||
                      is_in_sight(&at.model, at.path[i - 1], at.path[i]));
        ASSERT_STATUS(check_held(&at, &(size_t){0}), PATHSHM_OK);
    }
    trial_close(&at);
}

START_TEST(a_held_path_is_cut_where_the_oracle_says) {
    trial at = trial_open(_i);
    for (int round = 0; round < 30; round++) {
        trial_next(&at, round);
        if (trial_path(&at) != PATHSHM_OK || at.result.length < 3)
            continue;
        size_t step = 1 + rng_below(&at.random, (uint32_t)at.result.length - 1), cut, wanted = 1;
        pathshm_arc_edit fence = {PATHSHM_ARC_CLOSE, 0, at.path[step - 1], at.path[step], 0, 0};
        pathshm_edit beside = world_random_edit(&at.model, &at.random, at.path[step]);
        if (round % 2)
            world_edit_arcs(&at.model, at.cache, &fence, 1);
        else if (beside.node != at.from)
            world_edit(&at.model, at.cache, &beside, 1);
        while (wanted < at.result.length &&
               isfinite(world_step(&at.model, at.path[wanted - 1], at.path[wanted])))
            wanted++;
        ASSERT_STATUS(check_held(&at, &cut), wanted < at.result.length ? PATHSHM_CUT : PATHSHM_OK);
        ck_assert_uint_eq(cut, wanted);
    }
    trial_close(&at);
}

START_TEST(ranges_and_partial_paths_measure_between_centres) {
    trial at = trial_open(_i);
    for (int round = 0; round < 30; round++) {
        trial_next(&at, round);
        if (!world_is_open(&at.model, at.from))
            continue;
        if (round % 3 == 0 && at.to != at.from)
            world_edit_node(&at.model, at.cache, PATHSHM_BLOCK, 0, at.to);
        double *costs = world_costs(&at.model, at.from), range = 1.1 + round % 4;
        double nearest = INFINITY, cheapest = INFINITY;
        for (pathshm_node node = 0; node < at.model.count; node++) {
            double gap = isfinite(costs[node]) ? nodes_apart(&at.model, node, at.to) : INFINITY;
            nearest = fmin(nearest, gap);
            cheapest = gap <= range ? fmin(cheapest, costs[node]) : cheapest;
        }
        at.options.flags = PATHSHM_ALLOW_PARTIAL;
        ASSERT_STATUS(trial_path(&at), nearest > 0 ? PATHSHM_PARTIAL : PATHSHM_OK);
        ck_assert(costs_agree(nodes_apart(&at.model, at.result.end, at.to), nearest) &&
                  costs_agree(at.result.cost, costs[at.result.end]));
        at.options.flags = 0;
        at.options.range = range;
        ck_assert(costs_agree(trial_path(&at) == PATHSHM_OK ? at.result.cost : INFINITY, cheapest));
        free(costs);
    }
    trial_close(&at);
}

/* It has to follow a fence along one side, round its end, and back along the other. */
START_TEST(bstar_crawls_round_a_fence) {
    world model = world_grid(9, 9, 4);
    for (pathshm_node row = 0; row < 8; row++) {
        world_close_step(&model, row * 9 + 4, row * 9 + 5);
        world_close_step(&model, row * 9 + 5, row * 9 + 4);
    }
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.mode = PATHSHM_BSTAR;
    pathshm_node path[81];
    pathshm_result result;
    ASSERT_STATUS(pathshm_path(cache, 13, 14, &options, path, 81, &result), PATHSHM_OK);
    ck_assert(result.source == PATHSHM_SOURCE_BSTAR && result.cost == 15 &&
              world_walk(&model, path, result.length) == 15);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, paths_are_shortest, 0, 2 * RULE_KINDS);
    tcase_add_loop_test(tests, bstar_finds_a_legal_way_whenever_there_is_one, 0, RULE_KINDS);
    tcase_add_loop_test(tests, sight_and_waypoints_follow_the_geometry, 0, RULE_KINDS);
    tcase_add_loop_test(tests, a_held_path_is_cut_where_the_oracle_says, 0, RULE_KINDS);
    tcase_add_loop_test(tests, ranges_and_partial_paths_measure_between_centres, 0, RULE_KINDS);
    tcase_add_test(tests, bstar_crawls_round_a_fence);
}
