/* A query that the matrices answer makes no system call and no allocation, and writes nothing. */
#include "cache/handle.h"
#include "support/child.h"
#include "support/span.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* The program is linked with --wrap for each of these, which catches the library's calls. */
static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define COUNTED(name, parameters, arguments) \
    void *__real_##name parameters;          \
    void *__wrap_##name parameters;          \
    void *__wrap_##name parameters {         \
        allocations++;                       \
        return __real_##name arguments;      \
    }
COUNTED(malloc, (size_t bytes), (bytes))
COUNTED(calloc, (size_t count, size_t bytes), (count, bytes))
COUNTED(realloc, (void *block, size_t bytes), (block, bytes))
COUNTED(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes))

/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

enum {
    QUERIES = 300
};

typedef struct trial {
    pathshm *cache;
    const world *model;
    rng random;
    const pathshm_options *options; /* that change no answer */
    size_t allocations, by_source[PATHSHM_SOURCE_BSTAR + 1], failures;
} trial;

/* From here on, any system call but exit kills this process. */
static bool forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
    struct sock_fprog filter = {COUNT_OF(rules), rules};
    return prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static pathshm_status query_in_silence(void *context) {
    trial *test = context;
    static answer given;
    if (!forbid_system_calls())
        return PATHSHM_SYSTEM;
    allocations = 0;
    for (int i = 0; i < QUERIES; i++) {
        pathshm_node from = world_random_node(test->model, &test->random), next;
        pathshm_node to = world_random_node(test->model, &test->random);
        ask(test->cache, from, to, true, &given);
        test->by_source[given.result.source]++;
        test->failures += given.status < 0 ||
                          pathshm_reachable(test->cache, from, to, test->options) != given.status ||
                          pathshm_next_step(test->cache, from, to, NULL, &next) != given.status;
    }
    test->allocations = allocations;
    /* Not by returning, since a sanitizer makes system calls on the way to _exit(). */
    syscall(SYS_exit_group, 0);
    return PATHSHM_SYSTEM;
}

static void assert_mapped_read_only(const pathshm *cache) {
    FILE *maps = fopen("/proc/self/maps", "r");
    ck_assert_ptr_nonnull(maps);
    char line[512];
    bool found = false;
    while (!found && fgets(line, sizeof line, maps))
        found = strtoull(line, NULL, 16) == (uintptr_t)cache->shared->base;
    fclose(maps);
    ck_assert(found);
    ASSERT_CONTAINS(line, " r--s ");
}

static trial *trial_create(world *model, unsigned kind) {
    trial *test = shared_zeroes(sizeof *test);
    test->random = rng_seeded(kind);
    *model = world_random(&test->random, kind);
    test->model = model;
    test->cache = test_attach(world_build(model, NULL), PATHSHM_READ);
    return test;
}

/* These are the handle's first queries, so nothing has warmed it up. */
START_TEST(the_matrices_answer_without_the_kernel_or_the_heap) {
    world model;
    trial *test = trial_create(&model, _i);
    ck_assert_uint_gt(allocations, 0);
    assert_mapped_read_only(test->cache);
    assert_child_succeeds(child_start(query_in_silence, test));
    ck_assert_uint_eq(test->allocations + test->failures, 0);
    ck_assert_uint_eq(test->by_source[PATHSHM_SOURCE_SEARCH], 0);
    ck_assert_uint_gt(test->by_source[PATHSHM_SOURCE_MATRIX], 0);
    pathshm_detach(test->cache);
    world_free(&model);
}

/* The units stand on shut doors, and the view's edits leave the ground as it is. */
START_TEST(so_they_do_with_a_view_and_units_to_avoid) {
    enum {
        UNITS = 64
    };

    world model;
    trial *test = trial_create(&model, _i);
    pathshm *editor = test_attach(test->cache->name.text, PATHSHM_WRITE);
    pathshm_node units[UNITS];
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(editor, &view), PATHSHM_OK);
    for (int i = 0; i < UNITS; i++) {
        pathshm_edit shut = {PATHSHM_BLOCK, 0, world_random_node(&model, &test->random), 0, 0};
        world_edit(&model, editor, &shut, 1);
        ASSERT_STATUS(pathshm_view_apply(editor, view, &shut, 1), PATHSHM_OK);
        units[i] = shut.node;
    }
    repair_and_check(editor);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = view;
    options.avoid = units;
    options.avoid_count = UNITS;
    test->options = &options;
    assert_child_succeeds(child_start(query_in_silence, test));
    ck_assert_uint_eq(test->allocations + test->failures, 0);
    pathshm_view_destroy(view);
    pathshm_detach(editor);
    pathshm_detach(test->cache);
    world_free(&model);
}

/* A handle whose cache is gone looks the name up at each query. */
START_TEST(the_filter_catches_a_system_call) {
    world model;
    trial *test = trial_create(&model, 0);
    ASSERT_STATUS(pathshm_destroy(test->cache->name.text, NULL), PATHSHM_OK);
    int status;
    pid_t child = child_start(query_in_silence, test);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
    pathshm_detach(test->cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_matrices_answer_without_the_kernel_or_the_heap, 0, WORLD_KINDS);
    tcase_add_loop_test(tests, so_they_do_with_a_view_and_units_to_avoid, 0, WORLD_KINDS);
    tcase_add_test(tests, the_filter_catches_a_system_call);
}
