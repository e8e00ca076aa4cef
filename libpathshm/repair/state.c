#include "repair/state.h"

#include "base/bits.h"

static bool layer_work_create(layer_work *work, const segment *shared) {
    size_t regions = shared->tree.facts.regions;
    work->pending = calloc(bit_words(regions), sizeof *work->pending);
    work->touched = calloc(bit_words(shared->map.facts.node_limit), sizeof *work->touched);
    work->tasks = calloc(regions, sizeof *work->tasks);
    return work->pending && work->touched && work->tasks && ARRAY_RESERVE(work->listed, regions);
}

bool repair_state_create(repair_state *state, const segment *shared) {
    *state = (repair_state){.shared = shared,
                            .views = {.terrains = &state->terrains, .store.room = &state->room},
                            .starting = true};
    for (uint32_t index = 0; index < shared->layer_count; index++)
        if (!layer_work_create(&state->work[index], shared))
            return false;
    return terrains_create(&state->terrains, shared);
}

void repair_state_free(repair_state *state) {
    view_layers_free(&state->views);
    terrains_free(&state->terrains);
    room_free(&state->room);
    reviser_free(&state->reviser);
    for (layer_work *work = state->work; work < state->work + MAX_LAYERS; work++) {
        free(work->listed.items);
        free(work->pending);
        free(work->touched);
        free(work->tasks);
    }
    free(state->copy.items);
    *state = (repair_state){0};
}
