#include "repair/view_matrices.h"

#include "base/bits.h"
#include "base/status.h"
#include "matrix/alike.h"
#include "matrix/fill.h"
#include "matrix/steps.h"

#include <string.h>

static size_t region_words(const region_tree *tree) {
    return bit_words(tree->facts.regions);
}

bool view_store_follow(view_store *store, const layer *under) {
    region_history **history = &store->history[under->profile_index];
    if (!*history)
        *history = calloc(under->tree.facts.regions, sizeof **history);
    return *history;
}

bool view_regions_create(view_regions *regions, const region_tree *tree) {
    size_t words = region_words(tree);
    uint64_t *sets = calloc(3 * words, sizeof *sets);
    if (sets)
        *regions = (view_regions){sets, sets + words, sets + 2 * words};
    return sets;
}

void view_store_free(view_store *store) {
    for (size_t index = 0; index < MAX_LAYERS; index++)
        free(store->history[index]);
    arena_free(&store->scratch);
}

void view_regions_free(view_regions *regions) {
    free(regions->dirty);
}

static bool is_owned(const view_matrices *job, uint32_t id) {
    return bit_test(job->regions.owned, id);
}

static packed_matrix matrix_held(const layer *seen, uint32_t id) {
    return stored_matrix(&seen->tree, id, store_ref(&seen->tree.store, id));
}

static void give_up_matrix(const view_matrices *job, uint32_t id) {
    if (!is_owned(job, id))
        return;
    size_t bytes = matrix_held(&job->layer, id).bytes;
    room_give_back(job->store->room, ref_offset(store_ref(&job->layer.tree.store, id)), bytes, 0);
    job->store->bytes -= bytes;
    bit_clear(job->regions.owned, id);
}

void view_matrices_forget(const view_matrices *job) {
    size_t words = region_words(&job->layer.tree);
    FOR_EACH_BIT(id, job->regions.owned, words) {
        give_up_matrix(job, (uint32_t)id);
    }
    memset(job->regions.dirty, 0, words * sizeof *job->regions.dirty);
    memset(job->regions.altered, 0, words * sizeof *job->regions.altered);
}

/* ---- What is left to do */

static void mark_home(void *context, pathshm_node node) {
    const view_matrices *job = context;
    uint32_t id = home_region(&job->layer.tree, node);
    bit_set(job->regions.altered, id);
    while (id != NO_REGION && bit_claim(job->regions.dirty, id))
        id = job->layer.tree.regions[id].parent;
}

void view_matrices_mark_node(view_matrices *job, pathshm_node node) {
    visit_neighbourhood(job->layer.tree.map, node, mark_home, job);
}

static void alter_parent(const view_matrices *job, uint32_t id) {
    if (id)
        bit_set(job->regions.altered, job->layer.tree.regions[id].parent);
}

/* Also where the view hides an edit, the profile's matrix may have moved from under it. */
static void mark_stamped(const view_matrices *job, uint32_t id, uint64_t version) {
    const tree_region *region = &job->layer.tree.regions[id];
    const region_history *history = &job->store->history[job->under->profile_index][id];
    if (job->under->stamps[id].changed_at <= version)
        return;
    bit_set(job->regions.dirty, id);
    if (history->arcs_at > version)
        bit_set(job->regions.altered, id);
    if (history->block_at > version && id && !(is_owned(job, id) && is_owned(job, region->parent)))
        alter_parent(job, id);
    for (uint32_t c = 0; c < region->children; c++)
        mark_stamped(job, region->first_child + c, version);
}

void view_matrices_mark_since(const view_matrices *job, uint64_t version) {
    mark_stamped(job, 0, version);
}

/* ---- Making one */

/* A borrowed one is then still equal to the profile's. Whether a region is closed depends on its
 * boundary too, which no step need show. */
static bool matrix_stands(const view_matrices *job, uint32_t id) {
    const layer *holder = is_owned(job, id) ? &job->layer : job->under;
    if (bit_test(job->regions.altered, id) || region_form(&holder->tree, id) & FORM_CLOSED)
        return false;
    region_steps steps;
    uint32_t empty;
    steps_begin(&steps, &job->layer.tree, &job->terrain, id);
    return !find_empty_form(&steps, &empty);
}

static bool block_may_differ(const view_matrices *job, uint32_t id, packed_matrix fresh,
                             bool borrows) {
    if (!is_owned(job, id))
        return !borrows && bit_test(job->regions.altered, id);
    const region_tree *tree = &job->layer.tree;
    packed_matrix old = matrix_held(&job->layer, id);
    old.bytes = MIN(old.bytes, block_layout(tree, &tree->regions[id], old.form).bytes);
    return !matrices_are_equal(old, fresh);
}

static pathshm_status replace_matrix(const view_matrices *job, uint32_t id, bool is_theirs,
                                     uint64_t most_bytes) {
    view_store *store = job->store;
    matrix_ref ref = store_ref(&job->under->tree.store, id);
    const packed_matrix theirs = matrix_held(job->under, id);
    packed_matrix fresh = theirs;
    if (!is_theirs && !fill_matrix(&job->layer.tree, &job->terrain, id, &store->scratch, &fresh))
        return PATHSHM_NO_MEMORY;
    bool borrows = is_theirs || matrices_are_equal(fresh, theirs);
    if (block_may_differ(job, id, fresh, borrows))
        alter_parent(job, id);
    give_up_matrix(job, id);
    if (!borrows) {
        uint64_t offset;
        if (store->bytes + fresh.bytes > most_bytes ||
            !room_take(store->room, fresh.bytes, &offset))
            return PATHSHM_NO_SPACE;
        room_write(store->room->shared, offset, fresh);
        store->bytes += fresh.bytes;
        bit_set(job->regions.owned, id);
        ref = ref_of(fresh.form, offset);
    }
    SHARED_STORE(&job->layer.tree.store.refs[id], ref, memory_order_relaxed);
    return PATHSHM_OK;
}

pathshm_status view_matrices_make(const view_matrices *job, uint32_t id, uint64_t most_bytes) {
    bool alike = region_is_alike((const region_tree *[]){&job->layer.tree, &job->under->tree},
                                 (const map_terrain *[]){&job->terrain, &job->under_terrain}, id);
    bool stands = !alike && matrix_stands(job, id);
    /* The profile's may have come to equal an own one. */
    bool is_theirs =
        alike ||
        (stands && (!is_owned(job, id) ||
                    matrices_are_equal(matrix_held(&job->layer, id), matrix_held(job->under, id))));
    if (is_theirs || !stands)
        TRY(replace_matrix(job, id, is_theirs, most_bytes));
    bit_clear(job->regions.altered, id);
    bit_clear(job->regions.dirty, id);
    return PATHSHM_OK;
}
