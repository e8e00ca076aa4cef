#include "repair/terrains.h"

#include "base/status.h"
#include "map/profile.h"
#include "segment/editing.h"

#include <stdlib.h>

#define LISTING_SECONDS 0.1

bool terrains_create(terrains *ours, const segment *shared) {
    size_t cells = shared->map.facts.node_limit;
    bool made = true;
    *ours = (terrains){.shared = shared, .version = NO_VERSION};
    for (moment when = OLD; when <= NEW; when++) {
        ours->weights[when] = calloc(shared->map.facts.arc_count + 1, sizeof **ours->weights);
        made &= ours->weights[when] != NULL;
        for (layer_terrains *next = ours->layers; next < ours->layers + shared->layer_count; next++)
            made &=
                (next->ground[when] = calloc(cells, 1)) && (next->fences[when] = calloc(cells, 1));
    }
    return made;
}

void terrains_free(terrains *ours) {
    for (layer_terrains *next = ours->layers; next < ours->layers + MAX_LAYERS; next++) {
        for (moment when = OLD; when <= NEW; when++) {
            free(next->ground[when]);
            free(next->fences[when]);
        }
        free(next->changed.items);
    }
    free(ours->weights[OLD]);
    free(ours->weights[NEW]);
    free(ours->changed_arcs.items);
    edit_list_free(&ours->edits);
    *ours = (terrains){0};
}

static uint8_t get(const _Atomic uint8_t *byte) {
    return atomic_load_explicit(byte, memory_order_relaxed);
}

/* Leaves pages of zeros untouched. */
static bool put(_Atomic uint8_t *byte, uint8_t value) {
    bool differs = get(byte) != value;
    if (differs)
        atomic_store_explicit(byte, value, memory_order_relaxed);
    return differs;
}

static void set_cell(terrains *ours, layer_terrains *seen, _Atomic uint8_t *bytes[2],
                     pathshm_node node, uint8_t value) {
    if (!put(&bytes[NEW][node], value))
        return;
    if (ours->version == NO_VERSION)
        put(&bytes[OLD][node], value);
    else
        ours->out_of_memory |= !ARRAY_PUSH(seen->changed, node);
}

static void follow(terrains *ours, change next) {
    layer_terrains *plain = ours->layers;
    if (next.kind == ITEM_STATE) {
        set_cell(ours, plain, plain->ground, next.node, state_ground((uint32_t)next.value));
    } else if (next.kind == ITEM_FENCES) {
        set_cell(ours, plain, plain->fences, next.node, (uint8_t)next.value);
        ours->has_had_fences |= next.value != 0;
    } else if (next.kind == ITEM_WEIGHT && ours->weights[NEW][next.other] != next.value) {
        atomic_store_explicit(&ours->weights[NEW][next.other], next.value, memory_order_relaxed);
        if (ours->version == NO_VERSION)
            atomic_store_explicit(&ours->weights[OLD][next.other], next.value,
                                  memory_order_relaxed);
        else
            ours->out_of_memory |= !ARRAY_PUSH(ours->changed_arcs, next);
    }
}

static void derive_position(terrains *ours, uint32_t index, pathshm_node node) {
    const graph *map = &ours->shared->map;
    const pathshm_profile *profile = ours->shared->layers[index].profile;
    layer_terrains *plain = ours->layers, *seen = &ours->layers[index];
    if (!graph_has(map, node))
        return;
    set_cell(ours, seen, seen->ground, node,
             profile_ground_in(map, profile, node, plain->ground[NEW]));
    if (ours->has_had_fences)
        set_cell(ours, seen, seen->fences, node,
                 profile_fences_in(map, profile, node, plain->fences[NEW]));
}

static void derive_layer(terrains *ours, uint32_t index) {
    const graph *map = &ours->shared->map;
    const u32_array *changed = &ours->layers->changed;
    for (pathshm_node node = 0; ours->version == NO_VERSION && node < map->facts.node_limit; node++)
        derive_position(ours, index, node);
    for (size_t i = 0; i < changed->count; i++) {
        node_box positions =
            positions_over(map, ours->shared->layers[index].profile, changed->items[i]);
        if (i && changed->items[i] == changed->items[i - 1] + 1)
            positions = last_column(positions);
        FOR_EACH_IN_BOX(node, map, positions) {
            derive_position(ours, index, node);
        }
    }
}

static void drop_undone(terrains *ours) {
    layer_terrains *seen = ours->layers;
    size_t kept = 0;
    for (size_t i = 0; i < seen->changed.count; i++) {
        pathshm_node node = seen->changed.items[kept] = seen->changed.items[i];
        kept += get(&seen->ground[OLD][node]) != get(&seen->ground[NEW][node]) ||
                get(&seen->fences[OLD][node]) != get(&seen->fences[NEW][node]);
    }
    seen->changed.count = kept;
    kept = 0;
    for (size_t i = 0; i < ours->changed_arcs.count; i++) {
        change arc = ours->changed_arcs.items[kept] = ours->changed_arcs.items[i];
        kept += ours->weights[OLD][arc.other] != ours->weights[NEW][arc.other];
    }
    ours->changed_arcs.count = kept;
}

/* A list may reach into a batch whose regions are not stamped yet. Repairing those would put new
 * matrices under parents that still pass as exact. */
static pathshm_status start_over(terrains *ours, pathshm_error *error) {
    const segment *shared = ours->shared;
    const graph *map = &shared->map;
    TRY(edit_list_take(shared, LISTING_SECONDS, &ours->edits, error));
    if (ours->edits.version > applied_version(shared))
        return PATHSHM_BUSY;
    if (ours->version != NO_VERSION)
        SHARED_COUNT(&shared->control->queue_laps, 1);
    for (pathshm_node node = 0; node < map->facts.node_limit; node++)
        for (change item = {.node = node}; graph_has(map, node) && item.kind != ITEM_NONE;
             item = next_item(map, item)) {
            item.value = item_as_built(shared, item);
            follow(ours, item);
        }
    return PATHSHM_OK;
}

pathshm_status terrains_advance(terrains *ours, pathshm_error *error) {
    const segment *shared = ours->shared;
    edit_list *edits = &ours->edits;
    edits->version = applied_version(shared);
    edits->changes.count = 0;
    if (ours->version == NO_VERSION ||
        !changes_copy(shared, ours->version, edits->version, &edits->changes))
        TRY(start_over(ours, error));
    for (size_t i = 0; i < edits->changes.count; i++)
        follow(ours, edits->changes.items[i]);
    drop_undone(ours);
    for (uint32_t index = 1; index < shared->layer_count; index++)
        derive_layer(ours, index);
    ours->version = edits->version;
    return ours->out_of_memory ? FAIL_MEMORY(error) : PATHSHM_OK;
}

void terrains_settle_layer(terrains *ours, uint32_t index) {
    layer_terrains *seen = &ours->layers[index];
    for (size_t i = 0; i < seen->changed.count; i++) {
        pathshm_node node = seen->changed.items[i];
        put(&seen->ground[OLD][node], get(&seen->ground[NEW][node]));
        put(&seen->fences[OLD][node], get(&seen->fences[NEW][node]));
    }
    seen->changed.count = 0;
}

void terrains_settle(terrains *ours) {
    for (size_t i = 0; i < ours->changed_arcs.count; i++) {
        uint32_t id = ours->changed_arcs.items[i].other;
        atomic_store_explicit(&ours->weights[OLD][id], ours->weights[NEW][id],
                              memory_order_relaxed);
    }
    ours->changed_arcs.count = 0;
}
