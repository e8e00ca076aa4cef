/* The repairer's private terrains: for each profile, the one that its matrices reflect and the one
 * that they will reflect after this pass.
 *
 * Each is that of exactly one version, never a mixture: it follows the queue, or else a list of
 * edits. So a matrix reflects just the version that it is stamped with, and a child that is newer
 * than its parent differs from it only by edits that the parent's stamps show. */
#ifndef PATHSHM_REPAIR_TERRAINS_H
#define PATHSHM_REPAIR_TERRAINS_H

#include "segment/edit_list.h"

typedef enum moment {
    OLD,
    NEW
} moment;

typedef struct layer_terrains {
    _Atomic uint8_t *ground[2], *fences[2]; /* by moment, then by node */
    u32_array changed;                      /* the nodes where the two may differ */
} layer_terrains;

typedef struct terrains {
    const segment *shared;
    uint64_t version; /* of NEW; NO_VERSION until it has one */
    layer_terrains layers[MAX_LAYERS];
    _Atomic uint64_t *weights[2];
    change_array changed_arcs;
    bool has_had_fences, out_of_memory;
    edit_list edits;
} terrains;

/* False if memory ran out. Call terrains_free() in any case. */
bool terrains_create(terrains *ours, const segment *shared);
void terrains_free(terrains *ours);

/* Moves NEW on to a version that has been applied. PATHSHM_BUSY, with nothing changed, if none
 * can be had just now. The first time, OLD becomes the same. */
pathshm_status terrains_advance(terrains *ours, pathshm_error *error);

/* Makes a layer's OLD what its NEW is, but for the weights, which terrains_settle() does. */
void terrains_settle_layer(terrains *ours, uint32_t index);
void terrains_settle(terrains *ours);

static inline map_terrain terrain_at(const terrains *ours, uint32_t index, moment when) {
    return (map_terrain){.map = &ours->shared->map,
                         .ground = ours->layers[index].ground[when],
                         .fences = ours->has_had_fences ? ours->layers[index].fences[when] : NULL,
                         .weights = ours->weights[when]};
}

#endif
