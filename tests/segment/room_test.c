/* Too little shared memory or disk, and the limits of control groups. */
#include "build/memory.h"
#include "support/caches.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Only this test's process sees the mount. */
static bool mount_small_folder(const char *folder) {
    const char *forks = getenv("CK_FORK");
    if ((!forks || strcmp(forks, "no") != 0) && unshare(CLONE_NEWNS) == 0 &&
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
        mount("tmpfs", folder, "tmpfs", 0, "size=1000k") == 0)
        return true;
    report_skip("this process may not have a mount namespace of its own");
    return false;
}

static uint64_t free_blocks(const char *folder) {
    struct statvfs info;
    ck_assert_int_eq(statvfs(folder, &info), 0);
    return info.f_bavail;
}

static void assert_says_how_much(const pathshm_error *error) {
    ASSERT_CONTAINS(error->message, " needs ");
    ASSERT_CONTAINS(error->message, "B of shared memory and /dev/shm has ");
    ASSERT_CONTAINS(error->message, "B free (in Docker, raise --shm-size)");
}

START_TEST(too_little_shared_memory_is_refused_and_harms_nothing) {
    rng random = rng_seeded(1);
    world small = world_grid(12, 12, 8), large = world_grid(250, 250, 8);
    pathshm *cache = world_cache(&large, 0);
    pathshm_map *map = world_map(&large);
    ASSERT_STATUS(pathshm_save(cache, test_path("large")), PATHSHM_OK);
    if (mount_small_folder("/dev/shm")) {
        const char *name = world_build(&small, NULL);
        uint64_t before = free_blocks("/dev/shm");
        pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
        options.flags = PATHSHM_BUILD_REPLACE;
        pathshm_error error;
        ASSERT_STATUS(pathshm_build(name, map, &options, &error), PATHSHM_NO_SPACE);
        assert_says_how_much(&error);
        ASSERT_STATUS(pathshm_load(name, test_path("large"), &options, &error), PATHSHM_NO_SPACE);
        assert_says_how_much(&error);
        ck_assert_uint_eq(free_blocks("/dev/shm"), before);
        pathshm *old = test_attach(name, PATHSHM_WRITE);
        assert_cache_matches(&small, old, &random);
        pathshm_detach(old);
    }
    pathshm_map_destroy(map);
    pathshm_detach(cache);
    world_free(&small);
    world_free(&large);
}

END_TEST

/* A page that was not allocated at the start would raise SIGBUS now. */
START_TEST(a_cache_goes_on_when_shared_memory_fills_up) {
    if (!mount_small_folder("/dev/shm"))
        return;
    rng random = rng_seeded(1);
    world model = world_grid(40, 40, 8);
    pathshm *cache = world_cache(&model, 0);
    FILE *filler = fopen("/dev/shm/filler", "w");
    while (fputs("full", filler) != EOF)
        continue;
    fclose(filler);
    ck_assert_uint_eq(free_blocks("/dev/shm"), 0);
    world_edit(&model, cache, &(pathshm_edit){PATHSHM_SET_COST, 200, 0, 40, 40}, 1);
    edit_randomly(&model, cache, &random, 400);
    for (int round = 0; round < 3; round++) {
        ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
        pathshm_stats stats = stats_of(cache);
        ck_assert(stats.regions_without_room && stats.stale_regions == stats.regions_without_room);
        ASSERT_STATUS(pathshm_check(cache, 0, NULL), PATHSHM_OK);
        assert_cache_matches(&model, cache, &random);
        edit_randomly(&model, cache, &random, 20);
        if (round)
            pathshm_repair_resign(cache);
    }
    pathshm_stats before = stats_of(cache);
    pathshm_batch fence = PATHSHM_BATCH_INIT;
    fence.arc_edits = &(pathshm_arc_edit){PATHSHM_ARC_CLOSE, 0, 0, 1, 0, 0};
    fence.arc_edit_count = 1;
    ASSERT_STATUS(pathshm_apply_batch(cache, &fence, NULL), PATHSHM_NO_SPACE);
    ASSERT_STATUS(pathshm_named_view_create(cache, "red"), PATHSHM_NO_SPACE);
    ck_assert_uint_eq(stats_of(cache).version, before.version);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    ck_assert_int_eq(unlink("/dev/shm/filler"), 0);
    repair_and_check(cache);
    ck_assert_uint_eq(stats_of(cache).regions_without_room, 0);
    assert_cache_matches(&model, cache, &random);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_full_disk_keeps_the_old_file) {
    ck_assert_int_eq(mkdir(test_path("disk"), 0700), 0);
    if (!mount_small_folder(test_path("disk")))
        return;
    world model = world_grid(700, 700, 8);
    pathshm *cache = world_cache(&model, 0);
    const char *file = test_file("disk/file", "old", 3);
    uint64_t before = free_blocks(file);
    ASSERT_STATUS(pathshm_save(cache, file), PATHSHM_NO_SPACE);
    ASSERT_CONTAINS(pathshm_last_error(cache), "MB: No space left");
    ck_assert(!pathshm_is_saved(file) && free_blocks(file) == before);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

/* Writes a file of a mock /proc or /sys, making its folders. */
static void mock(const char *root, const char *file, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, file);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(test_path(path), 0700);
    }
    test_file(path, text, strlen(text));
}

START_TEST(the_tightest_limit_of_a_version_2_cgroup_counts) {
    ck_assert_uint_eq(cgroup_room(test_path("v2")), UINT64_MAX);
    mock("v2", "proc/self/cgroup", "0::/games/town\n");
    mock("v2", "sys/fs/cgroup/games/town/memory.max", "max\n");
    ck_assert_uint_eq(cgroup_room(test_path("v2")), UINT64_MAX);
    mock("v2", "sys/fs/cgroup/games/town/memory.max", "9000\n");
    ck_assert_uint_eq(cgroup_room(test_path("v2")), 9000);
    mock("v2", "sys/fs/cgroup/games/memory.max", "10000\n");
    mock("v2", "sys/fs/cgroup/games/memory.stat", "anon_thp 7\nanon 1000\nfile 8000\nshmem 2000\n");
    ck_assert_uint_eq(cgroup_room(test_path("v2")), 7000);
    mock("v2", "sys/fs/cgroup/games/memory.max", "100\n");
    ck_assert_uint_eq(cgroup_room(test_path("v2")), 0);
}

END_TEST

START_TEST(a_container_has_its_version_1_limit_at_the_top) {
    mock("v1", "proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1f\n0::/\n");
    mock("v1", "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    ck_assert_uint_eq(cgroup_room(test_path("v1")), UINT64_MAX);
    mock("v1", "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    mock("v1", "sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 300\ntotal_shmem 200\n");
    ck_assert_uint_eq(cgroup_room(test_path("v1")), 4500);
}

END_TEST

START_TEST(the_machine_has_its_available_memory_and_free_swap) {
    ck_assert_uint_eq(machine_room(test_path("machine")), UINT64_MAX);
    mock("machine", "proc/meminfo", "MemTotal:   900 kB\nMemAvailable:   30 kB\nSwapFree:  2 kB\n");
    ck_assert_uint_eq(machine_room(test_path("machine")), 32768);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, too_little_shared_memory_is_refused_and_harms_nothing);
    tcase_add_test(tests, a_cache_goes_on_when_shared_memory_fills_up);
    tcase_add_test(tests, a_full_disk_keeps_the_old_file);
    tcase_add_test(tests, the_tightest_limit_of_a_version_2_cgroup_counts);
    tcase_add_test(tests, a_container_has_its_version_1_limit_at_the_top);
    tcase_add_test(tests, the_machine_has_its_available_memory_and_free_swap);
}
