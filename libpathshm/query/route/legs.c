#include "query/route/legs.h"

/* line_is_even(), quicker on square cells without fences. */
static bool leg_is_even(const map_terrain *terrain, point from, grid_line leg, uint8_t ground) {
    const graph *map = terrain->map;
    if (map->rules.hex || terrain->fences)
        return line_is_even(terrain, from, leg.heading, leg.steps, ground);
    const _Atomic uint8_t *cell = terrain->ground + grid_node(map, from);
    const ptrdiff_t across = (ptrdiff_t)HEADING_X[leg.heading],
                    down = HEADING_Y[leg.heading] * (ptrdiff_t)map->facts.width;
    const unsigned open_sides = map->rules.open_sides;
    bool even = atomic_load_explicit(cell, memory_order_relaxed) == ground;
    /* A straight step has no corners but its own two cells, so their rule serves it too. */
    for (uint32_t left = leg.steps; left && even; left--, cell += across + down) {
        unsigned sides = (atomic_load_explicit(cell + across, memory_order_relaxed) != 0) +
                         (atomic_load_explicit(cell + down, memory_order_relaxed) != 0);
        even = (atomic_load_explicit(cell + across + down, memory_order_relaxed) == ground) &
               (sides >= open_sides);
    }
    return even;
}

bool bend_is_even_by_cells(const map_terrain *terrain, point from, grid_line first,
                           grid_line second, uint8_t ground) {
    point bend = point_moved(from, first.heading, first.steps);
    return grid_holds(terrain->map, bend) && leg_is_even(terrain, from, first, ground) &&
           leg_is_even(terrain, bend, second, ground);
}

bool direct_route_is_even(const map_terrain *terrain, point from, point to, uint8_t ground) {
    grid_line legs[2];
    plan_legs(terrain->map, from, to, legs);
    return order_legs(terrain, from, to, legs, ground);
}

/* Among three adjacent headings, the ends and the cost fix how many steps take each. The middle one
 * is straight in a swerve, and diagonal round a corner. Returns false if the cost fits neither. */
static inline bool plan_detour(const graph *map, point from, point to, uint32_t excess,
                               grid_line legs[3]) {
    grid_line diagonal, straight;
    octant_legs(from, to, &diagonal, &straight);
    uint32_t swerve = MAX(2 * map->rules.sideways[0], 1);
    uint32_t corner = MAX(GRID_UNIT - map->rules.sideways[0], 1);
    uint32_t aside = excess / swerve, squared = excess / corner;
    bool swerves = (aside * swerve == excess) & (2 * aside <= straight.steps) & (swerve > 1);
    bool corners = (squared * corner == excess) & (squared <= diagonal.steps) &
                   (map->rules.sideways[0] < GRID_UNIT);
    grid_line outer = swerves ? diagonal : straight, middle = swerves ? straight : diagonal;
    uint32_t added = swerves ? aside : squared;
    legs[0] = (grid_line){outer.heading, outer.steps + added};
    legs[1] = (grid_line){middle.heading, middle.steps - (added << swerves)};
    legs[2] = (grid_line){(2 * middle.heading - outer.heading) % HEADINGS, added};
    return swerves | corners;
}

static inline __attribute__((always_inline)) bool legs_are_plain(const map_terrain *terrain,
                                                                 point from, point to,
                                                                 grid_line first, grid_line middle,
                                                                 grid_line last) {
    return bend_is_even(terrain, from, to, first, last, 1) &&
           !lane_gaps(terrain, point_moved(from, first.heading, first.steps), middle.heading,
                      middle.steps);
}

/* Of all the orders of those steps, tries the two that bulge furthest to either side. */
bool find_detour(const map_terrain *terrain, point from, point to, uint64_t cost,
                 grid_line legs[3]) {
    const graph *map = terrain->map;
    uint64_t distance = grid_distance(map, from, to);
    grid_line planned[3];
    if (map->facts.moves != 8 || map->rules.weights[1] > GRID_UNIT || cost > UINT32_MAX ||
        !may_be_detour(distance, cost) ||
        !plan_detour(map, from, to, (uint32_t)(cost - distance), planned))
        return false;
    bool as_planned = legs_are_plain(terrain, from, to, planned[0], planned[1], planned[2]);
    legs[0] = planned[as_planned ? 0 : 2];
    legs[1] = planned[1];
    legs[2] = planned[as_planned ? 2 : 0];
    return as_planned || legs_are_plain(terrain, from, to, planned[2], planned[1], planned[0]);
}
