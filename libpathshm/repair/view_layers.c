#include "repair/view_layers.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/status.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "segment/layer.h"
#include "segment/lock.h"

typedef struct kept_layer {
    view_id view; /* none if the number is free */
    uint32_t profile;
    uint64_t version; /* of its ground and of `regions`; NO_VERSION if it has none yet */
    table values;     /* that its ground was made from */
    view_regions regions;
} kept_layer;

typedef struct keeping {
    view_layers *views;
    const segment *shared;
    kept_layer *kept;
    view_matrices made;
} keeping;

static keeping keeping_of(view_layers *views, size_t number) {
    const segment *shared = views->terrains->shared;
    kept_layer *kept = &views->kept.items[number];
    view_matrices made = {.store = &views->store,
                          .regions = kept->regions,
                          .layer = view_layer_at(shared, (uint32_t)number, kept->profile),
                          .under = &shared->layers[kept->profile]};
    made.terrain = made.under_terrain = terrain_at(views->terrains, kept->profile, NEW);
    made.terrain.ground = made.layer.ground;
    return (keeping){views, shared, kept, made};
}

static bool is_overtaken(const view_layers *views) {
    return committed_by_now(views->terrains->shared) != views->terrains->version;
}

/* ---- Coming and going */

static void take_out_of_use(view_layer *head) {
    if (!(head->writes & 1))
        SHARED_STORE(&head->writes, head->writes + 1, memory_order_relaxed);
    /* Release, with choice_holds(): whoever reads what is written next sees the count move. */
    atomic_thread_fence(memory_order_release);
}

static void start_afresh(const keeping *job) {
    take_out_of_use(job->made.layer.head);
    view_matrices_forget(&job->made);
    table_release(&job->kept->values);
    job->kept->version = NO_VERSION;
}

static void drop_layer(view_layers *views, size_t number) {
    keeping job = keeping_of(views, number);
    if (!job.kept->view.born)
        return;
    start_afresh(&job);
    SHARED_STORE(&view_in(job.shared, job.kept->view.slot)->layers[job.kept->profile], 0,
                 memory_order_relaxed);
    job.kept->view = (view_id){0};
}

void view_layers_drop(view_layers *views) {
    const segment *shared = views->terrains->shared;
    uint64_t count =
        segment_allocated(shared, SECTION_VIEW_LAYERS) / shared->plan.part[SECTION_VIEW_LAYERS];
    if (count)
        SHARED_STORE(&shared->control->views_repaired, 0, memory_order_relaxed);
    for (size_t number = 0; number < views->kept.count; number++)
        drop_layer(views, number);
    for (uint32_t number = 0; number < count; number++)
        take_out_of_use(view_layer_at(shared, number, 0).head);
}

void view_layers_free(view_layers *views) {
    for (size_t number = 0; number < views->kept.count; number++) {
        table_release(&views->kept.items[number].values);
        view_regions_free(&views->kept.items[number].regions);
    }
    free(views->kept.items);
    table_release(&views->values);
    view_store_free(&views->store);
}

/* Of the layers themselves, without their matrices. */
static uint64_t layer_bytes(const view_layers *views) {
    return views->kept.count * views->terrains->shared->plan.part[SECTION_VIEW_LAYERS];
}

static uint64_t bytes_used(const view_layers *views) {
    return layer_bytes(views) + views->store.bytes;
}

/* The number of the view's layer for a profile, or the count of all if it has none. */
static size_t find_layer(const view_layers *views, view_id view, uint32_t profile) {
    size_t number = (size_t)view_in(views->terrains->shared, view.slot)->layers[profile] - 1;
    const kept_layer *kept = number < views->kept.count ? &views->kept.items[number] : NULL;
    return kept && kept->view.slot == view.slot && kept->view.born == view.born &&
                   kept->profile == profile
               ? number
               : views->kept.count;
}

static pathshm_status add_layer(view_layers *views, view_id view, uint32_t profile,
                                size_t *number) {
    const segment *shared = views->terrains->shared;
    uint64_t part = shared->plan.part[SECTION_VIEW_LAYERS];
    if (!view_store_follow(&views->store, &shared->layers[profile]))
        return PATHSHM_NO_MEMORY;
    for (*number = 0; *number < views->kept.count && views->kept.items[*number].view.born;)
        ++*number;
    if (*number == views->kept.count) {
        if (bytes_used(views) + part > shared->header.view_bytes_cap ||
            segment_grow(shared, SECTION_VIEW_LAYERS, (*number + 1) * part))
            return PATHSHM_NO_SPACE;
        kept_layer fresh = {0};
        if (!view_regions_create(&fresh.regions, &shared->tree) ||
            !ARRAY_PUSH(views->kept, fresh)) {
            view_regions_free(&fresh.regions);
            return PATHSHM_NO_MEMORY;
        }
    }
    kept_layer *kept = &views->kept.items[*number];
    kept->view = view;
    kept->profile = profile;
    kept->version = NO_VERSION;
    take_out_of_use(view_layer_at(shared, (uint32_t)*number, profile).head);
    SHARED_STORE(&view_in(shared, view.slot)->layers[profile], (uint16_t)(*number + 1),
                 memory_order_relaxed);
    return PATHSHM_OK;
}

/* ---- Ground */

static uint8_t plain_value(const view_layers *views, pathshm_node cell) {
    return atomic_load_explicit(&views->terrains->layers->ground[NEW][cell], memory_order_relaxed);
}

/* A state or a patch may be newer than the version. That is put right with the next, since every
 * patched cell is looked at each time; a shared edit under a patch need not stamp anything. */
static bool read_values(view_layers *views, view_id view, bool *has_patches) {
    const segment *shared = views->terrains->shared;
    table_clear(&views->values);
    *has_patches = false;
    for (patch_walk walk = patches_of(shared, view.slot); next_patch(&walk); *has_patches = true) {
        pathshm_node cell = walk.patch.node;
        uint64_t state = item_now(shared, (change){.kind = ITEM_STATE, .node = cell});
        uint8_t value = state_ground(state_patched((uint32_t)state, (uint32_t)walk.patch.value));
        if (value != plain_value(views, cell) && !table_put(&views->values, cell, value + 1u))
            return false;
    }
    return true;
}

static uint8_t value_in_view(const void *context, pathshm_node cell) {
    const view_layers *views = context;
    return (uint8_t)(table_get(&views->values, cell, plain_value(views, cell) + 1u) - 1);
}

static void derive_position(void *context, pathshm_node node) {
    keeping *job = context;
    const graph *map = &job->shared->map;
    if (!graph_has(map, node))
        return;
    uint8_t ground = profile_ground(map, job->made.layer.profile, node, value_in_view, job->views);
    if (ground != ground_at(&job->made.terrain, node)) {
        SHARED_STORE(&job->made.layer.ground[node], ground, memory_order_relaxed);
        view_matrices_mark_node(&job->made, node);
    }
    lanes_update(job->made.layer.lanes, &job->made.terrain, node);
}

/* Over the cells that `one` has, and `other` lacks or has otherwise. */
static void derive_differences(keeping *job, const table *one, const table *other) {
    for (uint32_t i = 0; i < one->capacity; i++) {
        table_slot slot = one->slots[i];
        if (slot.key == TABLE_FREE || table_get(other, slot.key, 0) == slot.value)
            continue;
        node_box positions = positions_over(&job->shared->map, job->made.layer.profile, slot.key);
        FOR_EACH_IN_BOX(node, &job->shared->map, positions) {
            derive_position(job, node);
        }
    }
}

static void copy_words(void *to, const void *from, size_t bytes) {
    CRASH_POINT();
    for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
        atomic_store_explicit(
            (_Atomic uint64_t *)to + i,
            atomic_load_explicit((const _Atomic uint64_t *)from + i, memory_order_relaxed),
            memory_order_relaxed);
}

static pathshm_status follow_ground(keeping *job) {
    const segment *shared = job->shared;
    const layer *under = job->made.under;
    kept_layer *kept = job->kept;
    const table *values = &job->views->values;
    uint64_t version = job->views->terrains->version;
    if (kept->version != NO_VERSION &&
        visit_changed_nodes(shared, under, kept->version, version, derive_position, job)) {
        view_matrices_mark_since(&job->made, kept->version);
    } else {
        start_afresh(job);
        copy_words(job->made.layer.ground, under->ground, shared->plan.part[SECTION_GROUND]);
        copy_words(job->made.layer.lanes, under->lanes, shared->plan.part[SECTION_LANES]);
        copy_words(job->made.layer.tree.store.refs, under->tree.store.refs,
                   shared->plan.part[SECTION_REFS]);
        if (is_overtaken(job->views))
            return PATHSHM_BUSY;
    }
    derive_differences(job, &kept->values, values);
    derive_differences(job, values, &kept->values);
    kept->version = version;
    table_clear(&kept->values);
    for (uint32_t i = 0; i < values->capacity; i++)
        if (values->slots[i].key != TABLE_FREE &&
            !table_put(&kept->values, values->slots[i].key, values->slots[i].value))
            return PATHSHM_NO_MEMORY;
    return PATHSHM_OK;
}

/* PATHSHM_BUSY if it stopped for an edit. */
static pathshm_status catch_up(view_layers *views, size_t number) {
    keeping job = keeping_of(views, number);
    view_layer *head = job.made.layer.head;
    if (!(head->writes & 1) && head->version == views->terrains->version)
        return PATHSHM_OK;
    take_out_of_use(head);
    TRY(follow_ground(&job));
    const uint64_t *dirty = job.kept->regions.dirty;
    for (size_t word = bit_words(job.shared->tree.facts.regions); word--;)
        while (dirty[word]) {
            if (is_overtaken(views))
                return PATHSHM_BUSY;
            uint32_t id = (uint32_t)(word * 64 + 63) - (uint32_t)__builtin_clzll(dirty[word]);
            TRY(view_matrices_make(&job.made, id,
                                   job.shared->header.view_bytes_cap - layer_bytes(views)));
        }
    ASSERT(head->writes & 1);
    SHARED_STORE(&head->version, job.kept->version, memory_order_relaxed);
    SHARED_STORE(&head->owner, view_layer_owner(job.kept->view.slot, job.kept->profile),
                 memory_order_relaxed);
    /* Release, with take_view_layer(). */
    SHARED_STORE(&head->writes, head->writes + 1, memory_order_release);
    return PATHSHM_OK;
}

/* ---- All of them */

typedef struct tally {
    uint64_t with_room, without;
} tally;

/* A view without patches needs no layer. Once one has had no room, no more are begun. */
static pathshm_status repair_view(view_layers *views, view_id view, uint32_t profile,
                                  tally *counts) {
    size_t number = find_layer(views, view, profile);
    bool has_patches, has_layer = number < views->kept.count;
    if (!read_values(views, view, &has_patches))
        return PATHSHM_NO_MEMORY;
    pathshm_status status = has_layer ? PATHSHM_OK
                            : counts->without || !has_patches
                                ? PATHSHM_NO_SPACE
                                : add_layer(views, view, profile, &number);
    if (status == PATHSHM_OK && (status = catch_up(views, number)) == PATHSHM_NO_SPACE)
        drop_layer(views, number);
    counts->with_room += status == PATHSHM_OK;
    counts->without += status == PATHSHM_NO_SPACE && has_patches;
    return status == PATHSHM_NO_SPACE ? PATHSHM_OK : status;
}

static void put_figure(_Atomic uint64_t *figure, uint64_t value) {
    if (*figure != value)
        SHARED_STORE(figure, value, memory_order_relaxed);
}

bool view_layers_repair(view_layers *views) {
    const segment *shared = views->terrains->shared;
    control *figures = shared->control;
    if (!view_slots(shared) || figures->views_repaired == views->terrains->version)
        return true;
    for (size_t number = 0; number < views->kept.count; number++) {
        view_id view = views->kept.items[number].view;
        if (view.born && !view_still_lives(shared, view))
            drop_layer(views, number);
    }
    tally counts = {0};
    for (uint32_t profile = 0; profile < shared->layer_count; profile++)
        for (uint32_t slot = 0; slot < view_slots(shared); slot++) {
            view_id view = {slot, view_in(shared, slot)->born};
            pathshm_status status = is_overtaken(views) ? PATHSHM_BUSY
                                    : view.born         ? repair_view(views, view, profile, &counts)
                                                        : PATHSHM_OK;
            if (status != PATHSHM_OK)
                return status == PATHSHM_BUSY;
        }
    put_figure(&figures->view_layers, counts.with_room);
    put_figure(&figures->view_layers_without_room, counts.without);
    put_figure(&figures->view_bytes, bytes_used(views));
    /* Release, with pathshm_sync(). */
    SHARED_STORE(&figures->views_repaired, views->terrains->version, memory_order_release);
    signal_raise(&figures->repair_signal);
    return true;
}
