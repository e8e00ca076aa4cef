/* Starting each post's work; the repairers; the follower; and the last word. */
#include "soak.h"

#include <pathshm_live.h>
#include <unistd.h>

enum {
    COPY_US = 60,
    CLOSING_TURNS = 24
};

static void attach(worker *self, const char *name, unsigned access) {
    pathshm_error error;
    if (pathshm_attach(name, access, &self->cache, &error) != PATHSHM_OK)
        fail_with(self, "attach", error.message);
}

/* ---- Repairers */

/* Now and then it dawdles, so that queries meet stale matrices, and the queue is lapped. */
static void repair_map(worker *self) {
    const scale *size = self->set->plan->size;
    for (bool has_role = false, has_work = true; next_turn(self);) {
        if (has_role && has_work && rng_below(&self->random, 8) == 0)
            usleep(rng_below(&self->random, size->pause_us / 4));
        if (has_work || !has_role)
            enter_call(self, size->pass_us);
        has_role = require(self, "repair", pathshm_repair(self->cache), PATHSHM_BUSY);
        leave_call(self);
        has_work = pathshm_repair_wait(self->cache, has_role ? 0.1 : 0.01) == PATHSHM_OK;
    }
}

/* ---- The follower */

/* Brings the copy from `*state`, which is all zero if it is not known, to the cache's latest. The
 * copy refuses changes that would not give it the cache's hash. */
static void copy_changes(worker *self, const worker *copy, pathshm_state *state) {
    static pathshm_change changes[2 * MOST_NODES];
    size_t room = sizeof changes / sizeof *changes;
    pathshm_restatement copied = PATHSHM_RESTATEMENT_INIT;
    copied.flags = PATHSHM_RESTATE_TO_HASH;
    copied.changes = changes;
    if (!state->generation ||
        !require(self, "feed", pathshm_changes(self->cache, state, changes, room, &copied.count),
                 PATHSHM_BEHIND)) {
        require(self, "list", pathshm_list_edits(self->cache, changes, room, &copied.count, state),
                PATHSHM_OK);
        copied.flags |= PATHSHM_RESTATE_ALL;
        tally(self, COPIES_FROM_A_LIST, 1);
    }
    copied.hash = state->hash;
    require(copy, "copy", pathshm_restate(copy->cache, &copied, NULL), PATHSHM_OK);
    tally(self, COPIES, 1);
}

static void follow_map(worker *self) {
    worker copy = *self;
    pathshm_state state = {0};
    attach(&copy, self->copy_name, PATHSHM_WRITE);
    while (next_turn(self)) {
        enter_call(self, COPY_US);
        copy_changes(self, &copy, &state);
        leave_call(self);
        require(self, "wait", pathshm_wait(self->cache, &state, 0.1), PATHSHM_TIMEOUT);
    }
    pathshm_detach(copy.cache);
}

/* ---- Beginning and end */

void worker_run(worker *self) {
    attach(self, self->name, self->number < FOLLOWER ? PATHSHM_WRITE : PATHSHM_READ);
    if (self->number >= FIRST_READER)
        read_map(self, 0);
    else
        (self->number < EDITORS    ? edit_map
         : self->number < FOLLOWER ? repair_map
                                   : follow_map)(self);
    pathshm_detach(self->cache);
    _exit(0);
}

static pathshm_stats examine(worker *self) {
    pathshm_check_report report;
    pathshm_stats stats;
    require(self, "repair", pathshm_repair(self->cache), PATHSHM_OK);
    require(self, "check", pathshm_check(self->cache, 0, &report), PATHSHM_OK);
    require(self, "stats", pathshm_get_stats(self->cache, &stats), PATHSHM_OK);
    if (report.regions_skipped || stats.pending_edits)
        fail_with(self, "at the end", "repair did not catch up");
    for (unsigned editor = 0; editor < EDITORS; editor++) {
        journal *book = &self->common->journals[editor];
        holding held = holding_of(self->set, editor);
        require(self, "read back", holding_read(&held, self->cache), PATHSHM_OK);
        if (journal_find(book, &held) == UINT64_MAX)
            fail_with(self, "at the end", "a batch was lost, or is neither whole nor absent");
        journal_add(book, &held);
        journal_settle(book);
        world_free(&held.model);
    }
    return stats;
}

void worker_close(worker *self) {
    worker copy = *self;
    attach(self, self->name, PATHSHM_WRITE);
    attach(&copy, self->copy_name, PATHSHM_WRITE);
    pathshm_stats stats = examine(self);
    tally(self, QUEUE_LAPS, stats.queue_laps);
    copy_changes(self, &copy, &(pathshm_state){0});
    if (examine(&copy).state_hash != stats.state_hash)
        fail_with(self, "at the end", "the copy has another hash");
    read_map(self, CLOSING_TURNS);
    _exit(0);
}
