#include "repair/view_layers.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/status.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "matrix/alike.h"
#include "matrix/fill.h"
#include "segment/layer.h"
#include "segment/lock.h"

#include <string.h>

typedef struct kept_layer {
    view_id view; /* none if the number is free */
    uint32_t profile;
    uint64_t version; /* of its ground and of `dirty`; NO_VERSION if it has none yet */
    table values;     /* that its ground was made from */
    uint64_t *dirty;  /* the regions whose matrix is still to be made */
    uint64_t *owned;  /* those whose room is its own */
} kept_layer;

typedef struct keeping {
    view_layers *views;
    const segment *shared;
    kept_layer *kept;
    layer layer;
    map_terrain terrain;
} keeping;

static size_t region_words(const segment *shared) {
    return bit_words(shared->tree.facts.regions);
}

static keeping keeping_of(view_layers *views, size_t number) {
    const segment *shared = views->terrains->shared;
    keeping job = {views, shared, &views->kept.items[number], {.identity = 0}, {0}};
    job.layer = view_layer_at(shared, (uint32_t)number, job.kept->profile);
    job.terrain = terrain_at(views->terrains, job.kept->profile, NEW);
    job.terrain.ground = job.layer.ground;
    return job;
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

static void give_up_matrix(const keeping *job, uint32_t id) {
    if (!bit_test(job->kept->owned, id))
        return;
    matrix_ref ref = store_ref(&job->layer.tree.store, id);
    size_t bytes = stored_matrix(&job->layer.tree, id, ref).bytes;
    room_give_back(job->views->room, ref_offset(ref), bytes, 0);
    job->views->matrix_bytes -= bytes;
    bit_clear(job->kept->owned, id);
}

static void start_afresh(const keeping *job) {
    take_out_of_use(job->layer.head);
    FOR_EACH_BIT(id, job->kept->owned, region_words(job->shared)) {
        give_up_matrix(job, (uint32_t)id);
    }
    memset(job->kept->dirty, 0, region_words(job->shared) * sizeof *job->kept->dirty);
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
        free(views->kept.items[number].dirty);
    }
    free(views->kept.items);
    table_release(&views->values);
    arena_free(&views->scratch);
}

static uint64_t bytes_used(const view_layers *views) {
    return views->kept.count * views->terrains->shared->plan.part[SECTION_VIEW_LAYERS] +
           views->matrix_bytes;
}

static bool fits_under_cap(const view_layers *views, uint64_t more) {
    return bytes_used(views) + more <= views->terrains->shared->header.view_bytes_cap;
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
    for (*number = 0; *number < views->kept.count && views->kept.items[*number].view.born;)
        ++*number;
    if (*number == views->kept.count) {
        if (!fits_under_cap(views, part) ||
            segment_grow(shared, SECTION_VIEW_LAYERS, (*number + 1) * part))
            return PATHSHM_NO_SPACE;
        uint64_t *sets = calloc(2 * region_words(shared), sizeof *sets);
        if (!sets || !ARRAY_PUSH(views->kept, (kept_layer){.dirty = sets,
                                                           .owned = sets + region_words(shared)})) {
            free(sets);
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

static void mark_home(void *context, pathshm_node node) {
    const keeping *job = context;
    for (uint32_t id = home_region(&job->layer.tree, node);
         id != NO_REGION && bit_claim(job->kept->dirty, id);)
        id = job->layer.tree.regions[id].parent;
}

static void derive_position(void *context, pathshm_node node) {
    keeping *job = context;
    const graph *map = &job->shared->map;
    if (!graph_has(map, node))
        return;
    uint8_t ground = profile_ground(map, job->layer.profile, node, value_in_view, job->views);
    if (ground != ground_at(&job->terrain, node)) {
        SHARED_STORE(&job->layer.ground[node], ground, memory_order_relaxed);
        visit_neighbourhood(map, node, mark_home, job);
    }
    lanes_update(job->layer.lanes, &job->terrain, node);
}

/* Over the cells that `one` has, and `other` lacks or has otherwise. */
static void derive_differences(keeping *job, const table *one, const table *other) {
    for (uint32_t i = 0; i < one->capacity; i++) {
        table_slot slot = one->slots[i];
        if (slot.key == TABLE_FREE || table_get(other, slot.key, 0) == slot.value)
            continue;
        node_box positions = positions_over(&job->shared->map, job->layer.profile, slot.key);
        FOR_EACH_IN_BOX(node, &job->shared->map, positions) {
            derive_position(job, node);
        }
    }
}

/* Also where the view hides an edit, the profile's matrix may have moved from under it. */
static void mark_stamped(const keeping *job, uint32_t id) {
    const tree_region *region = &job->layer.tree.regions[id];
    if (job->shared->layers[job->kept->profile].stamps[id].changed_at <= job->kept->version)
        return;
    bit_set(job->kept->dirty, id);
    for (uint32_t c = 0; c < region->children; c++)
        mark_stamped(job, region->first_child + c);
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
    const layer *under = &shared->layers[job->kept->profile];
    kept_layer *kept = job->kept;
    const table *values = &job->views->values;
    uint64_t version = job->views->terrains->version;
    if (kept->version != NO_VERSION &&
        visit_changed_nodes(shared, under, kept->version, version, derive_position, job)) {
        mark_stamped(job, 0);
    } else {
        start_afresh(job);
        copy_words(job->layer.ground, under->ground, shared->plan.part[SECTION_GROUND]);
        copy_words(job->layer.lanes, under->lanes, shared->plan.part[SECTION_LANES]);
        copy_words(job->layer.tree.store.refs, under->tree.store.refs,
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

/* ---- Matrices */

static pathshm_status make_matrix(const keeping *job, uint32_t id) {
    view_layers *views = job->views;
    const region_tree *tree = &job->layer.tree,
                      *under = &job->shared->layers[job->kept->profile].tree;
    map_terrain theirs = terrain_at(views->terrains, job->kept->profile, NEW);
    matrix_ref ref = store_ref(&under->store, id);
    packed_matrix filled = stored_matrix(under, id, ref);
    bool borrows = region_is_alike((const region_tree *[]){tree, under},
                                   (const map_terrain *[]){&job->terrain, &theirs}, id);
    if (!borrows && !fill_matrix(tree, &job->terrain, id, &views->scratch, &filled))
        return PATHSHM_NO_MEMORY;
    give_up_matrix(job, id);
    if (!borrows && !matrices_are_equal(filled, stored_matrix(under, id, ref))) {
        uint64_t offset;
        if (!fits_under_cap(views, filled.bytes) || !room_take(views->room, filled.bytes, &offset))
            return PATHSHM_NO_SPACE;
        room_write(job->shared, offset, filled);
        views->matrix_bytes += filled.bytes;
        bit_set(job->kept->owned, id);
        ref = ref_of(filled.form, offset);
    }
    SHARED_STORE(&tree->store.refs[id], ref, memory_order_relaxed);
    bit_clear(job->kept->dirty, id);
    return PATHSHM_OK;
}

/* PATHSHM_BUSY if it stopped for an edit. */
static pathshm_status catch_up(view_layers *views, size_t number) {
    keeping job = keeping_of(views, number);
    view_layer *head = job.layer.head;
    if (!(head->writes & 1) && head->version == views->terrains->version)
        return PATHSHM_OK;
    take_out_of_use(head);
    TRY(follow_ground(&job));
    for (size_t word = region_words(job.shared); word--;)
        while (job.kept->dirty[word]) {
            if (is_overtaken(views))
                return PATHSHM_BUSY;
            TRY(make_matrix(&job, (uint32_t)(word * 64 + 63) -
                                      (uint32_t)__builtin_clzll(job.kept->dirty[word])));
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
