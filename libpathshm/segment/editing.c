#include "segment/editing.h"

#include "base/status.h"
#include "map/grid/lanes.h"
#include "map/state.h"
#include "segment/lock.h"
#include "segment/stamps.h"

#include <unistd.h>

uint64_t change_from(pathshm_node node, uint32_t old_state, uint32_t new_state) {
    uint8_t before = state_ground(old_state), after = state_ground(new_state);
    return (uint64_t)new_state << 32 | node | (after != before ? CHANGE_ALTERS_GROUND : 0) |
           (ground_is_cheaper(after, before) ? CHANGE_DROPS_COST : 0);
}

void stamp_chain(const segment *shared, uint32_t id, uint64_t version, bool drop) {
    stamps *marks = &shared->stamps[id];
    if (atomic_load_explicit(&marks->changed_at, memory_order_relaxed) == version &&
        (!drop || atomic_load_explicit(&marks->dropped_at, memory_order_relaxed) == version))
        return;
    if (id != 0)
        stamp_chain(shared, shared->tree.regions[id].parent, version, drop);
    /* Both release, with matrix_validity(), and so stay behind the commit and the ancestors. */
    if (drop)
        SHARED_STORE(&marks->dropped_at, version, memory_order_release);
    SHARED_STORE(&marks->changed_at, version, memory_order_release);
}

typedef struct stamping {
    const segment *shared;
    uint64_t version;
    bool drop;
} stamping;

static void stamp_home(void *context, pathshm_node node) {
    const stamping *job = context;
    stamp_chain(job->shared, home_region(&job->shared->tree, node), job->version, job->drop);
}

static void make_live(const segment *shared, pathshm_node node, uint64_t change) {
    uint32_t state = change_state(change);
    SHARED_STORE(&shared->states[graph_index(&shared->map, node)], state, memory_order_relaxed);
    if (!(change & CHANGE_ALTERS_GROUND))
        return;
    SHARED_STORE(&shared->ground[node], state_ground(state), memory_order_relaxed);
    lanes_update(shared->lanes, &shared->live, node);
}

static void finish_batch(const segment *shared, uint64_t applied, uint64_t version) {
    size_t count = version - applied, queue_size = shared->header.queue_size;
    for (size_t i = 0; i < count; i++) {
        uint64_t change = atomic_load_explicit(&shared->stage[i], memory_order_relaxed);
        pathshm_node node = change_node(&shared->map, change);
        stamping job = {shared, version, change & CHANGE_DROPS_COST};
        if (node != PATHSHM_NO_NODE && change & CHANGE_ALTERS_GROUND)
            visit_neighbourhood(&shared->map, node, stamp_home, &job);
    }
    /* Release, with the repairer's fences: whoever reads a queue entry or a live state written
     * below also sees `committed` and the stamps. */
    atomic_thread_fence(memory_order_release);
    for (size_t i = 0; i < count; i++) {
        uint64_t change = atomic_load_explicit(&shared->stage[i], memory_order_relaxed);
        SHARED_STORE(&shared->queue[(applied + i) % queue_size], change, memory_order_relaxed);
        pathshm_node node = change_node(&shared->map, change);
        if (node != PATHSHM_NO_NODE)
            make_live(shared, node, change);
    }
    /* Release, with every load of `applied`: the batch is then wholly visible. */
    SHARED_STORE(&shared->control->applied, version, memory_order_release);
}

pathshm_status editing_recover(const segment *shared, const cache_name *name,
                               pathshm_error *error) {
    control *versions = shared->control;
    /* The name still leads to the locked file, so whoever set this died before moving it. */
    if (atomic_load_explicit(&versions->moving, memory_order_relaxed)) {
        CRASH_POINT();
        unlink(name->next_path);
        SHARED_STORE(&versions->moving, 0, memory_order_relaxed);
    }
    /* Acquire, with the last editor's stores; ThreadSanitizer does not know that the lock orders.
     */
    uint64_t committed = atomic_load_explicit(&versions->committed, memory_order_acquire);
    uint64_t applied = atomic_load_explicit(&versions->applied, memory_order_acquire);
    if (committed - applied > shared->map.facts.node_count)
        return FAIL(error, PATHSHM_DAMAGED, "the cache \"%s\" is damaged: its versions disagree",
                    name->text);
    if (committed == applied)
        return PATHSHM_OK;
    finish_batch(shared, applied, committed);
    signal_raise(&versions->edit_signal);
    return PATHSHM_OK;
}

void editing_stage(const segment *shared, size_t position, uint64_t change) {
    /* Release, with a snapshot's fence: whoever reads this sees that the last batch was applied. */
    SHARED_STORE(&shared->stage[position], change, memory_order_release);
}

uint64_t editing_commit(const segment *shared, size_t count) {
    uint64_t applied = atomic_load_explicit(&shared->control->applied, memory_order_relaxed);
    if (count == 0)
        return applied;
    /* Release, with editing_recover(): the stage is complete. */
    SHARED_STORE(&shared->control->committed, applied + count, memory_order_release);
    finish_batch(shared, applied, applied + count);
    return applied + count;
}
