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

static void list_region(repair_state *state, uint32_t id) {
    for (; id != NO_REGION && bit_claim(state->listed, id);
         id = state->shared->tree.regions[id].parent)
        state->listed_regions.items[state->listed_regions.count++] = id;
}

static void touch(void *context, pathshm_node node) {
    repair_state *state = context;
    if (!bit_claim(state->touched, node))
        return;
    uint32_t id = home_region(&state->shared->tree, node);
    state->reviser.tasks[id].arcs_touched = true;
    list_region(state, id);
}

static void untouch(void *context, pathshm_node node) {
    bit_clear(((repair_state *)context)->touched, node);
}

static void visit_changed(repair_state *state, const layer *seen,
                          void (*visit)(void *context, pathshm_node node)) {
    const graph *map = &state->shared->map;
    const u32_array *nodes = &state->terrains.layers[seen->profile_index].changed;
    const change_array *arcs = &state->terrains.changed_arcs;
    for (size_t i = 0; i < nodes->count; i++)
        visit_neighbourhood(map, nodes->items[i], visit, state);
    for (size_t i = 0; i < arcs->count; i++) {
        visit(state, arcs->items[i].node);
        visit(state, map->arcs[FORWARD][arcs->items[i].other].node);
    }
}

/* Even a region whose arcs end up as they were needs its stamp. */
static void list_stale_below(repair_state *state, const layer *seen, uint32_t id) {
    if (!matrix_is_stale(seen, id))
        return;
    list_region(state, id);
    const tree_region *region = &seen->tree.regions[id];
    for (uint32_t c = 0; c < region->children; c++)
        list_stale_below(state, seen, region->first_child + c);
}

/* Nothing says what a predecessor left in a stale matrix. */
static void list_stale_for_refill(repair_state *state, const layer *seen) {
    for (uint32_t id = 0; id < seen->tree.facts.regions; id++)
        if (matrix_is_stale(seen, id)) {
            list_region(state, id);
            state->reviser.tasks[id].refill = true;
        }
}

/* With that many changes nearly every stale region ends up refilled, and finding the changed steps
 * first would only add to it. */
static bool batch_is_large(const repair_state *state, const layer *seen) {
    size_t changes = state->terrains.layers[seen->profile_index].changed.count;
    return state->reviser.method == REPAIR_QUICKEST && changes >= LEAST_LARGE_BATCH &&
           changes >= seen->tree.facts.regions / REGIONS_PER_CHANGE;
}

static void list_regions(repair_state *state, const layer *seen) {
    if (state->starting || batch_is_large(state, seen)) {
        list_stale_for_refill(state, seen);
        terrains_settle_layer(&state->terrains, seen->profile_index);
    } else {
        list_stale_below(state, seen, 0);
    }
    FOR_EACH_BIT(id, state->lacking[seen->profile_index],
                 state->lacking_count ? bit_words(seen->tree.facts.regions) : 0) {
        list_region(state, (uint32_t)id);
    }
    visit_changed(state, seen, touch);
    qsort(state->listed_regions.items, state->listed_regions.count, sizeof(uint32_t), compare_u32);
}

static void clear_lists(repair_state *state, const layer *seen) {
    visit_changed(state, seen, untouch);
    terrains_settle_layer(&state->terrains, seen->profile_index);
    for (size_t i = 0; i < state->listed_regions.count; i++) {
        state->reviser.tasks[state->listed_regions.items[i]] = (region_task){0};
        bit_clear(state->listed, state->listed_regions.items[i]);
    }
    state->listed_regions.count = 0;
    reviser_end_pass(&state->reviser);
}

/* ---- The pass */

static bool child_is_lacking(const uint64_t *lacking, const tree_region *region) {
    for (uint32_t c = 0; c < region->children; c++)
        if (bit_test(lacking, region->first_child + c))
            return true;
    return false;
}

static bool repair_layer(repair_state *state, const layer *seen) {
    uint64_t *lacking = state->lacking[seen->profile_index];
    state->reviser.tree = &seen->tree;
    state->reviser.before = terrain_at(&state->terrains, seen->profile_index, OLD);
    state->reviser.after = terrain_at(&state->terrains, seen->profile_index, NEW);
    list_regions(state, seen);
    for (size_t i = state->listed_regions.count; i--;) {
        uint32_t id = state->listed_regions.items[i];
        state->reviser.tasks[id].refill |= bit_test(lacking, id);
        pathshm_status status = child_is_lacking(lacking, &seen->tree.regions[id])
                                    ? PATHSHM_NO_SPACE
                                    : repair_region(state, seen, id);
        if (status == PATHSHM_NO_MEMORY)
            return false;
        state->lacking_count += (status != PATHSHM_OK) - bit_test(lacking, id);
        (status == PATHSHM_OK ? bit_clear : bit_set)(lacking, id);
        if (status == PATHSHM_OK)
            matrix_stamp(seen, id, state->terrains.version);
    }
    clear_lists(state, seen);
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
    for (uint32_t index = 0; index < shared->layer_count; index++)
        if (!repair_layer(state, &shared->layers[index]))
            return FAIL_MEMORY(error);
    terrains_settle(&state->terrains);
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
    if (state->lacking_count && state->views.matrix_bytes) {
        view_layers_drop(&state->views);
        TRY(repair_profiles(state, error));
    }
    if (state->starting || state->lacking_count)
        return PATHSHM_OK;
    return view_layers_repair(&state->views) ? PATHSHM_OK : FAIL_MEMORY(error);
}
