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

ALWAYS_INLINE bool is_even_between(const unpacking *job, uint32_t from, uint32_t to,
                                   uint32_t ground) {
    return from == to || direct_route_is_even(job->terrain, planar_point(from), planar_point(to),
                                              (uint8_t)ground);
}

/* Fills in the direct route up to an edge, the step over it, and the direct route on. */
ALWAYS_INLINE bool guess_across_edge(const unpacking *job, piece entry, piece parts[3]) {
    uint32_t direct = metric_cost(job->unit, job->here, entry.to_place);
    if (!job->has_usual_steps || direct < LEAST_GUESSED_CELLS * GRID_UNIT)
        return false;
    ground_edge edge = {.grounds = {ground_of(job, job->here), ground_of(job, entry.to_place)}};
    if (!edge.grounds[0] || !edge.grounds[1] || !locate_edge(job, entry, direct, &edge))
        return false;
    uint32_t first = metric_cost(job->unit, job->here, edge.before) * edge.grounds[0];
    uint32_t last = metric_cost(job->unit, edge.after, entry.to_place) * edge.grounds[1];
    uint32_t step = entry.cost - first - last;
    unsigned heading = step_at_cost(job, edge.before, edge.after, step);
    parts[0] = line_piece(edge.before, first);
    parts[1] = arc_piece(heading, edge.after, step);
    parts[2] = line_piece(entry.to_place, last);
    return heading != NO_HEADING && is_even_between(job, job->here, edge.before, edge.grounds[0]) &&
           is_even_between(job, edge.after, entry.to_place, edge.grounds[1]);
}

/* As put(). The entry waits to be split, unless it is one step, looks direct or can be guessed. */
static bool put_entry(unpacking *job, piece entry) {
    unsigned heading = job->planar && are_beside(job->here, entry.to_place)
                           ? step_at_cost(job, job->here, entry.to_place, entry.cost)
                           : NO_HEADING;
    if (heading != NO_HEADING)
        return put(job, arc_piece(heading, entry.to_place, entry.cost));
    if (looks_direct(job, job->here, entry.to_place, entry.cost))
        return put(job, entry);
    piece parts[3];
    if (guess_across_edge(job, entry, parts))
        return (!parts[0].cost || put(job, parts[0])) && put(job, parts[1]) &&
               (!parts[2].cost || put(job, parts[2]));
    if (!put(job, entry))
        return false;
    wait_for_split(job, job->last);
    return true;
}

#endif
