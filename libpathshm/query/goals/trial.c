#include "query/goals/trial.h"

#include "base/checksum.h"
#include "cache/apply.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "map/state.h"

#include <stdlib.h>

typedef struct trying {
    trial *made;
    const query_context *query;
    const graph *map;
    batch gathered;
    uint32_t named_view; /* the query's, if it has one, among the batch's */
} trying;

/* ---- Nodes */

/* The edit may lie beneath the query's views, so the patch is the whole state that results. */
static pathshm_status patch_node(trying *job, pathshm_node node) {
    const pathshm_view *own = job->query->options.view;
    change *item;
    TRY(batch_item_of(&job->gathered, (change){.kind = ITEM_STATE, .node = node}, &item));
    uint32_t state = (uint32_t)item->value;
    if (job->query->options.named_view) {
        TRY(batch_patch_of(&job->gathered, job->named_view, node, &item));
        state = state_patched(state, (uint32_t)item->value);
    }
    if (own)
        state = state_patched(state, table_get(&own->patches, node, 0));
    return view_put(&job->made->view, node, patch_to_state(state)) ? PATHSHM_OK
                                                                   : FAIL_MEMORY(job->query->error);
}

/* ---- Arcs */

static _Atomic uint8_t *copy_fences(const trying *job, const layer *seen) {
    const map_terrain live = layer_terrain(job->query->shared, seen);
    _Atomic uint8_t *copy = calloc(job->map->facts.node_limit, sizeof *copy);
    for (pathshm_node node = 0; copy && live.fences && node < job->map->facts.node_limit; node++)
        atomic_init(&copy[node], fences_at(&live, node));
    return copy;
}

static bool set_fences(const trying *job, change fences) {
    private_arcs *arcs = &job->made->arcs;
    const layer *seen = job->query->layer;
    if (!arcs->fences) {
        arcs->cell_fences = copy_fences(job, job->query->shared->layers);
        arcs->fences = seen->profile_index ? copy_fences(job, seen) : arcs->cell_fences;
        arcs->lanes = calloc(lane_words(job->map), sizeof *arcs->lanes);
    }
    if (!arcs->cell_fences || !arcs->fences || !arcs->lanes)
        return false;
    arcs->cell_fences[fences.node] = (uint8_t)fences.value;
    node_box over = positions_over(job->map, seen->profile, fences.node);
    FOR_EACH_IN_BOX(position, job->map, over) {
        if (!graph_has(job->map, position))
            continue;
        arcs->fences[position] =
            profile_fences_in(job->map, seen->profile, position, arcs->cell_fences);
        if (!ARRAY_PUSH(arcs->ends, position))
            return false;
    }
    return true;
}

static bool set_weight(const trying *job, change weight) {
    private_arcs *arcs = &job->made->arcs;
    const uint32_t count = job->map->facts.arc_count;
    if (!arcs->weights) {
        if (!(arcs->weights = malloc(count * sizeof *arcs->weights)))
            return false;
        for (uint32_t id = 0; id < count; id++)
            atomic_init(&arcs->weights[id], arc_weight(&job->query->terrain, id));
    }
    arcs->weights[weight.other] = weight.value;
    arcs->undercut |= weight.value < built_weight(job->map, weight.other);
    return ARRAY_PUSH(arcs->ends, weight.node) &&
           ARRAY_PUSH(arcs->ends, job->map->arcs[FORWARD][weight.other].node);
}

static pathshm_status set_arcs(const trying *job, batch_item item) {
    pathshm_view *view = &job->made->view;
    const bool is_fence = item.now.kind == ITEM_FENCES;
    const uint64_t facts[] = {item.now.kind, item.now.node, item.now.other, item.now.value,
                              item.before};
    view->arcs = &job->made->arcs;
    view->revision += checksum(0, facts, sizeof facts);
    job->made->arcs.drops |=
        is_fence ? item.before & ~item.now.value : item.now.value < item.before;
    return (is_fence ? set_fences : set_weight)(job, item.now) ? PATHSHM_OK
                                                               : FAIL_MEMORY(job->query->error);
}

/* ---- The batch */

static pathshm_status try_batch(trying *job, const pathshm_batch *given) {
    const pathshm_options *options = &job->query->options;
    if (options->view && !view_copy(&job->made->view, options->view))
        return FAIL_MEMORY(job->query->error);
    job->made->view.generation = job->query->shared->header.generation;
    TRY(gather_edits(&job->gathered, given));
    const size_t count = job->gathered.items.count;
    if (options->named_view)
        TRY(open_view(&job->gathered, options->named_view, &job->named_view));
    for (size_t i = 0; i < count; i++) {
        const batch_item item = job->gathered.items.items[i];
        const bool is_arc = item.now.kind == ITEM_FENCES || item.now.kind == ITEM_WEIGHT;
        if (item.now.value != item.before)
            TRY(is_arc ? set_arcs(job, item) : patch_node(job, item.now.node));
    }
    return PATHSHM_OK;
}

pathshm_status trial_make(trial *made, const query_context *query, const pathshm_batch *given) {
    trying job = {made, query, &query->shared->map,
                  .gathered = {.shared = query->shared, .error = query->error}};
    pathshm_status status = try_batch(&job, given);
    batch_free(&job.gathered);
    return status;
}

void trial_free(trial *made) {
    pathshm_view_clear(&made->view);
    if (made->arcs.fences != made->arcs.cell_fences)
        free((void *)made->arcs.fences);
    free((void *)made->arcs.cell_fences);
    free((void *)made->arcs.lanes);
    free((void *)made->arcs.weights);
    free(made->arcs.ends.items);
}
