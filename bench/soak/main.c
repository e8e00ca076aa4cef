/* pathshm-soak: readers, editors, repairers and a follower on one cache, under random kills and
 * stops, with every answer judged by an oracle. */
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
    EXIT_ERROR = 2
};

static const char help[] =
    "Usage: pathshm-soak [OPTION]...\n\n"
    "Runs readers, 4 editors, a repairer, its standby and a follower of the change feed on caches\n"
    "of its own, one scenario after another. It kills and stops them at random, and judges every\n"
    "answer. It keeps all cores busy, so run it under nice. The exit status is 1 after a wrong\n"
    "answer, a lost edit or a hang.\n\n"
    "Options:\n"
    "  --queries N    judge at least N answers (100000000)\n"
    "  --kills N      and kill at least N processes (10000)\n"
    "  --seed N       of the maps and the edits (1)\n"
    "  --only NAME    spend them all on one scenario, as the output names it\n"
    "  --help         show this text\n";

typedef struct run {
    targets wanted;
    uint64_t seed;
    const char *only;
    uint64_t counts[COUNTERS];
    casualties fallen;
} run;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

static _Noreturn void give_up(const char *why, const char *detail) {
    fprintf(stderr, "pathshm-soak: %s%s\n", why, detail);
    exit(EXIT_ERROR);
}

static void read_options(int count, char **words, run *whole) {
    static const struct option known[] = {
        {"queries", required_argument, NULL, 'q'}, {"kills", required_argument, NULL, 'k'},
        {"seed", required_argument, NULL, 's'},    {"only", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},          {0}};
    for (int letter; (letter = getopt_long(count, words, "", known, NULL)) != -1;) {
        if (letter == 'h')
            exit(fputs(help, stdout) == EOF);
        if (letter == '?')
            exit(EXIT_ERROR);
        if (letter == 'o') {
            whole->only = optarg;
            continue;
        }
        char *end;
        errno = 0;
        uint64_t value = strtoull(optarg, &end, 10);
        if (*optarg < '0' || *optarg > '9' || *end || errno)
            give_up("a whole number is needed, not ", optarg);
        *(letter == 'q'   ? &whole->wanted.queries
          : letter == 'k' ? &whole->wanted.kills
                          : &whole->seed) = value;
    }
    if (optind < count)
        give_up("unexpected argument: ", words[optind]);
}

static void report(const run *whole) {
    const uint64_t *counts = whole->counts;
    const casualties *fallen = &whole->fallen;
    printf("queries  %" PRIu64 " judged, %" PRIu64 " of them overlapping an edit; %" PRIu64
           " too slow to judge\nkinds   ",
           counts[QUERIES], counts[OVERLAPPED], counts[UNJUDGED]);
    for (unsigned kind = 0; kind < QUESTION_KINDS; kind++)
        printf("%s %" PRIu64 " %s",
               kind % 5 ? ","
               : kind   ? ",\n        "
                        : "",
               counts[BY_KIND + kind], question_names[kind]);
    printf("\nlayers   %" PRIu64 " with a profile, %" PRIu64 " in a named view, %" PRIu64
           " in a private view, %" PRIu64 " avoiding\n",
           counts[WITH_PROFILE], counts[IN_NAMED_VIEW], counts[IN_PRIVATE_VIEW], counts[AVOIDING]);
    printf("paths   ");
    for (pathshm_source source = PATHSHM_SOURCE_LINE; source <= PATHSHM_SOURCE_BSTAR; source++)
        printf(" %" PRIu64 " by %s,", counts[BY_SOURCE + source], pathshm_source_name(source));
    printf(" %" PRIu64 " repeated\n", counts[REPEATED]);
    printf("kills    %" PRIu64 " (%" PRIu64 " editors, %" PRIu64 " repairers), %" PRIu64
           " inside a call; %" PRIu64 " stops\n",
           fallen->kills, fallen->editors_killed, fallen->repairers_killed, fallen->kills_in_calls,
           fallen->stops);
    printf("batches  %" PRIu64 " acknowledged, %" PRIu64 " busy; of those cut short, %" PRIu64
           " whole and %" PRIu64 " absent\n",
           counts[BATCHES], counts[BUSY], counts[CUT_AND_WHOLE], counts[CUT_AND_ABSENT]);
    printf("repair   %" PRIu64 " laps of the queue, %" PRIu64 " checks against a rebuild, %" PRIu64
           " of them with the views at their cap\n",
           counts[QUEUE_LAPS], counts[CHECKS], counts[CHECKS_AT_THE_CAP]);
    printf("feed     %" PRIu64 " copies with the right hash, %" PRIu64 " of them from a list\n",
           counts[COPIES], counts[COPIES_FROM_A_LIST]);
}

static ledger *open_ledger(const stage *set) {
    ledger *common =
        mmap(NULL, sizeof *common, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (common == MAP_FAILED)
        give_up("out of memory", "");
    for (unsigned editor = 0; editor < EDITORS; editor++) {
        holding held = holding_of(set, editor);
        journal_add(&common->journals[editor], &held);
        journal_settle(&common->journals[editor]);
        world_free(&held.model);
    }
    return common;
}

/* Rounded up, so that the parts add up to no less. */
static uint64_t part_of(uint64_t total, uint64_t parts, uint64_t all) {
    return total / all * parts + (total % all * parts + all - 1) / all;
}

static bool soak(run *whole, const scenario *plan) {
    char names[2][64];
    stage set;
    worker self = {.set = &set, .name = names[0], .copy_name = names[1]};
    self.random = (rng){whole->seed * scenario_count + (uint64_t)(plan - scenarios)};
    stage_draw(&set, plan, &self.random);
    time_t began = time(NULL);
    for (unsigned i = 0; i < 2; i++) {
        pathshm_error error;
        snprintf(names[i], sizeof names[i], "soak-%d-%lld-%u", getpid(), (long long)began, i);
        if (stage_build(&set, names[i], &error) != PATHSHM_OK) {
            pathshm_destroy(names[0], NULL);
            give_up(error.message, "");
        }
    }
    self.common = open_ledger(&set);
    targets wanted = {part_of(whole->wanted.queries, plan->percent, 100),
                      part_of(whole->wanted.kills, 1, scenario_count)};
    bool sound =
        crew_run(&self, whole->only ? whole->wanted : wanted, &interrupted, &whole->fallen);
    for (counter which = 0; which < COUNTERS; which++)
        whole->counts[which] += ledger_total(self.common, which);
    printf("%-12s %3ux%-3u %9" PRIu64 " queries in %.0f s\n", plan->name, plan->size->width,
           plan->size->height, ledger_total(self.common, QUERIES), difftime(time(NULL), began));
    fflush(stdout);
    pathshm_destroy(names[0], NULL);
    pathshm_destroy(names[1], NULL);
    munmap(self.common, sizeof *self.common);
    stage_free(&set);
    return sound;
}

int main(int count, char **words) {
    run whole = {.wanted = {100000000, 10000}, .seed = 1};
    read_options(count, words, &whole);
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    signal(SIGHUP, note_interrupt);
    time_t began = time(NULL);
    for (const scenario *plan = scenarios; plan < scenarios + scenario_count; plan++)
        if ((!whole.only || strcmp(whole.only, plan->name) == 0) && !soak(&whole, plan))
            return interrupted ? EXIT_ERROR : EXIT_FAILURE;
    if (!whole.counts[QUERIES])
        give_up("there is no scenario named ", whole.only);
    report(&whole);
    printf("none wrong and no hang, in %.0f s\n", difftime(time(NULL), began));
    return EXIT_SUCCESS;
}
