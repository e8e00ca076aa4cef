/* The children that partition a map, and the host that they are forked from. */
#include "build/partition/isolated.h"
#include "support/world.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool done;

static void *roll_dice(void *unused) {
    while (!done)
        rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp) */
    return unused;
}

/* About every other fork finds rand()'s lock taken. A graph is cut by METIS, which calls it. */
START_TEST(a_thread_inside_rand_does_not_hang_the_build) {
    rng random = rng_seeded(1);
    world model = world_random_graph(&random, 1);
    pthread_t gambler;
    ck_assert_int_eq(pthread_create(&gambler, NULL, roll_dice, NULL), 0);
    for (int i = 0; i < 12; i++)
        world_build(&model, NULL);
    done = true;
    pthread_join(gambler, NULL);
    world_free(&model);
}

static volatile sig_atomic_t handled;

static void note_signal(int number) {
    handled = number;
}

typedef struct probe {
    int hosts_descriptor;
    const char *report;
} probe;

static void report_if_apart(void *context) {
    const probe *asked = context;
    if (raise(SIGUSR1) == 0 && raise(SIGTERM) == 0 && !handled &&
        fcntl(asked->hosts_descriptor, F_GETFD) < 0)
        creat(asked->report, 0600);
}

START_TEST(a_child_has_neither_the_hosts_handlers_nor_its_descriptors) {
    signal(SIGUSR1, note_signal);
    signal(SIGTERM, note_signal);
    probe asked = {open("/dev/null", O_RDONLY), test_path("apart")};
    pid_t child = isolated_start(report_if_apart, &asked);
    ck_assert_int_gt(child, 0);
    isolated_reap(child, false);
    ck_assert_int_eq(access(asked.report, F_OK), 0);
    ck_assert(raise(SIGUSR1) == 0 && handled == SIGUSR1);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_thread_inside_rand_does_not_hang_the_build);
    tcase_add_test(tests, a_child_has_neither_the_hosts_handlers_nor_its_descriptors);
}
