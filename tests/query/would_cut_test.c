/* Batches that are tried and not made, against the oracle's world after them. */
#include "query/stage.h"

enum {
    ROUNDS = 10,
    MOST_EDITS = 3
};

typedef struct attempt {
    pathshm_edit edits[MOST_EDITS];
    pathshm_arc_edit arcs[MOST_EDITS];
    pathshm_batch batch;
} attempt;

/* One edit is on the present path, and the others may open a better one. */
static void draw_attempt(stage *at, attempt *tried) {
    reply now = reply_of(at, at->cache);
    size_t steps = now.status == PATHSHM_OK ? now.result.length - 1 : 0;
    const pathshm_node *step = now.path + (steps ? rng_below(&at->random, (uint32_t)steps) : 0);
    pathshm_batch *batch = &tried->batch;
    *batch = (pathshm_batch)PATHSHM_BATCH_INIT;
    batch->named_view = rng_below(&at->random, 4) ? NULL : "team";
    batch->edits = tried->edits;
    batch->arc_edits = tried->arcs;
    batch->edit_count = 1 + rng_below(&at->random, MOST_EDITS);
    batch->arc_edit_count = batch->named_view ? 0 : rng_below(&at->random, MOST_EDITS + 1);
    for (size_t i = 0; i < MOST_EDITS; i++) {
        tried->edits[i] = stage_edit(at, i || batch->named_view);
        tried->arcs[i] = world_random_arc_edit(&at->shared, &at->random);
    }
    if (steps && batch->arc_edit_count)
        tried->arcs[0] = (pathshm_arc_edit){PATHSHM_ARC_CLOSE, 0, step[0], step[1], 0, 0};
    else if (steps)
        tried->edits[batch->edit_count - 1] = (pathshm_edit){PATHSHM_COVER, 0, step[1], 0, 0};
    free(now.path);
}

static double shortest_now(const stage *at) {
    world seen = stage_seen(at);
    double cost = world_shortest(&seen, at->from, at->to);
    world_free(&seen);
    return cost;
}

static double shortest_after(const stage *at, const pathshm_batch *batch) {
    stage after = *at;
    stage_view *named = &after.views[0];
    after.shared = world_copy(&at->shared);
    if (!batch->named_view)
        world_apply(&after.shared, batch->edits, batch->edit_count);
    for (size_t i = 0; batch->named_view && i < batch->edit_count; i++)
        named->edits[named->edit_count++] = batch->edits[i];
    world_apply_arcs(&after.shared, batch->arc_edits, batch->arc_edit_count);
    double cost = shortest_now(&after);
    world_free(&after.shared);
    return cost;
}

/* Limits on either side of the cost afterwards show that cost itself. */
START_TEST(a_trial_has_the_costs_that_the_batch_would_give_and_leaves_nothing) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < ROUNDS && at.views[0].edit_count + MOST_EDITS < VIEW_EDITS;
         round++) {
        stage_next(&at);
        attempt tried;
        draw_attempt(&at, &tried);
        const double before = shortest_now(&at), after = shortest_after(&at, &tried.batch);
        const double limits[] = {PATHSHM_NO_LIMIT, after * 1.001, after * 0.999};
        const uint64_t version = stats_of(at.cache).version;
        pathshm_options options = at.options;
        options.flags = PATHSHM_TOWARD_SOURCE;
        for (size_t i = 0, cut; i < (isfinite(after) ? 3 : 1); i++) {
            options.max_cost = limits[i];
            pathshm_status status = pathshm_batch_would_cut(
                at.cache, &tried.batch, (pathshm_node[]){at.to, at.from}, 2, &options, &cut);
            /* The base may lose its way to itself, by being closed. */
            if (status == PATHSHM_CUT && cut == 0 && !isfinite(after))
                continue;
            bool lost = before <= limits[i] && after > limits[i];
            ASSERT_STATUS(status, lost ? PATHSHM_CUT : PATHSHM_OK);
            ck_assert_uint_eq(cut, lost ? 1 : 2);
        }
        ck_assert_uint_eq(stats_of(at.cache).version, version);
        world seen = stage_seen(&at);
        world_verify(&seen, at.cache, at.from, at.to, &at.options);
        world_free(&seen);
    }
    stage_close(&at);
}

static bool is_joined(stage *at, pathshm_node place, pathshm_node hub) {
    at->from = place;
    world seen = stage_seen(at);
    bool joined = isfinite(world_shortest(&seen, place, hub));
    world_free(&seen);
    return joined;
}

START_TEST(an_edit_that_would_cut_places_apart_is_found_and_not_made) {
    stage at;
    stage_open(&at, _i);
    for (int round = 0; round < 4; round++) {
        stage_next(&at);
        at.options.flags = PATHSHM_TOWARD_SOURCE;
        pathshm_node places[] = {at.to, at.from, stage_node(&at, at.to)};
        const stage_view *own = at.private_view;
        stage_view trial = own ? *own : (stage_view){0};
        size_t first = trial.edit_count, cut, wanted = 0;
        while (trial.edit_count < VIEW_EDITS)
            trial.edits[trial.edit_count++] =
                (pathshm_edit){PATHSHM_COVER, 0, stage_node(&at, places[1]), 0, 0};
        uint64_t version = stats_of(at.cache).version;
        pathshm_status status = pathshm_would_cut(at.cache, trial.edits + first, VIEW_EDITS - first,
                                                  places, 3, &at.options, &cut);
        for (; wanted < 3; wanted++) {
            at.private_view = &trial;
            bool after = is_joined(&at, places[wanted], places[0]);
            at.private_view = own;
            if (!after && is_joined(&at, places[wanted], places[0]))
                break;
        }
        ASSERT_STATUS(status, wanted < 3 ? PATHSHM_CUT : PATHSHM_OK);
        ck_assert(cut == wanted && stats_of(at.cache).version == version);
    }
    stage_close(&at);
}

enum {
    WEST_END = 0,
    NORTH_GAP = 2,
    EAST_END = 4,
    SOUTH_GAP = 2 * 5 + 2
};

static const pathshm_node ends[] = {WEST_END, EAST_END};

static pathshm *ring(world *model) {
    *model = world_drawn("...../.###./.....", 8, NULL, NULL);
    model->one_way = true;
    return world_cache(model, 0);
}

START_TEST(a_building_can_be_tried_in_another_place) {
    world model;
    pathshm *cache = ring(&model);
    const pathshm_edit move[] = {{PATHSHM_COVER, 0, SOUTH_GAP, 0, 0},
                                 {PATHSHM_UNCOVER, 0, NORTH_GAP, 0, 0}};
    ASSERT_STATUS(pathshm_would_cut(cache, move, 2, ends, 2, NULL, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(cache), "2,0 is not covered");
    world_edit_node(&model, cache, PATHSHM_COVER, 0, NORTH_GAP);
    ASSERT_STATUS(pathshm_would_cut(cache, move, 1, ends, 2, NULL, NULL), PATHSHM_CUT);
    ASSERT_STATUS(pathshm_would_cut(cache, move, 2, ends, 2, NULL, NULL), PATHSHM_OK);
    pathshm_detach(cache);
    world_free(&model);
}

START_TEST(the_way_back_counts_unless_the_flag_says_otherwise) {
    world model;
    pathshm *cache = ring(&model);
    const pathshm_edit block = {PATHSHM_BLOCK, 0, NORTH_GAP, 0, 0};
    world_edit_arcs(
        &model, cache,
        &(pathshm_arc_edit){PATHSHM_ARC_CLOSE, PATHSHM_ONE_WAY, SOUTH_GAP - 1, SOUTH_GAP, 0, 0}, 1);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    ASSERT_STATUS(pathshm_would_cut(cache, &block, 1, ends, 2, &options, NULL), PATHSHM_CUT);
    options.flags = PATHSHM_TOWARD_SOURCE;
    ASSERT_STATUS(pathshm_would_cut(cache, &block, 1, ends, 2, &options, NULL), PATHSHM_OK);
    pathshm_detach(cache);
    world_free(&model);
}

/* By the straight lines alone, the way over node 2 would be far past the limit. */
START_TEST(arcs_may_be_tried_lighter_than_their_length) {
    const pathshm_arc roads[] = {{0, 1, 10}, {0, 2, 50}, {2, 1, 51}};
    const pathshm_arc_edit rebuilt[] = {{PATHSHM_ARC_CLOSE, 0, 0, 1, 0, 0},
                                        {PATHSHM_ARC_WEIGH, 0, 0, 2, 0, 1},
                                        {PATHSHM_ARC_WEIGH, 0, 2, 1, 0, 1}};
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_graph(3, 0, &map, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_add_arcs(map, roads, 3, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_set_positions(map, (double[]){0, 0, 10, 0, 0, 50}, NULL), PATHSHM_OK);
    const char *name = test_cache_name();
    ASSERT_STATUS(pathshm_build(name, map, NULL, NULL), PATHSHM_OK);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    options.max_cost = 12;
    batch.arc_edits = rebuilt;
    for (batch.arc_edit_count = 1; batch.arc_edit_count <= 3; batch.arc_edit_count++)
        ASSERT_STATUS(
            pathshm_batch_would_cut(cache, &batch, (pathshm_node[]){1, 0}, 2, &options, NULL),
            batch.arc_edit_count < 3 ? PATHSHM_CUT : PATHSHM_OK);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
}

START_TEST(bad_questions_are_refused) {
    world model;
    pathshm *cache = ring(&model);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    ASSERT_STATUS(pathshm_would_cut(cache, NULL, 0, (pathshm_node[]){1, 99}, 2, NULL, NULL),
                  PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_would_cut(cache, NULL, 1, ends, 2, NULL, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_batch_would_cut(cache, NULL, ends, 2, NULL, NULL), PATHSHM_BAD_ARGUMENT);
    batch.named_view = "nobody";
    ASSERT_STATUS(pathshm_batch_would_cut(cache, &batch, ends, 2, NULL, NULL),
                  PATHSHM_BAD_ARGUMENT);
    batch.generation = 1;
    ASSERT_STATUS(pathshm_batch_would_cut(cache, &batch, ends, 2, NULL, NULL), PATHSHM_GONE);
    options.flags = PATHSHM_ALLOW_PARTIAL;
    ASSERT_STATUS(pathshm_would_cut(cache, NULL, 0, ends, 2, &options, NULL), PATHSHM_BAD_ARGUMENT);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_trial_has_the_costs_that_the_batch_would_give_and_leaves_nothing,
                        0, 2 * STAGE_KINDS);
    tcase_add_loop_test(tests, an_edit_that_would_cut_places_apart_is_found_and_not_made, 0,
                        STAGE_KINDS);
    tcase_add_test(tests, a_building_can_be_tried_in_another_place);
    tcase_add_test(tests, the_way_back_counts_unless_the_flag_says_otherwise);
    tcase_add_test(tests, arcs_may_be_tried_lighter_than_their_length);
    tcase_add_test(tests, bad_questions_are_refused);
}
