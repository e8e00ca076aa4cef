/* Files under a cache's name that are cut off, altered or foreign. */
#include "segment/layout.h"
#include "support/caches.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static contents sound_segment(void) {
    world model = world_drawn("....#.../.3..+.../....#...", 8, NULL, NULL);
    world_add_arc(&model, 0, 23, 1);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.view_bytes_cap = 1;
    options.queue_size = 8;
    contents file = read_whole(cache_path(world_build(&model, &options)));
    world_free(&model);
    return file;
}

/* Most of a segment is a hole. */
static const char *plant(const void *data, size_t bytes) {
    const char *name = test_cache_name();
    int file = open(cache_path(name), O_CREAT | O_EXCL | O_WRONLY, 0600);
    size_t written = MIN(bytes, 1 << 16);
    ck_assert(write(file, data, written) == (ssize_t)written && ftruncate(file, (off_t)bytes) == 0);
    close(file);
    return name;
}

static void assert_refused_and_removable(const char *name, const char *cause) {
    pathshm *cache;
    pathshm_error error = {""};
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_READ, &cache, &error), PATHSHM_DAMAGED);
    ck_assert_ptr_null(cache);
    ASSERT_CONTAINS(error.message, name);
    ASSERT_CONTAINS(error.message, cause);
    ASSERT_DONE(pathshm_destroy(name, &error), error.message);
    assert_no_cache(name);
}

START_TEST(a_segment_of_the_wrong_length_is_refused) {
    contents file = sound_segment();
    file.data[file.bytes] = 0;
    size_t lengths[] = {0, 7, 8, 20, sizeof(segment_header), 4096, file.bytes - 1, file.bytes + 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        assert_refused_and_removable(plant(file.data, lengths[i]),
                                     lengths[i] < 8 ? "not a pathshm cache" : "cut off");
    free(file.data);
}

END_TEST

START_TEST(any_altered_byte_of_the_header_or_the_map_is_noticed) {
    contents file = sound_segment();
    layout plan = layout_plan((segment_header *)file.data);
    for (size_t at = 0; at < plan.offset[FIRST_LIVE_SECTION]; at++) {
        if (at >= sizeof(segment_header) && at < plan.offset[FIRST_FIXED_SECTION])
            continue;
        file.data[at] ^= (char)(1 << at % 8);
        assert_refused_and_removable(plant(file.data, file.bytes), at < 8    ? "not a pathshm cache"
                                                                   : at < 12 ? "layout version"
                                                                   : at < sizeof(segment_header)
                                                                       ? " is "
                                                                       : "checksum");
        file.data[at] ^= (char)(1 << at % 8);
    }
    free(file.data);
}

END_TEST

START_TEST(a_foreign_file_is_refused) {
    contents saved = read_whole("tests/saved/fixtures/grid-v1.pathshm");
    assert_refused_and_removable(plant(saved.data, saved.bytes), "not a pathshm cache");
    free(saved.data);
}

END_TEST

START_TEST(a_pipe_or_a_link_under_the_name_is_refused_and_never_followed) {
    contents file = sound_segment();
    const char *name = test_cache_name(), *target = test_file("target", file.data, file.bytes);
    ck_assert_int_eq(_i ? symlink(target, cache_path(name)) : mkfifo(cache_path(name), 0600), 0);
    pathshm *cache;
    pathshm_error error;
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_WRITE, &cache, &error), PATHSHM_DAMAGED);
    ASSERT_CONTAINS(error.message, "not a pathshm cache");
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_DAMAGED);
    contents after = read_whole(target);
    assert_same_contents(file, after);
    free(after.data);
    free(file.data);
}

END_TEST

START_TEST(a_damaged_cache_can_be_replaced) {
    const char *name = plant("rubbish", 7);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    ASSERT_STATUS(pathshm_load(name, "tests/saved/fixtures/grid-v1.pathshm", &options, NULL),
                  PATHSHM_OK);
    pathshm_detach(test_attach(name, PATHSHM_READ));
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_segment_of_the_wrong_length_is_refused);
    tcase_add_test(tests, any_altered_byte_of_the_header_or_the_map_is_noticed);
    tcase_add_test(tests, a_foreign_file_is_refused);
    tcase_add_loop_test(tests, a_pipe_or_a_link_under_the_name_is_refused_and_never_followed, 0, 2);
    tcase_add_test(tests, a_damaged_cache_can_be_replaced);
}
