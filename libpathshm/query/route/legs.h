/* The few shapes that a path's cost gives away, and whether the ground bears one out. They are
 * tested many times for each path, and mostly by a few words of the lanes. */
#ifndef PATHSHM_QUERY_ROUTE_LEGS_H
#define PATHSHM_QUERY_ROUTE_LEGS_H

#include "map/bounds.h"
#include "map/grid/lanes.h"
#include "map/grid/lines.h"

/* Part of a path that was seen live: steps in one heading, or one jump. */
typedef struct leg {
    union {
        uint32_t steps; /* never 0 */
        uint32_t to_place;
    };

    uint8_t heading;
    uint8_t ground; /* as a run's; for a jump, 0 only if it is free */
} leg;

enum {
    MOST_LEGS = 3 /* in one shape */
};

/* For one arc that was seen live at `cost`. */
static inline leg arc_leg(const map_terrain *terrain, point to, unsigned heading, uint64_t cost) {
    const graph *map = terrain->map;
    if (heading == JUMP)
        return (leg){.to_place = point_place(map, to), JUMP, cost != 0};
    uint8_t ground = ground_at(terrain, grid_node(map, to));
    bool even = cost == 2 * (uint64_t)ground * heading_weight(map, heading);
    return (leg){.steps = 1, (uint8_t)heading, even ? ground : 0};
}

/* bend_is_even() for ground that the lanes don't show. */
bool bend_is_even_by_cells(const map_terrain *terrain, point from, grid_line first,
                           grid_line second, uint8_t ground);

/* Whether two legs that lead from one cell to the other are legal, over ground of that cost.
 * Even damaged lanes must not lead off the map. */
static inline __attribute__((always_inline)) bool bend_is_even(const map_terrain *terrain,
                                                               point from, point to,
                                                               grid_line first, grid_line second,
                                                               uint8_t ground) {
    return __builtin_expect(ground == 1, 1)
               ? !(lane_gaps(terrain, from, first.heading, first.steps) |
                   lane_gaps(terrain, to, opposite(second.heading), second.steps)) &&
                     grid_holds(terrain->map, point_moved(from, first.heading, first.steps))
               : bend_is_even_by_cells(terrain, from, first, second, ground);
}

/* These write a shape that joins two cells both ways, and return its number of legs, or 0 if the
 * ground has none. The cells differ. */

/* The direct route, with one bend at most, over ground of that cost. It starts in `heading` if it
 * can, since going on as a path was going saves a turn. */
size_t find_direct(const map_terrain *terrain, point from, point to, uint8_t ground,
                   unsigned heading, leg *legs);

/* The direct route's steps in three runs, over ground of cost 1. It may miss one that is there. */
size_t find_zigzag(const map_terrain *terrain, point from, point to, leg *legs);

/* A detour goes round one obstacle in three runs of adjacent headings, over ground of cost 1. Its
 * cost tells how far out it swings, so it is found without a search. */
static inline bool may_be_detour(uint64_t distance, uint64_t cost) {
    return cost > distance && cost < distance + distance / 2;
}

size_t find_detour(const map_terrain *terrain, point from, point to, uint64_t cost, leg *legs);

/* Whichever of the two costs exactly `cost`. */
static inline size_t find_shape(const map_terrain *terrain, point from, point to, uint64_t cost,
                                unsigned heading, leg *legs) {
    uint64_t distance = grid_distance(terrain->map, from, to);
    if (may_be_detour(distance, cost))
        return find_detour(terrain, from, to, cost, legs);
    uint8_t ground = cost < 2 * distance ? 1 : ground_at(terrain, grid_node(terrain->map, from));
    return cost == distance * ground && ground
               ? find_direct(terrain, from, to, ground, heading, legs)
               : 0;
}

#endif
