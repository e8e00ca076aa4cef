#include "support/board.h"

#include "base/array.h"
#include "base/status.h"
#include "support/victim.h"

#include <stdlib.h>

enum {
    WIDTH = 12,
    MOST_EDITS = 4
};

#define AT(x, y) ((y)*WIDTH + (x))

static const char picture[] = "............/"
                              "............/"
                              "##.+###..###/"
                              ".....#....3./"
                              ".....+....3./"
                              "............/"
                              "............/"
                              "............";

static const char *const profile_texts[PROFILES] = {"twin:9=wall", "big:size=2",
                                                    "wader:1=2,2=wall,3=1"};
static const char *const view_names[VIEWS] = {"red", "blue", "green"};

/* Each list ends at an action of 0. A view without edits does not exist. */
static const struct {
    pathshm_edit edits[MOST_EDITS + 1], views[VIEWS][MOST_EDITS + 1];
    pathshm_arc_edit arcs[MOST_EDITS + 1];
} recipes[STATES] = {
    {.views = {{{PATHSHM_BLOCK, 0, AT(7, 2), 2, 1}}, {{PATHSHM_UNBLOCK, 0, AT(3, 2), 0, 0}}}},
    {.edits = {{PATHSHM_COVER, 0, AT(2, 6), 3, 1},
               {PATHSHM_SET_COST, 255, AT(7, 2), 2, 2},
               {PATHSHM_SET_COST, 2, AT(3, 2), 0, 0},
               {PATHSHM_UNBLOCK, 0, AT(5, 4), 0, 0}},
     .views = {{{PATHSHM_BLOCK, 0, AT(7, 2), 2, 1}}, {{PATHSHM_UNBLOCK, 0, AT(3, 2), 0, 0}}},
     .arcs = {{PATHSHM_ARC_CLOSE, 0, AT(2, 1), AT(2, 2), 0, 0},
              {PATHSHM_ARC_WEIGH, 0, AT(0, 0), AT(10, 6), 0, 1}}},
    {.edits = {{PATHSHM_SET_COST, 9, AT(6, 5), 1, 3}, {PATHSHM_BLOCK, 0, AT(2, 2), 0, 0}},
     .views = {{{PATHSHM_BLOCK, 0, AT(7, 2), 0, 0}, {PATHSHM_SET_COST, 1, AT(6, 6), 1, 2}},
               {{0}},
               {{PATHSHM_COVER, 0, AT(4, 0), 1, 2}}},
     .arcs = {{PATHSHM_ARC_CLOSE, 0, AT(0, 0), AT(10, 6), 0, 0}}}};

static const pathshm_edit private_edits[] = {
    {PATHSHM_UNBLOCK, 0, AT(5, 4), 0, 0}, {PATHSHM_COVER, 0, AT(9, 5), 2, 1}, {0}};

static size_t count_edits(const pathshm_edit *edits) {
    size_t count = 0;
    while (edits[count].action)
        count++;
    return count;
}

/* ---- The states */

static pathshm_status restate(pathshm *cache, const board_state *wanted) {
    pathshm_restatement all = PATHSHM_RESTATEMENT_INIT;
    all.flags = PATHSHM_RESTATE_ALL;
    all.changes = wanted->changes;
    all.count = wanted->count;
    return pathshm_restate(cache, &all, NULL);
}

static void make_state(board *play, const world *built, unsigned index) {
    board_state *made = &play->states[index];
    pathshm *cache = play->editor;
    ASSERT_STATUS(restate(cache, made), PATHSHM_OK);
    made->model = world_copy(built);
    world_edit(&made->model, cache, recipes[index].edits, count_edits(recipes[index].edits));
    for (const pathshm_arc_edit *arc = recipes[index].arcs; arc->action; arc++) {
        pathshm_arc_edit edit = *arc;
        edit.flags = built->one_way ? PATHSHM_ONE_WAY : 0;
        world_edit_arcs(&made->model, cache, &edit, 1);
    }
    for (unsigned view = 0; view < VIEWS; view++) {
        pathshm_batch batch = PATHSHM_BATCH_INIT;
        batch.named_view = view_names[view];
        batch.edits = recipes[index].views[view];
        if (!(batch.edit_count = count_edits(batch.edits)))
            continue;
        ASSERT_STATUS(pathshm_named_view_create(cache, batch.named_view), PATHSHM_OK);
        ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
    }
    pathshm_state listed;
    ASSERT_STATUS(pathshm_list_edits(cache, made->changes, MOST_CHANGES, &made->count, &listed),
                  PATHSHM_OK);
    made->hash = listed.hash;
}

pathshm_status board_go_to(board *play, unsigned index) {
    play->met |= 1u << (play->now = index);
    return restate(play->editor, &play->states[index]);
}

pathshm_status board_edit(void *play) {
    return board_go_to(play, board_next(play));
}

pathshm_status board_repair(void *context) {
    const board *play = context;
    return pathshm_repair(play->repairer);
}

pathshm_status board_edit_and_repair(void *play) {
    TRY(board_edit(play));
    return board_repair(play);
}

pathshm_status board_replace(void *context) {
    const board *play = context;
    return pathshm_build(play->name, play->map, &play->options, NULL);
}

void board_renew_view(board *play) {
    pathshm_view_clear(play->view);
    ASSERT_STATUS(
        pathshm_view_apply(play->reader, play->view, private_edits, count_edits(private_edits)),
        PATHSHM_OK);
}

board *board_create(unsigned kind) {
    board *play = calloc(1, sizeof *play);
    play->random = rng_seeded(kind);
    world built = world_drawn(picture, 8, NULL, NULL);
    built.one_way = kind % 2;
    world_add_arc(&built, AT(0, 0), AT(10, 6), 9);
    world_add_arc(&built, AT(10, 6), AT(0, 0), 9);
    for (unsigned i = 0; i < PROFILES; i++)
        ASSERT_STATUS(pathshm_profile_parse(profile_texts[i], &play->profiles[i], NULL),
                      PATHSHM_OK);
    play->options = world_options(&built);
    play->options.region_size = 16;
    play->options.queue_size = kind % 2 ? 4 : 0;
    play->options.threads = 1;
    play->options.profiles = play->profiles;
    play->options.profile_count = PROFILES;
    play->name = world_build(&built, &play->options);
    play->options.flags |= PATHSHM_BUILD_REPLACE | PATHSHM_BUILD_KEEP_EDITS;
    play->map = world_map(&built);
    play->editor = test_attach(play->name, PATHSHM_WRITE);
    play->repairer = test_attach(play->name, PATHSHM_WRITE);
    play->reader = test_attach(play->name, PATHSHM_READ);
    ASSERT_STATUS(pathshm_view_create(play->reader, &play->view), PATHSHM_OK);
    board_renew_view(play);
    for (unsigned index = 0; index < STATES; index++)
        make_state(play, &built, index);
    ASSERT_STATUS(board_go_to(play, kind / 2), PATHSHM_OK);
    ASSERT_STATUS(board_repair(play), PATHSHM_OK);
    world_free(&built);
    return play;
}

void board_forget_spans(board *play) {
    for (unsigned states = 0; states < 1 << STATES; states++)
        for (unsigned lens = 0; lens < LENSES; lens++)
            span_free(&play->spans[states][lens]);
}

void board_destroy(board *play) {
    board_forget_spans(play);
    for (unsigned index = 0; index < STATES; index++)
        world_free(&play->states[index].model);
    pathshm_map_destroy(play->map);
    pathshm_view_destroy(play->view);
    pathshm_detach(play->editor);
    pathshm_detach(play->repairer);
    pathshm_detach(play->reader);
    free(play);
}

/* ---- Answers */

static const pathshm_profile *profile_of(const board *play, unsigned lens) {
    return lens % (PROFILES + 1) < PROFILES ? &play->profiles[lens % (PROFILES + 1)] : NULL;
}

/* VIEWS for none. */
static unsigned view_of(unsigned lens) {
    return lens / (PROFILES + 1) % (VIEWS + 1);
}

static unsigned states_with_view(unsigned view) {
    unsigned states = 0;
    for (unsigned index = 0; index < STATES; index++)
        states |= (unsigned)(view == VIEWS || recipes[index].views[view]->action) << index;
    return states;
}

/* The shared map of any of the states may be seen under the view's patches of any. */
static span *span_for(board *play, unsigned states) {
    span *maps = &play->spans[states][play->lens];
    unsigned view = view_of(play->lens);
    if (maps->open.count)
        return maps;
    *maps = span_of(&play->states->model);
    span_clear(maps);
    for (unsigned pair = 0; pair < STATES * STATES; pair++) {
        unsigned under = pair % STATES, over = pair / STATES;
        if (!(states >> under & (states & states_with_view(view)) >> over & 1))
            continue;
        world seen = world_copy(&play->states[under].model);
        if (view < VIEWS)
            world_apply(&seen, recipes[over].views[view], count_edits(recipes[over].views[view]));
        if (play->lens >= LENSES / 2)
            world_apply(&seen, private_edits, count_edits(private_edits));
        span_add_as(maps, &seen, profile_of(play, play->lens));
        world_free(&seen);
    }
    span_fit(maps, profile_of(play, play->lens));
    return maps;
}

void board_draw(board *play, unsigned lens) {
    static const pathshm_node sources[] = {AT(0, 0), AT(2, 4), AT(9, 6)};
    question *asked = &play->asked;
    const pathshm_profile *profile = profile_of(play, play->lens = lens);
    asked->source = sources[rng_below(&play->random, COUNT_OF(sources))];
    asked->reversible = !play->states->model.one_way;
    asked->lens = (pathshm_options)PATHSHM_OPTIONS_INIT;
    asked->lens.profile = profile ? profile->name : NULL;
    asked->lens.named_view = view_of(lens) < VIEWS ? view_names[view_of(lens)] : NULL;
    asked->lens.view = lens >= LENSES / 2 ? play->view : NULL;
    question_draw(asked, &play->states->model, &play->random);
}

pathshm_status board_query(void *context) {
    board *play = context;
    play->met = 1u << play->now;
    question_ask(&play->asked, play->reader);
    return PATHSHM_OK;
}

static void assert_answer_fits(board *play, unsigned states) {
    unsigned with_view = states & states_with_view(view_of(play->lens));
    if (play->asked.status == PATHSHM_BAD_ARGUMENT && with_view != states)
        return;
    const char *fault = with_view ? question_fault(&play->asked, span_for(play, states))
                                  : "a view that does not exist was asked";
    if (fault)
        ck_abort_msg("%s", fault);
}

void board_interrupt_query(board *play, unsigned call, job *intrude) {
    interrupt(board_query, call, intrude, play);
    assert_answer_fits(play, play->met);
    board_query(play);
    assert_answer_fits(play, play->met);
}

void board_probe(board *play, unsigned states, unsigned count) {
    while (count--) {
        board_draw(play, (play->lens + 1) % LENSES);
        board_query(play);
        assert_answer_fits(play, states);
    }
}

void board_assert_settles(board *play) {
    repair_and_check(play->repairer);
    ASSERT_STATUS(pathshm_sync(play->reader, PATHSHM_LATEST, 0), PATHSHM_OK);
    pathshm_stats stats = stats_of(play->reader);
    ck_assert_uint_eq(stats.state_hash, play->states[play->now].hash);
    ck_assert_uint_eq(stats.view_layers, (uint64_t)stats.named_views * (PROFILES + 1));
    board_probe(play, 1u << play->now, LENSES / 2);
}
