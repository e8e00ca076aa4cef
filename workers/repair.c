/* pathshm-repair: keeps the matrices of one or more caches up to date, with a thread for each.
 *
 * The library elects the repairer and survives its death, so all that is left here is a loop of
 * pathshm_repair() and pathshm_repair_wait(), and ending on a signal. */
#include <getopt.h>
#include <pathshm.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define STANDBY_SECONDS 0.2 /* between tries for the role, or for a cache that is awaited */
#define IDLE_SECONDS 0.5    /* between looks for the batch of an editor that died */
#define GRACE_SECONDS 1     /* for a repair under way when we are told to end */
#define WAKE_SIGNAL SIGUSR1
#define EXIT_ERROR 2

static const char help[] =
    "Usage: pathshm-repair [OPTION]... NAME...\n\n"
    "Repairs the caches' matrices after edits, in the foreground, until SIGTERM or SIGINT.\n"
    "A second repairer for the same cache stands by, and takes over when the first is gone.\n\n"
    "Options:\n"
    "  --wait                  wait for a cache that is missing, or is destroyed later\n"
    "  --quiet                 report only errors\n"
    "  --version               show the release\n"
    "  --help                  show this text\n";

typedef struct service {
    bool wait, quiet;
    atomic_bool ending;
    atomic_int threads_left;
    pthread_t main_thread;
} service;

typedef struct charge {
    service *owner;
    const char *name;
    pathshm *cache; /* NULL while it is awaited */
    const char *state;
    pthread_t thread;
} charge;

static void complain(const char *message) {
    fprintf(stderr, "pathshm-repair: %s\n", message);
}

static void enter_state(charge *mine, const char *state) {
    if (!mine->owner->quiet && strcmp(mine->state, state) != 0)
        fprintf(stderr, "pathshm-repair: %s: %s\n", mine->name, state);
    mine->state = state;
}

/* Returns false on an error; a cache that is missing is none under --wait. */
static bool try_to_attach(charge *mine) {
    pathshm_error error;
    pathshm *cache;
    pathshm_status status = pathshm_attach(mine->name, PATHSHM_WRITE, &cache, &error);
    if (status == PATHSHM_OK)
        mine->cache = cache;
    else if (status == PATHSHM_NO_CACHE && mine->owner->wait)
        enter_state(mine, "waiting for the cache");
    else
        complain(error.message);
    return status == PATHSHM_OK || (status == PATHSHM_NO_CACHE && mine->owner->wait);
}

/* Repairs, then sleeps until there is more to do. Returns false to give the cache up. */
static bool take_turn(charge *mine) {
    if (!mine->cache) {
        usleep((useconds_t)(STANDBY_SECONDS * 1e6));
        return try_to_attach(mine);
    }
    pathshm_status status = pathshm_repair(mine->cache);
    if (status == PATHSHM_OK || status == PATHSHM_BUSY) {
        enter_state(mine, status == PATHSHM_OK ? "repairing" : "standing by");
        pathshm_repair_wait(mine->cache, status == PATHSHM_OK ? IDLE_SECONDS : STANDBY_SECONDS);
        return true;
    }
    complain(pathshm_last_error(mine->cache));
    pathshm_detach(mine->cache);
    mine->cache = NULL;
    return status == PATHSHM_GONE && mine->owner->wait;
}

static void *serve(void *context) {
    charge *mine = context;
    while (!mine->owner->ending && take_turn(mine))
        continue;
    pathshm_detach(mine->cache);
    if (--mine->owner->threads_left == 0 && !mine->owner->ending)
        pthread_kill(mine->owner->main_thread, WAKE_SIGNAL);
    return NULL;
}

static void interrupt_sleep(int signal_number) {
    (void)signal_number;
}

/* Lets a repair that is under way finish. A long one is cut short, which is as safe as a kill. */
static void join_threads(charge *charges, int count, int exit_status) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += GRACE_SECONDS;
    for (int i = 0; i < count; i++)
        pthread_kill(charges[i].thread, WAKE_SIGNAL);
    for (int i = 0; i < count; i++)
        if (pthread_timedjoin_np(charges[i].thread, NULL, &deadline) != 0)
            _exit(exit_status);
}

/* Runs until a signal says to end, or no cache is left. Returns the exit status. */
static int run_threads(service *owner, charge *charges, int count, sigset_t *awaited) {
    owner->threads_left = count;
    for (int i = 0; i < count; i++) {
        int cause = pthread_create(&charges[i].thread, NULL, serve, &charges[i]);
        if (cause != 0) {
            fprintf(stderr, "pathshm-repair: can't start a thread: %s\n", strerror(cause));
            _exit(EXIT_ERROR);
        }
    }
    sigaddset(awaited, WAKE_SIGNAL);
    pthread_sigmask(SIG_BLOCK, awaited, NULL);
    int received = WAKE_SIGNAL;
    while (received == WAKE_SIGNAL && owner->threads_left > 0)
        sigwait(awaited, &received);
    owner->ending = true;
    int exit_status = received == WAKE_SIGNAL ? EXIT_ERROR : EXIT_SUCCESS;
    join_threads(charges, count, exit_status);
    return exit_status;
}

static int repair_caches(service *owner, char **names, int count) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGINT);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = interrupt_sleep}, NULL);
    signal(SIGPIPE, SIG_IGN); /* Losing the log is no reason to stop repairing. */
    charge *charges = calloc(count, sizeof *charges);
    if (!charges) {
        complain("out of memory");
        return EXIT_ERROR;
    }
    for (int i = 0; i < count; i++) {
        charges[i] = (charge){.owner = owner, .name = names[i], .state = ""};
        if (!try_to_attach(&charges[i]))
            _exit(EXIT_ERROR);
    }
    int exit_status = run_threads(owner, charges, count, &awaited);
    free(charges);
    return exit_status;
}

static int finish_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    perror("pathshm-repair: can't write to standard output");
    return EXIT_ERROR;
}

int main(int count, char **words) {
    static const struct option options[] = {{"wait", no_argument, NULL, 'w'},
                                            {"quiet", no_argument, NULL, 'q'},
                                            {"version", no_argument, NULL, 'v'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    service owner = {.main_thread = pthread_self()};
    for (int found; (found = getopt_long(count, words, "h", options, NULL)) != -1;) {
        if (found == '?')
            return EXIT_ERROR;
        owner.wait |= found == 'w';
        owner.quiet |= found == 'q';
        if (found == 'v')
            printf("pathshm-repair %s\n", pathshm_version());
        if (found == 'h')
            fputs(help, stdout);
        if (found == 'v' || found == 'h')
            return finish_output();
    }
    if (optind == count) {
        complain("a cache's name is needed (see pathshm-repair --help)");
        return EXIT_ERROR;
    }
    return repair_caches(&owner, words + optind, count - optind);
}
