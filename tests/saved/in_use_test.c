/* Saving while editors and the repairer run, are stopped, or have died. */
#include "cache/handle.h"
#include "segment/edit_list.h"
#include "segment/editing.h"
#include "segment/lock.h"
#include "support/caches.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SIDE = 32,
    EDITORS = 2
};

/* Each editor has a column, and gives all of it one cost in each batch. */
static pid_t start_editor(pathshm *cache, uint32_t column, bool pauses) {
    pid_t child = test_fork();
    if (child != 0)
        return child;
    for (unsigned turn = 0;; turn++) {
        pathshm_edit edit = {PATHSHM_SET_COST, (uint16_t)(1 + turn % 251), column, 1, SIDE};
        pathshm_status status = pathshm_apply(cache, &edit, 1, NULL);
        if (status != PATHSHM_OK && status != PATHSHM_BUSY)
            _exit(1);
        if (pauses)
            usleep(300);
    }
}

static void assert_batches_are_whole(const char *file) {
    pathshm *loaded = load_valid(file);
    for (pathshm_node node = SIDE; node < SIDE * SIDE; node++)
        if (loaded->shared->states[node] != loaded->shared->states[node % SIDE])
            ck_abort_msg("the batch of column %u was saved in part", node % SIDE);
    ASSERT_STATUS(pathshm_destroy(loaded->name.text, NULL), PATHSHM_OK);
    pathshm_detach(loaded);
}

START_TEST(every_batch_is_whole_or_absent) {
    world model = world_grid(SIDE, SIDE, 8);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = _i & 1 ? 4 : 0;
    const char *name = world_build(&model, &options);
    pathshm *cache = test_attach(name, PATHSHM_WRITE), *reader = test_attach(name, PATHSHM_READ);
    pid_t children[EDITORS + 1] = {start_editor(cache, 3, _i & 2), start_editor(cache, 20, _i & 2),
                                   start_repairer(cache)};
    for (int i = 0; i < 24; i++) {
        for (int child = 0; child <= EDITORS; child++)
            kill(children[child], i % 6 == child ? SIGSTOP : SIGCONT);
        ASSERT_DONE(pathshm_save(reader, test_path("busy")), pathshm_last_error(reader));
        assert_batches_are_whole(test_path("busy"));
    }
    for (int child = 0; child <= EDITORS; child++)
        end_child(children[child]);
    pathshm_detach(reader);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

/* A save spends too little of its time on the edits for the test above to race with that often. */
START_TEST(a_list_of_edits_is_of_one_version) {
    enum {
        WIDE = 512
    };

    world model = world_grid(WIDE, SIDE, 4);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = _i ? SIDE + 1 : 0;
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    pid_t editor = start_editor(cache, 5, false);
    uint64_t last = 0;
    edit_list list = {0};
    for (int races = 0; races < 200;) {
        ASSERT_STATUS(edit_list_take(cache->shared, 5, &list, NULL), PATHSHM_OK);
        /* The editor's first batch changes nothing. */
        uint32_t cost = 1 + (uint32_t)(list.version / SIDE % 251);
        ck_assert_uint_eq(list.changes.count, cost == 1 ? 0 : SIDE);
        for (size_t y = 0; y < list.changes.count; y++)
            if ((list.changes.items[y].value & STATE_COST) != cost)
                ck_abort_msg("row %zu is not at version %llu", y, (unsigned long long)list.version);
        races += list.version != last;
        last = list.version;
    }
    edit_list_free(&list);
    end_child(editor);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

/* The editor still has the lock, and has stamped nothing. The batch is longer than the queue. */
START_TEST(a_stopped_editors_batch_is_saved_if_it_is_committed) {
    rng random = rng_seeded(1);
    world model = world_grid(SIDE, SIDE, 8);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = 2;
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    const segment *shared = cache->shared;
    ASSERT_STATUS(lock_editors(shared, 0, NULL), PATHSHM_OK);
    ck_assert_int_eq(segment_grow(shared, SECTION_STAGE, SIDE * sizeof(shared_change)), 0);
    for (uint32_t i = 0; i < SIDE - 1; i++) {
        pathshm_node node = i * SIDE + 7;
        change_store(&shared->stage[i],
                     (change){.value = shared->states[node] | STATE_BLOCKED, .node = node});
        model.spots[node].blocked = _i;
    }
    summary_store(shared, 0, SIDE - 1, &(summary){0});
    shared->control->committed += _i ? SIDE - 1 : 0;
    ASSERT_DONE(pathshm_save(cache, test_path("stopped")), pathshm_last_error(cache));
    unlock_editors(shared);
    pathshm *loaded = load_valid(test_path("stopped"));
    assert_cache_matches(&model, loaded, &random);
    pathshm_detach(loaded);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

/* Only a kill between the link and the rename can leave a second file, and that one is whole. */
START_TEST(a_killed_saver_leaves_no_part_of_a_file) {
    rng random = rng_seeded(1);
    world model = world_grid(2 * SIDE, 2 * SIDE, 8);
    pathshm *cache = world_cache(&model, 0);
    contents wanted = saved_contents(cache);
    ck_assert_int_eq(mkdir(test_path("killed"), 0700) | chdir(test_path("killed")), 0);
    ASSERT_STATUS(pathshm_save(cache, "file"), PATHSHM_OK);
    for (int i = 0; i < 20; i++) {
        pid_t child = test_fork();
        while (child == 0)
            if (pathshm_save(cache, "file") != PATHSHM_OK)
                _exit(1);
        usleep(rng_below(&random, 5000));
        end_child(child);
        glob_t found;
        ck_assert_int_eq(glob("{file,.pathshm*}", GLOB_BRACE, NULL, &found), 0);
        ck_assert_str_eq(found.gl_pathv[0], "file");
        for (size_t f = 0; f < found.gl_pathc; f++) {
            contents left = read_whole(found.gl_pathv[f]);
            assert_same_contents(wanted, left);
            free(left.data);
        }
        globfree(&found);
    }
    free(wanted.data);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_batch_is_whole_or_absent, 0, 4);
    tcase_add_loop_test(tests, a_list_of_edits_is_of_one_version, 0, 2);
    tcase_add_loop_test(tests, a_stopped_editors_batch_is_saved_if_it_is_committed, 0, 2);
    tcase_add_test(tests, a_killed_saver_leaves_no_part_of_a_file);
}
