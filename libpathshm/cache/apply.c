#include "cache/apply.h"

#include "cache/arc_edits.h"
#include "cache/editors.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BATCH_SIZE = offsetof(pathshm_batch, mark) + 2 * sizeof(uint64_t)
};

typedef struct editing_nodes {
    batch *gathered;
    bool in_view;
    uint32_t view;
} editing_nodes;

static pathshm_status edit_node(void *context, pathshm_node node, const pathshm_edit *edit) {
    const editing_nodes *job = context;
    change *item;
    TRY(job->in_view
            ? batch_patch_of(job->gathered, job->view, node, &item)
            : batch_item_of(job->gathered, (change){.kind = ITEM_STATE, .node = node}, &item));
    uint32_t state = (uint32_t)item->value;
    TRY(state_edit(&job->gathered->shared->map, node, edit, job->in_view, &state,
                   job->gathered->error));
    item->value = state;
    return PATHSHM_OK;
}

pathshm_status open_view(batch *gathered, const char *text, uint32_t *view) {
    view_name name;
    change *existence;
    TRY(view_name_from(text, &name, gathered->error));
    TRY(batch_view_of(gathered, &name, view, &existence));
    return existence->value ? PATHSHM_OK : refuse_view(gathered->shared, &name, gathered->error);
}

pathshm_status gather_edits(batch *gathered, const void *context) {
    const pathshm_batch *given = context;
    editing_nodes job = {gathered, given->named_view != NULL, 0};
    if (job.in_view && given->arc_edit_count)
        return FAIL(gathered->error, PATHSHM_BAD_ARGUMENT,
                    "a view holds edits of nodes only; arcs and fences are the same for everyone");
    if (job.in_view)
        TRY(open_view(gathered, given->named_view, &job.view));
    TRY(visit_edits(&gathered->shared->map, given->edits, given->edit_count, edit_node, &job,
                    gathered->error));
    return gather_arc_edits(gathered, given->arc_edits, given->arc_edit_count);
}

void pathshm_batch_init(pathshm_batch *given, size_t size) {
    init_options(given, size, &(pathshm_batch)PATHSHM_BATCH_INIT, sizeof *given);
}

pathshm_status adopt_batch(pathshm_batch *ours, const pathshm_batch *given, pathshm_error *error) {
    *ours = (pathshm_batch)PATHSHM_BATCH_INIT;
    TRY(adopt_options(ours, sizeof *ours, FIRST_BATCH_SIZE, given, error));
    if (ours->flags & ~(uint32_t)PATHSHM_BATCH_ONCE)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the batch has an unknown flag");
    return PATHSHM_OK;
}

pathshm_status pathshm_apply_batch(pathshm *cache, const pathshm_batch *given, uint64_t *version) {
    pathshm_batch ours;
    TRY(handle_enter(cache, given != NULL));
    TRY(adopt_batch(&ours, given, &cache->error));
    conditions required = {ours.generation,
                           ours.version,
                           {ours.mark[0], ours.mark[1]},
                           .once = ours.flags & PATHSHM_BATCH_ONCE};
    return edit_cache(cache, required, gather_edits, &ours, version);
}

pathshm_status pathshm_apply(pathshm *cache, const pathshm_edit *edits, size_t count,
                             uint64_t *version) {
    pathshm_batch given = {.edits = edits, .edit_count = count};
    return edit_cache(cache, NO_CONDITIONS, gather_edits, &given, version);
}

static pathshm_status gather_creation(batch *gathered, const void *text) {
    view_name name;
    uint32_t view;
    change *existence;
    TRY(view_name_from(text, &name, gathered->error));
    TRY(batch_view_of(gathered, &name, &view, &existence));
    if (existence->value)
        return FAIL(gathered->error, PATHSHM_EXISTS,
                    "the cache \"%s\" has a view named \"%s\" already", gathered->shared->name.text,
                    name.text);
    existence->value = 1;
    return PATHSHM_OK;
}

pathshm_status pathshm_named_view_create(pathshm *cache, const char *name) {
    return edit_cache(cache, NO_CONDITIONS, gather_creation, name, NULL);
}

static pathshm_status gather_destruction(batch *gathered, const void *text) {
    uint32_t view;
    TRY(open_view(gathered, text, &view));
    batch_drop_view(gathered, view);
    return PATHSHM_OK;
}

pathshm_status pathshm_named_view_destroy(pathshm *cache, const char *name) {
    return edit_cache(cache, NO_CONDITIONS, gather_destruction, name, NULL);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

pathshm_status pathshm_named_view_list(pathshm *cache,
                                       void (*visit)(const char *name, void *context),
                                       void *context) {
    TRY(handle_enter(cache, visit != NULL));
    uint32_t slots = view_slots(cache->shared), count = 0;
    view_name *names = calloc(slots + 1, sizeof *names);
    if (!names)
        return FAIL_MEMORY(&cache->error);
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint64_t born = view_in(cache->shared, slot)->born;
        count += born && view_name_at(cache->shared, slot, born, &names[count]);
    }
    qsort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++)
        visit(names[i].text, context);
    free(names);
    return PATHSHM_OK;
}
