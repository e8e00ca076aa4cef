/* Caches that are replaced, destroyed or unlinked while they are in use, and what sync reports. */
#include "cache/handle.h"
#include "support/child.h"
#include "support/scene.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    READERS = 3,
    SWAPS = 25
};

typedef struct load {
    scene *play;
    /* A cache is built between its two counts, and is AFTER if they are odd. */
    atomic_uint begun, built;
    atomic_uint seen[READERS], started;
    atomic_bool ending;
} load;

/* The maps differ in size, so that a handle needs all of its scratch memory anew. */
static scene *scene_of_two_sizes(void) {
    scene *play = scene_create(0, 0);
    world large = world_random(&play->random, 1);
    large.spots[0].blocked = true;
    span_free(&play->spans[AFTER]);
    play->spans[AFTER] = span_of(&large);
    pathshm_map_destroy(play->maps[AFTER]);
    play->maps[AFTER] = world_map(&large);
    world_free(&large);
    return play;
}

/* Each answer is exact for one of the maps, and for the right one unless a build overlapped it. */
static pathshm_status keep_querying(void *context) {
    load *run = context;
    scene *play = run->play;
    unsigned self = run->started++;
    rng random = rng_seeded(self);
    uint32_t nodes = MIN(play->spans[BEFORE].open.count, play->spans[AFTER].open.count);
    for (answer given; !run->ending;) {
        unsigned first = run->built;
        ask(play->reader, rng_below(&random, nodes), rng_below(&random, nodes), true, &given);
        bool overlapped = run->begun != first;
        const char *fault = span_judge(&play->spans[first % 2], &given);
        if (fault && (!overlapped || span_judge(&play->spans[!(first % 2)], &given))) {
            fprintf(stderr, "%s\n", fault);
            run->seen[self] = SWAPS;
            return PATHSHM_DAMAGED;
        }
        run->seen[self] = first;
    }
    return PATHSHM_OK;
}

static pathshm_status keep_locking(void *context) {
    load *run = context;
    while (!run->ending) {
        TRY(scene_touch(run->play));
        usleep(100);
    }
    return PATHSHM_OK;
}

static void cover_a_door(scene *play, scene_state which) {
    const world *model = &play->spans[which].open;
    pathshm_node door = 0;
    while (model->spots[door].wall || !model->spots[door].blocked)
        ck_assert_uint_lt(++door, model->count);
    pathshm_edit edit = {.action = PATHSHM_COVER, .node = door};
    ASSERT_STATUS(pathshm_apply(play->writer, &edit, 1, NULL), PATHSHM_OK);
}

START_TEST(workers_and_the_repairer_move_over_under_load) {
    load *run = shared_zeroes(sizeof *run);
    scene *play = run->play = scene_of_two_sizes();
    pathshm_set_patience(play->writer, 100);
    pid_t repairer = child_start(scene_serve_repair, play), workers[READERS + 1];
    for (size_t i = 0; i <= READERS; i++)
        workers[i] = child_start(i < READERS ? keep_querying : keep_locking, run);
    for (unsigned swap = 1; swap <= SWAPS; swap++) {
        run->begun = swap;
        ASSERT_STATUS(scene_build(play, swap % 2), PATHSHM_OK);
        run->built = swap;
        /* No query can see this edit, but sync waits for the repairer to. */
        cover_a_door(play, swap % 2);
        scene_await_repair(play);
        for (size_t i = 0; i < READERS && swap % 5 == 0; i++)
            WAIT_UNTIL(run->seen[i] >= swap);
    }
    run->ending = true;
    for (size_t i = 0; i <= READERS; i++)
        assert_child_succeeds(workers[i]);
    end_child(repairer);
    scene_destroy(play);
}

/* How many mappings and descriptors of this process keep the file alive. */
static unsigned holds_on(const struct stat *file) {
    unsigned holds = 0;
    char line[512], inode[32];
    snprintf(inode, sizeof inode, " %llu ", (unsigned long long)file->st_ino);
    FILE *maps = fopen("/proc/self/maps", "r");
    ck_assert_ptr_nonnull(maps);
    while (fgets(line, sizeof line, maps))
        holds += strstr(line, inode) && strstr(line, SHM_FOLDER);
    fclose(maps);
    struct stat info;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        holds += fstat(descriptor, &info) == 0 && info.st_ino == file->st_ino &&
                 info.st_dev == file->st_dev;
    return holds;
}

START_TEST(the_old_memory_goes_with_its_last_user) {
    scene *play = scene_create(0, 0);
    pathshm *clone;
    pathshm_info first, second;
    struct stat old;
    ASSERT_STATUS(pathshm_clone(play->reader, &clone), PATHSHM_OK);
    ASSERT_STATUS(pathshm_get_info(clone, &first), PATHSHM_OK);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ck_assert_int_eq(stat(clone->name.path, &old), 0);
    ASSERT_STATUS(scene_replace(play), PATHSHM_OK);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    scene_assert_answers(play, AFTER);
    ck_assert_uint_eq(holds_on(&old), 2); /* the clone's mapping and descriptor */
    ASSERT_STATUS(pathshm_get_info(clone, &second), PATHSHM_OK);
    ck_assert_uint_eq(holds_on(&old), 0);
    ck_assert_uint_ne(first.generation, second.generation);
    pathshm_detach(clone);
    scene_destroy(play);
}

static pathshm_status fail_to_replace(void *play) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, 1024});
    return scene_replace(play) == PATHSHM_NO_SPACE ? PATHSHM_OK : PATHSHM_BAD_ARGUMENT;
}

typedef struct halt {
    scene *play;
    unsigned reports;
} halt;

static void die_at_report(const char *stage, double done, void *context) {
    (void)stage, (void)done;
    if (((halt *)context)->reports-- == 0)
        raise(SIGKILL);
}

static pathshm_status replace_until_killed(void *context) {
    halt *order = context;
    order->play->options.progress = die_at_report;
    order->play->options.context = order;
    return scene_replace(order->play);
}

static void assert_old_map_serves(scene *play) {
    char pattern[300];
    snprintf(pattern, sizeof pattern, SHM_FOLDER "/pathshm*.%s", play->name);
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    globfree(&found);
    ck_assert(!play->reader->shared->control->moving);
    scene_assert_answers(play, BEFORE);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    scene_assert_repairs_to(play, BEFORE);
}

START_TEST(a_failed_or_killed_build_leaves_the_old_map_serving) {
    scene *play = scene_of_two_sizes();
    assert_child_succeeds(child_start(fail_to_replace, play));
    assert_old_map_serves(play);
    unsigned reports = 0;
    for (; child_was_killed(child_start(replace_until_killed, &(halt){play, reports})); reports++)
        assert_old_map_serves(play);
    ck_assert_uint_gt(reports, 0);
    scene_assert_answers(play, AFTER);
    scene_destroy(play);
}

static void overwrite(const scene *play, uint64_t offset, uint64_t word) {
    int descriptor = open(play->reader->name.path, O_WRONLY);
    ck_assert_int_eq(pwrite(descriptor, &word, sizeof word, (off_t)offset), sizeof word);
    close(descriptor);
}

/* Building again is the cure for damage, so it must reach the readers, and inherit none of it. */
START_TEST(readers_leave_a_damaged_map_that_is_replaced) {
    scene *play = scene_of_two_maps();
    overwrite(play,
              _i ? play->reader->shared->plan.offset[SECTION_CONTROL] + offsetof(control, committed)
                 : offsetof(segment_header, fixed_checksum),
              UINT64_MAX - 1);
    ASSERT_STATUS(scene_replace(play), PATHSHM_OK);
    ck_assert_int_eq(scene_side(play), AFTER);
    ck_assert_uint_eq(play->reader->shared->control->committed, 0);
    ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    scene_assert_repairs_to(play, BEFORE);
    scene_destroy(play);
}

static pathshm_status sync_all(void *play) {
    return pathshm_sync(((scene *)play)->reader, PATHSHM_LATEST, 100);
}

/* Whichever call is first to find out, by destroy or by an unlink from outside. */
START_TEST(a_cache_that_is_gone_answers_queries_and_refuses_the_rest) {
    job *const calls[] = {scene_undo, scene_repair, sync_all};
    scene *play = scene_create(1, 0);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    ck_assert_int_eq(_i % 2 ? unlink(play->reader->name.path) : pathshm_destroy(play->name, NULL),
                     0);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        job *call = calls[(i + _i / 2) % COUNT_OF(calls)];
        ASSERT_STATUS(call(play), PATHSHM_GONE);
        const char *message = pathshm_last_error(call == sync_all ? play->reader : play->writer);
        ASSERT_CONTAINS(message, "was destroyed, or its file removed");
        ASSERT_CONTAINS(message, play->name);
        scene_assert_answers(play, AFTER);
    }
    ASSERT_STATUS(scene_build(play, BEFORE), PATHSHM_OK);
    ck_assert_int_eq(scene_side(play), BEFORE);
    scene_assert_repairs_to(play, BEFORE);
    scene_destroy(play);
}

START_TEST(sync_says_why_it_gives_up) {
    scene *play = scene_create(0, 0);
    uint64_t version;
    ASSERT_STATUS(sync_all(play), PATHSHM_OK);
    ASSERT_STATUS(
        pathshm_apply(play->writer, play->batches[AFTER], play->batch_sizes[AFTER], &version),
        PATHSHM_OK);
    ASSERT_STATUS(pathshm_sync(play->reader, version, 0.01), PATHSHM_TIMEOUT);
    ASSERT_CONTAINS(pathshm_last_error(play->reader), "it has no repairer");
    ASSERT_STATUS(sync_all(play), PATHSHM_NO_REPAIRER);
    ASSERT_CONTAINS(pathshm_last_error(play->reader), "start pathshm-repair");
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ASSERT_STATUS(scene_undo(play), PATHSHM_OK);
    ASSERT_STATUS(pathshm_sync(play->reader, version, 0), PATHSHM_OK);
    ASSERT_STATUS(pathshm_sync(play->reader, version + 1, 0.01), PATHSHM_TIMEOUT);
    ck_assert_ptr_null(strstr(pathshm_last_error(play->reader), "no repairer"));
    ASSERT_STATUS(pathshm_sync(play->reader, PATHSHM_LATEST, NAN), PATHSHM_TIMEOUT);
    ASSERT_STATUS(pathshm_sync(play->reader, stats_of(play->reader).version + 1, 0),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(pathshm_last_error(play->reader), "has no version");
    ASSERT_STATUS(pathshm_sync(NULL, version, 0), PATHSHM_BAD_ARGUMENT);
    scene_destroy(play);
}

static pathshm_status sync_until_gone(void *play) {
    return sync_all(play) == PATHSHM_GONE ? PATHSHM_OK : PATHSHM_BAD_ARGUMENT;
}

/* The repairer has the role and does nothing, so only the replacement or destroy ends the wait. */
START_TEST(a_waiting_sync_ends_with_its_map) {
    scene *play = scene_create(0, 0);
    ASSERT_STATUS(scene_repair(play), PATHSHM_OK);
    ASSERT_STATUS(scene_edit(play), PATHSHM_OK);
    pid_t waiter = child_start(_i ? sync_until_gone : sync_all, play);
    usleep(20000);
    ASSERT_STATUS(_i ? pathshm_destroy(play->name, NULL) : scene_replace(play), PATHSHM_OK);
    assert_child_succeeds(waiter);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, workers_and_the_repairer_move_over_under_load);
    tcase_add_test(tests, the_old_memory_goes_with_its_last_user);
    tcase_add_test(tests, a_failed_or_killed_build_leaves_the_old_map_serving);
    tcase_add_loop_test(tests, readers_leave_a_damaged_map_that_is_replaced, 0, 2);
    tcase_add_loop_test(tests, a_cache_that_is_gone_answers_queries_and_refuses_the_rest, 0, 6);
    tcase_add_test(tests, sync_says_why_it_gives_up);
    tcase_add_loop_test(tests, a_waiting_sync_ends_with_its_map, 0, 2);
}
