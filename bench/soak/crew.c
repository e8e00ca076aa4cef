#include "crew.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time is counted in the supervisor's ticks, which a suspended or overloaded machine also slows. */
enum {
    TICK_US = 1000,
    LONGEST_STOP = 30,
    TICKS_BETWEEN_STOPS = 25,
    HANG_TICKS = 30000
};

typedef struct member {
    pid_t pid; /* 0 once it has ended for good */
    int doom;  /* the signal that it was told to expect */
    uint64_t resume_at, turns, turned_at;
} member;

typedef struct crew {
    worker *pattern;
    member members[MOST_WORKERS];
    unsigned size;
    uint64_t tick;
    casualties *count;
    uint64_t earlier_kills;
} crew;

uint64_t ledger_total(const ledger *common, counter which) {
    uint64_t total = 0;
    for (unsigned number = 0; number < MOST_WORKERS; number++)
        total += common->posts[number].counts[which];
    return total;
}

static bool complain(unsigned number, const char *what, int status) {
    fprintf(stderr, "pathshm-soak: worker %u %s (wait status %#x)\n", number, what,
            (unsigned)status);
    return false;
}

/* A successor has its predecessor's time to make a turn, so kills can't hide a hang. */
static bool hire(crew *all, unsigned number) {
    worker self = *all->pattern;
    self.number = number;
    self.random = (rng){(uint64_t)rng_below(&all->pattern->random, UINT32_MAX) << 32};
    self.common->posts[number].doom = 0;
    self.common->posts[number].in_call = false;
    pid_t supervisor = getpid(), child = fork();
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor)
            _exit(1);
        worker_run(&self);
    }
    member *one = &all->members[number];
    *one = (member){child > 0 ? child : 0, 0, 0, one->turns, one->turned_at};
    return child > 0 || complain(number, "could not be started", 0);
}

static bool note_event(crew *all, unsigned number, int status) {
    member *one = &all->members[number];
    const ledger *common = all->pattern->common;
    if (WIFSTOPPED(status)) {
        all->count->stops += one->doom == SIGSTOP;
        one->resume_at = all->tick + 1 + rng_below(&all->pattern->random, LONGEST_STOP);
        return true;
    }
    one->pid = 0;
    if (status == 0 && common->ending)
        return true;
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL || one->doom != SIGKILL)
        return complain(number, "failed", status);
    all->count->kills++;
    all->count->kills_in_calls += common->posts[number].in_call;
    all->count->editors_killed += number < EDITORS;
    all->count->repairers_killed += number >= FIRST_REPAIRER && number < FOLLOWER;
    return common->ending || hire(all, number);
}

static bool collect_events(crew *all) {
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;)
        for (unsigned number = 0; number < all->size; number++)
            if (all->members[number].pid == pid && !note_event(all, number, status))
                return false;
    return true;
}

static bool look_after(crew *all, unsigned number) {
    member *one = &all->members[number];
    if (!one->pid)
        return true;
    if (one->resume_at && all->tick >= one->resume_at) {
        one->resume_at = 0;
        one->doom = one->doom == SIGSTOP ? 0 : one->doom;
        kill(one->pid, SIGCONT);
    }
    uint64_t turns = all->pattern->common->posts[number].turns;
    if (turns != one->turns)
        one->turned_at = all->tick;
    one->turns = turns;
    return all->tick - one->turned_at < HANG_TICKS || complain(number, "hangs", 0);
}

/* Seven in eight fall on those that write, since a reader leaves nothing behind. */
static void doom_somebody(crew *all, int signal_number) {
    rng *random = &all->pattern->random;
    unsigned kind = rng_below(random, 8);
    unsigned number = kind < 3   ? rng_below(random, EDITORS)
                      : kind < 6 ? FIRST_REPAIRER + rng_below(random, FOLLOWER - FIRST_REPAIRER)
                      : kind < 7 ? FOLLOWER
                                 : FIRST_READER + rng_below(random, all->size - FIRST_READER);
    if (all->members[number].doom)
        return;
    all->members[number].doom = signal_number;
    all->pattern->common->posts[number].doom = signal_number;
}

/* Spreads the kills evenly over the queries. */
static void deal_blows(crew *all, targets wanted) {
    ledger *common = all->pattern->common;
    uint64_t queries = ledger_total(common, QUERIES),
             kills = all->count->kills - all->earlier_kills;
    if (queries >= wanted.queries && kills >= wanted.kills) {
        common->ending = true;
        return;
    }
    for (unsigned number = 0; number < all->size; number++)
        kills += all->members[number].doom == SIGKILL;
    if (kills < wanted.kills &&
        (double)kills * (double)wanted.queries <= (double)queries * (double)wanted.kills)
        doom_somebody(all, SIGKILL);
    if (rng_below(&all->pattern->random, TICKS_BETWEEN_STOPS) == 0)
        doom_somebody(all, SIGSTOP);
}

static bool anybody_is_left(const crew *all) {
    bool left = false;
    for (unsigned number = 0; number < all->size; number++)
        left |= all->members[number].pid != 0;
    return left;
}

static bool close_run(worker *pattern) {
    int status = 0;
    pattern->common->posts[pattern->number].doom = 0;
    pid_t child = fork();
    if (child == 0)
        worker_close(pattern);
    return (child > 0 && waitpid(child, &status, 0) == child && status == 0) ||
           complain(pattern->number, "failed at the end", status);
}

bool crew_run(worker *pattern, targets wanted, const volatile sig_atomic_t *interrupted,
              casualties *count) {
    crew all = {.pattern = pattern,
                .size = FIRST_READER + pattern->set->plan->size->readers,
                .count = count,
                .earlier_kills = count->kills};
    bool sound = true;
    for (unsigned number = 0; number < all.size && sound; number++)
        sound = hire(&all, number);
    for (; sound && !*interrupted && anybody_is_left(&all); all.tick++) {
        if (!pattern->common->ending)
            deal_blows(&all, wanted);
        usleep(TICK_US);
        sound = collect_events(&all);
        for (unsigned number = 0; number < all.size && sound; number++)
            sound = look_after(&all, number);
    }
    for (const member *one = all.members; one < all.members + all.size; one++)
        if (one->pid && kill(one->pid, SIGKILL) == 0)
            waitpid(one->pid, NULL, 0);
    return sound && !*interrupted && close_run(pattern);
}
