/* Each of the library's allocations fails in turn; mk/saved.mk routes them here. */
#include "support/child.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Shared, since the partitioning runs in children. The allocation that takes it to 0 fails. */
static atomic_long *countdown;

static bool may_allocate(void) {
    if (!countdown || --*countdown != 0)
        return true;
    errno = ENOMEM;
    return false;
}

#define WRAP(name, parameters, arguments)                     \
    void *real_##name parameters __asm__("__real_" #name);    \
    void *wrapped_##name parameters __asm__("__wrap_" #name); \
    void *wrapped_##name parameters {                         \
        return may_allocate() ? real_##name arguments : NULL; \
    }

WRAP(malloc, (size_t bytes), (bytes))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t bytes), (old, bytes))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes))

static void fail_allocation(long number) {
    if (!countdown)
        countdown = shared_zeroes(sizeof *countdown);
    *countdown = number;
}

/* Whether the call got as far as the failure. */
static bool stop_failing(void) {
    return atomic_exchange(countdown, 0) <= 0;
}

static size_t count_descriptors(void) {
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void assert_out_of_memory(pathshm_status status, const char *message, size_t descriptors) {
    ASSERT_STATUS(status, PATHSHM_NO_MEMORY);
    ASSERT_CONTAINS(message, "memory");
    ck_assert_uint_eq(count_descriptors(), descriptors);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

START_TEST(a_build_or_a_load_that_runs_out_leaves_nothing) {
    rng random = rng_seeded(1);
    world model = world_random(&random, _i == 1 ? GRID_KINDS : 4);
    pathshm_map *map = world_map(&model);
    const char *name = test_cache_name();
    size_t descriptors = count_descriptors();
    for (long number = 1;; number++) {
        pathshm_error error = {""};
        fail_allocation(number);
        pathshm_status status =
            _i == 2 ? pathshm_load(name, "tests/saved/fixtures/grid-v1.pathshm", NULL, &error)
                    : pathshm_build(name, map, NULL, &error);
        if (!stop_failing()) {
            ck_assert(status == PATHSHM_OK && number > 1);
            break;
        }
        assert_out_of_memory(status, error.message, descriptors);
        assert_no_cache(name);
    }
    pathshm_map_destroy(map);
    world_free(&model);
}

END_TEST

START_TEST(a_save_or_a_check_that_runs_out_says_so) {
    rng random = rng_seeded(1);
    world model = world_random_grid(&random, 4);
    pathshm *cache = world_cache(&model, 0);
    edit_randomly(&model, cache, &random, 3);
    size_t descriptors = count_descriptors();
    for (long number = 1;; number++) {
        fail_allocation(number);
        pathshm_status status =
            _i ? pathshm_check(cache, 0, NULL) : pathshm_save(cache, test_path("short"));
        if (!stop_failing()) {
            ck_assert(status == PATHSHM_OK && number > 1);
            break;
        }
        assert_out_of_memory(status, pathshm_last_error(cache), descriptors);
        ck_assert(_i || !pathshm_is_saved(test_path("short")));
    }
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_build_or_a_load_that_runs_out_leaves_nothing, 0, 3);
    tcase_add_loop_test(tests, a_save_or_a_check_that_runs_out_says_so, 0, 2);
}
