/* What real servers do round the library: close their streams, fork, and give up their rights. */
#include "base/status.h"
#include "cache/handle.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/prctl.h>

static pathshm_status log_to_closed_streams(void *unused) {
    (void)unused;
    bool closed = true;
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        closed &= write(stream, "the guard captain shut a door\n", 30) < 0;
    return closed ? PATHSHM_OK : PATHSHM_SYSTEM;
}

static pathshm_status attach_and_edit(void *context) {
    scene *play = context;
    pathshm *cache;
    TRY(pathshm_attach(play->name, PATHSHM_WRITE, &cache, NULL));
    pathshm_status status = pathshm_apply(cache, NULL, 0, NULL);
    pathshm_detach(cache);
    return status;
}

static pathshm_status work_without_streams(void *play) {
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        close(stream);
    job *const jobs[] = {attach_and_edit, scene_replace, scene_repair};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        for (unsigned call = 0; interrupt(jobs[i], call, log_to_closed_streams, play) > call;)
            call += 1 + call / 8;
    return PATHSHM_OK;
}

START_TEST(no_file_ever_has_a_closed_streams_number) {
    scene *play = scene_of_two_maps();
    assert_child_succeeds(child_start(work_without_streams, play));
    scene_assert_answers(play, AFTER);
    scene_destroy(play);
}

/* The library must neither lock nor close what now has its descriptor's number. */
START_TEST(a_host_may_close_every_descriptor_after_attaching) {
    scene *play = scene_create(1, 0);
    int numbers[] = {play->reader->shared->descriptor, play->writer->shared->descriptor};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ck_assert_int_eq(dup2(STDERR_FILENO, numbers[i]), numbers[i]);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    ASSERT_STATUS(pathshm_named_view_create(play->writer, "needs-room"), PATHSHM_OK);
    scene_assert_repairs_to(play, AFTER);
    ck_assert(stats_of(play->reader).repairer_alive);
    scene_destroy(play);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ck_assert_int_ge(fcntl(numbers[i], F_GETFD), 0);
}

typedef struct family {
    scene *play;
    _Atomic pid_t grandchild;
} family;

static pathshm_status fork_and_die(void *context) {
    family *kin = context;
    pid_t grandchild = fork();
    if (grandchild == 0)
        sleep(120);
    kin->grandchild = grandchild;
    _exit(0);
}

static pathshm_status edit(void *kin) {
    return scene_edit(((family *)kin)->play);
}

static pathshm_status die_in_mid_edit(void *context) {
    family *kin = context;
    TRY(scene_touch(kin->play));
    unsigned calls = interrupt(edit, UINT_MAX, NULL, kin);
    TRY(scene_undo(kin->play));
    interrupt(edit, calls / 2, fork_and_die, kin);
    return PATHSHM_SYSTEM;
}

START_TEST(a_child_that_was_forked_during_an_edit_does_not_keep_the_lock) {
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    family *kin = shared_zeroes(sizeof *kin);
    scene *play = kin->play = scene_create(1, 0);
    assert_child_succeeds(child_start(die_in_mid_edit, kin));
    ck_assert(play->reader->shared->control->editor);
    ASSERT_STATUS(scene_touch(play), PATHSHM_OK);
    scene_assert_repairs_to(play, scene_side(play));
    end_child(kin->grandchild);
    scene_destroy(play);
}

static pathshm_status work_as_nobody(void *context) {
    scene *play = context;
    if (setgid(54321) || setuid(54321))
        return PATHSHM_SYSTEM;
    TRY(scene_edit(play));
    TRY(pathshm_named_view_create(play->writer, "needs-room"));
    TRY(scene_repair(play));
    return stats_of(play->reader).repairer_alive ? pathshm_sync(play->reader, PATHSHM_LATEST, 0)
                                                 : PATHSHM_NO_REPAIRER;
}

static pathshm_status attach_then_work_as_nobody(void *context) {
    scene *play = context;
    TRY(pathshm_attach(play->name, PATHSHM_WRITE, &play->writer, NULL));
    return work_as_nobody(play);
}

START_TEST(handles_work_after_their_process_gives_up_its_rights) {
    if (geteuid() != 0) {
        report_skip("only root can act as another user");
        return;
    }
    scene *play = scene_create(1, 0);
    assert_child_succeeds(child_start(_i ? work_as_nobody : attach_then_work_as_nobody, play));
    scene_assert_answers(play, AFTER);
    if (!_i)
        scene_assert_repairs_to(play, AFTER);
    scene_destroy(play);
}

START_TEST(clones_share_one_mapping_after_a_replacement_too) {
    scene *play = scene_of_two_maps();
    pathshm *clones[2];
    for (size_t i = 0; i < 2; i++)
        ASSERT_STATUS(pathshm_clone(play->reader, &clones[i]), PATHSHM_OK);
    for (size_t round = 0; round < 3; round++) {
        ASSERT_STATUS(scene_replace(play), PATHSHM_OK);
        ASSERT_STATUS(pathshm_reachable(clones[round % 2], 0, 1, NULL), PATHSHM_OK);
        scene_assert_answers(play, AFTER);
        ck_assert_ptr_eq(clones[round % 2]->shared, play->reader->shared);
    }
    scene_destroy(play);
    for (size_t i = 0; i < 2; i++)
        pathshm_detach(clones[i]);
}

/* One that has a ticket and never comes for its turn is passed over. */
START_TEST(a_waiting_editor_that_stops_holds_nobody_up) {
    scene *play = scene_create(1, 0);
    const control *line = play->reader->shared->control;
    pid_t holder = victim_start(NULL, scene_edit, play, 0);
    while (!line->editor)
        ck_assert(victim_step(holder));
    pid_t waiter = victim_start(NULL, scene_touch, play, 0);
    while (line->next_ticket == line->next_served)
        ck_assert(victim_step(waiter));
    victim_finish(holder);
    ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    ck_assert_uint_eq(line->next_ticket, line->next_served);
    end_child(waiter);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, no_file_ever_has_a_closed_streams_number, 1);
    add_rounds(tests, a_host_may_close_every_descriptor_after_attaching, 1);
    add_rounds(tests, a_child_that_was_forked_during_an_edit_does_not_keep_the_lock, 1);
    add_rounds(tests, handles_work_after_their_process_gives_up_its_rights, 2);
    add_rounds(tests, clones_share_one_mapping_after_a_replacement_too, 1);
    add_rounds(tests, a_waiting_editor_that_stops_holds_nobody_up, 1);
}
