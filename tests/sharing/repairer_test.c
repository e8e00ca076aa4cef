/* The repairer, stopped or killed before each of its writes in turn, many times on one segment. */
#include "cache/handle.h"
#include "segment/stamps.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

#include <stdlib.h>

/* A victim's pass by search: it has the role, and has caught up, before the batch comes. */
static pathshm_status take_role_then_edit(void *context) {
    scene *play = context;
    TRY(scene_repair(play));
    scene_repair_by_search(play);
    return scene_edit(play);
}

static void assert_settles(scene *play, scene_state which) {
    scene_assert_repairs_to(play, which);
    if (which == AFTER)
        ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    pathshm_repair_resign(play->writer);
}

static void assert_nobody_is_held_up(scene *play) {
    if (play->reader->shared->control->repairer)
        ASSERT_STATUS(scene_repair(play), PATHSHM_BUSY);
    pathshm_status status = pathshm_sync(play->reader, PATHSHM_LATEST, 0);
    ck_assert(status == PATHSHM_TIMEOUT || (status == PATHSHM_OK && !scene_odd_counts(play)));
    scene_assert_answers(play, AFTER);
}

/* Now and then the batch is undone first, so that the successor finds the arcs as they were. */
static void cut_each_write(scene *play, job *prepare) {
    unsigned torn = 0;
    pid_t victim;
    for (unsigned write = 0; (victim = victim_start(prepare, scene_repair, play, write)); write++) {
        assert_nobody_is_held_up(play);
        torn += scene_odd_counts(play);
        scene_state which = rng_below(&play->random, 3) ? AFTER : BEFORE;
        if (which == BEFORE)
            ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
        end_child(victim);
        scene_assert_answers(play, which);
        assert_settles(play, which);
    }
    ck_assert_uint_gt(torn, 0);
    assert_settles(play, AFTER);
}

START_TEST(a_repairer_may_die_at_any_write_of_a_search) {
    scene *play = scene_create(_i, _i % 2 ? 0 : 2);
    cut_each_write(play, take_role_then_edit);
    scene_destroy(play);
}

/* A repairer's first pass fills every stale matrix. */
START_TEST(a_repairer_may_die_at_any_write_of_its_first_pass) {
    scene *play = scene_create(SCENE_KINDS / 2 + _i, 0);
    cut_each_write(play, scene_edit);
    scene_destroy(play);
}

static pathshm_status repair_twice(void *play) {
    TRY(scene_repair(play));
    return scene_repair(play);
}

START_TEST(an_edit_may_land_at_any_write_of_a_pass) {
    scene *play = scene_create(_i, 0);
    pid_t victim;
    for (unsigned write = 0;
         (victim = victim_start(take_role_then_edit, repair_twice, play, write)); write += 3) {
        ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
        scene_assert_answers(play, BEFORE);
        victim_finish(victim);
        ASSERT_STATUS(pathshm_sync(play->reader, PATHSHM_LATEST, 0), PATHSHM_OK);
        assert_settles(play, BEFORE);
    }
    scene_destroy(play);
}

static void kill_in_mid_write(scene *play, job *prepare, unsigned entries) {
    size_t bytes;
    const uint32_t *heap = heap_words(play->reader, &bytes);
    pid_t victim = victim_start(prepare, scene_repair, play, 0);
    char *seen = malloc(bytes);
    while (entries || !scene_odd_counts(play)) {
        memcpy(seen, heap, bytes);
        ck_assert(victim_step(victim));
        entries -= entries && memcmp(seen, heap, bytes) != 0;
    }
    free(seen);
    end_child(victim);
}

START_TEST(two_repairers_die_in_mid_write) {
    scene *play = scene_create(_i, 0);
    for (unsigned entries = 1; entries <= 3; entries++) {
        kill_in_mid_write(play, take_role_then_edit, entries);
        kill_in_mid_write(play, NULL, 1);
        scene_assert_answers(play, AFTER);
        assert_settles(play, AFTER);
    }
    scene_destroy(play);
}

/* Whichever route the root's entries led to before, they still give its old cost. */
START_TEST(tied_routes_with_the_leaf_republished_and_the_root_not) {
    pathshm_node start, goal;
    world before = world_drawn("........./S#######G/.........", 8, &start, &goal);
    world after = world_copy(&before);
    pathshm_node dearer = _i % 2 * 2 * before.width + 1 + _i / 2;
    after.spots[dearer].cost = 9;
    scene *play = scene_between(before, after, 0);
    const segment *shared = play->reader->shared;
    uint32_t home = home_region(&shared->tree, dearer);
    bool seen = home == 0;
    pid_t victim = victim_start(take_role_then_edit, scene_repair, play, 0);
    do {
        seen |= !matrix_is_stale(shared->layers, home) && matrix_is_stale(shared->layers, 0);
        ck_assert_double_eq(world_verify(&after, play->reader, start, goal, NULL).cost, 10);
        ck_assert_double_eq(world_verify(&after, play->reader, goal, start, NULL).cost, 10);
    } while (victim_step(victim));
    ck_assert(seen);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_repairer_may_die_at_any_write_of_a_search, SCENE_KINDS);
    add_rounds(tests, a_repairer_may_die_at_any_write_of_its_first_pass, SCENE_KINDS / 2);
    add_rounds(tests, an_edit_may_land_at_any_write_of_a_pass, 2);
    add_rounds(tests, two_repairers_die_in_mid_write, SCENE_KINDS);
    add_rounds(tests, tied_routes_with_the_leaf_republished_and_the_root_not, 14);
}
