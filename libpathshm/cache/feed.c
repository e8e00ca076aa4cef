/* Reading a cache's edits: its state, the list of all, and the queue as a feed of changes. */
#include "base/clock.h"
#include "cache/handle.h"
#include "cache/restate.h"
#include "segment/edit_list.h"
#include "segment/lock.h"

#include <errno.h>
#include <stdlib.h>

#define LISTING_SECONDS 10.0
#define LOOK_EVERY 0.25 /* an editor that dies wakes nobody */

static pathshm_state public_state(const segment *shared, uint64_t version, const summary *last) {
    return (pathshm_state){.generation = shared->header.generation,
                           .version = version,
                           .hash = last->hash,
                           .mark = {last->mark[0], last->mark[1]}};
}

pathshm_status pathshm_get_state(pathshm *cache, pathshm_state *state) {
    TRY(handle_enter(cache, state != NULL));
    summary last;
    uint64_t version;
    TRY(latest_summary(cache->shared, &version, &last, &cache->error));
    *state = public_state(cache->shared, version, &last);
    return PATHSHM_OK;
}

pathshm_status pathshm_list_edits(pathshm *cache, pathshm_change *changes, size_t capacity,
                                  size_t *count, pathshm_state *state) {
    TRY(handle_enter(cache, count && (changes || !capacity)));
    const segment *shared = cache->shared;
    edit_list edits = {0};
    pathshm_status status = edit_list_take(shared, LISTING_SECONDS, &edits, &cache->error);
    *count = status == PATHSHM_OK ? edits.changes.count : 0;
    for (size_t i = 0; i < MIN(*count, capacity); i++) {
        change next = edits.changes.items[i];
        changes[i] = public_change(&shared->map, next,
                                   next.kind >= ITEM_VIEW ? &edits.names[next.other] : NULL);
    }
    if (state && status == PATHSHM_OK)
        *state = public_state(shared, edits.version, &edits.summary);
    edit_list_free(&edits);
    return *count > capacity ? PATHSHM_SHORT_BUFFER : status;
}

/* `queued` begins after version `from`. */
static pathshm_status write_changes(const segment *shared, const change_array *queued,
                                    uint64_t from, pathshm_change *changes, size_t capacity,
                                    size_t *count) {
    for (size_t i = 0, end = 0; i < queued->count; i++) {
        while (end <= i || (end < queued->count && !queued->items[end - 1].ends_batch))
            end++;
        change next = queued->items[i];
        view_name name;
        if (next.kind == ITEM_NONE)
            continue;
        if (next.kind >= ITEM_VIEW && (next.other >= view_slots(shared) ||
                                       !view_name_at(shared, next.other, from + end, &name)))
            return PATHSHM_BEHIND;
        if (*count < capacity) {
            changes[*count] = public_change(&shared->map, next, &name);
            changes[*count].version = from + end;
        }
        ++*count;
    }
    return *count > capacity ? PATHSHM_SHORT_BUFFER : PATHSHM_OK;
}

pathshm_status pathshm_changes(pathshm *cache, pathshm_state *state, pathshm_change *changes,
                               size_t capacity, size_t *count) {
    TRY(handle_enter(cache, state && count && (changes || !capacity)));
    const segment *shared = cache->shared;
    *count = 0;
    if (state->generation != shared->header.generation)
        return FAIL(&cache->error, PATHSHM_GONE,
                    "the map of \"%s\" was replaced; start again from the list of edits",
                    cache->name.text);
    summary last;
    uint64_t from = state->version, to;
    if (latest_summary(shared, &to, &last, &cache->error) != PATHSHM_OK)
        return PATHSHM_BEHIND;
    /* A list of edits may be of a batch that is not yet applied. */
    if (from > to && from <= committed_by_now(shared))
        return PATHSHM_OK;
    if (from > to)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "the cache \"%s\" has no version %llu",
                    cache->name.text, (unsigned long long)from);
    if (from < shared->control->first_version || to - from > shared->header.queue_size)
        return PATHSHM_BEHIND;
    change_array queued = {0};
    if (!ARRAY_RESERVE(queued, to - from))
        return FAIL_MEMORY(&cache->error);
    pathshm_status status = changes_copy(shared, from, to, &queued)
                                ? write_changes(shared, &queued, from, changes, capacity, count)
                                : PATHSHM_BEHIND;
    free(queued.items);
    if (status == PATHSHM_OK)
        *state = public_state(shared, to, &last);
    else if (status == PATHSHM_BEHIND)
        *count = 0;
    return status;
}

pathshm_status pathshm_wait(pathshm *cache, const pathshm_state *state, double seconds) {
    TRY(handle_enter(cache, state != NULL));
    for (double deadline = clock_seconds() + seconds;;) {
        const segment *shared = cache->shared;
        /* Read before the version, so that a wake-up in between is not slept through. */
        uint32_t signal = atomic_load_explicit(&shared->control->edit_signal, memory_order_acquire);
        if (state->generation != shared->header.generation ||
            state->version < applied_version(shared))
            return PATHSHM_OK;
        TRY(handle_enter_named(cache, true));
        if (state->generation != cache->shared->header.generation)
            return PATHSHM_OK;
        double left = deadline - clock_seconds();
        if (!(left > 0))
            return FAIL(&cache->error, PATHSHM_TIMEOUT, "nothing changed in \"%s\" for %g s",
                        cache->name.text, seconds);
        errno = 0;
        signal_wait(&cache->shared->control->edit_signal, signal, MIN(left, LOOK_EVERY));
        if (errno == EINTR)
            return PATHSHM_OK;
    }
}
