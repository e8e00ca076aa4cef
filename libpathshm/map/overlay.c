/* Queries never set terrain.private. This goes with the last code that reads it. */
#include "map/terrain.h"

uint8_t overlay_ground(const map_terrain *terrain, pathshm_node node) {
    return atomic_load_explicit(&terrain->ground[node], memory_order_relaxed);
}
