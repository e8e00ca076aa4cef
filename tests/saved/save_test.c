/* Saving and loading a cache that nobody else is using. */
#include "support/caches.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static pathshm *small_cache(void) {
    world model = world_grid(20, 20, 8);
    pathshm *cache = world_cache(&model, 0);
    world_free(&model);
    return cache;
}

static void assert_same_paths(const world *model, pathshm *one, pathshm *other, rng *random) {
    pathshm_node *paths = calloc(2 * (size_t)model->count, sizeof *paths);
    for (int i = 0; i < 30; i++) {
        pathshm_node from = world_random_node(model, random), to = world_random_node(model, random);
        pathshm_result result;
        if (pathshm_path(one, from, to, NULL, paths, model->count, &result) != PATHSHM_OK)
            continue;
        ASSERT_STATUS(
            pathshm_path(other, from, to, NULL, paths + model->count, model->count, &result),
            PATHSHM_OK);
        ck_assert_mem_eq(paths, paths + model->count, result.length * sizeof *paths);
    }
    free(paths);
}

START_TEST(a_loaded_cache_has_the_edits_and_is_wholly_valid) {
    rng random = rng_seeded((uint64_t)_i);
    world model = world_random_any(&random, (unsigned)_i);
    pathshm *cache = world_cache(&model, _i % 2 ? 6 : 0);
    edit_randomly(&model, cache, &random, 10);
    repair_and_check(cache);
    edit_randomly(&model, cache, &random, 10);
    for (int i = 0; i < 10; i++)
        world_edit_random_arc(&model, cache, &random);
    contents stale = saved_contents(cache);
    repair_and_check(cache);
    contents repaired = saved_contents(cache);
    assert_same_contents(stale, repaired);

    pathshm *loaded = load_valid(test_file("stale", stale.data, stale.bytes));
    pathshm_info before, after;
    ASSERT_STATUS(pathshm_get_info(cache, &before), PATHSHM_OK);
    ASSERT_STATUS(pathshm_get_info(loaded, &after), PATHSHM_OK);
    ck_assert_uint_ne(before.generation, after.generation);
    after.generation = before.generation;
    after.bytes = before.bytes;
    ck_assert_mem_eq(&before, &after, sizeof before);
    ck_assert_uint_eq(stats_of(loaded).state_hash, stats_of(cache).state_hash);
    assert_same_paths(&model, cache, loaded, &random);
    assert_cache_matches(&model, loaded, &random);
    contents again = saved_contents(loaded);
    assert_same_contents(stale, again);

    edit_randomly(&model, loaded, &random, 10);
    repair_and_check(loaded);
    assert_cache_matches(&model, loaded, &random);
    free(stale.data);
    free(repaired.data);
    free(again.data);
    pathshm_detach(loaded);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(the_order_of_edits_leaves_no_trace) {
    static const char *const views[] = {"red", "blue"};
    contents files[2];
    for (unsigned order = 0; order < 2; order++) {
        pathshm *cache = small_cache();
        for (unsigned i = 0; i < 2; i++) {
            pathshm_batch batch = PATHSHM_BATCH_INIT;
            batch.edits = &(pathshm_edit){PATHSHM_BLOCK, 0, 50 + (i ^ order), 0, 0};
            batch.edit_count = 1;
            batch.mark[0] = order;
            ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
            batch.named_view = views[i ^ order];
            ASSERT_STATUS(pathshm_named_view_create(cache, batch.named_view), PATHSHM_OK);
            ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
        }
        files[order] = saved_contents(cache);
        pathshm_detach(cache);
    }
    assert_same_contents(files[0], files[1]);
    free(files[0].data);
    free(files[1].data);
}

END_TEST

static void note_progress(const char *stage, double done, void *last) {
    ck_assert(!strcmp(stage, "loading") || !strcmp(stage, "filling"));
    *(double *)last = done;
}

START_TEST(a_saved_file_replaces_a_cache_under_its_readers) {
    rng random = rng_seeded(1);
    world model = world_grid(70, 70, 8), old = world_grid(3, 3, 4);
    pathshm *cache = world_cache(&model, 0);
    edit_randomly(&model, cache, &random, 5);
    ASSERT_STATUS(pathshm_save(cache, test_path("large")), PATHSHM_OK);
    const char *name = world_build(&old, NULL);
    pathshm *reader = test_attach(name, PATHSHM_READ);
    double done = 0;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.threads = 4;
    options.progress = note_progress;
    options.context = &done;
    ASSERT_STATUS(pathshm_load(name, test_path("large"), &options, NULL), PATHSHM_EXISTS);
    options.flags = PATHSHM_BUILD_REPLACE;
    ASSERT_STATUS(pathshm_load(name, test_path("large"), &options, NULL), PATHSHM_OK);
    ck_assert(done == 1);
    ASSERT_STATUS(pathshm_check(reader, 0, NULL), PATHSHM_OK);
    assert_cache_matches(&model, reader, &random);
    pathshm_detach(reader);
    pathshm_detach(cache);
    world_free(&model);
    world_free(&old);
}

END_TEST

START_TEST(options_that_shape_a_map_are_refused) {
    static const char *const words[] = {"moves", "region size", "queue size",
                                        "walls", "corners",     "layout"};
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    uint32_t *fields[] = {&options.moves, &options.region_size, &options.queue_size,
                          &options.flags, &options.corners,     &options.hex};
    *fields[_i] = _i == 3 ? PATHSHM_BUILD_OPEN_WALLS : 4;
    pathshm_error error;
    ASSERT_STATUS(
        pathshm_load(test_cache_name(), "tests/saved/fixtures/grid-v1.pathshm", &options, &error),
        PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, words[_i]);
}

END_TEST

START_TEST(only_regular_files_with_the_magic_look_saved) {
    ck_assert(pathshm_is_saved(test_file("begun", "PATHSHMF", 8)));
    ck_assert(!pathshm_is_saved(test_file("short", "PATHSHM", 7)));
    ck_assert(!pathshm_is_saved(test_file("map", "type octile\n", 12)));
    ck_assert(!pathshm_is_saved(test_path("missing")) && !pathshm_is_saved(NULL));
    ck_assert_int_eq(mkfifo(test_path("pipe"), 0600), 0);
    const char *unreadable[] = {test_path("pipe"), test_path("."), test_path("missing")};
    for (size_t i = 0; i < 3; i++) {
        pathshm_error error;
        ck_assert(!pathshm_is_saved(unreadable[i]));
        ASSERT_STATUS(pathshm_load(test_cache_name(), unreadable[i], NULL, &error),
                      PATHSHM_BAD_FILE);
        ASSERT_CONTAINS(error.message, unreadable[i]);
    }
}

END_TEST

START_TEST(saving_over_a_file_keeps_its_mode_and_its_links) {
    pathshm *cache = small_cache();
    ck_assert_int_eq(mkdir(test_path("over"), 0700), 0);
    const char *file = test_file("over/real", "old", 3);
    ck_assert_int_eq(chmod(file, 0640) | symlink("real", test_path("over/link")), 0);
    ASSERT_STATUS(pathshm_save(cache, test_path("over/link")), PATHSHM_OK);
    struct stat info;
    ck_assert(pathshm_is_saved(file) && stat(file, &info) == 0);
    ck_assert_uint_eq(info.st_mode & 0777, 0640);
    ck_assert_int_eq(chdir(test_path("over")), 0);
    ASSERT_STATUS(pathshm_save(cache, "relative"), PATHSHM_OK);
    glob_t found;
    ck_assert_int_eq(glob("*", GLOB_PERIOD, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 2 + 3);
    globfree(&found);
    pathshm_detach(cache);
}

END_TEST

START_TEST(a_save_that_fails_says_why_and_keeps_the_old_file) {
    world model = world_grid(20, 20, 8);
    const char *name = world_build(&model, NULL), *file = test_file("kept", "old", 3);
    pathshm *cache = test_attach(name, PATHSHM_READ);
    ck_assert_int_eq(mkfifo(test_path("fifo"), 0600), 0);
    const char *refused[] = {NULL, "", test_path("."), test_path("fifo"), cache_path(name)};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        ASSERT_STATUS(pathshm_save(cache, refused[i]), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_save(cache, test_path("no/folder")), PATHSHM_SYSTEM);
    ASSERT_CONTAINS(pathshm_last_error(cache), "no/folder: No such file");

    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    pathshm_status status = pathshm_save(cache, file);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_STATUS(status, PATHSHM_NO_SPACE);
    ASSERT_CONTAINS(pathshm_last_error(cache), "ulimit -f");
    contents old = read_whole(file);
    ck_assert_uint_eq(old.bytes, 3);
    free(old.data);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_handle_can_save_a_cache_that_was_destroyed) {
    rng random = rng_seeded(2);
    world model = world_random_grid(&random, 3);
    const char *name = world_build(&model, NULL);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    edit_randomly(&model, cache, &random, 5);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_save(cache, test_path("rescued")), PATHSHM_OK);
    pathshm *loaded = load_valid(test_path("rescued"));
    assert_cache_matches(&model, loaded, &random);
    pathshm_detach(loaded);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_loaded_cache_has_the_edits_and_is_wholly_valid, 0, ALL_KINDS);
    tcase_add_test(tests, a_saved_file_replaces_a_cache_under_its_readers);
    tcase_add_loop_test(tests, options_that_shape_a_map_are_refused, 0, 6);
    tcase_add_test(tests, the_order_of_edits_leaves_no_trace);
    tcase_add_test(tests, only_regular_files_with_the_magic_look_saved);
    tcase_add_test(tests, saving_over_a_file_keeps_its_mode_and_its_links);
    tcase_add_test(tests, a_save_that_fails_says_why_and_keeps_the_old_file);
    tcase_add_test(tests, a_handle_can_save_a_cache_that_was_destroyed);
}
