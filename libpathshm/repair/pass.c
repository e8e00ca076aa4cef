#include "repair/pass.h"

#include "base/bits.h"
#include "map/state.h"
#include "segment/editing.h"
#include "segment/lock.h"
#include "segment/stamps.h"

enum {
    LEAST_LARGE_BATCH = 32,
    REGIONS_PER_CHANGE = 12
};

bool repair_state_create(repair_state *state, const segment *shared) {
    size_t cells = shared->map.facts.node_limit;
    *state = (repair_state){.shared = shared,
                            .starting = true,
                            .before = calloc(cells, 1),
                            .after = calloc(cells, 1),
                            .touched = calloc(bit_words(cells), sizeof *state->touched),
                            .tasks = calloc(shared->tree.facts.regions, sizeof *state->tasks)};
    return state->before && state->after && state->touched && state->tasks &&
           ARRAY_RESERVE(state->listed_regions, shared->tree.facts.regions);
}

void repair_state_free(repair_state *state) {
    free(state->before);
    free(state->after);
    free(state->touched);
    free(state->tasks);
    free(state->changed_nodes.items);
    free(state->listed_regions.items);
    free(state->queued.items);
    free(state->block_changes.items);
    free(state->steps.items);
    free(state->matrix.items);
    mending_free(&state->mended);
    arena_free(&state->scratch);
    *state = (repair_state){0};
}

static uint8_t get(const _Atomic uint8_t *ground) {
    return atomic_load_explicit(ground, memory_order_relaxed);
}

static void put(_Atomic uint8_t *ground, uint8_t value) {
    atomic_store_explicit(ground, value, memory_order_relaxed);
}

static bool set_ground(repair_state *state, pathshm_node node, uint8_t ground) {
    if (get(&state->after[node]) == ground)
        return true;
    put(&state->after[node], ground);
    if (state->starting)
        put(&state->before[node], ground);
    return state->starting || ARRAY_PUSH(state->changed_nodes, node);
}

static bool read_live_ground(repair_state *state) {
    const segment *shared = state->shared;
    for (uint32_t node = 0; node < shared->map.facts.node_limit; node++)
        if (graph_has(&shared->map, node) && !set_ground(state, node, get(&shared->ground[node])))
            return false;
    /* Acquire, with finish_batch(): the stamps of every edit that was seen here are visible. */
    atomic_thread_fence(memory_order_acquire);
    return true;
}

/* False if an editor may have overwritten some of the entries. */
static bool copy_queue(repair_state *state, uint64_t version) {
    const segment *shared = state->shared;
    uint64_t size = shared->header.queue_size, count = version - state->version;
    if (count > size || !ARRAY_RESERVE(state->queued, count))
        return false;
    for (state->queued.count = 0; state->queued.count < count; state->queued.count++)
        state->queued.items[state->queued.count] = atomic_load_explicit(
            &shared->queue[(state->version + state->queued.count) % size], memory_order_relaxed);
    /* Acquire, with finish_batch(): an overwritten entry shows in `committed`. */
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&shared->control->committed, memory_order_relaxed) -
               state->version <=
           size;
}

static bool read_changes(repair_state *state, uint64_t version) {
    if (state->starting)
        return read_live_ground(state);
    if (!copy_queue(state, version)) {
        SHARED_COUNT(&state->shared->control->queue_laps, 1);
        return read_live_ground(state);
    }
    for (size_t i = 0; i < state->queued.count; i++) {
        uint64_t change = state->queued.items[i];
        pathshm_node node = change_node(&state->shared->map, change);
        if (node != PATHSHM_NO_NODE && !set_ground(state, node, state_ground(change_state(change))))
            return false;
    }
    return true;
}

static void list_region(repair_state *state, uint32_t id) {
    for (; id != NO_REGION && !state->tasks[id].listed;
         id = state->shared->tree.regions[id].parent) {
        state->tasks[id].listed = true;
        state->listed_regions.items[state->listed_regions.count++] = id;
    }
}

static void touch(void *context, pathshm_node node) {
    repair_state *state = context;
    if (!bit_claim(state->touched, node))
        return;
    uint32_t id = home_region(&state->shared->tree, node);
    state->tasks[id].arcs_touched = true;
    list_region(state, id);
}

static void untouch(void *context, pathshm_node node) {
    bit_clear(((repair_state *)context)->touched, node);
}

/* Even a region whose arcs end up as they were needs its stamp. */
static void list_stale_below(repair_state *state, uint32_t id) {
    if (!matrix_is_stale(state->shared, id))
        return;
    list_region(state, id);
    const tree_region *region = &state->shared->tree.regions[id];
    for (uint32_t c = 0; c < region->children; c++)
        list_stale_below(state, region->first_child + c);
}

/* Nothing says what a predecessor left in a stale matrix. */
static void list_stale_for_refill(repair_state *state) {
    for (uint32_t id = 0; id < state->shared->tree.facts.regions; id++)
        if (matrix_is_stale(state->shared, id)) {
            list_region(state, id);
            state->tasks[id].refill = true;
        }
}

/* With that many changes nearly every stale region ends up refilled, and finding the changed steps
 * first would only add to it. */
static bool batch_is_large(const repair_state *state) {
    return state->method == REPAIR_QUICKEST && state->changed_nodes.count >= LEAST_LARGE_BATCH &&
           state->changed_nodes.count >= state->shared->tree.facts.regions / REGIONS_PER_CHANGE;
}

static void adopt_ground(repair_state *state) {
    for (size_t i = 0; i < state->changed_nodes.count; i++) {
        pathshm_node node = state->changed_nodes.items[i];
        put(&state->before[node], get(&state->after[node]));
    }
    state->changed_nodes.count = 0;
}

static void list_regions(repair_state *state) {
    if (state->starting || batch_is_large(state)) {
        list_stale_for_refill(state);
        adopt_ground(state);
    } else {
        list_stale_below(state, 0);
    }
    for (size_t i = 0; i < state->changed_nodes.count; i++)
        visit_neighbourhood(&state->shared->map, state->changed_nodes.items[i], touch, state);
    qsort(state->listed_regions.items, state->listed_regions.count, sizeof(uint32_t), compare_u32);
}

static void clear_pass(repair_state *state) {
    for (size_t i = 0; i < state->changed_nodes.count; i++)
        visit_neighbourhood(&state->shared->map, state->changed_nodes.items[i], untouch, state);
    adopt_ground(state);
    for (size_t i = 0; i < state->listed_regions.count; i++)
        state->tasks[state->listed_regions.items[i]] = (region_task){0};
    state->listed_regions.count = state->block_changes.count = 0;
}

bool repair_pass(repair_state *state) {
    const segment *shared = state->shared;
    /* Acquire, with finish_batch(): that version's stamps, queue entries and states are visible. */
    uint64_t version = atomic_load_explicit(&shared->control->applied, memory_order_acquire);
    if (version == state->version && !state->starting)
        return true;
    /* A check found damage, so no stale matrix can be built on. */
    state->starting |=
        atomic_load_explicit(&shared->control->refill_until, memory_order_relaxed) > state->version;
    if (!read_changes(state, version))
        return false;
    list_regions(state);
    for (size_t i = state->listed_regions.count; i--;) {
        uint32_t id = state->listed_regions.items[i];
        if (!repair_region(state, id))
            return false;
        matrix_stamp(shared, id, version);
    }
    clear_pass(state);
    state->version = version;
    state->starting = false;
    /* Release, with pathshm_sync(). */
    SHARED_STORE(&shared->control->repaired, version, memory_order_release);
    signal_raise(&shared->control->repair_signal);
    return true;
}
