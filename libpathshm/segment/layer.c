#include "segment/layer.h"

#include "base/status.h"

#include <stdio.h>
#include <string.h>

static pathshm_status refuse_profile(const segment *shared, const char *name,
                                     pathshm_error *error) {
    char known[MAX_LAYERS * (PATHSHM_LABEL_MAX + 2)] = "none", *end = known;
    for (uint32_t index = 1; index < shared->layer_count; index++)
        end += sprintf(end, "%s%.*s", index > 1 ? ", " : "", PATHSHM_LABEL_MAX - 1,
                       shared->layers[index].profile->name);
    return FAIL(error, PATHSHM_BAD_ARGUMENT,
                "the cache \"%s\" has no profile named \"%.100s\"; it has %s", shared->name.text,
                name, known);
}

layer view_layer_at(const segment *shared, uint32_t number, uint32_t profile) {
    const uint64_t *part = shared->plan.part;
    char *at =
        (char *)segment_section(shared, SECTION_VIEW_LAYERS) + number * part[SECTION_VIEW_LAYERS];
    layer own = shared->layers[profile];
    own.identity = MAX_LAYERS * (number + 1) + profile;
    own.stamps = NULL;
    own.head = (void *)at;
    own.tree.store.refs = (void *)(at += sizeof *own.head);
    own.lanes = (void *)(at += part[SECTION_REFS]);
    own.ground = (void *)(at + part[SECTION_LANES]);
    return own;
}

bool take_view_layer(const segment *shared, view_id view, uint32_t profile, uint64_t version,
                     layer *taken) {
    uint32_t number =
        atomic_load_explicit(&view_in(shared, view.slot)->layers[profile], memory_order_relaxed);
    if (!number || number * shared->plan.part[SECTION_VIEW_LAYERS] >
                       segment_allocated(shared, SECTION_VIEW_LAYERS))
        return false;
    *taken = view_layer_at(shared, number - 1, profile);
    /* Acquire, with the repairer's store of an even count: the rest is no older. */
    taken->writes = atomic_load_explicit(&taken->head->writes, memory_order_acquire);
    return !(taken->writes & 1) && view.born <= version &&
           atomic_load_explicit(&taken->head->version, memory_order_relaxed) == version &&
           atomic_load_explicit(&taken->head->owner, memory_order_relaxed) ==
               view_layer_owner(view.slot, profile);
}

pathshm_status choose_layer(const segment *shared, const char *profile, const char *view,
                            uint64_t version, bool patches_only, layer_choice *choice,
                            pathshm_error *error) {
    uint32_t index = profile != NULL;
    while (profile && index < shared->layer_count &&
           strncmp(shared->layers[index].profile->name, profile, PATHSHM_LABEL_MAX) != 0)
        index++;
    if (index == shared->layer_count)
        return refuse_profile(shared, profile, error);
    choice->layer = &shared->layers[index];
    choice->view = (view_id){0};
    choice->needs_patches = false;
    choice->view_revision = 0;
    choice->version = version;
    if (!view)
        return PATHSHM_OK;
    view_name name;
    TRY(view_name_from(view, &name, error));
    choice->view = view_find(shared, &name);
    if (!choice->view.born)
        return refuse_view(shared, &name, error);
    /* Acquire, with finish_batch(): the patches are no older. */
    choice->view_revision =
        atomic_load_explicit(&view_in(shared, choice->view.slot)->changed_at, memory_order_acquire);
    choice->needs_patches =
        patches_only || !take_view_layer(shared, choice->view, index, version, &choice->of_view);
    if (!choice->needs_patches)
        choice->layer = &choice->of_view;
    return PATHSHM_OK;
}
