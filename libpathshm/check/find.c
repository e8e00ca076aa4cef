/* The ground and the lanes are compared with what a snapshot of the states gives. Each valid matrix
 * is compared with one filled afresh from the live arcs and its children's matrices; by induction
 * from the leaves, that is a comparison with a rebuild. A difference counts only if no edit or
 * repair can explain it. */
#include "base/bits.h"
#include "cache/snapshot.h"
#include "check/damage.h"
#include "map/grid/lanes.h"
#include "map/state.h"
#include "matrix/fill.h"
#include "segment/stamps.h"

#include <stdio.h>

typedef struct checking {
    const segment *shared;
    damage *found;
    snapshot copy;
    bool ground_is_wrong;
    u32_array matrix;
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
        snprintf(found->first, sizeof found->first, "node %s %s", graph_node_text(map, node).text,
                 fault);
}

static bool is_unedited(const checking *job, pathshm_node node) {
    return !graph_has(&job->shared->map, node) ||
           snapshot_holds_for(&job->copy, home_region(&job->shared->tree, node));
}

static void check_ground(checking *job) {
    const segment *shared = job->shared;
    map_terrain derived = snapshot_terrain(&job->copy);
    for (uint32_t node = 0, index = 0; node < shared->map.facts.node_limit; node++) {
        if (graph_has(&shared->map, node) && !state_is_possible(job->copy.states[index++]))
            note_node(job, node, "has no cost");
        if (ground_at(&shared->live, node) != ground_at(&derived, node) && is_unedited(job, node)) {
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
    if (!grid_holds(map, to) ||
        !((job->shared->lanes[bit / 64] ^ derived[bit / 64]) >> bit % 64 & 1))
        return;
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        if (!is_unedited(job, grid_node(map, cells[i])))
            return;
    note_node(job, grid_node(map, from), "has a lane that disagrees with the states");
}

static bool check_lanes(checking *job) {
    const graph *map = &job->shared->map;
    if (!is_grid(map))
        return true;
    size_t words = job->shared->plan.bytes[SECTION_LANES] / sizeof(uint64_t), same = 0;
    _Atomic uint64_t *derived = calloc(words, sizeof *derived);
    if (!derived)
        return false;
    map_terrain terrain = snapshot_terrain(&job->copy);
    lanes_fill(derived, &terrain);
    while (same < words && derived[same] == job->shared->lanes[same])
        same++;
    for (uint32_t cell = 0; same < words && cell < map->facts.node_limit; cell++)
        for (unsigned heading = 0; heading < LANE_PLANES; heading++)
            check_step(job, derived, grid_point(map, cell), heading);
    free(derived);
    return true;
}

/* A stamp from the future would keep a matrix exact, or stale, whatever is edited or repaired. */
static bool stamps_are_possible(const segment *shared, uint32_t id) {
    const stamps *marks = &shared->stamps[id];
    uint64_t changed = marks->changed_at, dropped = marks->dropped_at, built = marks->built_at;
    return MAX(built, MAX(changed, dropped)) <= shared->control->committed;
}

/* False if memory ran out. */
static bool check_matrix(checking *job, uint32_t id, bool *judged) {
    const segment *shared = job->shared;
    const tree_region *region = &shared->tree.regions[id];
    size_t count = matrix_entries(&shared->tree, region), at = 0;
    uint64_t writes, changed = shared->stamps[id].changed_at;
    if (matrix_validity(shared, id, &writes) != MATRIX_EXACT)
        return true;
    if (!ARRAY_RESERVE(job->matrix, count + VECTOR) ||
        !fill_matrix(&shared->tree, &shared->live, id, job->matrix.items, &job->scratch))
        return false;
    const uint32_t *matrix = region_matrix(&shared->tree, region), *fresh = job->matrix.items;
    uint32_t entry = 0;
    while (at < count && (entry = entry_load(matrix + at)) == fresh[at])
        at++;
    /* Any edit that the fill could have seen, in an arc or a child, stamped this region first. */
    *judged = matrix_unchanged(shared, id, writes) && shared->stamps[id].changed_at == changed;
    if (*judged && at < count && note_region(job->found, id))
        snprintf(job->found->first, sizeof job->found->first,
                 "entry %zu of region %u is %u, and should be %u", at, id, entry, fresh[at]);
    return true;
}

static bool check_regions(checking *job) {
    damage *found = job->found;
    for (uint32_t id = job->shared->tree.facts.regions; id--;) {
        if (!stamps_are_possible(job->shared, id) && note_region(found, id))
            snprintf(found->first, sizeof found->first,
                     "region %u is stamped with a version that has not been made", id);
        bool judged = bit_test(found->regions, id);
        /* Wrong ground is unsafe to fill from: it may lead into a wall. */
        if (!judged && !job->ground_is_wrong && !check_matrix(job, id, &judged))
            return false;
        found->counts.regions_checked += judged;
        found->counts.regions_skipped += !judged;
    }
    return true;
}

pathshm_status damage_find(pathshm *cache, damage *found) {
    const segment *shared = cache->shared;
    *found = (damage){.regions = calloc(bit_words(shared->tree.facts.regions), sizeof(uint64_t)),
                      .nodes = calloc(bit_words(shared->map.facts.node_limit), sizeof(uint64_t))};
    if (!found->regions || !found->nodes)
        return FAIL_MEMORY(&cache->error);
    checking job = {.shared = shared, .found = found};
    pathshm_status status = snapshot_take(cache, &job.copy);
    if (status == PATHSHM_OK) {
        check_ground(&job);
        if (!check_lanes(&job) || !check_regions(&job))
            status = FAIL_MEMORY(&cache->error);
    }
    snapshot_free(&job.copy);
    free(job.matrix.items);
    arena_free(&job.scratch);
    return status;
}

void damage_free(damage *found) {
    free(found->regions);
    free(found->nodes);
    found->regions = found->nodes = NULL;
}
