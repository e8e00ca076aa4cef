#include "cache/snapshot.h"

#include "base/bits.h"
#include "base/clock.h"
#include "map/state.h"
#include "segment/editing.h"
#include "segment/lock.h"
#include "segment/stamps.h"

#include <stdlib.h>
#include <string.h>

enum {
    STATES_AT_ONCE = 1 << 14, /* few enough to look at the queue every few microseconds */
    TRIES_BEFORE_LOCKING = 8
};

#define GIVE_UP_SECONDS 10.0
#define LOCK_SECONDS 0.05

static void mark_unstamped(void *context, pathshm_node node) {
    snapshot *copy = context;
    const region_tree *tree = &copy->shared->tree;
    for (uint32_t id = home_region(tree, node); id != NO_REGION && bit_claim(copy->unstamped, id);)
        id = tree->regions[id].parent;
}

static void replay(snapshot *copy, const _Atomic uint64_t *word, bool applied) {
    const graph *map = &copy->shared->map;
    uint64_t change = atomic_load_explicit(word, memory_order_relaxed);
    pathshm_node node = change_node(map, change);
    if (node == PATHSHM_NO_NODE)
        return;
    copy->states[graph_index(map, node)] = change_state(change);
    if (!applied && change & CHANGE_ALTERS_GROUND)
        visit_neighbourhood(map, node, mark_unstamped, copy);
}

/* Acquire, with finish_batch(): this covers every state and queue entry that was read before. */
static uint64_t committed_by_now(const segment *shared) {
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&shared->control->committed, memory_order_acquire);
}

/* Brings the copy up to `applied`. False if the queue was lapped. */
static bool follow_queue(snapshot *copy) {
    const segment *shared = copy->shared;
    uint64_t from = copy->version, size = shared->header.queue_size;
    copy->version = atomic_load_explicit(&shared->control->applied, memory_order_acquire);
    if (copy->version - from > size)
        return false;
    for (uint64_t at = from; at != copy->version; at++)
        replay(copy, &shared->queue[at % size], true);
    return copy->version == from || committed_by_now(shared) - from <= size;
}

/* The stage is not written again until its batch is applied; if that happens, the queue has it. */
static bool follow_stage(snapshot *copy, uint64_t committed) {
    const segment *shared = copy->shared;
    uint64_t count = committed - copy->version;
    if (count > shared->map.facts.node_count)
        return false;
    for (uint64_t i = 0; i < count; i++)
        replay(copy, &shared->stage[i], false);
    atomic_thread_fence(memory_order_acquire);
    if (atomic_load_explicit(&shared->control->applied, memory_order_relaxed) != copy->version)
        return false;
    copy->version = committed;
    return true;
}

static bool copy_states(snapshot *copy) {
    const segment *shared = copy->shared;
    uint32_t count = shared->map.facts.node_count;
    memset(copy->unstamped, 0, bit_words(shared->tree.facts.regions) * sizeof *copy->unstamped);
    copy->version = atomic_load_explicit(&shared->control->applied, memory_order_acquire);
    for (uint32_t index = 0; index < count;) {
        if (!follow_queue(copy))
            return false;
        for (uint32_t end = MIN(count, index + STATES_AT_ONCE); index < end; index++)
            copy->states[index] =
                atomic_load_explicit(&shared->states[index], memory_order_relaxed);
    }
    uint64_t committed = committed_by_now(shared);
    return follow_queue(copy) && (copy->version >= committed || follow_stage(copy, committed));
}

/* Fails for a user who may not write, and who so can never hold an editor up. */
static bool copy_states_locked(snapshot *copy, const cache_name *name) {
    int lock;
    struct stat info;
    if (lock_editors(name, LOCK_SECONDS, &lock, &info, NULL) != PATHSHM_OK)
        return false;
    bool copied = copy_states(copy);
    unlock_editors(lock);
    return copied;
}

static pathshm_status settle_states(pathshm *cache, snapshot *copy) {
    const control *versions = copy->shared->control;
    double deadline = clock_seconds() + GIVE_UP_SECONDS;
    for (unsigned tries = 1; !copy_states(copy); tries++) {
        uint64_t applied = versions->applied, committed = versions->committed;
        if (committed - applied > copy->shared->map.facts.node_count &&
            versions->applied == applied)
            return FAIL(&cache->error, PATHSHM_DAMAGED,
                        "the cache \"%s\" is damaged: its versions disagree", cache->name.text);
        if (tries % TRIES_BEFORE_LOCKING == 0 && copy_states_locked(copy, &cache->name))
            break;
        if (clock_seconds() > deadline)
            return FAIL(&cache->error, PATHSHM_BUSY,
                        "the cache \"%s\" is edited too fast to be copied; try as a user who may "
                        "write it, or build it with a longer queue",
                        cache->name.text);
    }
    return PATHSHM_OK;
}

pathshm_status snapshot_take(pathshm *cache, snapshot *copy) {
    const segment *shared = cache->shared;
    const graph *map = &shared->map;
    *copy = (snapshot){.shared = shared,
                       .states = calloc(map->facts.node_count, sizeof *copy->states),
                       .ground = calloc(map->facts.node_limit, 1),
                       .unstamped =
                           calloc(bit_words(shared->tree.facts.regions), sizeof *copy->unstamped)};
    if (!copy->states || !copy->ground || !copy->unstamped)
        return FAIL_MEMORY(&cache->error);
    TRY(settle_states(cache, copy));
    for (uint32_t node = 0, index = 0; node < map->facts.node_limit; node++)
        if (graph_has(map, node))
            atomic_init(&copy->ground[node], state_ground(copy->states[index++]));
    return PATHSHM_OK;
}

void snapshot_free(snapshot *copy) {
    free(copy->states);
    free(copy->ground);
    free(copy->unstamped);
    *copy = (snapshot){0};
}

bool snapshot_holds_for(const snapshot *copy, uint32_t id) {
    /* Acquire, with finish_batch(): an edit stamps its regions before anything else shows it. */
    atomic_thread_fence(memory_order_acquire);
    return !bit_test(copy->unstamped, id) &&
           atomic_load_explicit(&copy->shared->stamps[id].changed_at, memory_order_relaxed) <=
               copy->version;
}
