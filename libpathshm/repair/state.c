#include "repair/state.h"

#include "base/bits.h"

bool repair_state_create(repair_state *state, const segment *shared) {
    size_t regions = shared->tree.facts.regions;
    *state = (repair_state){
        .shared = shared,
        .views = {.terrains = &state->terrains, .room = &state->room},
        .starting = true,
        .touched = calloc(bit_words(shared->map.facts.node_limit), sizeof *state->touched),
        .listed = calloc(bit_words(regions), sizeof *state->listed),
        .reviser.tasks = calloc(regions, sizeof(region_task))};
    state->reviser.touched = state->touched;
    for (uint32_t index = 0; index < shared->layer_count; index++)
        if (!(state->lacking[index] = calloc(bit_words(regions), sizeof(uint64_t))))
            return false;
    return state->touched && state->listed && state->reviser.tasks &&
           ARRAY_RESERVE(state->listed_regions, regions) &&
           terrains_create(&state->terrains, shared);
}

void repair_state_free(repair_state *state) {
    view_layers_free(&state->views);
    terrains_free(&state->terrains);
    room_free(&state->room);
    free(state->reviser.tasks);
    reviser_free(&state->reviser);
    free(state->touched);
    free(state->listed);
    free(state->listed_regions.items);
    for (size_t index = 0; index < MAX_LAYERS; index++)
        free(state->lacking[index]);
    free(state->copy.items);
    *state = (repair_state){0};
}
