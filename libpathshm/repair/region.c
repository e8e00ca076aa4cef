/* Recomputing one region aside, and publishing it. */
#include "base/bits.h"
#include "matrix/fill.h"
#include "matrix/steps.h"
#include "repair/pass.h"
#include "segment/stamps.h"

#include <string.h>

/* In the units of fill_effort(): about what searching costs before it starts, and for each step. */
enum {
    SEARCH_OVERHEAD = 8000,
    EFFORT_PER_CHANGE = 250
};

enum {
    CHUNK = CACHE_LINE / sizeof(uint32_t)
};

static map_terrain ground_after(const repair_state *state) {
    return (map_terrain){.map = &state->shared->map, .ground = state->after};
}

/* How many changed steps are worth searching from. */
static size_t change_allowance(const repair_state *state, uint32_t id) {
    const region_tree *tree = &state->shared->tree;
    if (state->method != REPAIR_QUICKEST)
        return state->method == REPAIR_BY_SEARCH ? SIZE_MAX : 0;
    uint64_t effort = fill_effort(tree, &tree->regions[id]);
    return (effort - MIN(effort, SEARCH_OVERHEAD)) / EFFORT_PER_CHANGE;
}

/* Each arc is listed once: from its tail, or from its own end, or from its lower slot. */
static bool list_arcs_of(repair_state *state, uint32_t id, uint32_t slot, direction way,
                         uint32_t *costs[2]) {
    const region_tree *tree = &state->shared->tree;
    const tree_region *region = &tree->regions[id];
    uint32_t width = region_width(region);
    map_terrain terrains[2] = {{.map = tree->map, .ground = state->before}, ground_after(state)};
    for (size_t when = 0; when < 2; when++) {
        fill_unreached(costs[when], width);
        add_arc_steps(tree, &terrains[when], id, slot, way, costs[when], 1, width);
    }
    uint32_t first = !is_directed(tree->map) ? slot + 1 : way == FORWARD ? 0 : region->own;
    for (uint32_t other = first; other < width; other++) {
        if (costs[0][other] == costs[1][other])
            continue;
        uint16_t from = (uint16_t)(way == FORWARD ? slot : other),
                 to = (uint16_t)(way == FORWARD ? other : slot);
        if (!ARRAY_PUSH(state->steps, (step_change){from, to, costs[0][other], costs[1][other]}))
            return false;
    }
    return true;
}

static bool list_changed_arcs(repair_state *state, uint32_t id, size_t allowance) {
    const region_tree *tree = &state->shared->tree;
    const tree_region *region = &tree->regions[id];
    uint32_t *costs[2];
    do {
        ARENA_TAKE(&state->scratch, costs[0], padded(region_width(region)));
        ARENA_TAKE(&state->scratch, costs[1], padded(region_width(region)));
    } while (arena_grew(&state->scratch));
    if (state->scratch.failed)
        return false;
    for (uint32_t slot = 0; slot < region->own && state->steps.count <= allowance; slot++) {
        if (!bit_test(state->touched, region_node(tree, region, slot)))
            continue;
        for (unsigned way = FORWARD; way <= is_directed(tree->map); way++)
            if (!list_arcs_of(state, id, slot, way, costs))
                return false;
    }
    return true;
}

/* False if they are too many to be worth listing, or memory ran out. */
static bool list_changed_steps(repair_state *state, uint32_t id) {
    const tree_region *region = &state->shared->tree.regions[id];
    size_t allowance = change_allowance(state, id);
    state->steps.count = 0;
    for (uint32_t c = 0; c < region->children; c++) {
        const region_task *child = &state->tasks[region->first_child + c];
        size_t count = state->steps.count + child->change_count;
        if (child->block_changed_widely || count > allowance || !ARRAY_RESERVE(state->steps, count))
            return false;
        for (size_t i = 0; i < child->change_count; i++)
            state->steps.items[state->steps.count++] =
                state->block_changes.items[child->first_change + i];
    }
    return (!state->tasks[id].arcs_touched || list_changed_arcs(state, id, allowance)) &&
           state->steps.count <= allowance;
}

static void hand_up(repair_state *state, region_task *task, step_change change) {
    task->block_changed_widely |= !ARRAY_PUSH(state->block_changes, change);
    task->change_count = state->block_changes.count - task->first_change;
}

/* Whether the region's flag may have to change, which only a look at the whole matrix can settle.
 */
static bool may_be_large(const repair_state *state, const tree_region *region) {
    const region_tree *tree = &state->shared->tree;
    bool large = region_is_large(tree, region) || tree->map->facts.flags & GRAPH_HEAVY_ARCS;
    for (uint32_t c = 0; c < region->children; c++)
        large |= region_is_large(tree, &tree->regions[region->first_child + c]);
    for (size_t i = 0; i < state->mended.writes.count; i++)
        large |= entry_is_large(state->mended.writes.items[i].cost);
    return large;
}

static bool mend_flag(repair_state *state, uint32_t id) {
    const region_tree *tree = &state->shared->tree;
    const tree_region *region = &tree->regions[id];
    if (!may_be_large(state, region))
        return true;
    size_t count = matrix_entries(tree, region);
    if (!ARRAY_RESERVE(state->matrix, count))
        return false;
    uint32_t *matrix =
        memcpy(state->matrix.items, region_matrix(tree, region), count * sizeof *matrix);
    for (size_t i = 0; i < state->mended.writes.count; i++)
        matrix[state->mended.writes.items[i].at] = state->mended.writes.items[i].cost;
    map_terrain terrain = ground_after(state);
    uint32_t flag = matrix_is_large(tree, &terrain, id, matrix);
    return flag == matrix[LARGE_FLAG] ||
           ARRAY_PUSH(state->mended.writes, (entry_write){LARGE_FLAG, flag});
}

/* False if it gave up, having published nothing. */
static bool repair_by_search(repair_state *state, uint32_t id) {
    const segment *shared = state->shared;
    const tree_region *region = &shared->tree.regions[id];
    mending *mended = &state->mended;
    map_terrain terrain = ground_after(state);
    uint64_t budget =
        state->method == REPAIR_BY_SEARCH ? UINT64_MAX : fill_effort(&shared->tree, region);
    mended->writes.count = mended->upward.count = mended->searched = 0;
    if (!list_changed_steps(state, id) ||
        (state->steps.count &&
         !mend_matrix(&shared->tree, &terrain, id, &state->steps, budget, mended)) ||
        !mend_flag(state, id))
        return false;
    SHARED_COUNT(&shared->control->entries_searched, mended->searched);
    if (mended->writes.count == 0)
        return true;
    uint32_t *matrix = region_matrix(&shared->tree, region);
    matrix_begin_write(shared, id);
    for (size_t i = 0; i < mended->writes.count; i++)
        entry_store(matrix + mended->writes.items[i].at, mended->writes.items[i].cost);
    matrix_end_write(shared, id);
    for (size_t i = 0; i < mended->upward.count; i++)
        hand_up(state, &state->tasks[id], mended->upward.items[i]);
    return true;
}

static void hand_up_differences(repair_state *state, uint32_t id, const uint32_t *old,
                                const uint32_t *fresh) {
    const region_tree *tree = &state->shared->tree;
    const tree_region *region = &tree->regions[id];
    region_task *task = &state->tasks[id];
    const uint16_t *slots = slots_in_parent(tree, region);
    size_t allowance = region->boundary ? change_allowance(state, region->parent) : 0;
    for (size_t i = 0; i < region->boundary && !task->block_changed_widely; i++) {
        size_t at = block_row_offset(tree, region, i), length = block_row_length(tree, region, i);
        if (memcmp(old + at, fresh + at, length * sizeof *old) == 0)
            continue;
        for (size_t j = 0; j < length; j++, at++)
            if (old[at] != fresh[at])
                hand_up(state, task, (step_change){slots[i], slots[j], old[at], fresh[at]});
        task->block_changed_widely |= task->change_count > allowance;
    }
}

static bool repair_by_fill(repair_state *state, uint32_t id) {
    const segment *shared = state->shared;
    const tree_region *region = &shared->tree.regions[id];
    size_t count = matrix_entries(&shared->tree, region);
    map_terrain terrain = ground_after(state);
    if (!ARRAY_RESERVE(state->matrix, count + VECTOR) ||
        !fill_matrix(&shared->tree, &terrain, id, state->matrix.items, &state->scratch))
        return false;
    uint32_t *matrix = region_matrix(&shared->tree, region);
    const uint32_t *fresh = state->matrix.items;
    /* What a distrusted block held says nothing of what its parent was computed from. */
    state->tasks[id].block_changed_widely = state->tasks[id].refill;
    hand_up_differences(state, id, matrix, fresh);
    matrix_begin_write(shared, id);
    /* Only the cache lines that differ, so that readers keep the others. */
    for (size_t at = 0; at < count; at += CHUNK) {
        size_t end = MIN(count, at + CHUNK);
        if (end - at == CHUNK && memcmp(matrix + at, fresh + at, CACHE_LINE) == 0)
            continue;
        for (size_t i = at; i < end; i++)
            entry_store(matrix + i, fresh[i]);
    }
    matrix_end_write(shared, id);
    SHARED_COUNT(&shared->control->regions_refilled, 1);
    return true;
}

bool repair_region(repair_state *state, uint32_t id) {
    state->tasks[id].first_change = state->block_changes.count;
    return (!state->tasks[id].refill && repair_by_search(state, id)) || repair_by_fill(state, id);
}
