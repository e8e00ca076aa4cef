/* What every test program shares. The runner in main.c calls add_tests(), and afterwards removes
 * the caches and files named here, even those of a test that crashed or timed out. */
#ifndef PATHSHM_TESTS_TEST_H
#define PATHSHM_TESTS_TEST_H

#include <check.h>
#include <pathshm.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Each test program defines this. */
void add_tests(TCase *tests);

#define ASSERT_STATUS(call, wanted) \
    ck_assert_str_eq(pathshm_status_name(call), pathshm_status_name(wanted))

#define ASSERT_DONE(call, message) ck_assert_msg((call) == PATHSHM_OK, "%s", message)

#define ASSERT_CONTAINS(text, part) \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part)

/* A new cache name on each call. The last 64 stay valid. */
const char *test_cache_name(void);

/* The path of `file` in this run's scratch folder. The last 64 stay valid. */
const char *test_path(const char *file);

/* Writes a scratch file, and returns its path. */
const char *test_file(const char *file, const void *data, size_t bytes);

/* A file under ../shared/data, or NULL, with a skip reported, if it is not there. */
const char *test_shared_data(const char *file);

/* Never returns -1, which kill() would take for every process. The child dies with its parent. */
pid_t test_fork(void);

/* Waits for the child, which must exit with 0. */
void assert_child_succeeds(pid_t child);

typedef struct rng {
    uint64_t state;
} rng;

/* Adds PATHSHM_SEED from the environment, if it is set, to `seed`. */
rng rng_seeded(uint64_t seed);
uint32_t rng_below(rng *random, uint32_t bound);

/* False under PATHSHM_SEED. Guards claims about what a test's maps exercise, which other maps need
 * not; claims about answers hold on every map. */
bool has_default_maps(void);

#endif
