#include "matrix/revise.h"

#include "base/bits.h"
#include "matrix/fill.h"
#include "matrix/steps.h"

#include <string.h>

/* In the units of fill_effort(): about what searching costs before it starts, and for each step. */
enum {
    SEARCH_OVERHEAD = 8000,
    EFFORT_PER_CHANGE = 250
};

/* How many changed steps are worth searching from. */
static size_t change_allowance(const reviser *state, uint32_t id) {
    const region_tree *tree = state->tree;
    if (state->method != REPAIR_QUICKEST)
        return state->method == REPAIR_BY_SEARCH ? SIZE_MAX : 0;
    uint64_t effort = fill_effort(tree, &tree->regions[id]);
    return (effort - MIN(effort, SEARCH_OVERHEAD)) / EFFORT_PER_CHANGE;
}

/* Each arc is listed once: from its tail, or from its own end, or from its lower slot. */
static bool list_arcs_of(reviser *state, uint32_t id, uint32_t slot, direction way,
                         uint32_t *costs[2]) {
    const region_tree *tree = state->tree;
    const tree_region *region = &tree->regions[id];
    uint32_t width = region_width(region);
    map_terrain terrains[2] = {state->before, state->after};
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

static bool list_changed_arcs(reviser *state, uint32_t id, size_t allowance) {
    const region_tree *tree = state->tree;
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
static bool list_changed_steps(reviser *state, uint32_t id) {
    const tree_region *region = &state->tree->regions[id];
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

static void hand_up(reviser *state, region_task *task, step_change change) {
    task->block_changed_widely |= !ARRAY_PUSH(state->block_changes, change);
    task->change_count = state->block_changes.count - task->first_change;
}

/* Whether the region's flag may have to change, which only a look at the whole matrix can settle.
 */
static bool may_be_large(const reviser *state, const tree_region *region) {
    const region_tree *tree = state->tree;
    bool large = region_is_large(tree, region) || has_arcs(tree->map);
    for (uint32_t c = 0; c < region->children; c++)
        large |= region_is_large(tree, &tree->regions[region->first_child + c]);
    for (size_t i = 0; i < state->mended.writes.count; i++)
        large |= entry_is_large(state->mended.writes.items[i].cost);
    return large;
}

static bool mend_flag(reviser *state, uint32_t id) {
    const region_tree *tree = state->tree;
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
    map_terrain terrain = state->after;
    uint32_t flag = matrix_is_large(tree, &terrain, id, matrix);
    return flag == matrix[LARGE_FLAG] ||
           ARRAY_PUSH(state->mended.writes, (entry_write){LARGE_FLAG, flag});
}

/* False if it gave up. */
static bool revise_by_search(reviser *state, uint32_t id, revision *revised) {
    mending *mended = &state->mended;
    uint64_t budget = state->method == REPAIR_BY_SEARCH
                          ? UINT64_MAX
                          : fill_effort(state->tree, &state->tree->regions[id]);
    mended->writes.count = mended->upward.count = mended->searched = 0;
    if (!list_changed_steps(state, id) ||
        (state->steps.count &&
         !mend_matrix(state->tree, &state->after, id, &state->steps, budget, mended)) ||
        !mend_flag(state, id))
        return false;
    for (size_t i = 0; i < mended->upward.count; i++)
        hand_up(state, &state->tasks[id], mended->upward.items[i]);
    *revised = (revision){.writes = mended->writes.items,
                          .write_count = mended->writes.count,
                          .searched = mended->searched};
    return true;
}

static void hand_up_differences(reviser *state, uint32_t id, const uint32_t *old,
                                const uint32_t *fresh) {
    const region_tree *tree = state->tree;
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

void revise_to(reviser *state, uint32_t id, packed_matrix fresh) {
    region_task *task = &state->tasks[id];
    task->first_change = state->block_changes.count;
    /* What a distrusted block held says nothing of what its parent was computed from. */
    task->block_changed_widely = task->refill;
    hand_up_differences(state, id, region_matrix(state->tree, &state->tree->regions[id]),
                        fresh.words);
}

bool revise_matrix(reviser *state, uint32_t id, revision *revised) {
    state->tasks[id].first_change = state->block_changes.count;
    if (!state->tasks[id].refill && revise_by_search(state, id, revised))
        return true;
    *revised = (revision){.is_whole = true};
    if (!fill_matrix(state->tree, &state->after, id, &state->scratch, &revised->whole))
        return false;
    revise_to(state, id, revised->whole);
    return true;
}

void reviser_end_pass(reviser *state) {
    state->block_changes.count = 0;
}

void reviser_free(reviser *state) {
    free(state->block_changes.items);
    free(state->steps.items);
    free(state->matrix.items);
    mending_free(&state->mended);
    arena_free(&state->scratch);
}
