/* pathshm-strategy: plays the game of game.h on a cache of its own, and times each tick. A thread
 * stands in for pathshm-repair. */
#include "game.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static char cache_name[32];
static atomic_bool ending;

void fail(const char *message) {
    fprintf(stderr, "pathshm-strategy: %s\n", message);
    if (*cache_name)
        pathshm_destroy(cache_name, NULL);
    _exit(2);
}

pathshm_status must(const game *world, pathshm_status status) {
    if (status < 0)
        fail(pathshm_last_error(world->cache));
    return status;
}

static void end_soon(int signal_number) {
    (void)signal_number;
    ending = true;
}

static void *repair(void *cache) {
    while (!ending && pathshm_repair(cache) == PATHSHM_OK)
        pathshm_repair_wait(cache, 0.05);
    return NULL;
}

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_times(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static size_t operand(int count, char **words, int index, size_t absent, size_t most) {
    char *end = "";
    size_t value = index < count ? strtoul(words[index], &end, 10) : absent;
    if (*end || value < 1 || value > most || count > 4)
        fail("usage: pathshm-strategy [TICKS [UNITS_OF_A_KIND_IN_A_TEAM [TICKS_A_SECOND]]]");
    return value;
}

static void report(const game *world, double *times) {
    const score *got = &world->score;
    double sum = 0;
    qsort(times, world->ticks, sizeof *times, compare_times);
    for (size_t i = 0; i < world->ticks; i++)
        sum += times[i];
    printf("%zu units, %" PRIu64 " ticks\n", world->squad * KINDS * TEAMS, world->ticks);
    printf("orders: %" PRIu64 "\ndetours: %" PRIu64 "\nreplans: %" PRIu64 "\nbuildings: %" PRIu64
           "\nsteps through own gates: %" PRIu64 "\ntrespasses: %" PRIu64 "\n",
           got->orders, got->detours, got->replans, got->buildings, got->own_gates,
           got->trespasses);
    for (kind type = 0; type < KINDS; type++)
        printf("%s arrivals: %" PRIu64 "\n", KIND_NAMES[type], got->arrivals[type]);
    printf("a tick: %.0f us on average, %.0f at the median, %.0f at the 99th percentile\n",
           sum / (double)world->ticks, times[world->ticks / 2], times[world->ticks * 99 / 100]);
}

int main(int count, char **words) {
    static game world = {.random = 1};
    size_t ticks = operand(count, words, 1, 1000, 10000000);
    world.squad = operand(count, words, 2, 50, 1000);
    double tick_us = 1e6 / (double)operand(count, words, 3, 200, 1000000);
    double *times = calloc(ticks, sizeof *times);
    world.units = calloc(world.squad * KINDS * TEAMS, sizeof *world.units);
    world.waiting = calloc(world.squad * KINDS * TEAMS, sizeof *world.waiting);
    if (!times || !world.units || !world.waiting)
        fail("out of memory");
    signal(SIGINT, end_soon);
    signal(SIGTERM, end_soon);
    snprintf(cache_name, sizeof cache_name, "strategy-%d", (int)getpid());
    game_start(&world, cache_name);

    pathshm *repairer;
    pthread_t thread;
    must(&world, pathshm_clone(world.cache, &repairer));
    if (pthread_create(&thread, NULL, repair, repairer) != 0)
        fail("can't start a thread");
    must(&world, pathshm_sync(world.cache, PATHSHM_LATEST, 60));
    do {
        double start = now_us();
        game_tick(&world);
        double spent = times[world.ticks++] = now_us() - start;
        if (spent < tick_us)
            usleep((useconds_t)(tick_us - spent));
    } while (world.ticks < ticks && !ending);
    ending = true;
    pthread_join(thread, NULL);
    pathshm_destroy(cache_name, NULL);
    report(&world, times);
    pathshm_detach(repairer);
    pathshm_view_destroy(world.traffic);
    pathshm_detach(world.cache);
    free(times);
    return 0;
}
