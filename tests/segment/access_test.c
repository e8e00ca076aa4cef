/* Permissions, other users, and names. */
#include "support/caches.h"

#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { /* ids that no account needs to have */
    STRANGER = 54321,
    PLAYERS = 54322
};

static pathshm_status build_as(const char *name, uint32_t permissions, uint32_t group) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    options.permissions = permissions;
    options.group = group;
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_grid(10, 10, NULL, &map, NULL), PATHSHM_OK);
    pathshm_status status = pathshm_build(name, map, &options, NULL);
    pathshm_map_destroy(map);
    return status;
}

static void assert_access(const char *name, unsigned mode, gid_t group) {
    struct stat info;
    ck_assert_int_eq(stat(cache_path(name), &info), 0);
    ck_assert_uint_eq(info.st_mode & 07777, mode);
    ck_assert_uint_eq(info.st_gid, group);
}

START_TEST(the_mode_is_as_asked_whatever_the_umask_and_outlives_a_replacement) {
    const char *name = test_cache_name();
    gid_t group = geteuid() == 0 ? PLAYERS : getegid();
    umask(_i ? 0 : 077);
    ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_OK);
    assert_access(name, 0600, getegid());
    ASSERT_STATUS(build_as(name, 0664, group), PATHSHM_OK);
    assert_access(name, 0664, group);
    ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_OK);
    assert_access(name, 0664, group);
    ASSERT_STATUS(build_as(name, 0444, PATHSHM_DEFAULT), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(build_as(name, 04600, PATHSHM_DEFAULT), PATHSHM_BAD_ARGUMENT);
}

END_TEST

static void is_shut_out(const char *name) {
    pathshm *cache;
    pathshm_error error;
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_READ, &cache, &error), PATHSHM_DENIED);
    ASSERT_CONTAINS(error.message, "Permission denied");
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(build_as(test_cache_name(), 0660, 0), PATHSHM_DENIED);
}

static void only_reads(const char *name) {
    pathshm *cache = test_attach(name, PATHSHM_READ), *writer;
    pathshm_edit edit = {PATHSHM_BLOCK, 0, 1, 0, 0};
    pathshm_stats stats;
    double cost;
    ASSERT_STATUS(pathshm_distance(cache, 0, 9, NULL, &cost), PATHSHM_OK);
    ck_assert(cost == 9);
    ASSERT_STATUS(pathshm_sync(cache, PATHSHM_LATEST, 1), PATHSHM_OK);
    ASSERT_STATUS(pathshm_check(cache, 0, NULL), PATHSHM_OK);
    ASSERT_DONE(pathshm_save(cache, "saved"), pathshm_last_error(cache));
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_WRITE, &writer, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_apply(cache, &edit, 1, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_check(cache, PATHSHM_CHECK_FIX, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_get_stats(cache, &stats), PATHSHM_OK);
    ck_assert(!stats.repairer_alive && !stats.gone && stats.version == 0);
    pathshm_detach(cache);
}

static void edits_and_repairs(const char *name) {
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    pathshm_edit edit = {PATHSHM_BLOCK, 0, 1, 0, 0};
    ASSERT_STATUS(pathshm_apply(cache, &edit, 1, NULL), PATHSHM_OK);
    repair_and_check(cache);
    /* The folder is sticky, so only the owner can take the name away. */
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_DENIED);
    pathshm_detach(cache);
}

static const struct {
    uint32_t permissions;
    gid_t group; /* the user's; the cache's is PLAYERS */
    void (*user)(const char *name);
} USERS[] = {{PATHSHM_DEFAULT, PLAYERS, is_shut_out},
             {0660, STRANGER, is_shut_out},
             {0640, PLAYERS, only_reads},
             {0664, STRANGER, only_reads},
             {0660, PLAYERS, edits_and_repairs}};

START_TEST(another_user_gets_what_the_mode_gives) {
    const char *name = test_cache_name(), *home = test_path(name);
    if (geteuid() != 0 || mkdir(home, 0700) != 0 || chown(home, STRANGER, PLAYERS) != 0) {
        report_skip("only root can act as another user");
        return;
    }
    ASSERT_STATUS(build_as(name, USERS[_i].permissions, PLAYERS), PATHSHM_OK);
    pid_t child = test_fork();
    if (child == 0) {
        if (chdir(home) || setgroups(0, NULL) || setgid(USERS[_i].group) || setuid(STRANGER))
            _exit(1);
        USERS[_i].user(name);
        _exit(0);
    }
    assert_child_succeeds(child);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    repair_and_check(cache);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
    assert_no_cache(name);
    pathshm_detach(cache);
}

END_TEST

static void assert_name_refused(const char *name) {
    pathshm *cache;
    pathshm_error error;
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_READ, &cache, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, "can't name a cache");
    ck_assert_ptr_null(strchr(error.message, '\n'));
    ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_load(name, "tests/saved/fixtures/grid-v1.pathshm", NULL, NULL),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_BAD_ARGUMENT);
}

START_TEST(a_name_cannot_leave_the_folder) {
    /* With a folder of this name, a path through it would lead to the test's own file. */
    const char *folder = test_cache_name(), *outside = test_file("outside", "kept", 4);
    char text[512];
    ck_assert_int_eq(mkdir(cache_path(folder), 0700), 0);
    snprintf(text, sizeof text, "%s/../../..%s", folder, outside);
    const char *names[] = {text, outside, NULL, "", ".", "..", "a/b", "-a", "a b", "a\nb", "é"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_name_refused(names[i]);
    contents kept = read_whole(outside);
    ck_assert_uint_eq(kept.bytes, 4);
    free(kept.data);
}

END_TEST

START_TEST(a_name_may_have_200_characters) {
    char name[202] = "";
    memset(name, 'x', 201);
    const char *prefix = test_cache_name();
    memcpy(name, prefix, strnlen(prefix, 200));
    assert_name_refused(name);
    name[200] = '\0';
    for (int twice = 0; twice < 2; twice++)
        ASSERT_STATUS(build_as(name, PATHSHM_DEFAULT, PATHSHM_DEFAULT), PATHSHM_OK);
    ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_mode_is_as_asked_whatever_the_umask_and_outlives_a_replacement,
                        0, 2);
    tcase_add_loop_test(tests, another_user_gets_what_the_mode_gives, 0,
                        sizeof USERS / sizeof *USERS);
    tcase_add_test(tests, a_name_cannot_leave_the_folder);
    tcase_add_test(tests, a_name_may_have_200_characters);
}
