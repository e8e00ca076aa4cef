/* Nobody sleeps on because the process that should have woken it died. */
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

START_TEST(sync_wakes_a_repairer_that_a_dead_editor_left_asleep) {
    scene *play = scene_create(0, 0);
    pid_t repairer = child_start(scene_serve_repair, play);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    scene_await_repair(play);
    scene_kill_editor(play, 0);
    scene_await_repair(play);
    ck_assert_int_eq(scene_side(play), AFTER);
    end_child(repairer);
    scene_destroy(play);
}

/* Sync on the new map returns only if the repairer has come over, and nothing else wakes it. */
START_TEST(a_sleeping_repairer_follows_a_replacer_that_dies) {
    scene *play = scene_of_two_maps();
    pid_t repairer = child_start(scene_serve_repair, play), victim;
    for (unsigned write = 0; (victim = victim_start(NULL, scene_replace, play, write)); write++) {
        end_child(victim);
        ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
        ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
        scene_await_repair(play);
    }
    end_child(repairer);
    scene_destroy(play);
}

static pathshm_status sync_all(void *play) {
    return pathshm_sync(((scene *)play)->reader, PATHSHM_LATEST, 100);
}

/* It may wake in the instant between two repairers, and knows nothing of the time before. */
START_TEST(a_sync_that_was_stopped_does_not_blame_the_repairer) {
    scene *play = scene_create(0, 0);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    pid_t waiter = victim_start(NULL, sync_all, play, 0);
    ck_assert_int_gt(waiter, 0);
    usleep(2100000);
    ck_assert(victim_step(waiter));
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    victim_finish(waiter);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, sync_wakes_a_repairer_that_a_dead_editor_left_asleep, 1);
    add_rounds(tests, a_sleeping_repairer_follows_a_replacer_that_dies, 1);
    add_rounds(tests, a_sync_that_was_stopped_does_not_blame_the_repairer, 1);
}
