/* Taking both ladders up to where they meet, and on while a path above could be cheaper. Part of
 * each variant. */
#ifndef PATHSHM_QUERY_LOOKUP_SWEEP_H
#define PATHSHM_QUERY_LOOKUP_SWEEP_H

#include "query/lookup/ascend.h"

/* Tries every way from a seed of the start to one of the goal, in the tiles that hold the latter.
 */
ALWAYS_INLINE void meet_as(const coding code, climbing *job, const level *start, const level *goal,
                           meeting *met) {
    const tree_region *region = start->costs.region;
    vector least = splat(job->bound), slots = splat(0);
    for (uint32_t j = 0; j < region->own; j += TILE) {
        uint32_t wanted = (uint32_t)(goal->kept[j / 64] >> j % 64);
        if (!wanted)
            continue;
        vector halves[2] = {load(start->to_own + j), load(start->to_own + j + VECTOR)};
        relax_tile(code, start, FORWARD, j, level_valleys(start, FORWARD, tile_of(region, j)),
                   &halves[0], &halves[1]);
#pragma GCC unroll 2
        for (uint32_t half = 0; half < 2; half++) {
            vector sums = plus(halves[half], load(goal->to_own + j + half * VECTOR));
            uint32_t better = is_less(sums, least) & wanted >> half * VECTOR;
            least = choose(better, sums, least);
            slots = choose(better, plus(lane_numbers(), splat(j + half * VECTOR)), slots);
        }
    }
    uint32_t cost = least_lane(greater(least, splat(0))), lanes = is_equal(least, splat(cost));
    if (cost >= job->bound || !lanes)
        return;
    job->bound = met->cost = cost;
    met->depth = region->depth;
    met->slot = least_lane(choose(lanes, slots, splat(NO_SLOT)));
}

static void meet(climbing *job, uint32_t depth, meeting *met) {
    const ladder *from = &job->ladders[FORWARD], *to = &job->ladders[BACKWARD];
    const level *start = &from->levels[depth], *goal = &to->levels[depth];
    if (start->is_seeded && goal->is_seeded) {
        if (is_sparse(start, start->costs.region->own))
            fetch_valleys(start, FORWARD, 0, start->costs.region->own, goal->kept);
        WITH_CODING(rows_coding(start->costs.form), meet_as, job, start, goal, met);
    } else if (form_is_open(start->costs.form)) {
        uint32_t cost =
            metric_cost(coding_metric(&start->costs, CODING_FORMULA), from->place, to->place);
        if (cost < job->bound)
            *met = (meeting){job->bound = cost, false, job->query, depth, NO_SLOT};
    }
}

/* Whether the region's boundary is too far out of the way to matter, whatever lies between. */
ALWAYS_INLINE bool is_out_of_reach(const climbing *job, const cost_matrix *costs) {
    const size_t boundary = costs->region->boundary;
    const uint32_t *places = costs->places + costs->region->own;
    uint32_t near = 0;
    for (size_t j = 0; j < boundary; j += VECTOR) {
        vector least = plus(bounds_toward(&job->other_end[FORWARD], places + j),
                            bounds_toward(&job->other_end[BACKWARD], places + j));
        near |= is_less(least, splat(job->bound)) & first_lanes(boundary - j);
    }
    return !near;
}

/* Whether no path that leaves the region of both top levels can be under the bound. Until a path is
 * found, it relaxes both, for may_have_overflowed(). */
static bool nothing_above(const climbing *job, uint32_t depth) {
    const level *start = &job->ladders[FORWARD].levels[depth],
                *goal = &job->ladders[BACKWARD].levels[depth];
    bool found = job->bound < UNREACHED;
    if (found && is_out_of_reach(job, &start->costs))
        return true;
    fetch_level(start, FORWARD);
    relax_level(start, FORWARD);
    if (found && cost_of_leaving(start, &job->other_end[FORWARD]) >= job->bound)
        return true;
    fetch_level(goal, BACKWARD);
    relax_level(goal, BACKWARD);
    return (found && cost_of_leaving(goal, &job->other_end[BACKWARD]) >= job->bound) ||
           cost_of_leaving(start, NULL) + cost_of_leaving(goal, NULL) >= job->bound;
}

ALWAYS_INLINE bool is_shut_in(const ladder *rungs) {
    const level *top = &rungs->levels[rungs->top];
    return __builtin_expect(!top->is_seeded && top->carried, 0) &&
           cost_of_leaving(top, NULL) == UNREACHED;
}

/* Takes both up to just below `depth`, in turns, so that one's rows are on their way while the
 * other's are relaxed. False if no path gets that far. */
ALWAYS_INLINE bool ascend_both(climbing *job, uint32_t depth) {
    ladder *const ladders = job->ladders;
    while (MAX(ladders[FORWARD].top, ladders[BACKWARD].top) > depth + 1) {
        const bool rising[] = {ladders[FORWARD].top > depth + 1, ladders[BACKWARD].top > depth + 1};
        if ((rising[FORWARD] && is_shut_in(&ladders[FORWARD])) ||
            (rising[BACKWARD] && is_shut_in(&ladders[BACKWARD])))
            return false;
#pragma GCC unroll 2
        for (direction way = FORWARD; way <= BACKWARD; way++)
            if (rising[way]) {
                level *at = &ladders[way].levels[ladders[way].whole = --ladders[way].top];
                seed_level(job, at, way);
                fetch_level(at, way);
            }
#pragma GCC unroll 2
        for (direction way = FORWARD; way <= BACKWARD; way++)
            if (rising[way])
                relax_level(&ladders[way].levels[ladders[way].top], way);
    }
    return true;
}

static void sweep(climbing *job, uint32_t depth, meeting *met) {
    ladder *const ladders = job->ladders, *const end = ladders + 2;
    for (ladder *rungs = ladders; rungs < end; rungs++)
        open_levels(job, rungs, depth, depth + 1);
    for (ladder *rungs = ladders; rungs < end && job->trust != MATRIX_INVALID; rungs++)
        if (rungs->top > rungs->first)
            first_level(job, rungs);
    if (job->trust == MATRIX_INVALID)
        ladders[FORWARD].is_reusable = ladders[BACKWARD].is_reusable = false;
    if (job->trust == MATRIX_INVALID || !ascend_both(job, depth))
        return;
    for (;;) {
        for (ladder *rungs = ladders; rungs < end; rungs++)
            if (rungs->top > depth)
                seed_level(job, &rungs->levels[rungs->top = depth], rungs->way);
        meet(job, depth, met);
        if (!depth || nothing_above(job, depth))
            return;
        uint32_t parent = job->tree->regions[ladders->ids[depth--]].parent;
        uint64_t writes = note_validity(job, parent);
        for (ladder *rungs = ladders; rungs < end; rungs++) {
            rungs->ids[depth] = parent;
            open_level(job, rungs, depth, writes);
        }
        if (job->trust == MATRIX_INVALID)
            return;
    }
}

#endif
