#include "support/team.h"

#include <stdlib.h>

team team_create(const char *name, const world *model, pathshm *cache) {
    ASSERT_DONE(pathshm_named_view_create(cache, name), pathshm_last_error(cache));
    return (team){name, calloc(model->count, sizeof(spot)), calloc(model->count, sizeof(bool))};
}

void team_free(team *side) {
    free(side->patches);
    free(side->sets_block);
}

void team_edit_randomly(team *side, const world *model, pathshm *cache, rng *random) {
    pathshm_node node = world_random_node(model, random);
    spot *patch = &side->patches[node];
    pathshm_edit edit = {(uint16_t)(PATHSHM_BLOCK + rng_below(random, 4)),
                         (uint16_t)(1 + rng_below(random, 5)), node, 0, 0};
    if (!world_is_open(model, node) && rng_below(random, 2))
        edit.action = PATHSHM_UNBLOCK;
    if (patch->covers)
        edit.action = PATHSHM_UNCOVER;
    if (edit.action == PATHSHM_SET_COST) {
        patch->cost = edit.value;
    } else if (edit.action >= PATHSHM_COVER) {
        patch->covers = edit.action == PATHSHM_COVER;
    } else {
        patch->blocked = edit.action == PATHSHM_BLOCK;
        side->sets_block[node] = true;
    }
    pathshm_batch edits = PATHSHM_BATCH_INIT;
    edits.edits = &edit;
    edits.edit_count = 1;
    edits.named_view = side->name;
    ASSERT_DONE(pathshm_apply_batch(cache, &edits, NULL), pathshm_last_error(cache));
}

world world_seen_in(const world *model, const team *side, const pathshm_profile *profile) {
    world patched = world_copy(model);
    for (pathshm_node node = 0; side && node < model->count; node++) {
        spot *at = &patched.spots[node], patch = side->patches[node];
        at->blocked = side->sets_block[node] ? patch.blocked : at->blocked;
        at->cost = patch.cost ? patch.cost : at->cost;
        at->covers += patch.covers;
    }
    if (!profile)
        return patched;
    world seen = world_seen_by(&patched, profile);
    world_free(&patched);
    return seen;
}
