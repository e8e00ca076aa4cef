/* What all workers need. */
#include "soak.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void fail_with(const worker *self, const char *what, const char *why) {
    fprintf(stderr, "pathshm-soak: %s, worker %u: %s: %s\n", self->set->plan->name, self->number,
            what, why);
    _exit(1);
}

bool require(const worker *self, const char *what, pathshm_status status, pathshm_status allowed) {
    if (status != PATHSHM_OK && status != allowed)
        fail_with(self, what,
                  status < 0 ? pathshm_last_error(self->cache) : pathshm_status_name(status));
    return status == PATHSHM_OK;
}

static post *post_of(const worker *self) {
    return &self->common->posts[self->number];
}

/* A signal from the supervisor would nearly always find an editor or a repairer asleep. A timer
 * lands at any instruction of the next `microseconds`. */
void enter_call(worker *self, uint32_t microseconds) {
    static timer_t timer;
    static bool timer_exists;
    post *mine = post_of(self);
    if (mine->doom) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = mine->doom};
        struct itimerspec delay = {.it_value.tv_nsec =
                                       1 + rng_below(&self->random, 1000 * microseconds)};
        mine->doom = 0;
        if (timer_exists)
            timer_delete(timer);
        timer_exists = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
        if (!timer_exists || timer_settime(timer, 0, &delay, NULL) != 0)
            fail_with(self, "timer", "can't set one");
    }
    atomic_store_explicit(&mine->in_call, true, memory_order_relaxed);
}

void leave_call(const worker *self) {
    atomic_store_explicit(&post_of(self)->in_call, false, memory_order_relaxed);
}

bool next_turn(const worker *self) {
    post_of(self)->turns++;
    return !self->common->ending;
}
