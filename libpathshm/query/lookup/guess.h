/* Adding an entry to the list, and guessing its path from its cost, which saves splitting it down
 * to a leaf. A guess counts only if it is live at exactly that cost. Part of each variant. */
#ifndef PATHSHM_QUERY_LOOKUP_GUESS_H
#define PATHSHM_QUERY_LOOKUP_GUESS_H

#include "query/lookup/pieces.h"

enum {
    DIAGONAL_INVERSE = 169, /* of DIAGONAL_WEIGHT, modulo STRAIGHT_WEIGHT */
    LEAST_GUESSED_CELLS = 3
};

_Static_assert(DIAGONAL_INVERSE *DIAGONAL_WEIGHT % STRAIGHT_WEIGHT == 1, "the weights changed");

/* The step from one ground on to another. */
typedef struct ground_edge {
    uint32_t before, after; /* places */
    uint32_t grounds[2];
} ground_edge;

/* Supposes that the entry takes the direct route's steps in some order, and crosses one edge. What
 * it pays over the first ground then tells how many half steps of each kind lie on the second. */
ALWAYS_INLINE bool locate_edge(const unpacking *job, piece entry, uint32_t direct,
                               ground_edge *edge) {
    int32_t rise = (int32_t)edge->grounds[1] - (int32_t)edge->grounds[0];
    int64_t extra = (int64_t)entry.cost - (int64_t)direct * edge->grounds[0];
    if (!rise || extra / rise <= 0 || extra / rise >= direct || extra % rise)
        return false;
    uint32_t beyond = (uint32_t)(extra / rise);
    uint32_t diagonals = beyond % STRAIGHT_WEIGHT * DIAGONAL_INVERSE % STRAIGHT_WEIGHT;
    uint32_t straights = (beyond - diagonals * DIAGONAL_WEIGHT) / STRAIGHT_WEIGHT;
    const point from = planar_point(job->here), to = planar_point(entry.to_place);
    uint32_t wide = (uint32_t)abs(to.x - from.x), tall = (uint32_t)abs(to.y - from.y);
    if ((diagonals > 2 * MIN(wide, tall)) | (diagonals * DIAGONAL_WEIGHT > beyond) |
        (straights > 2 * (MAX(wide, tall) - MIN(wide, tall))) | ((diagonals + straights) % 2 == 0))
        return false;
    uint32_t across = to.x < from.x ? -1u : 1, down = to.y < from.y ? -0x10000u : 0x10000;
    uint32_t straight = wide > tall ? across : down, diagonal = across + down;
    edge->after = entry.to_place - diagonals / 2 * diagonal - straights / 2 * straight;
    edge->before = edge->after - (diagonals % 2 ? diagonal : straight);
    return true;
}

/* These write legs at job->new_legs and return their number, or 0 if the guess is wrong. */

/* The direct route up to an edge, the step over it, and the direct route on. */
ALWAYS_INLINE size_t guess_across_edge(const unpacking *job, piece entry, uint32_t direct) {
    if (!job->has_usual_steps || direct < LEAST_GUESSED_CELLS * GRID_UNIT)
        return 0;
    ground_edge edge = {.grounds = {ground_of(job, job->here), ground_of(job, entry.to_place)}};
    if (!edge.grounds[0] || !edge.grounds[1] || !locate_edge(job, entry, direct, &edge))
        return 0;
    uint32_t first = metric_cost(job->unit, job->here, edge.before) * edge.grounds[0];
    uint32_t last = metric_cost(job->unit, edge.after, entry.to_place) * edge.grounds[1];
    unsigned heading = step_at_cost(job, edge.before, edge.after, entry.cost - first - last);
    leg *legs = job->new_legs;
    size_t before = 0, after = 0;
    if (heading == NO_HEADING ||
        (first &&
         !(before = find_direct(job->terrain, planar_point(job->here), planar_point(edge.before),
                                (uint8_t)edge.grounds[0], NO_HEADING, legs))) ||
        (last &&
         !(after = find_direct(job->terrain, planar_point(edge.after), planar_point(entry.to_place),
                               (uint8_t)edge.grounds[1], NO_HEADING, legs + before + 1))))
        return 0;
    legs[before] = (leg){.steps = 1, (uint8_t)heading, 0};
    return before + 1 + after;
}

ALWAYS_INLINE size_t guess_detour(const unpacking *job, piece entry) {
    return find_detour(job->terrain, planar_point(job->here), planar_point(entry.to_place),
                       entry.cost, job->new_legs);
}

/* `direct` is the metric's cost. */
ALWAYS_INLINE size_t guess_bent(const unpacking *job, piece entry, uint32_t direct) {
    size_t count = may_be_detour(direct, entry.cost) ? guess_detour(job, entry) : 0;
    return count ? count : guess_across_edge(job, entry, direct);
}

ALWAYS_INLINE size_t guess_direct(const unpacking *job, piece entry, uint32_t direct) {
    const point from = point_at(job, job->here), to = point_at(job, entry.to_place);
    if (!job->planar)
        return is_grid(job->tree->map) && job->here != entry.to_place
                   ? find_shape(job->terrain, from, to, entry.cost, job->heading, job->new_legs)
                   : 0;
    /* The ground is seldom cached, and the costs alone mostly decide. */
    uint32_t ground = direct ? entry.cost / direct : 0;
    bool fits = ground && ground * direct == entry.cost &&
                (ground == 1 || ground == ground_of(job, job->here));
    return fits ? find_direct(job->terrain, from, to, (uint8_t)ground, job->heading, job->new_legs)
                : 0;
}

/* NULL if there is no memo, or it lacks the entry. */
ALWAYS_INLINE const memo_slot *remembered(const unpacking *job, piece entry) {
    return job->memo ? memo_find(job->memo, entry) : NULL;
}

ALWAYS_INLINE bool put_remembered(unpacking *job, piece entry, const memo_slot *known) {
    const leg *legs = memo_legs_at(job->memo, known->first);
    __builtin_prefetch(legs);
    forget_heading(job);
    return put_legs(job, entry, legs, known->count);
}

/* Adds the next part. It waits to be split, unless it is one step, direct, remembered or guessed.
 */
static bool put_entry(unpacking *job, piece entry) {
    unsigned heading = job->planar && are_beside(job->here, entry.to_place)
                           ? step_at_cost(job, job->here, entry.to_place, entry.cost)
                           : NO_HEADING;
    if (heading != NO_HEADING)
        return put_arc(job, arc_piece(heading, entry.to_place, entry.cost));
    uint32_t direct = metric_cost(job->unit, job->here, entry.to_place);
    size_t count = guess_direct(job, entry, direct);
    if (count)
        return put_new_legs(job, entry, count);
    const memo_slot *known = remembered(job, entry);
    if (known)
        return put_remembered(job, entry, known);
    if (!(count = guess_bent(job, entry, direct)))
        return put_waiting(job, entry);
    if (job->memo) {
        uint32_t first = job->memo->head;
        memo_write(job->memo, job->new_legs, count);
        memo_keep(job->memo, entry, first, job->memo->head);
    }
    bool added = put_new_legs(job, entry, count);
    forget_heading(job);
    return added;
}

#endif
