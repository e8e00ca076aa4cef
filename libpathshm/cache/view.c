#include "cache/view.h"

#include "base/checksum.h"
#include "cache/handle.h"
#include "map/state.h"

#include <stdlib.h>
#include <string.h>

pathshm_status view_for_map(const pathshm_view *given, const segment *shared,
                            const pathshm_view **view, pathshm_error *error) {
    *view = given && (given->patches.count || given->avoided.count || given->arcs) ? given : NULL;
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
    table patches;
} patching;

static pathshm_status patch_node(void *context, pathshm_node node, const pathshm_edit *edit) {
    patching *job = context;
    uint32_t patch = table_get(&job->patches, node, table_get(&job->view->patches, node, 0));
    TRY(state_edit(&job->cache->shared->map, node, edit, true, &patch, &job->cache->error));
    return table_put(&job->patches, node, patch) ? PATHSHM_OK : FAIL_MEMORY(&job->cache->error);
}

static uint64_t patch_hash(table_slot slot) {
    return slot.value ? checksum(0, &slot, sizeof slot) : 0;
}

bool view_put(pathshm_view *view, pathshm_node node, uint32_t patch) {
    table_slot old = {node, table_get(&view->patches, node, 0)};
    view->revision += patch_hash((table_slot){node, patch}) - patch_hash(old);
    return table_put(&view->patches, node, patch);
}

static bool adopt_patches(pathshm_view *view, const table *patches) {
    if (!table_reserve(&view->patches, (size_t)view->patches.count + patches->count))
        return false;
    for (uint32_t i = 0; i < patches->capacity; i++)
        if (patches->slots[i].key != TABLE_FREE)
            view_put(view, patches->slots[i].key, patches->slots[i].value);
    return true;
}

static bool adopt_avoided(pathshm_view *view, const pathshm_node *nodes, size_t count) {
    if (!ARRAY_RESERVE(view->avoided, count))
        return false;
    if (count)
        memcpy(view->avoided.items, nodes, count * sizeof *nodes);
    view->avoided.count = count;
    view->avoid_revision = count ? checksum(0, nodes, count * sizeof *nodes) : 0;
    return true;
}

bool view_copy(pathshm_view *copy, const pathshm_view *view) {
    copy->generation = view->generation;
    return adopt_patches(copy, &view->patches) &&
           adopt_avoided(copy, view->avoided.items, view->avoided.count);
}

pathshm_status pathshm_view_apply(pathshm *cache, pathshm_view *view, const pathshm_edit *edits,
                                  size_t count) {
    TRY(handle_enter(cache, view != NULL));
    const pathshm_view *current;
    TRY(view_for_map(view, cache->shared, &current, &cache->error));
    patching job = {.cache = cache, .view = view};
    pathshm_status status =
        visit_edits(&cache->shared->map, edits, count, patch_node, &job, &cache->error);
    if (status == PATHSHM_OK && !adopt_patches(view, &job.patches))
        status = FAIL_MEMORY(&cache->error);
    view->generation = cache->shared->header.generation;
    table_release(&job.patches);
    return status;
}

pathshm_status pathshm_view_avoid(pathshm *cache, pathshm_view *view, const pathshm_node *nodes,
                                  size_t count) {
    TRY(handle_enter(cache, view && (nodes || !count)));
    const pathshm_view *current;
    TRY(view_for_map(view, cache->shared, &current, &cache->error));
    for (size_t i = 0; i < count; i++)
        TRY(graph_check_node(&cache->shared->map, nodes[i], &cache->error));
    view->generation = cache->shared->header.generation;
    return adopt_avoided(view, nodes, count) ? PATHSHM_OK : FAIL_MEMORY(&cache->error);
}

void pathshm_view_clear(pathshm_view *view) {
    if (!view)
        return;
    table_release(&view->patches);
    free(view->avoided.items);
    *view = (pathshm_view){0};
}

void pathshm_view_destroy(pathshm_view *view) {
    pathshm_view_clear(view);
    free(view);
}
