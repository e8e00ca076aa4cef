/* pathshm-soak: readers, editors and repairers on one cache, under random kills and stops, with
 * every answer judged by an oracle. */
#include "crew.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    QUEUE_SIZE = 8,
    REGION_SIZE = 12,
    LINKS = 3,
    FINAL_QUERIES = 2000,
    EXIT_ERROR = 2
};

static const char help[] =
    "Usage: pathshm-soak [OPTION]...\n\n"
    "Runs 16 readers, 4 editors, a repairer and its standby on a cache of its own, kills and "
    "stops\n"
    "them at random, and judges every answer. It keeps all cores busy, so run it under nice.\n"
    "The exit status is 1 after a wrong answer, a lost edit or a hang.\n\n"
    "Options:\n"
    "  --queries N    judge at least N answers (10000000)\n"
    "  --kills N      and kill at least N processes (1000)\n"
    "  --seed N       of the map and the edits (1); an odd one adds one-way links\n"
    "  --help         show this text\n";

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

static _Noreturn void give_up(const char *why, const char *detail) {
    fprintf(stderr, "pathshm-soak: %s%s\n", why, detail);
    exit(EXIT_ERROR);
}

static void read_options(int count, char **words, targets *wanted, uint64_t *seed) {
    static const struct option known[] = {{"queries", required_argument, NULL, 'q'},
                                          {"kills", required_argument, NULL, 'k'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int letter; (letter = getopt_long(count, words, "", known, NULL)) != -1;) {
        if (letter == 'h')
            exit(fputs(help, stdout) == EOF);
        if (letter == '?')
            exit(EXIT_ERROR);
        char *end;
        errno = 0;
        uint64_t value = strtoull(optarg, &end, 10);
        if (*optarg < '0' || *optarg > '9' || *end || errno)
            give_up("a whole number is needed, not ", optarg);
        *(letter == 'q' ? &wanted->queries : letter == 'k' ? &wanted->kills : seed) = value;
    }
    if (optind < count)
        give_up("unexpected argument: ", words[optind]);
}

static world draw_map(rng *random, bool linked) {
    world model = world_grid(WIDTH, HEIGHT, 8);
    for (pathshm_node node = EDITORS; node < CELLS; node++)
        model.spots[node].wall = rng_below(random, 100) < 15;
    for (unsigned i = 0; linked && i < LINKS; i++) {
        pathshm_node from = world_random_node(&model, random);
        world_add_arc(&model, from, world_random_node(&model, random), 3 * i);
    }
    return model;
}

static void build_cache(const char *name, const world *model) {
    uint8_t costs[CELLS];
    for (pathshm_node node = 0; node < CELLS; node++)
        costs[node] = !model->spots[node].wall;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.queue_size = QUEUE_SIZE;
    options.region_size = REGION_SIZE;
    pathshm_map *map;
    pathshm_error error;
    if (pathshm_map_grid(WIDTH, HEIGHT, costs, &map, &error) != PATHSHM_OK ||
        pathshm_map_add_arcs(map, model->arcs, model->arc_count, &error) != PATHSHM_OK ||
        pathshm_build(name, map, &options, &error) != PATHSHM_OK)
        give_up(error.message, "");
    pathshm_map_destroy(map);
}

/* With everybody gone, one repair must leave the journals' map, and answer it exactly. */
static const char *final_fault(worker *self, span *maps, pathshm_stats *stats) {
    pathshm_check_report report;
    if (pathshm_attach(self->name, PATHSHM_WRITE, &self->cache, NULL) != PATHSHM_OK ||
        pathshm_repair(self->cache) != PATHSHM_OK ||
        pathshm_check(self->cache, 0, &report) != PATHSHM_OK ||
        pathshm_get_stats(self->cache, stats) != PATHSHM_OK)
        return pathshm_last_error(self->cache);
    if (report.regions_skipped || stats->pending_edits)
        return "repair did not catch up";
    for (unsigned editor = 0; editor < EDITORS; editor++)
        if (journal_find(&self->common->journals[editor], editor, self->cache, &self->model) ==
            UINT64_MAX)
            return "a batch was lost, or is neither whole nor absent";
    for (pathshm_node node = 0; node < CELLS; node++)
        span_reset_node(maps, node, self->model.spots[node]);
    return span_probe(maps, self->cache, &self->random, FINAL_QUERIES);
}

static void report(const ledger *common, const casualties *count, const pathshm_stats *stats) {
    printf("queries  %" PRIu64 " judged, %" PRIu64 " of them overlapping an edit; %" PRIu64
           " too slow to judge\n",
           TOTAL(common, queries), TOTAL(common, overlapped), TOTAL(common, unjudged));
    printf("paths    %" PRIu64 " by line, %" PRIu64 " by matrix, %" PRIu64 " by search\n",
           TOTAL(common, by_source[PATHSHM_SOURCE_LINE]),
           TOTAL(common, by_source[PATHSHM_SOURCE_MATRIX]),
           TOTAL(common, by_source[PATHSHM_SOURCE_SEARCH]));
    printf("kills    %" PRIu64 " (%" PRIu64 " editors, %" PRIu64 " repairers), %" PRIu64
           " inside a call; %" PRIu64 " stops\n",
           count->kills, count->editors_killed, count->repairers_killed, count->kills_in_calls,
           count->stops);
    printf("batches  %" PRIu64 " acknowledged, %" PRIu64 " busy; of those cut short, %" PRIu64
           " whole and %" PRIu64 " absent\n",
           TOTAL(common, batches), TOTAL(common, busy), TOTAL(common, whole),
           TOTAL(common, absent));
    printf("repair   %" PRIu64 " laps of the queue, %" PRIu64 " checks against a rebuild\n",
           stats->queue_laps, TOTAL(common, checks));
}

static bool soak(worker *self, targets wanted) {
    casualties count = {0};
    pathshm_stats stats = {0};
    time_t began = time(NULL);
    if (!crew_run(self, wanted, &interrupted, &count) || interrupted)
        return false;
    span maps = span_of(&self->model);
    const char *fault = final_fault(self, &maps, &stats);
    report(self->common, &count, &stats);
    if (fault)
        fprintf(stderr, "pathshm-soak: at the end: %s\n", fault);
    else
        printf("none wrong and no hang, in %.0f s\n", difftime(time(NULL), began));
    pathshm_detach(self->cache);
    span_free(&maps);
    return !fault;
}

int main(int count, char **words) {
    targets wanted = {10000000, 1000};
    uint64_t seed = 1;
    read_options(count, words, &wanted, &seed);
    char name[64];
    snprintf(name, sizeof name, "soak-%d-%lld", getpid(), (long long)time(NULL));
    worker self = {.name = name, .random = {seed}};
    self.common =
        mmap(NULL, sizeof *self.common, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self.common == MAP_FAILED)
        give_up("out of memory", "");
    self.model = draw_map(&self.random, seed % 2);
    for (unsigned editor = 0; editor < EDITORS; editor++) {
        journal_add(&self.common->journals[editor], editor, &self.model);
        journal_settle(&self.common->journals[editor]);
    }
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    signal(SIGHUP, note_interrupt);
    build_cache(name, &self.model);
    bool sound = soak(&self, wanted);
    pathshm_destroy(name, NULL);
    world_free(&self.model);
    return interrupted ? EXIT_ERROR : !sound;
}
