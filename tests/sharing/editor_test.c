/* An editor, stopped or killed before each of its writes in turn, many times on one segment. */
#include "cache/handle.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

typedef enum fate {
    RESUMED,
    KILLED_THEN_EDITOR,
    KILLED_THEN_REPAIRER,
    FATES
} fate;

/* Two real batches, so that the stage and the queue are written over. */
static pathshm_status cover_and_uncover(void *context) {
    scene *play = context;
    pathshm_edit edit = {.action = PATHSHM_COVER, .node = 0};
    pathshm_status status = pathshm_apply(play->writer, &edit, 1, NULL);
    edit.action = PATHSHM_UNCOVER;
    return status == PATHSHM_OK ? pathshm_apply(play->writer, &edit, 1, NULL) : status;
}

/* Returns whether another editor got in. */
static bool assert_nobody_is_held_up(scene *play) {
    scene_assert_answers(play, EITHER);
    pathshm_set_patience(play->writer, 0.0002);
    bool locked = play->reader->shared->control->editor;
    ASSERT_STATUS(scene_touch(play), locked ? PATHSHM_BUSY : PATHSHM_OK);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    scene_assert_answers(play, EITHER);
    return !locked;
}

static void assert_settles(scene *play, scene_state found) {
    scene_assert_answers(play, found);
    scene_assert_repairs_to(play, found);
    if (found == AFTER)
        ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    scene_assert_repairs_to(play, BEFORE);
}

static scene_state meet_fate(scene *play, pid_t editor, fate end) {
    if (end == RESUMED) {
        victim_finish(editor);
        ck_assert_int_eq(scene_side(play), AFTER);
        return AFTER;
    }
    end_child(editor);
    scene_assert_answers(play, EITHER);
    ASSERT_STATUS((end == KILLED_THEN_EDITOR ? cover_and_uncover : scene_repair)(play), PATHSHM_OK);
    return scene_side(play);
}

/* The smaller queue is lapped by the batch itself. */
START_TEST(a_batch_is_whole_or_absent_wherever_its_editor_ends) {
    scene *play = scene_create(_i, _i % 3 ? 0 : 2);
    unsigned outcomes[2] = {0};
    bool unlocked = false;
    pid_t editor;
    for (unsigned round = 0; (editor = victim_start(NULL, scene_edit, play, round / FATES));
         round++) {
        unlocked = assert_nobody_is_held_up(play);
        scene_state found = meet_fate(play, editor, round % FATES);
        ck_assert_msg(found == AFTER || !outcomes[AFTER], "a committed batch was lost");
        outcomes[found] += round % FATES != RESUMED;
        assert_settles(play, found);
        /* So that the repairer has a pass to make while the next editor is stopped. */
        if (round % 2)
            ASSERT_STATUS(cover_and_uncover(play), PATHSHM_OK);
    }
    ck_assert(outcomes[BEFORE] && outcomes[AFTER]);
    ck_assert_msg(unlocked, "the editor woke the repairer while it held the lock");
    assert_settles(play, AFTER);
    scene_destroy(play);
}

START_TEST(the_editor_that_finishes_a_batch_may_die_too) {
    scene *play = scene_create(2 * _i + 1, 0);
    for (unsigned write = 0, died = true; died; write++) {
        scene_kill_editor(play, write % 2 ? 0 : 7);
        pid_t heir = victim_start(NULL, scene_touch, play, write / 2);
        if (heir)
            end_child(heir);
        died = heir || write % 2 == 0;
        scene_assert_answers(play, EITHER);
        ASSERT_STATUS(cover_and_uncover(play), PATHSHM_OK);
        assert_settles(play, AFTER);
    }
    scene_destroy(play);
}

START_TEST(destroy_leaves_readers_no_half_batch) {
    scene *play = scene_create(1, 0);
    scene_kill_editor(play, 3);
    ASSERT_STATUS(pathshm_destroy(play->name, NULL), PATHSHM_OK);
    ck_assert_int_eq(scene_side(play), AFTER);
    scene_assert_answers(play, AFTER);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_batch_is_whole_or_absent_wherever_its_editor_ends, SCENE_KINDS);
    add_rounds(tests, the_editor_that_finishes_a_batch_may_die_too, SCENE_KINDS / 2);
    add_rounds(tests, destroy_leaves_readers_no_half_batch, 1);
}
