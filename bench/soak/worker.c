/* The readers, the editors and the repairers. */
#include "soak.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    QUERIES_A_TURN = 64, /* all from one start, so that the oracle's costs serve many */
    LARGEST_BATCH = 24,
    EDITOR_PAUSE_US = 3000
};

static _Noreturn void fail_with(const worker *self, const char *what, const char *why) {
    fprintf(stderr, "pathshm-soak: worker %u: %s: %s\n", self->number, what, why);
    _exit(1);
}

/* Returns whether the call succeeded. Any status but `allowed` ends the run. */
static bool require(const worker *self, const char *what, pathshm_status status,
                    pathshm_status allowed) {
    if (status != PATHSHM_OK && status != allowed)
        fail_with(self, what, pathshm_last_error(self->cache));
    return status == PATHSHM_OK;
}

static post *post_of(const worker *self) {
    return &self->common->posts[self->number];
}

/* A signal from the supervisor would nearly always find an editor or a repairer asleep. A timer
 * lands at any instruction of the next `microseconds`. */
static void enter_call(worker *self, uint32_t microseconds) {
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

static void leave_call(const worker *self) {
    atomic_store_explicit(&post_of(self)->in_call, false, memory_order_relaxed);
}

/* ---- Readers */

typedef struct judge {
    span maps;
    interval spanned; /* what the maps stand for; all zero for nothing */
} judge;

static void judge_query(worker *self, judge *bench, pathshm_node from, bool with_path) {
    post *mine = post_of(self);
    pathshm_node to = world_random_node(&self->model, &self->random);
    interval during;
    answer given;
    interval_begin(&during, self->common);
    enter_call(self, 10);
    ask(self->cache, from, to, with_path, &given);
    leave_call(self);
    interval_end(&during, self->common);
    if (memcmp(&during, &bench->spanned, sizeof during) != 0 &&
        !interval_span(&during, self->common, &self->model, &bench->maps)) {
        bench->spanned = (interval){0};
        mine->unjudged++;
        return;
    }
    bench->spanned = during;
    if (span_judge(&bench->maps, &given))
        fail_with(self, "wrong answer", bench->maps.fault);
    mine->queries++;
    mine->by_source[given.result.source]++;
    mine->overlapped += memcmp(during.first, during.last, sizeof during.first) != 0;
}

static void read_map(worker *self) {
    judge bench = {.maps = span_of(&self->model)};
    for (; !self->common->ending; post_of(self)->turns++) {
        pathshm_node from = world_random_node(&self->model, &self->random);
        for (unsigned i = 0; i < QUERIES_A_TURN; i++)
            judge_query(self, &bench, from, i % 4 != 0);
    }
    span_free(&bench.maps);
}

/* ---- Editors */

static journal *journal_of(const worker *self) {
    return &self->common->journals[self->number];
}

/* Finds out what became of the last batch, which its editor may not have lived to learn. */
static void reconcile(worker *self) {
    journal *book = journal_of(self);
    while (!require(self, "edit", pathshm_apply(self->cache, NULL, 0, NULL), PATHSHM_BUSY))
        post_of(self)->busy++;
    uint64_t found = journal_find(book, self->number, self->cache, &self->model);
    if (found == UINT64_MAX)
        fail_with(self, "edit", "a batch was lost, or is neither whole nor absent");
    if (book->settled != book->added)
        ++*(found == book->settled ? &post_of(self)->absent : &post_of(self)->whole);
    journal_add(book, self->number, &self->model);
    journal_settle(book);
}

/* A node that is out of the ordinary is put back, and few others are touched, so that most of the
 * map stays open. */
static pathshm_edit choose_edit(worker *self) {
    for (;;) {
        pathshm_node node = rng_below(&self->random, CELLS / EDITORS) * EDITORS + self->number;
        spot state = self->model.spots[node];
        uint16_t action = state.covers    ? PATHSHM_UNCOVER
                          : state.blocked ? PATHSHM_UNBLOCK
                                          : PATHSHM_SET_COST;
        if (state.wall)
            continue;
        if (state.covers || state.blocked || state.cost > 1)
            return (pathshm_edit){action, 1, node, 0, 0};
        static const uint16_t actions[] = {PATHSHM_BLOCK, PATHSHM_COVER, PATHSHM_SET_COST};
        if (rng_below(&self->random, 8) == 0)
            return (pathshm_edit){actions[rng_below(&self->random, 3)],
                                  (uint16_t)(2 + rng_below(&self->random, 20)), node, 0, 0};
    }
}

/* Repair must catch up, however often it is killed, and leave every valid matrix sound. */
static void await_repair(worker *self, uint64_t version) {
    pathshm_status status;
    do
        status = pathshm_sync(self->cache, version, 1);
    while (status == PATHSHM_TIMEOUT && !self->common->ending);
    require(self, "sync", status, PATHSHM_TIMEOUT);
    require(self, "check", pathshm_check(self->cache, 0, NULL), PATHSHM_OK);
    post_of(self)->checks++;
}

static void edit_once(worker *self) {
    pathshm_edit edits[LARGEST_BATCH];
    size_t count = 1 + rng_below(&self->random, rng_below(&self->random, 8) ? 2 : LARGEST_BATCH);
    for (size_t i = 0; i < count; i++) {
        edits[i] = choose_edit(self);
        world_apply(&self->model, &edits[i], 1);
    }
    journal_add(journal_of(self), self->number, &self->model);
    uint64_t version;
    enter_call(self, 40);
    pathshm_status status = pathshm_apply(self->cache, edits, count, &version);
    leave_call(self);
    if (!require(self, "edit", status, PATHSHM_BUSY)) {
        post_of(self)->busy++;
        reconcile(self);
        return;
    }
    journal_settle(journal_of(self));
    post_of(self)->batches++;
    if (rng_below(&self->random, 32) == 0)
        await_repair(self, version);
}

static void edit_map(worker *self) {
    for (reconcile(self); !self->common->ending; post_of(self)->turns++) {
        edit_once(self);
        usleep(rng_below(&self->random, 2 * EDITOR_PAUSE_US));
    }
}

/* ---- Repairers */

static void repair_map(worker *self) {
    for (; !self->common->ending; post_of(self)->turns++) {
        enter_call(self, 150);
        pathshm_status status = pathshm_repair(self->cache);
        leave_call(self);
        pathshm_repair_wait(self->cache,
                            require(self, "repair", status, PATHSHM_BUSY) ? 0.1 : 0.01);
    }
}

void worker_run(worker *self) {
    bool reader = self->number >= EDITORS + REPAIRERS;
    pathshm_error error;
    if (pathshm_attach(self->name, reader ? PATHSHM_READ : PATHSHM_WRITE, &self->cache, &error) !=
        PATHSHM_OK)
        fail_with(self, "attach", error.message);
    (reader ? read_map : self->number < EDITORS ? edit_map : repair_map)(self);
    pathshm_detach(self->cache);
    _exit(0);
}
