/* Paths on random floors of rectangles, which meet in T-junctions, against an oracle that knows
 * only the floor's unit cells: Dijkstra over the corners that can see each other gives the true
 * optimum. */
#include "mesh/meshes.h"

enum {
    SIDE = 20,
    MOST_BENDS = (SIDE + 1) * (SIDE + 1) + 2
};

typedef struct floor_plan {
    double offset;
    quads rectangles;
    int polygon[SIDE][SIDE]; /* by x, then z; -1 in a hole */
    uint8_t ground[MOST_QUADS];
} floor_plan;

static floor_plan plan;

static void make_floor(rng *random, double offset) {
    plan = (floor_plan){.offset = offset};
    memset(plan.ground, 1, sizeof plan.ground);
    bool taken[SIDE][SIDE] = {{false}};
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            int wanted = 1 + (int)rng_below(random, 4), width = 0;
            int depth = (int)fmin(1 + rng_below(random, 4), SIDE - z);
            while (width < wanted && x + width < SIDE && !taken[x + width][z])
                width++;
            bool hole = rng_below(random, 5) == 0;
            for (int cell = 0; cell < width * depth; cell++) {
                taken[x + cell % width][z + cell / width] = true;
                plan.polygon[x + cell % width][z + cell / width] =
                    hole ? -1 : (int)plan.rectangles.count;
            }
            if (width && !hole)
                add_quad(&plan.rectangles, offset + x, z, offset + x + width, z + depth, 0, 0);
        }
}

static unsigned ground_of(double x, double z) {
    if (x < 0 || z < 0 || x >= SIDE || z >= SIDE || plan.polygon[(int)x][(int)z] < 0)
        return 0;
    return plan.ground[plan.polygon[(int)x][(int)z]];
}

/* A bit for each open cell that touches the spot. `range` gets the least and most that they cost.
 */
static unsigned open_round(double x, double z, unsigned range[2]) {
    unsigned open = 0;
    range[0] = 255;
    range[1] = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned ground = ground_of(x + (i & 1 ? 1e-5 : -1e-5), z + (i & 2 ? 1e-5 : -1e-5));
        open |= (ground != 0) << i;
        range[0] = ground && ground < range[0] ? ground : range[0];
        range[1] = ground > range[1] ? ground : range[1];
    }
    return open;
}

static double next_grid_line(double from, double to, double share) {
    double at = from + (to - from) * share;
    return from == to
               ? 1
               : ((to > from ? floor(at + 1e-9) + 1 : ceil(at - 1e-9) - 1) - from) / (to - from);
}

/* Whether the line stays on open cells, without squeezing between two that only share a corner.
 * Adds the least and the most that it may cost. */
static bool walk_line(const double a[3], const double b[3], double costs[2]) {
    double from = a[0] - plan.offset, to = b[0] - plan.offset;
    double next = 0;
    while (next < 1) {
        double share = next;
        next = fmin(1, fmin(next_grid_line(from, to, share), next_grid_line(a[2], b[2], share)));
        unsigned range[2],
            open = open_round(from + (to - from) * next, a[2] + (b[2] - a[2]) * next, range);
        double middle = (share + next) / 2;
        if ((next < 1 - 1e-9 && (open == 6 || open == 9)) ||
            !open_round(from + (to - from) * middle, a[2] + (b[2] - a[2]) * middle, range))
            return false;
        for (unsigned i = 0; i < 2; i++)
            costs[i] += (next - share) * apart(a, b) * range[i];
    }
    return true;
}

/* Infinite if there is no path. */
static double shortest_length(const double from[3], const double to[3]) {
    double bends[MOST_BENDS][3] = {{to[0], 0, to[2]}, {from[0], 0, from[2]}}, lengths[MOST_BENDS];
    bool settled[MOST_BENDS] = {false};
    size_t count = 2;
    for (int z = 0; z <= SIDE; z++)
        for (int x = 0; x <= SIDE; x++)
            if (__builtin_popcount(open_round(x, z, (unsigned[2]){0})) == 3)
                memcpy(bends[count++], AT(plan.offset + x, 0, z), sizeof *bends);
    for (size_t i = 0; i < count; i++)
        lengths[i] = i == 1 ? 0 : INFINITY;
    for (size_t here = 1; here;) {
        size_t next = 0;
        settled[here] = true;
        for (size_t i = 0; i < count; i++) {
            double length = lengths[here] + apart(bends[here], bends[i]);
            if (length < lengths[i] && walk_line(bends[here], bends[i], (double[2]){0}))
                lengths[i] = length;
            if (!settled[i] &&
                lengths[i] + apart(bends[i], to) < lengths[next] + apart(bends[next], to))
                next = i;
        }
        here = next;
    }
    return lengths[0];
}

/* A third are on an edge or a vertex of their cell, unless that is ambiguous. */
static void draw_place(rng *random, double at[3]) {
    unsigned open;
    do {
        for (unsigned axis = 0; axis < 3; axis += 2)
            at[axis] = rng_below(random, SIDE) +
                       (rng_below(random, 3) ? rng_share(random) * 0.98 + 0.01 : 0);
        open = open_round(at[0], at[2], (unsigned[2]){0});
    } while (!open || open == 6 || open == 9);
    at[0] += plan.offset;
    at[1] = 0;
}

typedef struct tally {
    double ratios;
    unsigned found, by_matrix;
} tally;

static void check_trip(pathshm *cache, rng *random, const pathshm_options *options, bool even,
                       tally *sum) {
    double from[3], to[3], best, costs[2] = {0, 0};
    draw_place(random, from);
    draw_place(random, to);
    best = shortest_length(from, to);
    const found_path *found = path_between(cache, from, to, options);
    ASSERT_STATUS(found->status, isinf(best) ? PATHSHM_UNREACHABLE : PATHSHM_OK);
    ASSERT_STATUS(pathshm_mesh_reachable(cache, from, to, options), found->status);
    if (isinf(best) || best == 0)
        return;
    ASSERT_NEAR(apart(found->corners[0].at, from), 0);
    ASSERT_NEAR(apart(found->corners[found->result.length - 1].at, to), 0);
    for (size_t i = 1; i < found->result.length; i++)
        ck_assert_msg(walk_line(found->corners[i - 1].at, found->corners[i].at, costs),
                      "from %g,%g to %g,%g: leg %zu leaves the mesh", from[0], from[2], to[0],
                      to[2], i);
    ck_assert_double_ge(found->result.cost, fmax(costs[0], best) * (1 - 1e-4));
    ck_assert_double_le(found->result.cost, costs[1] * (1 + 1e-4));
    sum->ratios += even ? found->result.cost / best : 1;
    sum->found++;
    sum->by_matrix += found->result.source == PATHSHM_SOURCE_MATRIX;
}

static void check_trips(pathshm *cache, rng *random, const pathshm_options *options, bool even,
                        tally *sum) {
    for (unsigned i = 0; i < 25; i++)
        check_trip(cache, random, options, even, sum);
}

static pathshm_edit draw_edit(rng *random, bool even) {
    pathshm_node node = rng_below(random, (uint32_t)plan.rectangles.count);
    if (!even && plan.ground[node] && rng_below(random, 4)) {
        plan.ground[node] = (uint8_t)(1 + rng_below(random, 9));
        return (pathshm_edit){PATHSHM_SET_COST, plan.ground[node], node, 0, 0};
    }
    plan.ground[node] = 0;
    return (pathshm_edit){rng_below(random, 2) ? PATHSHM_BLOCK : PATHSHM_COVER, 0, node, 0, 0};
}

START_TEST(paths_are_legal_and_nearly_shortest) {
    rng random = rng_seeded((uint64_t)_i);
    bool even = _i % 2 == 0;
    tally sum = {0};
    make_floor(&random, _i % 3 ? 0 : 5000000.25);
    pathshm *cache = cache_of(map_of_quads(&plan.rectangles), NULL);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    check_trips(cache, &random, NULL, true, &sum);
    for (unsigned i = 0; i < (even ? 6 : 40); i++) {
        pathshm_edit edit = draw_edit(&random, even);
        edit_node(cache, edit.action, edit.value, edit.node);
    }
    check_trips(cache, &random, NULL, even, &sum);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    ASSERT_DONE(pathshm_check(cache, 0, NULL), pathshm_last_error(cache));
    options.shape = PATHSHM_CROSSINGS;
    check_trips(cache, &random, &options, even, &sum);
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(cache, &view), PATHSHM_OK);
    for (unsigned i = 0; i < 4; i++) {
        pathshm_edit edit = draw_edit(&random, even);
        ASSERT_STATUS(pathshm_view_apply(cache, view, &edit, 1), PATHSHM_OK);
    }
    options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    options.view = view;
    check_trips(cache, &random, &options, even, &sum);
    ck_assert_double_le(sum.ratios, sum.found * 1.01);
    ck_assert(sum.by_matrix > 10 || !has_default_maps());
    pathshm_view_destroy(view);
    pathshm_detach(cache);
}

END_TEST

START_TEST(profiles_and_named_views_change_the_ground) {
    static const char *const rules[][2] = {
        {"3=7, 4=20", "dry:7=wall,20=1"}, {"3=7,*=2", "dry:2=1,*=wall"}, {"", "dry:area3=wall"}};
    rng random = rng_seeded(100 + (uint64_t)_i);
    tally sum = {0};
    make_floor(&random, 0);
    for (size_t i = 0; i < plan.rectangles.count; i++) {
        plan.rectangles.areas[i] = (uint8_t)rng_below(&random, 12);
        plan.ground[i] = plan.rectangles.areas[i] != 3;
    }
    pathshm_map *map = map_of_quads(&plan.rectangles);
    ASSERT_STATUS(pathshm_map_set_areas(map, rules[_i][0], NULL), PATHSHM_OK);
    pathshm *cache = cache_of(map, rules[_i][1]);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = "dry";
    check_trips(cache, &random, &options, true, &sum);
    pathshm_edit edits[4];
    for (unsigned i = 0; i < 4; i++)
        edits[i] = draw_edit(&random, true);
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = edits;
    batch.edit_count = 4;
    batch.named_view = options.named_view = "team";
    ASSERT_STATUS(pathshm_named_view_create(cache, "team"), PATHSHM_OK);
    ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
    check_trips(cache, &random, &options, true, &sum);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    ASSERT_DONE(pathshm_check(cache, 0, NULL), pathshm_last_error(cache));
    check_trips(cache, &random, &options, true, &sum);
    ck_assert_double_le(sum.ratios, sum.found * 1.01);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_repeatable_path_is_the_same_before_repair_and_after) {
    rng random = rng_seeded(200);
    make_floor(&random, 0);
    pathshm *caches[2] = {cache_of(map_of_quads(&plan.rectangles), NULL),
                          cache_of(map_of_quads(&plan.rectangles), NULL)};
    for (unsigned i = 0; i < 12; i++) {
        pathshm_edit edit = draw_edit(&random, false);
        for (unsigned k = 0; k < 2; k++)
            edit_node(caches[k], edit.action, edit.value, edit.node);
    }
    ASSERT_STATUS(pathshm_repair(caches[1]), PATHSHM_OK);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.flags = PATHSHM_REPEATABLE;
    for (unsigned i = 0; i < 1000; i++) {
        double from[3], to[3];
        draw_place(&random, from);
        draw_place(&random, to);
        found_path stale = *path_between(caches[0], from, to, &options);
        const found_path *repaired = path_between(caches[1], from, to, &options);
        ck_assert_double_eq(stale.result.cost, repaired->result.cost);
        ck_assert_mem_eq(stale.corners, repaired->corners,
                         stale.result.length * sizeof(pathshm_place));
    }
    pathshm_detach(caches[0]);
    pathshm_detach(caches[1]);
}

END_TEST

START_TEST(rays_stop_where_the_floor_does) {
    rng random = rng_seeded(300 + (uint64_t)_i);
    make_floor(&random, 0);
    pathshm *cache = cache_of(map_of_quads(&plan.rectangles), NULL);
    for (unsigned i = 0; i < 5; i++)
        edit_node(cache, PATHSHM_BLOCK, 0, draw_edit(&random, true).node);
    for (unsigned i = 0; i < 1000; i++) {
        double from[3], to[3], beyond[3];
        draw_place(&random, from);
        draw_place(&random, to);
        pathshm_hit hit;
        pathshm_status status = pathshm_mesh_raycast(cache, from, to, NULL, &hit);
        ASSERT_STATUS(status, walk_line(from, to, (double[2]){0}) ? PATHSHM_OK : PATHSHM_CUT);
        ASSERT_NEAR(apart(from, hit.place.at), hit.fraction * apart(from, to));
        ck_assert(walk_line(from, hit.place.at, (double[2]){0}));
        if (status == PATHSHM_OK)
            continue;
        for (unsigned axis = 0; axis < 3; axis++)
            beyond[axis] = from[axis] + (to[axis] - from[axis]) * fmin(hit.fraction + 0.01, 1);
        ck_assert(!walk_line(from, beyond, (double[2]){0}));
        ck_assert_double_lt(hit.normal[0] * (to[0] - from[0]) + hit.normal[2] * (to[2] - from[2]),
                            0);
    }
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, paths_are_legal_and_nearly_shortest, 0, 8);
    tcase_add_loop_test(tests, profiles_and_named_views_change_the_ground, 0, 3);
    tcase_add_test(tests, a_repeatable_path_is_the_same_before_repair_and_after);
    tcase_add_loop_test(tests, rays_stop_where_the_floor_does, 0, 3);
}
