#include "support/victim.h"

#include "base/crash_point.h"

#include <signal.h>
#include <sys/wait.h>

/* ---- Shared writes */

/* A victim stops at every write from its chosen one on, until its parent sends this. */
#define LET_GO SIGUSR1

static volatile sig_atomic_t watched;
static unsigned writes_to_pass;

void crash_point(void) {
    if (watched && writes_to_pass)
        writes_to_pass--;
    else if (watched)
        raise(SIGSTOP);
}

static void let_go(int number) {
    (void)number;
    watched = false;
}

typedef struct orders {
    job *prepare, *work;
    void *context;
    unsigned write;
} orders;

static pathshm_status follow_orders(void *context) {
    const orders *given = context;
    pathshm_status status = given->prepare ? given->prepare(given->context) : PATHSHM_OK;
    signal(LET_GO, let_go);
    writes_to_pass = given->write;
    watched = true;
    return status == PATHSHM_OK ? given->work(given->context) : status;
}

static bool has_stopped(pid_t victim) {
    int status = 0;
    ck_assert_int_eq(waitpid(victim, &status, WUNTRACED), victim);
    ck_assert_msg(WIFSTOPPED(status) || status == 0, "a victim ended with wait status %#x",
                  (unsigned)status);
    return WIFSTOPPED(status);
}

pid_t victim_start(job *prepare, job *work, void *context, unsigned write) {
    pid_t victim = child_start(follow_orders, &(orders){prepare, work, context, write});
    return has_stopped(victim) ? victim : 0;
}

bool victim_step(pid_t victim) {
    ck_assert_int_eq(kill(victim, SIGCONT), 0);
    return has_stopped(victim);
}

void victim_finish(pid_t victim) {
    ck_assert_int_eq(kill(victim, LET_GO), 0);
    /* Another thread may get the signal, and be slow to act on it. */
    while (victim_step(victim))
        continue;
}

/* ---- Function calls */

static _Thread_local struct {
    bool counting;
    unsigned calls, chosen;
    job *intrude;
    void *context;
} trap;

/* -finstrument-functions calls this on entry to each function, inlined or not. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __cyg_profile_func_enter(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller) {
    (void)function, (void)caller;
    if (!trap.counting || trap.calls++ != trap.chosen)
        return;
    trap.counting = false;
    ASSERT_STATUS(trap.intrude(trap.context), PATHSHM_OK);
    trap.counting = true;
}

/* NOLINTEND(bugprone-reserved-identifier) */

unsigned interrupt(job *work, unsigned call, job *intrude, void *context) {
    trap.calls = 0;
    trap.chosen = call;
    trap.intrude = intrude;
    trap.context = context;
    trap.counting = true;
    pathshm_status status = work(context);
    trap.counting = false;
    ASSERT_STATUS(status, PATHSHM_OK);
    ck_assert_msg(trap.calls, "the program is not among the STEPPED_TESTS of mk/sharing.mk");
    return trap.calls;
}
