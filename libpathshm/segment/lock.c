#include "segment/lock.h"

#include "base/clock.h"
#include "base/status.h"
#include "segment/token.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STALL_SECONDS 1e-3

/* A child that was forked and then gave up the right to open the file has only the descriptor that
 * it inherited. */
pathshm_status segment_token(const segment *shared, uint64_t *number, pathshm_error *error) {
    if ((*number = shared->token->number))
        return PATHSHM_OK;
    int descriptor;
    struct stat info;
    bool opened = open_cache_file(&shared->name, O_RDWR, &descriptor, &info, NULL) == PATHSHM_OK;
    if (opened && !segment_is_file(shared, &info)) {
        close(descriptor);
        opened = false;
    }
    if (!opened)
        descriptor = segment_borrow(shared, &opened);
    int cause = descriptor < 0
                    ? EACCES
                    : token_make(shared->token, &shared->control->tokens_made, descriptor, opened);
    segment_give_back(descriptor, opened);
    *number = shared->token->number;
    return cause ? fail_system(error, cause, "can't lock the cache \"%s\"", shared->name.text)
                 : PATHSHM_OK;
}

static bool is_alive(const segment *shared, uint64_t holder) {
    bool opened;
    int descriptor = segment_borrow(shared, &opened);
    bool alive = token_is_alive(descriptor, holder);
    segment_give_back(descriptor, opened);
    return alive;
}

/* Takes the word if it is free or, with `from_the_dead`, if its holder has died. */
static bool seize(const segment *shared, _Atomic uint64_t *word, uint64_t ours,
                  bool from_the_dead) {
    uint64_t holder = *word;
    if (holder && (!from_the_dead || is_alive(shared, holder)))
        return false;
    CRASH_POINT();
    return atomic_compare_exchange_strong(word, &holder, ours);
}

static bool has_come(uint32_t ticket, uint32_t next_served) {
    return next_served - ticket <= INT32_MAX;
}

static void leave_line(control *line, uint32_t ticket) {
    for (uint32_t served = line->next_served; !has_come(ticket + 1, served);) {
        CRASH_POINT();
        if (atomic_compare_exchange_weak(&line->next_served, &served, ticket + 1))
            return;
    }
}

static bool wait_in_line(const segment *shared, uint64_t ours, double deadline) {
    control *line = shared->control;
    CRASH_POINT();
    uint32_t ticket = atomic_fetch_add(&line->next_ticket, 1);
    bool taken;
    for (double moved = clock_seconds();;) {
        uint32_t signal = line->unlock_signal;
        double now = clock_seconds();
        bool stalled = now - moved >= STALL_SECONDS || !(now < deadline);
        taken = (stalled || has_come(ticket, line->next_served)) &&
                seize(shared, &line->editor, ours, stalled);
        if (taken || !(now < deadline))
            break;
        signal_wait(&line->unlock_signal, signal, MIN(STALL_SECONDS, deadline - now));
        if (line->unlock_signal != signal)
            moved = clock_seconds();
    }
    leave_line(line, ticket);
    return taken;
}

pathshm_status refuse_busy(const cache_name *name, pathshm_error *error) {
    return FAIL(error, PATHSHM_BUSY,
                "the cache \"%s\" is busy: another process is editing it, or was stopped while it "
                "did",
                name->text);
}

pathshm_status lock_editors(const segment *shared, double timeout, pathshm_error *error) {
    control *line = shared->control;
    uint64_t ours;
    TRY(segment_token(shared, &ours, error));
    bool taken = !(timeout > 0) ? seize(shared, &line->editor, ours, true)
                                : (line->next_ticket == line->next_served &&
                                   seize(shared, &line->editor, ours, false)) ||
                                      wait_in_line(shared, ours, clock_seconds() + timeout);
    return taken ? PATHSHM_OK : refuse_busy(&shared->name, error);
}

/* A waiter takes its ticket before it looks at the lock, so one of the two sees the other. */
void unlock_editors(const segment *shared) {
    control *line = shared->control;
    SHARED_STORE(&line->editor, 0, memory_order_seq_cst);
    if (line->next_ticket != line->next_served)
        signal_raise(&line->unlock_signal);
}

pathshm_status role_take(const segment *shared, uint64_t *role, pathshm_error *error) {
    TRY(segment_token(shared, role, error));
    if (seize(shared, &shared->control->repairer, *role, true))
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BUSY, "the cache \"%s\" has a repairer already", shared->name.text);
}

bool role_is_ours(const segment *shared, uint64_t role) {
    return role == shared->token->number;
}

void role_release(const segment *shared, uint64_t role) {
    if (role_is_ours(shared, role))
        SHARED_STORE(&shared->control->repairer, 0, memory_order_seq_cst);
}

bool role_is_taken(const segment *shared) {
    uint64_t holder = shared->control->repairer;
    return holder && is_alive(shared, holder);
}

/* No call uses FUTEX_PRIVATE_FLAG, since the sleepers are in other processes. */
void signal_nudge(const _Atomic uint32_t *futex) {
    CRASH_POINT();
    syscall(SYS_futex, futex, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void signal_raise(_Atomic uint32_t *futex) {
    CRASH_POINT();
    /* Release, with the sleeper's acquire of the futex: it then sees what it was waiting for. */
    atomic_fetch_add_explicit(futex, 1, memory_order_release);
    signal_nudge(futex);
}

bool signal_wait(const _Atomic uint32_t *futex, uint32_t seen, double seconds) {
    struct timespec span = clock_span(seconds);
    return syscall(SYS_futex, futex, FUTEX_WAIT, seen, &span, NULL, 0) == 0 || errno != ETIMEDOUT;
}
