#include "cache/view.h"

#include "base/checksum.h"
#include "cache/handle.h"
#include "map/state.h"

#include <stdlib.h>

pathshm_status view_for_map(const pathshm_view *given, const segment *shared,
                            const pathshm_view **view, pathshm_error *error) {
    *view = given && given->patches.count ? given : NULL;
    if (*view && given->generation != shared->header.generation)
        return FAIL(error, PATHSHM_GONE,
                    "the view holds edits to another map, or to one that was replaced; clear it");
    return PATHSHM_OK;
}

pathshm_status pathshm_view_create(pathshm *cache, pathshm_view **view) {
    TRY(handle_enter(cache, view != NULL));
    *view = calloc(1, sizeof **view);
    return *view ? PATHSHM_OK : FAIL_MEMORY(&cache->error);
}

/* A batch is gathered aside, so that an error leaves the view as it was. */
typedef struct patching {
    pathshm *cache;
    const pathshm_view *view;
    table patches, regions;
    validity spoils;
    bool out_of_memory;
} patching;

static void spoil_regions(void *context, pathshm_node node) {
    patching *job = context;
    const region_tree *tree = &job->cache->shared->tree;
    for (uint32_t id = home_region(tree, node);
         id != NO_REGION && table_get(&job->regions, id, MATRIX_EXACT) < job->spoils;
         id = tree->regions[id].parent)
        job->out_of_memory |= !table_put(&job->regions, id, job->spoils);
}

static pathshm_status patch_node(void *context, pathshm_node node, const pathshm_edit *edit) {
    patching *job = context;
    const graph *map = &job->cache->shared->map;
    uint32_t patch = table_get(&job->patches, node, table_get(&job->view->patches, node, 0));
    TRY(state_edit(map, node, edit, &patch, &job->cache->error));
    if (edit->action == PATHSHM_BLOCK || edit->action == PATHSHM_UNBLOCK)
        patch |= PATCH_SETS_BLOCK;
    /* Any cost or unblock counts as a drop, since the shared state may rise past it later. */
    bool drops = edit->action == PATHSHM_UNBLOCK || edit->action == PATHSHM_SET_COST;
    job->spoils = drops ? MATRIX_INVALID : MATRIX_LOWER_BOUND;
    visit_neighbourhood(map, node, spoil_regions, job);
    if (job->out_of_memory || !table_put(&job->patches, node, patch))
        return FAIL_MEMORY(&job->cache->error);
    return PATHSHM_OK;
}

static uint64_t patch_hash(table_slot slot) {
    return slot.value ? checksum(0, &slot, sizeof slot) : 0;
}

static pathshm_status adopt_batch(pathshm_view *view, const patching *job) {
    if (!table_reserve(&view->patches, (size_t)view->patches.count + job->patches.count) ||
        !table_reserve(&view->regions, (size_t)view->regions.count + job->regions.count))
        return FAIL_MEMORY(&job->cache->error);
    for (uint32_t i = 0; i < job->patches.capacity; i++) {
        table_slot slot = job->patches.slots[i];
        if (slot.key == TABLE_FREE)
            continue;
        table_slot old = {slot.key, table_get(&view->patches, slot.key, 0)};
        view->revision += patch_hash(slot) - patch_hash(old);
        table_put(&view->patches, slot.key, slot.value);
    }
    for (uint32_t i = 0; i < job->regions.capacity; i++) {
        table_slot slot = job->regions.slots[i];
        if (slot.key != TABLE_FREE &&
            slot.value > table_get(&view->regions, slot.key, MATRIX_EXACT))
            table_put(&view->regions, slot.key, slot.value);
    }
    view->generation = job->cache->shared->header.generation;
    return PATHSHM_OK;
}

pathshm_status pathshm_view_apply(pathshm *cache, pathshm_view *view, const pathshm_edit *edits,
                                  size_t count) {
    TRY(handle_enter(cache, view != NULL));
    const pathshm_view *current;
    TRY(view_for_map(view, cache->shared, &current, &cache->error));
    patching job = {.cache = cache, .view = view};
    pathshm_status status =
        visit_edits(&cache->shared->map, edits, count, patch_node, &job, &cache->error);
    if (status == PATHSHM_OK)
        status = adopt_batch(view, &job);
    table_release(&job.patches);
    table_release(&job.regions);
    return status;
}

void pathshm_view_clear(pathshm_view *view) {
    if (!view)
        return;
    table_release(&view->patches);
    table_release(&view->regions);
    view->revision = 0;
}

void pathshm_view_destroy(pathshm_view *view) {
    pathshm_view_clear(view);
    free(view);
}
