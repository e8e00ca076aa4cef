#include "matrix/revise.h"

#include "matrix/fill.h"

#include <string.h>

/* In the units of fill_effort(): about what searching costs before it starts, and for each step. */
enum {
    SEARCH_OVERHEAD = 8000,
    EFFORT_PER_CHANGE = 600
};

/* One region in hand. */
typedef struct revising {
    reviser *state;
    uint32_t id;
    region_task *task;
    cost_matrix old;
    uint32_t *lines[2]; /* adjacent, and each of the region's padded width */
    uint16_t *slots_in_parent;
} revising;

static bool begin_revising(revising *job, reviser *state, uint32_t id) {
    *job = (revising){state, id, &state->tasks[id], .old = matrix_of(state->tree, id)};
    size_t width = padded(region_width(job->old.region));
    job->task->first_change = state->block_changes.count;
    do {
        ARENA_TAKE(&state->lines, job->lines[0], 2 * width + VECTOR);
        ARENA_TAKE(&state->lines, job->slots_in_parent, job->old.region->boundary);
    } while (arena_grew(&state->lines));
    job->lines[1] = state->lines.failed ? NULL : job->lines[0] + width;
    return !state->lines.failed;
}

/* How many changed steps are worth searching from. */
static size_t change_allowance(const reviser *state, const cost_matrix *stored) {
    if (state->method != REPAIR_QUICKEST)
        return state->method == REPAIR_BY_SEARCH ? SIZE_MAX : 0;
    uint64_t effort = fill_effort(stored);
    return (effort - MIN(effort, SEARCH_OVERHEAD)) / EFFORT_PER_CHANGE;
}

/* Each arc is listed once: from its tail, or from its own end, or from its lower slot. */
static bool list_arcs_of(const revising *job, region_steps *steps, uint32_t slot, direction way) {
    const tree_region *region = job->old.region;
    uint32_t width = region_width(region), *const *costs = job->lines;
    for (size_t when = 0; when < 2; when++) {
        steps->terrain = when ? &job->state->after : &job->state->before;
        fill_unreached(costs[when], width);
        add_arc_steps(steps, slot, way, costs[when], 1, width);
    }
    uint32_t first = !matrix_is_directed(&job->old) ? slot + 1 : way == FORWARD ? 0 : region->own;
    for (uint32_t other = first; other < width; other++) {
        if (costs[0][other] == costs[1][other])
            continue;
        uint16_t from = (uint16_t)(way == FORWARD ? slot : other),
                 to = (uint16_t)(way == FORWARD ? other : slot);
        if (!ARRAY_PUSH(job->state->steps,
                        (step_change){from, to, costs[0][other], costs[1][other]}))
            return false;
    }
    return true;
}

static bool list_changed_arcs(const revising *job, region_steps *steps, size_t allowance) {
    const reviser *state = job->state;
    for (uint32_t slot = 0; slot < steps->region->own && state->steps.count <= allowance; slot++) {
        if (!bit_test(state->touched, region_node(state->tree, steps->region, slot)))
            continue;
        for (unsigned way = FORWARD; way <= matrix_is_directed(&job->old); way++)
            if (!list_arcs_of(job, steps, slot, way))
                return false;
    }
    return true;
}

/* False if they are too many to be worth listing, or memory ran out. */
static bool list_changed_steps(const revising *job, region_steps *steps) {
    reviser *state = job->state;
    size_t allowance = change_allowance(state, &job->old);
    state->steps.count = 0;
    for (uint32_t c = 0; c < steps->region->children; c++) {
        const region_task *child = &state->tasks[steps->region->first_child + c];
        bool mirrored = matrix_is_directed(&job->old) && !matrix_is_directed(&steps->children[c]);
        size_t count = state->steps.count + (child->change_count << mirrored);
        if (child->block_changed_widely || count > allowance || !ARRAY_RESERVE(state->steps, count))
            return false;
        for (size_t i = 0; i < child->change_count; i++) {
            step_change change = state->block_changes.items[child->first_change + i];
            state->steps.items[state->steps.count++] = change;
            if (mirrored)
                state->steps.items[state->steps.count++] =
                    (step_change){change.to, change.from, change.before, change.after};
        }
    }
    return (!job->task->arcs_touched || list_changed_arcs(job, steps, allowance)) &&
           state->steps.count <= allowance;
}

/* `from` and `to` are boundary positions. */
static void hand_up(const revising *job, size_t from, size_t to, uint32_t before, uint32_t after) {
    change_list *changes = &job->state->block_changes;
    if (changes->count == job->task->first_change)
        list_slots_in_parent(job->state->tree, job->old.region, job->slots_in_parent);
    step_change change = {job->slots_in_parent[from], job->slots_in_parent[to], before, after};
    job->task->block_changed_widely |= !ARRAY_PUSH(*changes, change);
    job->task->change_count = changes->count - job->task->first_change;
}

/* False if it gave up. */
static bool revise_by_search(const revising *job, region_steps *steps, revision *revised) {
    reviser *state = job->state;
    const cost_matrix *old = &job->old;
    const mending *mended = &state->mended;
    if (!list_changed_steps(job, steps))
        return false;
    uint32_t suspected = job->task->arcs_touched ? FORM_DIRECTED | FORM_LARGE : old->form;
    uint32_t flags = flags_of_steps(steps, suspected, job->lines[0]);
    uint64_t budget = state->method == REPAIR_BY_SEARCH ? UINT64_MAX : fill_effort(old);
    if ((flags ^ old->form) & FORM_DIRECTED ||
        !mend_matrix(steps, old, &state->steps, budget, &state->mended))
        return false;
    *revised = (revision){.searched = mended->searched};
    revised->is_whole = (flags | old->form) & FORM_LARGE || form_is_open(old->form) ||
                        !patch_matrix(state->tree, old, mended, &state->scratch, &state->writes);
    if (!revised->is_whole) {
        revised->writes = state->writes.items;
        revised->write_count = state->writes.count;
    } else if (!repack_matrix(state->tree, old, mended, flags, &state->scratch, &revised->whole)) {
        return false;
    }
    for (size_t i = 0, own = old->region->own; i < mended->block.count; i++) {
        const step_change *change = &mended->block.items[i];
        hand_up(job, change->from - own, change->to - own, change->before, change->after);
    }
    return true;
}

static void hand_up_differences(const revising *job, packed_matrix packed) {
    const region_tree *tree = job->state->tree;
    const cost_matrix *old = &job->old, fresh = matrix_in(tree, job->id, packed);
    region_task *task = job->task;
    /* What a distrusted block held says nothing of what its parent was computed from. */
    task->block_changed_widely = task->refill || (old->form ^ fresh.form) & FORM_DIRECTED;
    if (!old->region->boundary || (form_is_open(old->form) && old->form == fresh.form))
        return;
    cost_matrix parent = matrix_of(tree, old->region->parent);
    size_t allowance = change_allowance(job->state, &parent);
    uint32_t *before = job->lines[0], *after = job->lines[1];
    for (size_t i = 0; i < old->region->boundary && !task->block_changed_widely; i++) {
        size_t length = block_row_length(old, i);
        tree->kernel->read_block(old, FORWARD, i, length, before);
        tree->kernel->read_block(&fresh, FORWARD, i, length, after);
        if (memcmp(before, after, length * sizeof *before) == 0)
            continue;
        for (size_t j = 0; j < length; j++)
            if (before[j] != after[j])
                hand_up(job, i, j, before[j], after[j]);
        task->block_changed_widely |= task->change_count > allowance;
    }
}

void revise_to(reviser *state, uint32_t id, packed_matrix fresh) {
    revising job;
    if (begin_revising(&job, state, id))
        hand_up_differences(&job, fresh);
    else
        job.task->block_changed_widely = true;
}

bool revise_matrix(reviser *state, uint32_t id, revision *revised) {
    revising job;
    region_steps steps;
    if (!begin_revising(&job, state, id))
        return false;
    steps_begin(&steps, state->tree, &state->after, id);
    uint32_t empty;
    if (!job.task->refill && !(job.old.form & FORM_CLOSED) && !find_empty_form(&steps, &empty) &&
        revise_by_search(&job, &steps, revised))
        return true;
    *revised = (revision){.is_whole = true};
    if (!fill_matrix(state->tree, &state->after, id, &state->scratch, &revised->whole))
        return false;
    hand_up_differences(&job, revised->whole);
    return true;
}

void reviser_end_pass(reviser *state) {
    state->block_changes.count = 0;
}

void reviser_free(reviser *state) {
    free(state->block_changes.items);
    free(state->steps.items);
    free(state->writes.items);
    mending_free(&state->mended);
    arena_free(&state->scratch);
    arena_free(&state->lines);
}
