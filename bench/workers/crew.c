/* Searching for every answer would take longer than the run, so workers check in three ways:
 * - No answer is cheaper than on the unedited map, and on an idle map none is dearer.
 * - One path in WALK_EVERY is walked, against the cells that were blocked throughout its query.
 * - The latest dearer answers are kept, and the oracle judges them afterwards. */
#include "crew.h"

#include "../common/measure.h"
#include "../common/run.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WALK_EVERY 251 /* a prime, so that every trip gets its turn */
#define POLL_S 0.001
#define REPAIRER_NAP_S 0.05

void sleep_until(double time_s) {
    struct timespec time = {(time_t)time_s, (long)(fmod(time_s, 1) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static void arrive_and_await(board *shared, phase wanted) {
    shared->arrived++;
    while (shared->now < wanted)
        sleep_until(now_s() + POLL_S);
}

static void judge(const crew *team, worker_log *log, const trip *journey, const answer *given,
                  overlap during) {
    const grid *map = &team->work->place->map;
    bool right = true;
    if (!same_cost(given->cost, journey->cost)) {
        right = team->stream && (given->cost == NO_PATH || given->cost > journey->cost);
        if (right)
            log->detours[log->detour_count++ % DETOURS_KEPT] =
                (detour){journey, given->cost, during};
    }
    if (given->path && log->times.total % WALK_EVERY == 0) {
        if (!path_holds(map, journey, given))
            right = false;
        else if (team->stream && !churn_allows(team->stream, map, during, given))
            note_wrong("a path crosses a cell that was blocked before its query began");
    }
    if (!right)
        note_wrong_trip(map, "a worker", journey, given);
}

static void query_once(const crew *team, worker_log *log, const finder *paths,
                       const trip *journey) {
    overlap during = {.first = team->shared->edits_made};
    double start = now_s();
    answer given = finder_find(paths, journey);
    histogram_add(&log->times, us_since(start));
    during.last = team->shared->edits_made + 1; /* one may be under way */
    log->by_source[given.source < SOURCES ? given.source : PATHSHM_SOURCE_NONE]++;
    judge(team, log, journey, &given, during);
}

/* The untimed round maps the pages in, and gives the memory figures their full size. */
static void be_worker(const crew *team, size_t number) {
    const workload *work = team->work;
    worker_log *log = &team->logs[number];
    finder paths = path_finder(attach(run_cache_name(), PATHSHM_READ), NULL);
    for (size_t i = 0; i < work->count; i++)
        finder_find(&paths, &work->trips[i]);
    arrive_and_await(team->shared, RUNNING);
    for (size_t i = number * work->count / team->workers; team->shared->now == RUNNING;) {
        query_once(team, log, &paths, &work->trips[i]);
        i = i + 1 < work->count ? i + 1 : 0;
    }
    log->ended_s = now_s();
    arrive_and_await(team->shared, DISMISSED);
}

/* Each edit wakes the repairer once, or twice if it comes during a repair. */
static size_t repair_room(const churn *stream) {
    return stream ? 2 * stream->edits + 2 : 0;
}

/* pathshm_get_stats() looks at every region, so it is asked only when repair is behind. */
static void repair_and_log(const crew *team, pathshm *cache) {
    board *shared = team->shared;
    must(cache, pathshm_repair(cache));
    moment done = {PATHSHM_LATEST, now_s()};
    if (pathshm_sync(cache, PATHSHM_LATEST, 0) != PATHSHM_OK)
        done.version = stats_of(cache).repaired_version;
    shared->repair_count += shared->repair_count < repair_room(team->stream);
    shared->repairs[shared->repair_count - 1] = done;
}

static void be_repairer(const crew *team) {
    pathshm *cache = attach(run_cache_name(), PATHSHM_WRITE);
    must(cache, pathshm_repair(cache));
    must(cache, pathshm_check(cache, 0, NULL)); /* maps the pages in */
    team->shared->arrived++;
    while (team->shared->now < STOPPED)
        if (pathshm_repair_wait(cache, REPAIRER_NAP_S) != PATHSHM_TIMEOUT)
            repair_and_log(team, cache);
    repair_and_log(team, cache);
    pathshm_detach(cache);
}

static void reap(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        fail("process %d of the run was ended by signal %d", (int)child, WTERMSIG(status));
    if (status != 0)
        fail("process %d of the run failed", (int)child);
}

/* Any of the first `watched` processes that ends meanwhile has failed. */
static void await_arrivals(const crew *team, size_t arrivals, size_t watched) {
    while (team->shared->arrived < arrivals) {
        for (size_t i = 0; i < watched; i++) {
            siginfo_t ended = {0};
            waitid(P_PID, (id_t)team->children[i], &ended, WEXITED | WNOHANG | WNOWAIT);
            if (ended.si_pid != 0)
                reap(team->children[i]);
        }
        sleep_until(now_s() + POLL_S);
    }
}

static size_t board_bytes(const churn *stream) {
    return sizeof(board) + repair_room(stream) * sizeof(moment);
}

crew crew_start(const workload *work, const churn *stream, size_t workers) {
    crew team = {.work = work, .stream = stream, .workers = workers};
    team.processes = workers + (stream != NULL);
    team.children = allocate(team.processes, sizeof *team.children);
    team.shared = allocate_shared(1, board_bytes(stream));
    team.logs = allocate_shared(workers, sizeof *team.logs);
    for (size_t i = 0; i < team.processes; i++) {
        team.children[i] = run_fork();
        if (team.children[i] != 0)
            continue;
        if (i < workers)
            be_worker(&team, i);
        else if (stream)
            be_repairer(&team);
        _exit(0);
    }
    await_arrivals(&team, team.processes, team.processes);
    return team;
}

void crew_stop(crew *team) {
    team->shared->now = STOPPED;
    await_arrivals(team, team->processes + team->workers, team->workers);
}

void crew_dismiss(crew *team) {
    team->shared->now = DISMISSED;
    for (size_t i = 0; i < team->processes; i++)
        reap(team->children[i]);
}

void crew_destroy(crew *team) {
    munmap(team->shared, board_bytes(team->stream));
    munmap(team->logs, team->workers * sizeof *team->logs);
    free(team->children);
}
