#include "query/lookup/climb.h"

#include "map/bounds.h"
#include "query/workspace.h"

#include <stdlib.h>

/* Between ends this close, most rows can be ruled out by guessing that the detour is modest. */
enum {
    NEAR_CELLS = 48,
    GUESSED_SLACK_CELLS = 4
};

enum {
    LONGEST_GAP = 16
}; /* in one run of columns: a cache line */

typedef struct climbing {
    const query_context *query;
    const region_tree *tree;
    climber *work;
    pathshm_node ends[2]; /* by the direction of the climb from them */
    aim other_end[2];     /* likewise */
    const level *top[2];
    uint32_t bound; /* only cheaper paths are of interest */
    validity trust;
} climbing;

static const aim NO_AIM = {0};

/* A ladder starts one vector in, and kernels may read or spill one past its end. */
static bool ladder_allocate(ladder *rungs, size_t width) {
    rungs->costs =
        aligned_alloc(CACHE_LINE, round_up((width + 3 * VECTOR) * sizeof(uint32_t), CACHE_LINE));
    rungs->seeds = malloc((width + VECTOR) * sizeof *rungs->seeds);
    return rungs->costs && rungs->seeds;
}

bool climber_allocate(climber *work, const region_tree *tree) {
    size_t width = tree->facts.chain_width;
    work->kept_goal = PATHSHM_NO_NODE;
    work->meeting_costs =
        aligned_alloc(CACHE_LINE, round_up((width + 1) * sizeof(uint32_t), CACHE_LINE));
    return work->meeting_costs && ladder_allocate(&work->from_start, width) &&
           ladder_allocate(&work->from_goal, width) && ladder_allocate(&work->kept, width);
}

static void ladder_free(ladder *rungs) {
    free(rungs->costs);
    free(rungs->seeds);
}

void climber_free(climber *work) {
    ladder_free(&work->from_start);
    ladder_free(&work->from_goal);
    ladder_free(&work->kept);
    free(work->meeting_costs);
}

static aim aim_at(const map_terrain *terrain, pathshm_node end, direction way) {
    const graph *map = terrain->map;
    if (!is_grid(map))
        return NO_AIM;
    point at = grid_point(map, end);
    return (aim){at.x,
                 at.y,
                 map->place_shift,
                 GRID_UNIT,
                 MIN(map->rules.sideways[0], map->rules.sideways[1]),
                 (uint32_t)MIN(shortcut_bound(terrain, end, way), UNREACHED)};
}

static inline uint64_t note_validity(climbing *job, uint32_t id) {
    uint64_t writes;
    validity trust = validity_in_view(job->query->layer, job->query->options.view, id, &writes);
    job->trust = MAX(job->trust, trust);
    return writes;
}

static level *first_level(climbing *job, ladder *rungs, direction way) {
    const region_tree *tree = job->tree;
    uint32_t index = graph_index(tree->map, job->ends[way]);
    uint32_t id = tree->home_region[index], slot = tree->home_slot[index];
    const tree_region *region = &tree->regions[id];
    const uint32_t *row = own_rows(tree, region, way) + (size_t)slot * region_width(region);
    level *first = &rungs->levels[region->depth];
    rungs->seeds[0] = (seed){slot, 0};
    *first = (level){
        NULL, region, id, rungs->seeds, 1, row + region->own, VECTOR, note_validity(job, id)};
    return first;
}

/* Drops the seeds that can't lead to a path under the bound. */
static size_t prune_seeds(const climbing *job, const tree_region *region, direction way,
                          seed *seeds, size_t count) {
    const uint32_t *places = region_places(job->tree, region);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        seed next = seeds[kept] = seeds[i];
        kept += next.cost + aim_bound(&job->other_end[way], places[next.row]) < job->bound;
    }
    return kept;
}

/* The level above `below`, with its seeds. Its costs are those of `below` until relax_level(). */
static level *enter_parent(climbing *job, ladder *rungs, const level *below, direction way) {
    const region_tree *tree = job->tree;
    const tree_region *child = below->region, *region = &tree->regions[child->parent];
    uint64_t writes = note_validity(job, child->parent);
    uint32_t *by_slot = rungs->costs + below->used;
    fill_unreached(by_slot, region_width(region));
    const uint16_t *slots = slots_in_parent(tree, child);
    const uint32_t *carried = below->costs;
#pragma GCC unroll 4
    for (size_t j = 0, end = child->boundary; j < end; j++)
        by_slot[slots[j]] = entry_load(carried + j);
    const uint32_t *matrix = region_matrix(tree, region);
    seed *seeds = rungs->seeds + below->used;
    size_t count = tree->kernel->thin(by_slot, matrix + neighbours_offset(tree, region, way),
                                      matrix + neighbours_offset(tree, region, reversed(way)),
                                      region->own, seeds);
    if (job->bound < UNREACHED)
        count = prune_seeds(job, region, way, seeds, count);
    level *next = &rungs->levels[region->depth];
    *next = (level){below,
                    region,
                    child->parent,
                    seeds,
                    count,
                    by_slot + region->own,
                    below->used + padded(region_width(region)),
                    writes};
    return next;
}

/* What it spills past the costs lands where the next level will start afresh. */
static void relax_level(const climbing *job, const level *at, direction way) {
    const tree_region *region = at->region;
    if (at->below)
        job->tree->kernel->relax((uint32_t *)at->costs, region->boundary,
                                 own_rows(job->tree, region, way) + region->own,
                                 region_width(region), at->seeds, at->seed_count);
}

/* The least that a path costs if it leaves the level's region. */
static uint32_t cost_of_leaving(const climbing *job, const level *top, const aim *other_end) {
    const tree_region *region = top->region;
    return job->tree->kernel->least_bound(
        top->costs, region_places(job->tree, region) + region->own, region->boundary, other_end);
}

static bool is_shut_in(const climbing *job, const level *top) {
    return top->seed_count == 0 && cost_of_leaving(job, top, &NO_AIM) == UNREACHED;
}

/* Reuses the last goal's levels, as far up as their matrices are the same. */
static const level *resume_goal(climbing *job, uint32_t depth) {
    climber *work = job->work;
    if (work->kept_goal != job->ends[BACKWARD] || work->kept_layer != job->query->layer->identity ||
        note_validity(job, work->kept_home->id) != work->kept_home->writes) {
        work->kept_goal = job->ends[BACKWARD];
        work->kept_layer = job->query->layer->identity;
        work->kept_top = work->kept_home = first_level(job, &work->kept, BACKWARD);
    }
    const level *top = work->kept_home;
    for (; top != work->kept_top && top->region->depth > depth; top--)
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
    while (top->region->depth > depth && !is_shut_in(job, top)) {
        top = enter_parent(job, rungs, top, way);
        relax_level(job, top, way);
        if (keeps)
            work->kept_top = top;
    }
    job->top[way] = top;
    return top->region->depth <= depth;
}

/* Tries every way from a seed of the start to one of the goal. The goal's come in a few runs of
 * slots, and only those columns are read. */
static void meet(climbing *job, meeting *met) {
    const level *start = job->top[FORWARD], *goal = job->top[BACKWARD];
    const uint32_t *rows = own_rows(job->tree, start->region, FORWARD);
    uint32_t *costs = job->work->meeting_costs;
    for (const seed *next = goal->seeds, *end = next + goal->seed_count, *last; next < end;) {
        for (last = next; last + 1 < end && last[1].row - last->row < LONGEST_GAP;)
            last++;
        size_t first = next->row, count = last->row - first + 1;
        fill_unreached(costs, count);
        job->tree->kernel->relax(costs, count, rows + first, region_width(start->region),
                                 start->seeds, start->seed_count);
        uint64_t best = UINT64_MAX;
        for (; next <= last; next++)
            best = MIN(best, (uint64_t)(costs[next->row - first] + next->cost) << 32 |
                                 (uint64_t)(next - goal->seeds));
        if (best >> 32 < job->bound) {
            job->bound = (uint32_t)(best >> 32);
            *met = (meeting){job->bound, false, start, goal, goal->seeds[(uint32_t)best]};
        }
    }
}

/* Whether no path that leaves the region of both top levels can be under the bound. */
static bool nothing_above(const climbing *job) {
    for (unsigned way = FORWARD; way <= BACKWARD; way++) {
        relax_level(job, job->top[way], way);
        if (cost_of_leaving(job, job->top[way], &job->other_end[way]) >= job->bound)
            return true;
    }
    return cost_of_leaving(job, job->top[FORWARD], &NO_AIM) +
               cost_of_leaving(job, job->top[BACKWARD], &NO_AIM) >=
           job->bound;
}

/* Finds the cheapest path under job->bound, if there is one. */
static void sweep(climbing *job, uint32_t depth, meeting *met) {
    ladder *ladders[] = {&job->work->from_start, &job->work->from_goal};
    job->top[FORWARD] = job->top[BACKWARD] = NULL;
    if (!ascend(job, BACKWARD, depth + 1) || !ascend(job, FORWARD, depth + 1))
        return;
    do {
        for (unsigned way = FORWARD; way <= BACKWARD; way++)
            if (job->top[way]->region->depth > depth)
                job->top[way] = enter_parent(job, ladders[way], job->top[way], way);
        meet(job, met);
    } while (depth-- && !nothing_above(job));
}

/* Whether a sum may have reached UNREACHED although there is a way. A meeting adds an entry and two
 * seeds. */
static bool may_have_overflowed(const climbing *job) {
    uint32_t large = 0;
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (const level *at = job->top[way]; at; at = at->below) {
            large |= region_is_large(job->tree, at->region);
            for (size_t j = 0; j < at->region->boundary; j++)
                large |= entry_is_large(entry_load(at->costs + j));
            for (size_t i = 0; i < at->seed_count; i++)
                large |= at->seeds[i].cost >= LARGE_COST / 2;
        }
    return large;
}

static bool levels_unchanged(const climbing *job) {
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (const level *at = job->top[way]; at; at = at->below)
            if (!matrix_unchanged(job->query->layer, at->id, at->writes))
                return false;
    return true;
}

/* Also starts fetching what the climb will need of each region on the way. */
static uint32_t common_ancestor(const climbing *job) {
    const region_tree *tree = job->tree;
    uint32_t a = home_region(tree, job->ends[FORWARD]), b = home_region(tree, job->ends[BACKWARD]);
    while (a != b) {
        uint32_t deeper = MAX(a, b);
        const tree_region *region = &tree->regions[deeper];
        __builtin_prefetch(&job->query->layer->tree.store.refs[deeper]);
        __builtin_prefetch(slots_in_parent(tree, region));
        b = MIN(a, b);
        a = region->parent;
    }
    return a;
}

climb_result climb(query_context *query, pathshm_node from, pathshm_node to, meeting *met) {
    const graph *map = &query->shared->map;
    climbing job = {.query = query,
                    .tree = &query->layer->tree,
                    .work = &query->work->climber,
                    .ends = {from, to},
                    .other_end = {aim_at(&query->terrain, to, FORWARD),
                                  aim_at(&query->terrain, from, BACKWARD)},
                    .trust = query->private.avoided ? MATRIX_LOWER_BOUND : MATRIX_EXACT};
    uint32_t ancestor = common_ancestor(&job), depth = job.tree->regions[ancestor].depth;
    note_validity(&job, ancestor);
    if (job.trust == MATRIX_INVALID || query->private.opened != PATHSHM_NO_NODE)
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

/* The seed of `at` whose row accounts for `cost` to `slot`, or NULL. */
static const seed *seed_behind(const region_tree *tree, const level *at, uint32_t slot,
                               uint32_t cost, direction way) {
    const uint32_t *column = own_rows(tree, at->region, way) + slot;
    size_t width = region_width(at->region);
    for (const seed *via = at->seeds, *end = via + at->seed_count; via < end; via++)
        if (via->cost + entry_load(column + via->row * width) == cost && via->cost <= cost)
            return via;
    return NULL;
}

/* Stacks the entries from `slot` of `at` down to the end that the levels belong to. */
static bool trace_down(const region_tree *tree, const level *at, uint32_t slot, uint32_t cost,
                       direction way, unpacker *pieces) {
    for (;; at = at->below) {
        const level *below = at->below;
        const uint16_t *positions =
            below ? positions_in_child(tree, at->region, below->id - at->region->first_child)
                  : NULL;
        if (!below || positions[slot] == NO_SLOT ||
            entry_load(below->costs + positions[slot]) != cost) {
            const seed *via = seed_behind(tree, at, slot, cost, way);
            if (!via)
                return false;
            unpacker_push(pieces, tree, at->id, way == FORWARD ? via->row : slot,
                          way == FORWARD ? slot : via->row, cost - via->cost);
            slot = via->row;
            cost = via->cost;
        }
        if (!below)
            return true;
        slot = below->region->own + positions[slot];
    }
}

bool climb_trace(const region_tree *tree, const meeting *met, unpacker *pieces) {
    seed via = met->goal_seed;
    pieces->count = 0;
    if (via.cost > met->cost ||
        !trace_down(tree, met->goal_level, via.row, via.cost, BACKWARD, pieces))
        return false;
    unpacker_reverse(pieces, 0);
    return trace_down(tree, met->start_level, via.row, met->cost - via.cost, FORWARD, pieces);
}
