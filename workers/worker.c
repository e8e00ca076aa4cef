/* pathshm-worker: the command line, the clock and the reports round the game logic in agents.c. */
#include "agents.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char help[] =
    "Usage: pathshm-worker NAME [OPTION]...\n\n"
    "Walks agents about the map and reports queries a second, until SIGTERM or SIGINT.\n\n"
    "Options:\n"
    "  --agents N              how many (32)\n"
    "  --seconds SECONDS       stop after this long\n"
    "  --turns N               stop after each agent has had N turns\n"
    "  --rate N                turns a second (as many as possible)\n"
    "  --seed N                the random seed (the process id)\n"
    "  --mode exact|bstar      shortest paths, or B*'s quick ones (grids only)\n"
    "  --learn TRIPS           let B* remember this many trips\n"
    "  --shape nodes|turns|any-angle\n"
    "                          every node, turning points, or straight waypoints\n"
    "  --partial               if the goal is blocked or cut off, get near it\n"
    "  --range DISTANCE        stop within this straight-line distance of the goal\n"
    "  --nearest N             go to the nearest of N places\n"
    "  --view N                shut N random nodes in a private view\n"
    "  --max-cost COST         take no dearer path\n"
    "  --budget N              let a search expand at most N nodes\n"
    "  --quiet                 report only the total\n"
    "  --json                  report in JSON\n"
    "  --version               show the release\n"
    "  --help                  show this text\n";

static const struct option options[] = {{"agents", required_argument, NULL, 'a'},
                                        {"seconds", required_argument, NULL, 's'},
                                        {"turns", required_argument, NULL, 'T'},
                                        {"rate", required_argument, NULL, 't'},
                                        {"seed", required_argument, NULL, 'e'},
                                        {"mode", required_argument, NULL, 'm'},
                                        {"learn", required_argument, NULL, 'l'},
                                        {"shape", required_argument, NULL, 'S'},
                                        {"partial", no_argument, NULL, 'p'},
                                        {"range", required_argument, NULL, 'r'},
                                        {"nearest", required_argument, NULL, 'n'},
                                        {"view", required_argument, NULL, 'w'},
                                        {"max-cost", required_argument, NULL, 'c'},
                                        {"budget", required_argument, NULL, 'b'},
                                        {"quiet", no_argument, NULL, 'q'},
                                        {"json", no_argument, NULL, 'j'},
                                        {"version", no_argument, NULL, 'v'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};

typedef struct settings {
    rules game;
    double seconds, rate;
    uint64_t turns;
    size_t trips;
    bool quiet, json;
} settings;

static volatile sig_atomic_t ending;

static void end_soon(int signal_number) {
    (void)signal_number;
    ending = 1;
}

__attribute__((format(printf, 1, 2), noreturn)) static void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("pathshm-worker: ", stderr);
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
    va_end(values);
    _exit(2);
}

static void flush_reports(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("can't write to standard output: %s", strerror(errno));
}

static double number(const char *name, double least, double most) {
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= least && value <= most))
        fail("--%s must be a number from %.15g to %.15g, not \"%s\"", name, least, most, optarg);
    return value;
}

static uint64_t whole(const char *name, double least, double most) {
    double value = number(name, least, most);
    if (value != floor(value))
        fail("--%s must be a whole number, not \"%s\"", name, optarg);
    return (uint64_t)value;
}

static uint32_t choice(const char *name, const char *const *words) {
    for (uint32_t i = 0; words[i]; i++)
        if (strcmp(words[i], optarg) == 0)
            return i;
    fail("--%s can't be \"%s\" (see pathshm-worker --help)", name, optarg);
}

static void take_option(settings *chosen, int letter, const char *name) {
    pathshm_options *query = &chosen->game.options;
    // clang-format off
    switch (letter) {
    case 'a': chosen->game.agents = whole(name, 1, 1e6); break;
    case 's': chosen->seconds = number(name, 0, 1e9); break;
    case 'T': chosen->turns = whole(name, 1, 1e15); break;
    case 't': chosen->rate = number(name, 0.1, 1e6); break;
    case 'e': chosen->game.seed = whole(name, 0, 1e15); break;
    case 'm': query->mode = choice(name, (const char *[]){"exact", "bstar", NULL}); break;
    case 'l': chosen->trips = whole(name, 1, 1 << 24); break;
    case 'S': query->shape = choice(name, (const char *[]){"nodes", "turns", "any-angle", NULL}); break;
    case 'p': query->flags |= PATHSHM_ALLOW_PARTIAL; break;
    case 'r': query->range = number(name, 0, 1e18); break;
    case 'n': chosen->game.choices = whole(name, 1, PLACES); break;
    case 'w': chosen->game.private_doors = whole(name, 0, 1e6); break;
    case 'c': query->max_cost = number(name, 0, 1e18); break;
    case 'b': query->budget = whole(name, 0, 1e15); break;
    case 'q': chosen->quiet = true; break;
    case 'j': chosen->json = true; break;
    case 'v': printf("pathshm-worker %s\n", pathshm_version()); flush_reports(); exit(0);
    case 'h': fputs(help, stdout); flush_reports(); exit(0);
    default: exit(2);
    }
    // clang-format on
}

static double seconds_since(const struct timespec *start) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - start->tv_sec) + (double)(now.tv_nsec - start->tv_nsec) / 1e9;
}

/* The counts are of the whole run so far; the rate is of the last `seconds`. */
static void report(const settings *chosen, bool total, const tally *counts, uint64_t queries,
                   double seconds) {
    double rate = (double)queries / seconds;
    if (chosen->json)
        printf("{\"total\":%s,\"queries_per_second\":%.0f,\"queries\":%" PRIu64
               ",\"arrivals\":%" PRIu64 ",\"replans\":%" PRIu64 ",\"detours\":%" PRIu64
               ",\"no_path\":%" PRIu64 ",\"maps\":%" PRIu64 "}\n",
               total ? "true" : "false", rate, counts->queries, counts->arrivals, counts->replans,
               counts->detours, counts->no_path, counts->maps);
    else
        printf("%s%.0f queries/s; %" PRIu64 " arrivals, %" PRIu64 " replans, %" PRIu64
               " detours, %" PRIu64 " without a path\n",
               total ? "total: " : "", rate, counts->arrivals, counts->replans, counts->detours,
               counts->no_path);
    flush_reports();
}

static void play(world *game, const settings *chosen) {
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    tally counts = {0};
    uint64_t reported_queries = 0, turns = 0;
    double now = 0, reported_at = 0, next_tick = 0;
    do {
        const char *problem = world_tick(game, &counts);
        if (problem)
            fail("%s", problem);
        if (chosen->rate > 0) {
            now = seconds_since(&start);
            next_tick = fmax(now, fmin(next_tick + 1 / chosen->rate, chosen->seconds));
            usleep((useconds_t)((next_tick - now) * 1e6));
        }
        now = seconds_since(&start);
        if (!chosen->quiet && now >= reported_at + 1) {
            report(chosen, false, &counts, counts.queries - reported_queries, now - reported_at);
            reported_queries = counts.queries;
            reported_at = now;
        }
    } while (!ending && now < chosen->seconds && ++turns != chosen->turns);
    report(chosen, true, &counts, counts.queries, now);
}

int main(int count, char **words) {
    settings chosen = {.game = {.options = PATHSHM_OPTIONS_INIT, .agents = 32, .seed = getpid()},
                       .seconds = INFINITY};
    for (int letter, at = 0; (letter = getopt_long(count, words, "h", options, &at)) != -1;)
        take_option(&chosen, letter, options[at].name);
    if (optind != count - 1)
        fail("one cache's name is needed (see pathshm-worker --help)");
    if (chosen.trips > 0 && chosen.game.options.mode != PATHSHM_BSTAR)
        fail("--learn needs --mode bstar");
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = end_soon, .sa_flags = SA_RESTART}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = end_soon, .sa_flags = SA_RESTART}, NULL);

    pathshm *cache;
    pathshm_error error;
    if (pathshm_attach(words[optind], PATHSHM_READ, &cache, &error) < 0)
        fail("%s", error.message);
    pathshm_memory *memory = chosen.game.options.memory = pathshm_memory_create(chosen.trips);
    world *game = world_create(cache, &chosen.game);
    if (!game || (chosen.trips > 0 && !memory))
        fail("out of memory");
    play(game, &chosen);
    world_destroy(game);
    pathshm_memory_destroy(memory);
    pathshm_detach(cache);
    return 0;
}
