#include "repair/pass.h"

#include "base/bits.h"
#include "base/status.h"
#include "repair/publish.h"
#include "segment/lock.h"
#include "segment/stamps.h"

enum {
    LEAST_LARGE_BATCH = 32,
    REGIONS_PER_CHANGE = 12
};

/* ---- Which regions */

typedef struct listing {
    repair_state *state;
    const layer *layer;
    layer_work *work;
} listing;

static void list_region(const listing *job, uint32_t id) {
    for (; id != NO_REGION && bit_claim(job->work->pending, id);
         id = job->layer->tree.regions[id].parent)
        job->work->listed.items[job->work->listed.count++] = id;
}

static void touch(void *context, pathshm_node node) {
    const listing *job = context;
    if (!bit_claim(job->work->touched, node))
        return;
    uint32_t id = home_region(&job->layer->tree, node);
    job->work->tasks[id].arcs_touched = true;
    list_region(job, id);
}

static void untouch(void *context, pathshm_node node) {
    bit_clear(((listing *)context)->work->touched, node);
}

static void visit_changed(listing *job, void (*visit)(void *context, pathshm_node node)) {
    const graph *map = job->layer->tree.map;
    const u32_array *nodes = &job->state->terrains.layers[job->layer->profile_index].changed;
    const change_array *arcs = &job->state->terrains.changed_arcs;
    for (size_t i = 0; i < nodes->count; i++)
        visit_neighbourhood(map, nodes->items[i], visit, job);
    for (size_t i = 0; i < arcs->count; i++) {
        visit(job, arcs->items[i].node);
        visit(job, map->arcs[FORWARD][arcs->items[i].other].node);
    }
}

/* Even a region whose arcs end up as they were needs its stamp. */
static void list_stale_below(const listing *job, uint32_t id) {
    if (!matrix_is_stale(job->layer, id))
        return;
    list_region(job, id);
    const tree_region *region = &job->layer->tree.regions[id];
    for (uint32_t c = 0; c < region->children; c++)
        list_stale_below(job, region->first_child + c);
}

/* Nothing says what a predecessor left in a stale matrix. */
static void list_stale_for_refill(const listing *job) {
    for (uint32_t id = 0; id < job->layer->tree.facts.regions; id++)
        if (matrix_is_stale(job->layer, id)) {
            list_region(job, id);
            job->work->tasks[id].refill = true;
        }
}

/* With that many changes nearly every stale region ends up refilled, and finding the changed steps
 * first would only add to it. */
static bool batch_is_large(const listing *job) {
    size_t changes = job->state->terrains.layers[job->layer->profile_index].changed.count;
    return job->state->reviser.method == REPAIR_QUICKEST && changes >= LEAST_LARGE_BATCH &&
           changes >= job->layer->tree.facts.regions / REGIONS_PER_CHANGE;
}

static void list_regions(repair_state *state, uint32_t index) {
    listing job = {state, &state->shared->layers[index], &state->work[index]};
    if (state->starting || batch_is_large(&job)) {
        list_stale_for_refill(&job);
        terrains_settle_layer(&state->terrains, index);
    } else {
        list_stale_below(&job, 0);
    }
    visit_changed(&job, touch);
    qsort(job.work->listed.items, job.work->listed.count, sizeof(uint32_t), compare_u32);
}

/* Those that are still pending stay listed, to be refilled. Returns their number. */
static size_t clear_lists(repair_state *state, uint32_t index) {
    layer_work *work = &state->work[index];
    visit_changed(&(listing){state, &state->shared->layers[index], work}, untouch);
    terrains_settle_layer(&state->terrains, index);
    size_t left = 0;
    for (size_t i = 0; i < work->listed.count; i++) {
        uint32_t id = work->listed.items[left] = work->listed.items[i];
        work->tasks[id] = (region_task){.refill = bit_test(work->pending, id)};
        left += work->tasks[id].refill;
    }
    return work->listed.count = left;
}

/* ---- The pass */

static bool repair_layer(repair_state *state, uint32_t index) {
    const layer *seen = &state->shared->layers[index];
    const layer_work *work = &state->work[index];
    state->reviser.tree = &seen->tree;
    state->reviser.before = terrain_at(&state->terrains, index, OLD);
    state->reviser.after = terrain_at(&state->terrains, index, NEW);
    state->reviser.touched = work->touched;
    state->reviser.tasks = work->tasks;
    for (size_t i = work->listed.count; i--;)
        if (!repair_region(state, seen, work->listed.items[i]))
            return false;
    return true;
}

/* All are listed first, since one layer's turn may do a region for others too. */
static bool repair_layers(repair_state *state) {
    const uint32_t count = state->shared->layer_count;
    for (uint32_t index = 0; index < count; index++)
        list_regions(state, index);
    for (uint32_t index = 0; index < count; index++)
        if (!repair_layer(state, index))
            return false;
    state->lacking_count = 0;
    for (uint32_t index = 0; index < count; index++)
        state->lacking_count += clear_lists(state, index);
    reviser_end_pass(&state->reviser);
    terrains_settle(&state->terrains);
    return true;
}

bool repair_is_due(const repair_state *state) {
    return applied_version(state->shared) != state->terrains.version;
}

static pathshm_status repair_profiles(repair_state *state, pathshm_error *error) {
    const segment *shared = state->shared;
    control *versions = shared->control;
    if (!repair_is_due(state) && !state->lacking_count)
        return PATHSHM_OK;
    pathshm_status status = terrains_advance(&state->terrains, error);
    if (status != PATHSHM_OK)
        return status == PATHSHM_BUSY ? PATHSHM_OK : status;
    /* A check found damage, so no stale matrix can be built on. */
    state->damaged = atomic_load_explicit(&versions->refill_until, memory_order_relaxed) >
                     atomic_load_explicit(&versions->repaired, memory_order_relaxed);
    state->starting |= state->damaged;
    if (state->damaged)
        room_restore_closed(shared);
    if (state->starting)
        view_layers_drop(&state->views);
    if (state->starting && !room_survey(&state->room, shared))
        return FAIL_MEMORY(error);
    if (!repair_layers(state))
        return FAIL_MEMORY(error);
    if (state->damaged && !room_survey(&state->room, shared))
        return FAIL_MEMORY(error);
    state->starting = state->damaged = false;
    if (versions->regions_without_room != state->lacking_count)
        SHARED_STORE(&versions->regions_without_room, state->lacking_count, memory_order_relaxed);
    /* Release, with pathshm_sync(). */
    if (!state->lacking_count)
        SHARED_STORE(&versions->repaired, state->terrains.version, memory_order_release);
    signal_raise(&versions->repair_signal);
    return PATHSHM_OK;
}

pathshm_status repair_pass(repair_state *state, pathshm_error *error) {
    TRY(repair_profiles(state, error));
    /* Everyone's matrices come before a view's. */
    if (state->lacking_count && state->views.store.bytes) {
        view_layers_drop(&state->views);
        TRY(repair_profiles(state, error));
    }
    if (state->starting || state->lacking_count)
        return PATHSHM_OK;
    return view_layers_repair(&state->views) ? PATHSHM_OK : FAIL_MEMORY(error);
}
