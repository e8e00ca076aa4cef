/* The few shapes that a path's cost gives away, and whether the ground bears one out. They are
 * tested many times for each path, and mostly by a few words of the lanes. */
#ifndef PATHSHM_QUERY_ROUTE_LEGS_H
#define PATHSHM_QUERY_ROUTE_LEGS_H

#include "map/bounds.h"
#include "map/grid/lanes.h"
#include "map/grid/lines.h"

/* bend_is_even() for ground that the lanes don't show. */
bool bend_is_even_by_cells(const map_terrain *terrain, point from, grid_line first,
                           grid_line second, uint8_t ground);

/* Whether two legs that lead from one cell to the other are legal, over ground of that cost. */
static inline __attribute__((always_inline)) bool bend_is_even(const map_terrain *terrain,
                                                               point from, point to,
                                                               grid_line first, grid_line second,
                                                               uint8_t ground) {
    return __builtin_expect(ground == 1, 1)
               ? !(lane_gaps(terrain, from, first.heading, first.steps) |
                   lane_gaps(terrain, to, opposite(second.heading), second.steps))
               : bend_is_even_by_cells(terrain, from, first, second, ground);
}

/* The straight and the diagonal heading on either side of an offset, and the steps of each that
 * make it up. */
static inline void octant_legs(point from, point to, grid_line *diagonal, grid_line *straight) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    uint32_t wide = (uint32_t)abs(dx), tall = (uint32_t)abs(dy), shorter = MIN(wide, tall);
    unsigned digit = 4 * ((dx < 0) + 2u * (dy < 0) + 4u * (wide < tall));
    *diagonal = (grid_line){0x57315731u >> digit & 7, shorter};
    *straight = (grid_line){0x66224040u >> digit & 7, wide + tall - 2 * shorter};
}

/* The two legs of the direct route, of which the first is the diagonal one if a diagonal helps. */
static inline void plan_legs(const graph *map, point from, point to, grid_line legs[2]) {
    octant_legs(from, to, &legs[0], &legs[1]);
    if (__builtin_expect(
            rules_allow(&map->rules, legs[0].heading) && map->rules.weights[1] <= GRID_UNIT, 1))
        return;
    legs[0] = (grid_line){to.x < from.x ? WEST : EAST, (uint32_t)abs(to.x - from.x)};
    legs[1] = (grid_line){to.y < from.y ? NORTH : SOUTH, (uint32_t)abs(to.y - from.y)};
}

/* Swaps the legs if only that order is open. */
static inline __attribute__((always_inline)) bool
order_legs(const map_terrain *terrain, point from, point to, grid_line legs[2], uint8_t ground) {
    grid_line one = legs[0], other = legs[1];
    if (bend_is_even(terrain, from, to, one, other, ground))
        return true;
    legs[0] = other;
    legs[1] = one;
    return one.steps && other.steps && bend_is_even(terrain, from, to, other, one, ground);
}

/* Whether a direct route joins the two cells, both ways, over ground of that cost. */
bool direct_route_is_even(const map_terrain *terrain, point from, point to, uint8_t ground);

/* A detour goes round one obstacle in three runs of adjacent headings, over ground of cost 1. Its
 * cost tells how far out it swings, so it is found without a search. */
static inline bool may_be_detour(uint64_t distance, uint64_t cost) {
    return cost > distance && cost < distance + distance / 2;
}

/* Whether one of that cost joins the two cells, both ways. Its runs may have no steps. */
bool find_detour(const map_terrain *terrain, point from, point to, uint64_t cost,
                 grid_line legs[3]);

static inline bool detour_is_plain(const map_terrain *terrain, point from, point to,
                                   uint64_t cost) {
    grid_line legs[3];
    return find_detour(terrain, from, to, cost, legs);
}

#endif
