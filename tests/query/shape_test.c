/* Shapes, lines of sight and held paths, against plain geometry. */
#include "cache/handle.h"
#include "query/scene.h"
#include "query/stamp.h"

/* The dearest cell whose square the line touches, or 0 if one is closed. */
static unsigned dearest_under(const world *model, pathshm_node a, pathshm_node b) {
    int width = (int)model->width, ax = (int)a % width, ay = (int)a / width;
    int dx = (int)b % width - ax, dy = (int)b / width - ay;
    unsigned dearest = 0;
    for (int y = MIN(dy, 0); y <= MAX(dy, 0); y++)
        for (int x = MIN(dx, 0); x <= MAX(dx, 0); x++) {
            pathshm_node node = a + y * width + x;
            if (2 * abs(x * dy - y * dx) > abs(dx) + abs(dy))
                continue;
            if (!world_is_open(model, node))
                return 0;
            dearest = MAX(dearest, model->spots[node].cost);
        }
    return dearest;
}

/* 0 unless the cells share a line that the map's moves can walk. */
static int straight_steps(const world *model, pathshm_node a, pathshm_node b) {
    int width = (int)model->width;
    int dx = abs((int)b % width - (int)a % width), dy = abs((int)b / width - (int)a / width);
    return !dx || !dy || (dx == dy && model->moves == 8) ? MAX(dx, dy) : 0;
}

static size_t first_cut(const world *model, const pathshm_node *path, size_t length,
                        unsigned shape) {
    size_t at = world_is_open(model, path[0]);
    for (; at && at < length; at++) {
        pathshm_node a = path[at - 1], b = path[at];
        bool is_line = model->width && shape != PATHSHM_EVERY_NODE &&
                       (shape == PATHSHM_ANY_ANGLE || straight_steps(model, a, b));
        if (isinf(world_step(model, a, b)) && !(is_line && dearest_under(model, a, b)))
            break;
    }
    return at;
}

/* Each waypoint is on the path, and replaces cells no cheaper than those under its line. */
static void verify_waypoints(const scene *at, const pathshm_node *cells, size_t count) {
    const pathshm_node *points = at->path;
    for (size_t i = 1, cell = 0; i < count; i++) {
        size_t first = cell;
        unsigned dearest = at->seen.spots[cells[cell]].cost;
        bool straight = true;
        while (cells[cell] != points[i]) {
            ck_assert(cells[cell++] != at->to);
            dearest = MAX(dearest, at->seen.spots[cells[cell]].cost);
            straight &= cells[cell] - cells[cell - 1] == cells[first + 1] - cells[first];
        }
        ck_assert(straight || (at->options.shape == PATHSHM_ANY_ANGLE &&
                               dearest_under(&at->seen, points[i - 1], points[i]) <= dearest));
        if (at->options.shape == PATHSHM_TURNS && i + 1 < count && !at->seen.arc_count)
            ck_assert(cells[cell + 1] - cells[cell] != cells[cell] - cells[cell - 1]);
    }
}

static void verify_check(scene *at, const world *model, const pathshm_options *options,
                         const pathshm_result *held) {
    size_t cut, wanted = first_cut(model, at->path, held->length, options->shape);
    uint64_t stamp = held->stamp;
    for (int again = 0; again < 2; again++) {
        ASSERT_STATUS(pathshm_check_path(at->cache, at->path, held->length, options, &stamp, &cut),
                      wanted < held->length ? PATHSHM_CUT : PATHSHM_OK);
        ck_assert_uint_eq(cut, wanted);
    }
}

/* The stamp must not vouch under other options, or after an edit. */
static void verify_held(scene *at, const pathshm_result *held) {
    ck_assert_uint_eq(first_cut(&at->seen, at->path, held->length, at->options.shape),
                      held->length);
    verify_check(at, &at->seen, &at->options, held);
    pathshm_options other = at->options;
    other.shape = (other.shape + 1 + rng_below(&at->random, 2)) % 3;
    verify_check(at, &at->seen, &other, held);
    other = (pathshm_options)PATHSHM_OPTIONS_INIT;
    other.shape = at->options.shape;
    verify_check(at, &at->shared, &other, held);
    pathshm_node node = scene_node(at, at->path[held->length / 2]);
    world hindered = world_copy(&at->shared);
    hindered.spots[node].blocked |= node != at->from;
    other.avoid = &node;
    other.avoid_count = 1;
    verify_check(at, &hindered, &other, held);
    world_free(&hindered);
    other.avoid_count = 0;
    world_edit_node(&at->shared, at->cache, PATHSHM_BLOCK, 0, node);
    verify_check(at, &at->shared, &other, held);
}

START_TEST(shapes_and_checks_follow_the_ground) {
    scene at;
    scene_open(&at, _i, _i % WORLD_KINDS);
    pathshm_node *cells = malloc(at.shared.count * sizeof *cells);
    for (int round = 0; round < 60; round++) {
        scene_next(&at);
        pathshm_node seen = scene_node(&at, at.from);
        if (at.shared.width)
            ASSERT_STATUS(pathshm_line_of_sight(at.cache, at.from, seen, &at.options),
                          dearest_under(&at.seen, at.from, seen) ? PATHSHM_OK : PATHSHM_CUT);
        at.options.mode = at.shared.width && round % 4 == 0 ? PATHSHM_BSTAR : PATHSHM_EXACT;
        pathshm_result whole, shaped, counted;
        if (scene_path(&at, &whole) != PATHSHM_OK)
            continue;
        memcpy(cells, at.path, whole.length * sizeof *cells);
        at.options.shape = round % 3;
        ASSERT_STATUS(scene_path(&at, &shaped), PATHSHM_OK);
        ASSERT_STATUS(pathshm_path(at.cache, at.from, at.to, &at.options, NULL, 0, &counted),
                      PATHSHM_SHORT_BUFFER);
        ck_assert(shaped.cost == whole.cost && counted.length == shaped.length);
        ck_assert(at.path[0] == at.from && at.path[shaped.length - 1] == at.to);
        verify_waypoints(&at, cells, shaped.length);
        verify_held(&at, &shaped);
    }
    free(cells);
    scene_close(&at);
}

START_TEST(open_ground_needs_one_turn) {
    rng random = rng_seeded(_i);
    world model = world_grid(45, 37, _i & 1 ? 8 : 4);
    for (pathshm_node node = 0; node < model.count; node++)
        model.spots[node].cost = _i & 2 ? 2 : 1;
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.mode = _i & 4 ? PATHSHM_BSTAR : PATHSHM_EXACT;
    for (int round = 0; round < 200; round++) {
        pathshm_node from = world_random_node(&model, &random), path[3];
        pathshm_result result;
        options.shape = round % 2 ? PATHSHM_TURNS : PATHSHM_ANY_ANGLE;
        ASSERT_STATUS(pathshm_path(cache, from, world_random_node(&model, &random), &options, path,
                                   2 + round % 2, &result),
                      PATHSHM_OK);
    }
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(waypoints_clip_no_corner_and_skirt_mud) {
    static const struct {
        const char *picture;
        size_t count;
        pathshm_node points[4];
    } cases[] = {{"S#./..G", 3, {0, 3, 5}}, {"S9./..G", 3, {0, 4, 5}}, {"S../..G", 2, {0, 5}}};

    pathshm_node start, goal, path[6];
    pathshm_result result;
    world model = world_drawn(cases[_i].picture, 8, &start, &goal);
    pathshm *cache = world_cache(&model, 0);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.shape = PATHSHM_ANY_ANGLE;
    ASSERT_STATUS(pathshm_path(cache, start, goal, &options, path, 6, &result), PATHSHM_OK);
    ck_assert_uint_eq(result.length, cases[_i].count);
    ck_assert_mem_eq(path, cases[_i].points, result.length * sizeof *path);
    pathshm_detach(cache);
    world_free(&model);
}

/* A path that jumps is passed only if its stamp is believed. */
static pathshm_status check_on_trust(pathshm *cache, uint64_t stamp) {
    size_t cut;
    return pathshm_check_path(cache, (pathshm_node[]){0, 3}, 2, NULL, &stamp, &cut);
}

START_TEST(a_stamp_vouches_only_for_ground_that_stood_still) {
    world model = world_drawn("....", 8, NULL, NULL);
    const char *name = world_build(&model, NULL);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    pathshm_node path[4];
    pathshm_result calm, overlapped;
    ASSERT_STATUS(pathshm_path(cache, 0, 3, NULL, path, 4, &calm), PATHSHM_OK);
    ASSERT_STATUS(check_on_trust(cache, calm.stamp), PATHSHM_OK);
    ASSERT_STATUS(check_on_trust(cache, 0), PATHSHM_CUT);
    /* As an editor leaves it that is stopped after its commit. */
    cache->shared->control->committed++;
    ASSERT_STATUS(pathshm_path(cache, 0, 3, NULL, path, 4, &overlapped), PATHSHM_OK);
    ASSERT_STATUS(check_on_trust(cache, overlapped.stamp), PATHSHM_CUT);
    cache->shared->control->committed--;
    ASSERT_STATUS(check_on_trust(cache, overlapped.stamp), PATHSHM_CUT);

    pathshm_build_options replace = PATHSHM_BUILD_OPTIONS_INIT;
    replace.flags = PATHSHM_BUILD_REPLACE;
    pathshm_map *map;
    size_t cut = 9;
    ASSERT_STATUS(pathshm_map_grid(2, 1, NULL, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(name, map, &replace, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_check_path(cache, path + 2, 2, NULL, &overlapped.stamp, &cut),
                  PATHSHM_CUT);
    ck_assert_uint_eq(cut, 0);
    ASSERT_STATUS(pathshm_check_path(cache, path, 4, NULL, NULL, &cut), PATHSHM_BAD_NODE);
    /* Now and then, two maps get the same top bits. */
    calm.stamp = stamp_of_map(cache->shared) | (calm.stamp & STAMP_GROUND);
    ASSERT_STATUS(check_on_trust(cache, calm.stamp), PATHSHM_BAD_NODE);
    pathshm_map_destroy(map);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, shapes_and_checks_follow_the_ground, 0, 2 * WORLD_KINDS);
    tcase_add_loop_test(tests, open_ground_needs_one_turn, 0, 8);
    tcase_add_loop_test(tests, waypoints_clip_no_corner_and_skirt_mud, 0, 3);
    tcase_add_test(tests, a_stamp_vouches_only_for_ground_that_stood_still);
}
