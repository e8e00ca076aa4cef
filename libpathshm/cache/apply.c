/* A batch of edits, from the caller's list to the stage. editing.h has the rest. */
#include "cache/editors.h"
#include "map/state.h"
#include "segment/editing.h"
#include "segment/lock.h"

typedef struct batch {
    pathshm *cache;
    table states; /* by node, as the edits so far leave them */
} batch;

pathshm_status editors_enter(pathshm *cache, double timeout, int *lock) {
    TRY(handle_enter(cache, true));
    TRY(handle_check_writable(cache));
    for (;;) {
        struct stat info;
        pathshm_status status = lock_editors(&cache->name, timeout, lock, &info, &cache->error);
        if (status == PATHSHM_OK) {
            bool ours = segment_is_file(cache->shared, &info);
            if (ours)
                status = editing_recover(cache->shared, &cache->name, &cache->error);
            if (ours && status == PATHSHM_OK)
                return PATHSHM_OK;
            unlock_editors(*lock);
        }
        if (status != PATHSHM_OK && status != PATHSHM_NO_CACHE)
            return status;
        TRY(handle_enter_named(cache, true));
    }
}

static uint32_t live_state(const segment *shared, pathshm_node node) {
    return atomic_load_explicit(&shared->states[graph_index(&shared->map, node)],
                                memory_order_relaxed);
}

static pathshm_status edit_node(void *context, pathshm_node node, const pathshm_edit *edit) {
    batch *job = context;
    const segment *shared = job->cache->shared;
    uint32_t state = table_get(&job->states, node, live_state(shared, node));
    TRY(state_edit(&shared->map, node, edit, &state, &job->cache->error));
    return table_put(&job->states, node, state) ? PATHSHM_OK : FAIL_MEMORY(&job->cache->error);
}

static size_t stage(const segment *shared, const table *states) {
    size_t count = 0;
    for (uint32_t i = 0; i < states->capacity; i++) {
        table_slot slot = states->slots[i];
        if (slot.key != TABLE_FREE && slot.value != live_state(shared, slot.key))
            editing_stage(shared, count++,
                          change_from(slot.key, live_state(shared, slot.key), slot.value));
    }
    return count;
}

pathshm_status pathshm_apply(pathshm *cache, const pathshm_edit *edits, size_t count,
                             uint64_t *version) {
    int lock;
    TRY(editors_enter(cache, cache ? cache->timeout : 0, &lock));
    batch job = {.cache = cache};
    pathshm_status status =
        visit_edits(&cache->shared->map, edits, count, edit_node, &job, &cache->error);
    size_t changes = status == PATHSHM_OK ? stage(cache->shared, &job.states) : 0;
    uint64_t committed = editing_commit(cache->shared, changes);
    unlock_editors(lock);
    /* Not under the lock, since the repairer may take this core for the whole of its pass. */
    if (changes)
        signal_raise(&cache->shared->control->edit_signal);
    if (version && status == PATHSHM_OK)
        *version = committed;
    table_release(&job.states);
    return status;
}
