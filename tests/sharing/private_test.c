/* Edits and repair that land anywhere in a query that has views, a profile and units to avoid. */
#include "base/array.h"
#include "query/stage.h"
#include "support/rounds.h"
#include "support/span.h"
#include "support/victim.h"

#include <limits.h>

typedef struct overlap {
    stage at;
    pathshm *reader;
    pathshm_edit edit;
    bool edits_view, repairs;
    answer given;
} overlap;

static pathshm_status query(void *context) {
    overlap *race = context;
    answer *given = &race->given;
    given->from = race->at.from;
    given->to = race->at.to;
    given->status = pathshm_path(race->reader, given->from, given->to, &race->at.options,
                                 given->path, LONGEST_ANSWER, &given->result);
    return PATHSHM_OK;
}

static pathshm_status intrude(void *context) {
    overlap *race = context;
    stage_view *named = &race->at.views[0];
    if (race->edits_view) {
        named->edits[named->edit_count++] = race->edit;
        edit_named_view(race->at.cache, &race->edit);
    } else {
        world_edit(&race->at.shared, race->at.cache, &race->edit, 1);
    }
    return race->repairs ? pathshm_repair(race->at.cache) : PATHSHM_OK;
}

START_TEST(a_private_query_keeps_its_bounds_wherever_an_edit_lands) {
    static overlap race;
    stage *at = &race.at;
    stage_open(at, _i);
    ASSERT_STATUS(pathshm_clone(at->cache, &race.reader), PATHSHM_OK);
    for (unsigned round = 0, calls = 100; round < 80; round++) {
        stage_next(at);
        race.edits_view = at->views[0].edit_count < VIEW_EDITS && rng_below(&at->random, 3) == 0;
        race.edit = stage_edit(at, race.edits_view);
        race.repairs = rng_below(&at->random, 3);
        world before = stage_seen(at);
        span maps = span_of(&before);
        /* In the other rounds the edit may land while the handle's own terrain catches up. */
        if (round % 2)
            calls = interrupt(query, UINT_MAX, NULL, &race);
        interrupt(query, rng_below(&at->random, calls), intrude, &race);
        world after = stage_seen(at);
        span_add(&maps, &after);
        ASSERT_NO_FAULT(span_judge(&maps, &race.given));
        world_verify(&after, race.reader, at->from, at->to, &at->options);
        span_free(&maps);
        world_free(&before);
        world_free(&after);
    }
    pathshm_detach(race.reader);
    stage_close(at);
}

static pathshm_status ask_past_the_mud(void *context) {
    overlap *race = context;
    double cost;
    pathshm_status status = pathshm_distance(race->reader, 0, 4, &race->at.options, &cost);
    return status == PATHSHM_OK && cost != 5 ? PATHSHM_DAMAGED : status;
}

/* The view's cost was a rise when the query began, and is a drop by the time of the climb. */
START_TEST(a_views_cost_outlasts_a_shared_rise_in_mid_query) {
    static overlap race = {.repairs = true, .edit = {PATHSHM_SET_COST, 9, 2, 0, 0}};
    stage *at = &race.at;
    at->shared = world_drawn("...../.###./.....", 4, NULL, NULL);
    at->cache = world_cache(&at->shared, 2);
    pathshm_view *view;
    ASSERT_STATUS(pathshm_clone(at->cache, &race.reader), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_create(at->cache, &view), PATHSHM_OK);
    pathshm_view_apply(at->cache, view, &(pathshm_edit){PATHSHM_SET_COST, 2, 2, 0, 0}, 1);
    at->options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    at->options.view = view;
    for (unsigned call = 0, calls = 1; call < calls; call++) {
        world_edit_node(&at->shared, at->cache, PATHSHM_SET_COST, 1, 2);
        ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
        calls = interrupt(ask_past_the_mud, call, intrude, &race);
    }
    pathshm_view_destroy(view);
    pathshm_detach(race.reader);
    stage_close(at);
}

/* From 0,2. The first is the cheapest; the second is nearer than the third, but costs more. */
static const pathshm_node TARGETS[] = {2 * 12 + 2, 0 * 12 + 3, 4 * 12 + 8};

static pathshm_status ask_for_the_nearest(void *context) {
    overlap *race = context;
    answer *given = &race->given;
    return pathshm_nearest(race->reader, 2 * 12, TARGETS, COUNT_OF(TARGETS), NULL, given->path,
                           LONGEST_ANSWER, &given->result);
}

/* The drop leaves no matrix to trust. */
static pathshm_status spoil_the_best(void *context) {
    pathshm_edit edits[] = {{PATHSHM_BLOCK, 0, TARGETS[0], 0, 0}, {PATHSHM_UNBLOCK, 0, 0, 0, 0}};
    return pathshm_apply(((overlap *)context)->at.cache, edits, COUNT_OF(edits), NULL);
}

START_TEST(targets_that_lost_to_a_spoilt_one_are_tried_again) {
    static overlap race;
    stage *at = &race.at;
    at->shared = world_drawn("............/###########./.#.#......../.#.#.#######/............", 4,
                             NULL, NULL);
    at->cache = world_cache(&at->shared, 2);
    ASSERT_STATUS(pathshm_clone(at->cache, &race.reader), PATHSHM_OK);
    for (unsigned call = 0, calls = 1; call < calls; call++) {
        pathshm_edit undo[] = {{PATHSHM_UNBLOCK, 0, TARGETS[0], 0, 0}, {PATHSHM_BLOCK, 0, 0, 0, 0}};
        ASSERT_STATUS(pathshm_apply(at->cache, undo, COUNT_OF(undo), NULL), PATHSHM_OK);
        ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
        calls = interrupt(ask_for_the_nearest, call, spoil_the_best, &race);
        ck_assert_double_le(race.given.result.cost, 10);
    }
    pathshm_detach(race.reader);
    stage_close(at);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_private_query_keeps_its_bounds_wherever_an_edit_lands, STAGE_KINDS);
    add_rounds(tests, a_views_cost_outlasts_a_shared_rise_in_mid_query, 1);
    add_rounds(tests, targets_that_lost_to_a_spoilt_one_are_tried_again, 1);
}
