/* A server that attaches, and then forks. */
#include "support/child.h"
#include "support/rounds.h"
#include "support/scene.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>

enum {
    EDITORS = 3,
    COVERS = 1500
};

/* Covers are counted, so two editors inside the lock at once would lose some. */
static pathshm_status cover_often(void *context) {
    const scene *play = context;
    pathshm_status status = PATHSHM_OK;
    for (int i = 0; i < COVERS && status == PATHSHM_OK; i++)
        status = pathshm_apply(play->writer, &(pathshm_edit){PATHSHM_COVER, 0, 0, 3, 2}, 1, NULL);
    return status;
}

START_TEST(editors_that_share_a_handle_by_fork_exclude_each_other) {
    scene *play = scene_create(0, 0);
    pathshm_set_patience(play->writer, 100);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ASSERT_STATUS(scene_touch(play), PATHSHM_OK);
    pid_t editors[EDITORS];
    for (int i = 0; i < EDITORS; i++)
        editors[i] = child_start(cover_often, play);
    ASSERT_STATUS(cover_often(play), PATHSHM_OK);
    for (int i = 0; i < EDITORS; i++)
        assert_child_succeeds(editors[i]);
    for (pathshm_node cell = 0; cell < 6; cell++) {
        pathshm_node node = cell / 3 * play->models[BEFORE].width + cell % 3;
        ck_assert_uint_eq(spot_in_cache(play->reader, node).covers, (EDITORS + 1) * COVERS);
    }
    repair_and_check(play->writer);
    scene_destroy(play);
}

static pathshm_status find_the_role_taken(void *context) {
    scene *play = context;
    bool refused = pathshm_repair_wait(play->writer, 0) == PATHSHM_TIMEOUT &&
                   scene_repair(play) == PATHSHM_BUSY;
    pathshm_detach(play->writer);
    return refused ? PATHSHM_OK : PATHSHM_BAD_ARGUMENT;
}

static bool has_repairer(const scene *play) {
    return stats_of(play->reader).repairer_alive;
}

START_TEST(the_role_stays_with_the_parent) {
    scene *play = scene_create(0, 0);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    assert_child_succeeds(child_start(find_the_role_taken, play));
    ck_assert(has_repairer(play));
    scene_assert_repairs_to(play, AFTER);
    pathshm_repair_resign(play->writer);
    ck_assert(!has_repairer(play));
    scene_destroy(play);
}

typedef struct family {
    scene *play;
    _Atomic pid_t grandchild;
} family;

/* The grandchild makes no call, so it keeps whatever the fork gave it. */
static pathshm_status repair_then_fork(void *context) {
    family *kin = context;
    if (scene_repair(kin->play) != PATHSHM_OK || scene_touch(kin->play) != PATHSHM_OK)
        return PATHSHM_BUSY;
    pid_t grandchild = fork();
    if (grandchild)
        kin->grandchild = grandchild;
    sleep(120);
    return PATHSHM_TIMEOUT;
}

START_TEST(a_standby_takes_over_from_a_dead_parent_whose_child_lives) {
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    family *kin = shared_zeroes(sizeof *kin);
    scene *play = kin->play = scene_create(1, 0);
    pid_t parent = child_start(repair_then_fork, kin);
    WAIT_UNTIL(kin->grandchild);
    ck_assert_int_gt(kin->grandchild, 0);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    ASSERT_STATUS(scene_repair(play), PATHSHM_BUSY);
    end_child(parent);
    /* Somebody who is reading the dead process's entry in /proc may keep its memory a moment. */
    for (int tries = 0; tries < 2000 && has_repairer(play); tries++)
        usleep(1000);
    scene_assert_repairs_to(play, AFTER);
    end_child(kin->grandchild);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, editors_that_share_a_handle_by_fork_exclude_each_other, 1);
    add_rounds(tests, the_role_stays_with_the_parent, 1);
    add_rounds(tests, a_standby_takes_over_from_a_dead_parent_whose_child_lives, 1);
}
