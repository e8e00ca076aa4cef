/* Edits and repair that land between any two reads of a query, a check or a pass. */
#include "cache/handle.h"
#include "segment/stamps.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

#include <limits.h>
#include <stdlib.h>

enum {
    ROUNDS = 1200
};

typedef struct overlap {
    scene *play;
    pathshm *editor; /* for edits that interrupt the scene's writer */
    scene_state now;
    bool with_path;
    answer given;
} overlap;

static overlap overlap_create(unsigned kind, uint32_t queue_size) {
    scene *play = scene_create(kind, queue_size);
    return (overlap){.play = play, .editor = test_attach(play->name, PATHSHM_WRITE)};
}

static void overlap_destroy(overlap *race) {
    pathshm_detach(race->editor);
    scene_destroy(race->play);
}

static pathshm_status flip(void *context) {
    overlap *race = context;
    scene_state to = race->now = !race->now;
    return pathshm_apply(race->editor, race->play->batches[to], race->play->batch_sizes[to], NULL);
}

static pathshm_status repair(void *race) {
    return scene_repair(((overlap *)race)->play);
}

static pathshm_status flip_and_repair(void *race) {
    TRY(flip(race));
    return repair(race);
}

static pathshm_status repair_and_flip(void *race) {
    TRY(repair(race));
    return flip(race);
}

static pathshm_status query(void *context) {
    overlap *race = context;
    ask(race->play->reader, race->given.from, race->given.to, race->with_path, &race->given);
    return PATHSHM_OK;
}

static pathshm_status check(void *race) {
    return pathshm_check(((overlap *)race)->play->reader, 0, NULL);
}

/* Runs `work` once to count its calls, then again with `intrude` at one of them. */
static void interrupt_anywhere(overlap *race, job *work, job *intrude) {
    unsigned calls = interrupt(work, UINT_MAX, NULL, race);
    interrupt(work, rng_below(&race->play->random, calls), intrude, race);
}

static void choose_query(overlap *race) {
    scene *play = race->play;
    race->with_path = rng_below(&play->random, 2);
    race->given.from = world_random_node(&play->models[BEFORE], &play->random);
    race->given.to = world_random_node(&play->models[BEFORE], &play->random);
}

START_TEST(a_query_keeps_its_bounds_wherever_an_edit_lands) {
    job *const intrusions[] = {repair, flip, flip_and_repair, repair_and_flip};
    overlap race = overlap_create(_i, 0);
    scene *play = race.play;
    for (unsigned round = 0; round < ROUNDS; round++) {
        job *intrude = intrusions[rng_below(&play->random, COUNT_OF(intrusions))];
        ASSERT_STATUS(flip_and_repair(&race), PATHSHM_OK);
        if (intrude == repair || rng_below(&play->random, 2))
            ASSERT_STATUS(flip(&race), PATHSHM_OK);
        choose_query(&race);
        scene_state began = race.now;
        interrupt_anywhere(&race, query, intrude);
        ASSERT_NO_FAULT(span_judge(&play->spans[race.now == began ? began : EITHER], &race.given));
        /* The handle keeps part of a climb, which must not outlive the matrices that it is from. */
        query(&race);
        ASSERT_NO_FAULT(span_judge(&play->spans[race.now], &race.given));
    }
    overlap_destroy(&race);
}

static uint32_t used_words(const segment *shared) {
    const region_tree *tree = &shared->layers->tree;
    uint64_t end = 0;
    for (uint32_t id = 0; id < tree->facts.regions; id++) {
        matrix_ref ref = store_ref(&tree->store, id);
        end = MAX(end, ref_offset(ref) + stored_matrix(tree, id, ref).bytes);
    }
    return (uint32_t)(end / sizeof(uint32_t));
}

/* Worse than any repairer: every matrix is in mid-write, and half of its entries are nonsense. */
static pathshm_status tear_every_matrix(void *context) {
    const overlap *race = context;
    const segment *shared = race->editor->shared;
    size_t bytes;
    uint32_t *entries = heap_words(race->editor, &bytes), count = used_words(shared);
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        matrix_begin_write(shared->layers, id);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t other = rng_below(&race->play->random, 2 * count);
        entries[at] = entries[other < count ? other : at];
    }
    return PATHSHM_OK;
}

/* With the batch unrepaired, the query may be a search that crosses the untouched regions. */
START_TEST(a_query_is_exact_wherever_its_matrices_are_torn) {
    overlap race = overlap_create(_i / 2, 0);
    const segment *shared = race.editor->shared;
    if (_i % 2)
        ASSERT_STATUS(flip(&race), PATHSHM_OK);
    size_t bytes;
    uint32_t *heap = heap_words(race.editor, &bytes);
    void *sound = malloc(bytes);
    memcpy(sound, heap, bytes);
    for (unsigned round = 0; round < ROUNDS / 3; round++) {
        choose_query(&race);
        interrupt_anywhere(&race, query, tear_every_matrix);
        ASSERT_NO_FAULT(span_judge(&race.play->spans[race.now], &race.given));
        memcpy(heap, sound, bytes);
        for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
            if (shared->layers->stamps[id].writes % 2)
                matrix_end_write(shared->layers, id);
    }
    free(sound);
    overlap_destroy(&race);
}

START_TEST(check_sees_no_damage_wherever_an_edit_lands) {
    overlap race = overlap_create(_i, 0);
    for (unsigned round = 0; round < ROUNDS / 10; round++) {
        ASSERT_STATUS(repair(&race), PATHSHM_OK);
        interrupt_anywhere(&race, check, round % 2 ? flip : flip_and_repair);
    }
    overlap_destroy(&race);
}

/* Enough to lap the queue, and of a node that the scene's batch may not touch. */
static pathshm_status lap(void *context) {
    overlap *race = context;
    for (uint32_t i = 0; i < race->play->options.queue_size; i++) {
        pathshm_edit edit = {.action = i % 2 ? PATHSHM_UNCOVER : PATHSHM_COVER, .node = 0};
        TRY(pathshm_apply(race->editor, &edit, 1, NULL));
    }
    return PATHSHM_OK;
}

/* The pass is a running repairer's, one that finds itself lapped, or a new repairer's first. It
 * reads the versions, the queue and the ground early, so later calls are only sampled. */
START_TEST(a_pass_loses_no_edit_wherever_it_lands) {
    overlap race = overlap_create(_i % 2 * 3, 8);
    for (unsigned call = 0, calls = 1; call < calls; call += 1 + call / 40) {
        ASSERT_STATUS(repair(&race), PATHSHM_OK);
        ASSERT_STATUS(flip(&race), PATHSHM_OK);
        if (_i / 4 == 1)
            ASSERT_STATUS(lap(&race), PATHSHM_OK);
        if (_i / 4 == 2)
            pathshm_repair_resign(race.play->writer);
        calls = interrupt(repair, call, _i / 2 % 2 ? lap : flip, &race);
        scene_assert_answers(race.play, race.now);
        scene_assert_repairs_to(race.play, race.now);
    }
    overlap_destroy(&race);
}

/* The regions are stale though their arcs are as they were, and the queue no longer tells. */
START_TEST(block_unblock_and_a_lap_leave_nothing_stale) {
    overlap race = overlap_create(_i, 8);
    ASSERT_STATUS(repair(&race), PATHSHM_OK);
    ASSERT_STATUS(flip(&race), PATHSHM_OK);
    ASSERT_STATUS(flip(&race), PATHSHM_OK);
    ASSERT_STATUS(lap(&race), PATHSHM_OK);
    ASSERT_STATUS(pathshm_sync(race.play->reader, PATHSHM_LATEST, 0), PATHSHM_TIMEOUT);
    scene_assert_repairs_to(race.play, BEFORE);
    pathshm_stats stats = stats_of(race.editor);
    ck_assert_uint_eq(stats.queue_laps, 1);
    overlap_destroy(&race);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_query_keeps_its_bounds_wherever_an_edit_lands, SCENE_KINDS);
    add_rounds(tests, a_query_is_exact_wherever_its_matrices_are_torn, 2 * SCENE_KINDS);
    add_rounds(tests, check_sees_no_damage_wherever_an_edit_lands, SCENE_KINDS);
    add_rounds(tests, a_pass_loses_no_edit_wherever_it_lands, 12);
    add_rounds(tests, block_unblock_and_a_lap_leave_nothing_stale, SCENE_KINDS);
}
