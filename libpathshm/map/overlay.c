#include "map/overlay.h"

#include "map/state.h"

uint8_t overlay_ground(const map_terrain *terrain, pathshm_node node) {
    const overlay *private = terrain->private;
    if (private->avoided && table_get(private->avoided, node, 0))
        return 0;
    uint32_t patch = private->patches ? table_get(private->patches, node, 0) : 0;
    if (!patch && node != private->opened)
        return atomic_load_explicit(&terrain->ground[node], memory_order_relaxed);
    const _Atomic uint32_t *shared = &private->states[graph_index(terrain->map, node)];
    uint32_t state = state_patched(atomic_load_explicit(shared, memory_order_relaxed), patch);
    return node == private->opened ? (uint8_t)state : state_ground(state);
}
