#include "query/climb.h"

#include "graph/bounds.h"
#include "query/workspace.h"

#include <stdlib.h>

/* Between ends this close, most rows can be ruled out by guessing that the detour is modest. */
enum {
    NEAR_CELLS = 48,
    GUESSED_SLACK_CELLS = 4
};

typedef struct climbing {
    const query *asked;
    const tree *parts;
    climber *work;
    pathshm_node ends[2]; /* by the direction of the climb from them */
    aim other_end[2];     /* likewise */
    const level *top[2];
    uint32_t bound; /* only cheaper paths are of interest */
    validity trust;
} climbing;

static const aim NO_AIM = {0};

static bool ladder_allocate(ladder *rungs, size_t width) {
    rungs->costs =
        aligned_alloc(CACHE_LINE, round_up((width + VECTOR) * sizeof(uint32_t), CACHE_LINE));
    rungs->seeds = malloc((width + 1) * sizeof *rungs->seeds);
    return rungs->costs && rungs->seeds;
}

bool climber_allocate(climber *work, const tree *parts) {
    size_t width = parts->is.chain_width;
    work->kept_goal = PATHSHM_NO_NODE;
    return ladder_allocate(&work->from_start, width) && ladder_allocate(&work->from_goal, width) &&
           ladder_allocate(&work->kept, width);
}

void climber_free(climber *work) {
    ladder *ladders[] = {&work->from_start, &work->from_goal, &work->kept};
    for (size_t i = 0; i < COUNT_OF(ladders); i++) {
        free(ladders[i]->costs);
        free(ladders[i]->seeds);
    }
}

static aim aim_at(const graph *map, pathshm_node end, direction way) {
    if (!is_grid(map))
        return NO_AIM;
    point at = grid_point(map, end);
    return (aim){at.x,
                 at.y,
                 map->place_shift,
                 GRID_UNIT,
                 grid_sideways_cost(map),
                 (uint32_t)MIN(shortcut_bound(map, end, way), UNREACHED)};
}

static inline uint64_t note_validity(climbing *job, uint32_t id) {
    uint64_t writes;
    validity trust = validity_in_view(job->asked->shared, job->asked->options.view, id, &writes);
    job->trust = MAX(job->trust, trust);
    return writes;
}

static const level *first_level(climbing *job, ladder *rungs, direction way) {
    const tree *parts = job->parts;
    uint32_t index = graph_index(parts->map, job->ends[way]);
    uint32_t id = parts->home_region[index], slot = parts->home_slot[index];
    const region *part = &parts->regions[id];
    level *first = &rungs->levels[part->depth];
    *first = (level){.part = part,
                     .id = id,
                     .slot = slot,
                     .costs = own_rows(parts, part, way) + (size_t)slot * region_width(part),
                     .writes = note_validity(job, id)};
    return first;
}

/* The parent's rows that `below` reached, and that could lead to a path under the bound. */
static size_t gather_seeds(const climbing *job, const level *below, direction way, seed *seeds) {
    const region *child = below->part;
    const uint16_t *slots = slots_in_parent(job->parts, child);
    const uint32_t *costs = below->costs + child->own;
    const uint32_t *places = region_places(job->parts, child) + child->own;
    size_t count = 0;
    for (size_t j = 0, gates = child->gates, bound = job->bound; j < gates; j++) {
        uint32_t cost = entry_load(costs + j);
        seeds[count] = (seed){slots[j], cost};
        count +=
            cost + (bound < UNREACHED ? aim_bound(&job->other_end[way], places[j]) : 0) < bound;
    }
    return count;
}

static const level *next_level(climbing *job, ladder *rungs, const level *below, direction way) {
    const tree *parts = job->parts;
    const region *child = below->part, *part = &parts->regions[child->parent];
    size_t width = region_width(part);
    uint64_t writes = note_validity(job, child->parent);
    uint32_t *costs = rungs->costs + below->used;
    seed *seeds = rungs->seeds + below->used;
    size_t count = gather_seeds(job, below, way, seeds);
    count = parts->math->spread(costs, width, own_rows(parts, part, way), width, seeds, count);
    const uint16_t *slots = slots_in_parent(parts, child);
    const uint32_t *carried = below->costs + child->own;
    for (size_t j = child->gates, end = child->boundary; j < end; j++) {
        uint32_t cost = entry_load(carried + j);
        costs[slots[j]] = MIN(costs[slots[j]], cost);
    }
    level *next = &rungs->levels[part->depth];
    *next = (level){below, part, child->parent, 0, costs, seeds, count, below->used + padded(width),
                    writes};
    return next;
}

/* The least that a path costs if it leaves the level's region. */
static uint32_t cost_of_leaving(const climbing *job, const level *top, const aim *other_end) {
    const region *part = top->part;
    return job->parts->math->least_bound(top->costs + part->own,
                                         region_places(job->parts, part) + part->own,
                                         part->boundary, other_end);
}

static bool is_shut_in(const climbing *job, const level *top) {
    return top->seed_count == 0 && top->below && cost_of_leaving(job, top, &NO_AIM) == UNREACHED;
}

/* Reuses the last goal's levels, as far up as their matrices are the same. */
static const level *resume_goal(climbing *job, uint32_t depth) {
    climber *work = job->work;
    const level *top = first_level(job, &work->from_goal, BACKWARD);
    level *home = &work->kept.levels[top->part->depth];
    if (work->kept_goal != job->ends[BACKWARD] || home->writes != top->writes) {
        *home = *top;
        work->kept_goal = job->ends[BACKWARD];
        work->kept_top = home;
    }
    for (top = home; top != work->kept_top && top->part->depth > depth; top--)
        if (note_validity(job, top[-1].id) != top[-1].writes)
            return work->kept_top = top;
    return top;
}

/* Takes one end up to `depth`, or leaves it in its own region if that is no deeper. False if no
 * path under the bound gets that far. */
static bool ascend(climbing *job, direction way, uint32_t depth) {
    climber *work = job->work;
    bool keeps = way == BACKWARD && job->bound == UNREACHED;
    ladder *rungs = way == FORWARD ? &work->from_start : keeps ? &work->kept : &work->from_goal;
    const level *top = keeps ? resume_goal(job, depth) : first_level(job, rungs, way);
    while (top->part->depth > depth && !is_shut_in(job, top)) {
        top = next_level(job, rungs, top, way);
        if (keeps)
            work->kept_top = top;
    }
    job->top[way] = top;
    return top->part->depth <= depth;
}

/* The goal's side is in the start's region, or one below, since the sum needs only one of them
 * relaxed there. */
static void meet(climbing *job, meeting *met) {
    const level *start = job->top[FORWARD], *goal = job->top[BACKWARD];
    const region *below = goal->part;
    uint64_t best = UINT64_MAX;
    const uint16_t *slots = slots_in_parent(job->parts, below);
    if (goal->id == start->id)
        best = (uint64_t)entry_load(start->costs + goal->slot) << 32 | goal->slot;
    else
        for (size_t j = 0, slot = below->own; j < below->gates; j++, slot++) {
            uint64_t sum = entry_load(start->costs + slots[j]) + entry_load(goal->costs + slot);
            best = MIN(best, sum << 32 | slot);
        }
    if (best >> 32 >= job->bound)
        return;
    uint32_t slot = (uint32_t)best;
    job->bound = (uint32_t)(best >> 32);
    *met = (meeting){
        job->bound, false, start, goal, goal->id == start->id ? slot : slots[slot - below->own],
        slot};
}

/* Finds the cheapest path under job->bound, if there is one. */
static void sweep(climbing *job, uint32_t depth, meeting *met) {
    climber *work = job->work;
    job->top[FORWARD] = NULL;
    if (!ascend(job, BACKWARD, depth + 1) || !ascend(job, FORWARD, depth))
        return;
    const level **start = &job->top[FORWARD], **goal = &job->top[BACKWARD];
    for (;; *start = next_level(job, &work->from_start, *start, FORWARD)) {
        meet(job, met);
        if (cost_of_leaving(job, *start, &job->other_end[FORWARD]) >= job->bound)
            return;
        if ((*goal)->id != (*start)->id)
            *goal = next_level(job, &work->from_goal, *goal, BACKWARD);
        if (cost_of_leaving(job, *goal, &job->other_end[BACKWARD]) >= job->bound ||
            cost_of_leaving(job, *start, &NO_AIM) + cost_of_leaving(job, *goal, &NO_AIM) >=
                job->bound)
            return;
    }
}

/* Whether a sum may have reached UNREACHED although there is a way. */
static bool may_have_overflowed(const climbing *job) {
    uint32_t large = 0;
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (const level *at = job->top[way]; at; at = at->below) {
            large |= region_is_large(job->parts, at->part);
            for (size_t slot = 0, width = region_width(at->part); slot < width; slot++)
                large |= entry_is_large(entry_load(at->costs + slot));
        }
    return large;
}

static bool levels_unchanged(const climbing *job) {
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (const level *at = job->top[way]; at; at = at->below)
            if (!matrix_unchanged(job->asked->shared, at->id, at->writes))
                return false;
    return true;
}

/* Also starts fetching what the climb will need of each region on the way. */
static uint32_t common_ancestor(const climbing *job) {
    const tree *parts = job->parts;
    uint32_t a = home_region(parts, job->ends[FORWARD]),
             b = home_region(parts, job->ends[BACKWARD]);
    while (a != b) {
        uint32_t deeper = MAX(a, b);
        const region *part = &parts->regions[deeper];
        __builtin_prefetch(&job->asked->shared->stamps[deeper]);
        __builtin_prefetch(slots_in_parent(parts, part));
        b = MIN(a, b);
        a = part->parent;
    }
    return a;
}

climb_result climb(query *asked, pathshm_node from, pathshm_node to, meeting *met) {
    const graph *map = &asked->shared->map;
    climbing job = {.asked = asked,
                    .parts = &asked->shared->parts,
                    .work = &asked->work->climber,
                    .ends = {from, to},
                    .other_end = {aim_at(map, to, FORWARD), aim_at(map, from, BACKWARD)},
                    .trust = asked->private.avoided ? MATRIX_LOWER_BOUND : MATRIX_EXACT};
    uint32_t ancestor = common_ancestor(&job), depth = job.parts->regions[ancestor].depth;
    note_validity(&job, ancestor);
    if (job.trust == MATRIX_INVALID || asked->private.opened != PATHSHM_NO_NODE)
        return CLIMB_UNABLE;
    met->cost = UNREACHED;
    uint64_t apart =
        is_grid(map) ? grid_distance(map, grid_point(map, from), grid_point(map, to)) : NO_PATH;
    if (apart < NEAR_CELLS * GRID_UNIT) {
        job.bound = (uint32_t)apart * 3 / 2 + GUESSED_SLACK_CELLS * GRID_UNIT;
        sweep(&job, depth, met);
    }
    if (met->cost == UNREACHED) {
        job.bound = UNREACHED;
        sweep(&job, depth, met);
    }
    bool overflowed = met->cost == UNREACHED && may_have_overflowed(&job);
    if (job.trust == MATRIX_INVALID)
        return CLIMB_UNABLE;
    if (!levels_unchanged(&job))
        return CLIMB_TORN;
    met->exact = job.trust == MATRIX_EXACT;
    return overflowed ? CLIMB_UNABLE : met->cost == UNREACHED ? CLIMB_NO_WAY : CLIMB_MET;
}

/* Stacks the entries from `slot` of `at` down to the end that the levels belong to. */
static bool trace_down(const tree *parts, const level *at, uint32_t slot, uint32_t cost,
                       direction way, unpacker *pieces) {
    for (; at->below; at = at->below) {
        const level *below = at->below;
        const uint16_t *positions =
            positions_in_child(parts, at->part, below->id - at->part->first_child);
        uint32_t first = below->part->own;
        if (positions[slot] == NO_SLOT ||
            entry_load(below->costs + first + positions[slot]) != cost) {
            const uint32_t *column = own_rows(parts, at->part, way) + slot;
            const seed *via = at->seeds, *end = via + at->seed_count;
            size_t width = region_width(at->part);
            while (via < end && via->cost + entry_load(column + via->row * width) != cost)
                via++;
            if (via == end || via->cost > cost)
                return false;
            unpacker_push(pieces, parts, at->id, way == FORWARD ? via->row : slot,
                          way == FORWARD ? slot : via->row, cost - via->cost);
            slot = via->row;
            cost = via->cost;
        }
        slot = first + positions[slot];
    }
    unpacker_push(pieces, parts, at->id, way == FORWARD ? at->slot : slot,
                  way == FORWARD ? slot : at->slot, cost);
    return true;
}

bool climb_trace(const tree *parts, const meeting *met, unpacker *pieces) {
    uint32_t to_goal = entry_load(met->goal_level->costs + met->goal_slot);
    pieces->count = 0;
    if (to_goal > met->cost ||
        !trace_down(parts, met->goal_level, met->goal_slot, to_goal, BACKWARD, pieces))
        return false;
    unpacker_reverse(pieces, 0);
    return trace_down(parts, met->start_level, met->start_slot, met->cost - to_goal, FORWARD,
                      pieces);
}
