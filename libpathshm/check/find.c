/* In each layer, the ground, fences and lanes are compared with what the items give, and each valid
 * matrix with one filled afresh from the live arcs and its children's matrices. By induction from
 * the leaves, that is a comparison with a rebuild. A difference counts only if no edit or repair
 * can explain it: an edit stamps its regions before anything else shows it. */
#include "base/bits.h"
#include "base/table.h"
#include "check/damage.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "matrix/alike.h"
#include "matrix/fill.h"
#include "repair/room.h"
#include "segment/editing.h"
#include "segment/layer.h"
#include "segment/stamps.h"

#include <stdio.h>

typedef struct checking {
    const segment *shared;
    damage *found;
    uint64_t version; /* that was applied when the layer in hand was taken */
    const layer *layer;
    layer_choice *choice; /* only for a named view's layer */
    table patches;
    char label[3 * PATHSHM_LABEL_MAX]; /* names the layer, before a fault */
    bool ground_is_wrong;
    uint64_t *skipped;
    _Atomic uint8_t *ground, *fences; /* as the items give them */
    arena scratch;
} checking;

/* True for the first, which the caller then describes. */
static bool note_region(damage *found, uint32_t id) {
    return bit_claim(found->regions, id) && found->counts.regions_wrong++ == 0;
}

/* A wall has no region, and counts against the root. */
static void note_node(checking *job, pathshm_node node, const char *fault) {
    const graph *map = &job->shared->map;
    damage *found = job->found;
    bit_set(found->nodes, node);
    if (note_region(found, graph_has(map, node) ? home_region(&job->shared->tree, node) : 0))
        snprintf(found->first, sizeof found->first, "%snode %s %s", job->label,
                 graph_node_text(map, node).text, fault);
}

/* Call after reading. */
static bool region_is_unedited(const checking *job, uint32_t id) {
    atomic_thread_fence(memory_order_acquire);
    return job->choice ? choice_holds(job->shared, job->choice)
                       : job->layer->stamps[id].changed_at <= job->version;
}

static bool is_unedited(const checking *job, pathshm_node node) {
    return graph_has(&job->shared->map, node)
               ? region_is_unedited(job, home_region(&job->shared->tree, node))
               : !job->choice || choice_holds(job->shared, job->choice);
}

static uint8_t value_of(const void *context, pathshm_node cell) {
    const checking *job = context;
    if (!graph_has(&job->shared->map, cell))
        return 0;
    uint32_t state = job->shared->states[graph_index(&job->shared->map, cell)];
    return state_ground(state_patched(state, table_get(&job->patches, cell, 0)));
}

static void check_ground(checking *job, const map_terrain *live) {
    const segment *shared = job->shared;
    const graph *map = &shared->map;
    const pathshm_profile *profile = job->layer->profile;
    for (pathshm_node node = 0; node < map->facts.node_limit; node++) {
        bool present = graph_has(map, node);
        if (present && !state_is_possible(shared->states[graph_index(map, node)]))
            note_node(job, node, "has no cost");
        uint8_t ground = present ? profile_ground(map, profile, node, value_of, job) : 0;
        uint8_t fences = present && live->fences
                             ? profile_fences_in(map, profile, node, shared->layers->fences)
                             : 0;
        if (present) {
            atomic_init(&job->ground[node], ground);
            atomic_init(&job->fences[node], fences);
        }
        if ((ground_at(live, node) != ground || (present && fences_at(live, node) != fences)) &&
            is_unedited(job, node)) {
            note_node(job, node, "has ground that disagrees with its state");
            job->ground_is_wrong = true;
        }
    }
}

/* A step depends on its two cells, and on the two beside it. */
static void check_step(checking *job, const _Atomic uint64_t *derived, point from,
                       unsigned heading) {
    const graph *map = &job->shared->map;
    point to = point_moved(from, heading, 1), cells[] = {from, to, {from.x, to.y}, {to.x, from.y}};
    size_t bit = lane_bit(map, from, heading);
    if (grid_neighbour(map, from, heading) == PATHSHM_NO_NODE ||
        !((job->layer->lanes[bit / 64] ^ derived[bit / 64]) >> bit % 64 & 1))
        return;
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        if (grid_holds(map, cells[i]) && !is_unedited(job, grid_node(map, cells[i])))
            return;
    note_node(job, grid_node(map, from), "has a lane that disagrees with the states");
}

static bool check_lanes(checking *job, map_terrain terrain) {
    const graph *map = &job->shared->map;
    if (!is_grid(map))
        return true;
    size_t words = job->shared->plan.part[SECTION_LANES] / sizeof(uint64_t), same = 0;
    _Atomic uint64_t *derived = calloc(words, sizeof *derived);
    if (!derived)
        return false;
    terrain.ground = job->ground;
    terrain.fences = terrain.fences ? job->fences : NULL;
    lanes_fill(derived, &terrain);
    while (same < words && derived[same] == job->layer->lanes[same])
        same++;
    for (uint32_t cell = 0; same < words && cell < map->facts.node_limit; cell++)
        for (unsigned heading = 0; heading < LANE_PLANES; heading++)
            check_step(job, derived, grid_point(map, cell), heading);
    free(derived);
    return true;
}

/* A stamp from the future would keep a matrix exact, or stale, whatever is edited or repaired. */
static bool stamps_are_possible(const checking *job, uint32_t id) {
    if (job->choice)
        return true;
    const stamps *marks = &job->layer->stamps[id];
    uint64_t changed = marks->changed_at, dropped = marks->dropped_at, built = marks->built_at;
    return MAX(built, MAX(changed, dropped)) <= job->shared->control->committed;
}

/* A named view's matrix that is the profile's, where all else is alike too, was checked there. */
static bool is_borrowed(const checking *job, const map_terrain *live, uint32_t id) {
    const layer *under = &job->shared->layers[job->layer->profile_index];
    map_terrain theirs = layer_terrain(job->shared, under);
    return job->choice &&
           store_ref(&job->layer->tree.store, id) == store_ref(&under->tree.store, id) &&
           region_is_alike((const region_tree *[]){&job->layer->tree, &under->tree},
                           (const map_terrain *[]){live, &theirs}, id);
}

/* False if memory ran out. */
static bool check_matrix(checking *job, uint32_t id, bool *judged) {
    const layer *seen = job->layer;
    uint64_t writes, changed = job->choice ? 0 : seen->stamps[id].changed_at;
    if (matrix_validity(seen, id, &writes) != MATRIX_EXACT)
        return true;
    map_terrain live = layer_terrain(job->shared, seen);
    matrix_ref ref = store_ref(&seen->tree.store, id);
    packed_matrix stored = stored_matrix(&seen->tree, id, ref), fresh = stored;
    if (!is_borrowed(job, &live, id) && !fill_matrix(&seen->tree, &live, id, &job->scratch, &fresh))
        return false;
    bool closed = stored.form & FORM_CLOSED;
    bool placed = stored.form == fresh.form &&
                  (closed ? !ref_offset(ref) : room_holds(job->shared, ref, stored.bytes));
    size_t at = 0, count = placed ? matrix_in(&seen->tree, id, stored).bytes / sizeof(uint32_t) : 0;
    uint32_t word = 0, right = 0;
    while (at < count && (word = entry_load(stored.words + at)) ==
                             (right = closed ? UINT32_MAX : fresh.words[at]))
        at++;
    /* Any edit that the fill could have seen, in an arc or a child, stamped this region first. */
    *judged = job->choice
                  ? choice_holds(job->shared, job->choice)
                  : matrix_unchanged(seen, id, writes) && seen->stamps[id].changed_at == changed;
    if (!*judged || (placed && at == count) || !note_region(job->found, id))
        return true;
    if (placed)
        snprintf(job->found->first, sizeof job->found->first,
                 "%sentry %zu of region %u is %u, and should be %u", job->label, at, id, word,
                 right);
    else
        snprintf(job->found->first, sizeof job->found->first,
                 "%sthe matrix of region %u has the wrong form or place", job->label, id);
    return true;
}

static bool check_layer(checking *job, const layer *seen, const char *view) {
    damage *found = job->found;
    map_terrain live = layer_terrain(job->shared, seen);
    job->layer = seen;
    job->ground_is_wrong = false;
    snprintf(job->label, sizeof job->label, "%s%s%s%s%s%s", view ? "in the view " : "",
             view ? view : "", view ? ", " : "", seen->profile_index ? "for the profile " : "",
             seen->profile->name, seen->profile_index ? ", " : "");
    check_ground(job, &live);
    if (!check_lanes(job, live))
        return false;
    for (uint32_t id = seen->tree.facts.regions; id--;) {
        if (!stamps_are_possible(job, id) && note_region(found, id))
            snprintf(found->first, sizeof found->first,
                     "%sregion %u is stamped with a version that has not been made", job->label,
                     id);
        bool judged = bit_test(found->regions, id);
        /* Wrong ground is unsafe to fill from: it may lead into a wall. */
        if (!judged && !job->ground_is_wrong && !check_matrix(job, id, &judged))
            return false;
        if (!judged && !view)
            bit_set(job->skipped, id);
    }
    return true;
}

/* Only those that are caught up, since nobody reads the others. */
static bool check_view_layers(checking *job, uint32_t slot) {
    const segment *shared = job->shared;
    layer_choice choice = {.view = {slot, view_in(shared, slot)->born}, .layer = &choice.of_view};
    view_name name;
    if (!choice.view.born || !view_name_at(shared, slot, choice.view.born, &name))
        return true;
    choice.version = applied_version(shared);
    table_clear(&job->patches);
    for (patch_walk walk = patches_of(shared, slot); next_patch(&walk);)
        if (!table_put(&job->patches, walk.patch.node, (uint32_t)walk.patch.value))
            return false;
    bool done = true;
    job->choice = &choice;
    for (uint32_t index = 0; index < shared->layer_count && done; index++)
        done = !take_view_layer(shared, choice.view, index, choice.version, &choice.of_view) ||
               check_layer(job, &choice.of_view, name.text);
    job->choice = NULL;
    return done;
}

static bool check_layers(checking *job) {
    const segment *shared = job->shared;
    for (uint32_t index = 0; index < shared->layer_count; index++) {
        job->version = applied_version(shared);
        if (!check_layer(job, &shared->layers[index], NULL))
            return false;
    }
    for (uint32_t slot = 0; slot < view_slots(shared) && !job->found->counts.regions_wrong; slot++)
        if (!check_view_layers(job, slot))
            return false;
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        job->found->counts.regions_skipped += bit_test(job->skipped, id);
    job->found->counts.regions_checked =
        shared->tree.facts.regions - job->found->counts.regions_skipped;
    return true;
}

pathshm_status damage_find(pathshm *cache, damage *found) {
    const segment *shared = cache->shared;
    size_t region_words = bit_words(shared->tree.facts.regions),
           cells = shared->map.facts.node_limit;
    *found = (damage){.regions = calloc(region_words, sizeof(uint64_t)),
                      .nodes = calloc(bit_words(cells), sizeof(uint64_t))};
    if (versions_disagree(shared))
        return refuse_versions(shared, &cache->error);
    checking job = {.shared = shared,
                    .found = found,
                    .skipped = calloc(region_words, sizeof(uint64_t)),
                    .ground = calloc(cells, 1),
                    .fences = calloc(cells, 1)};
    bool done = found->regions && found->nodes && job.skipped && job.ground && job.fences &&
                check_layers(&job);
    free(job.skipped);
    free(job.ground);
    free(job.fences);
    table_release(&job.patches);
    arena_free(&job.scratch);
    return done ? PATHSHM_OK : FAIL_MEMORY(&cache->error);
}

void damage_free(damage *found) {
    free(found->regions);
    free(found->nodes);
    found->regions = found->nodes = NULL;
}
