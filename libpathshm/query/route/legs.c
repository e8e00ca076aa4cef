#include "query/route/legs.h"

/* line_is_even(), quicker on square cells without fences. */
static bool leg_is_even(const map_terrain *terrain, point from, grid_line line, uint8_t ground) {
    const graph *map = terrain->map;
    if (map->rules.hex || terrain->fences)
        return line_is_even(terrain, from, line.heading, line.steps, ground);
    const _Atomic uint8_t *cell = terrain->ground + grid_node(map, from);
    const ptrdiff_t across = (ptrdiff_t)HEADING_X[line.heading],
                    down = HEADING_Y[line.heading] * (ptrdiff_t)map->facts.width;
    const unsigned open_sides = map->rules.open_sides;
    bool even = atomic_load_explicit(cell, memory_order_relaxed) == ground;
    /* A straight step has no corners but its own two cells, so their rule serves it too. */
    for (uint32_t left = line.steps; left && even; left--, cell += across + down) {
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

/* The straight and the diagonal heading on either side of an offset, and the steps of each that
 * make it up. */
static inline void octant_lines(point from, point to, grid_line *diagonal, grid_line *straight) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    uint32_t wide = (uint32_t)abs(dx), tall = (uint32_t)abs(dy), shorter = MIN(wide, tall);
    unsigned digit = 4 * ((dx < 0) + 2u * (dy < 0) + 4u * (wide < tall));
    *diagonal = (grid_line){0x57315731u >> digit & 7, shorter};
    *straight = (grid_line){0x66224040u >> digit & 7, wide + tall - 2 * shorter};
}

/* Returns the new count. A line of no steps is left out. */
static inline size_t write_leg(leg *legs, size_t count, grid_line line, uint8_t ground) {
    legs[count] = (leg){.steps = line.steps, (uint8_t)line.heading, ground};
    return count + (line.steps != 0);
}

/* The steps of the direct route, under any rules. */
static inline void plan_direct(const grid_rules *rules, point from, point to, grid_line lines[2]) {
    octant_lines(from, to, &lines[0], &lines[1]);
    if (__builtin_expect(!rules_allow(rules, lines[0].heading) || rules->weights[1] > GRID_UNIT,
                         0)) {
        lines[0] = (grid_line){to.x < from.x ? WEST : EAST, (uint32_t)abs(to.x - from.x)};
        lines[1] = (grid_line){to.y < from.y ? NORTH : SOUTH, (uint32_t)abs(to.y - from.y)};
    }
}

size_t find_direct(const map_terrain *terrain, point from, point to, uint8_t ground,
                   unsigned heading, leg *legs) {
    grid_line lines[2];
    plan_direct(&terrain->map->rules, from, to, lines);
    bool swap = lines[1].heading == heading;
    grid_line one = lines[swap], other = lines[!swap];
    if (bend_is_even(terrain, from, to, one, other, ground))
        return write_leg(legs, write_leg(legs, 0, one, ground), other, ground);
    if (one.steps && other.steps && bend_is_even(terrain, from, to, other, one, ground))
        return write_leg(legs, write_leg(legs, 0, other, ground), one, ground);
    return 0;
}

/* Three runs over ground of cost 1, of which the outer ones are known to be plain. */
static inline size_t try_middle(const map_terrain *terrain, point from, grid_line first,
                                grid_line middle, grid_line last, leg *legs) {
    point bend = point_moved(from, first.heading, first.steps);
    if (lane_gaps(terrain, bend, middle.heading, middle.steps) || !grid_holds(terrain->map, bend) ||
        !grid_holds(terrain->map, point_moved(bend, middle.heading, middle.steps)))
        return 0;
    return write_leg(legs, write_leg(legs, write_leg(legs, 0, first, 1), middle, 1), last, 1);
}

/* Tries the middle run at a few places, spread over those that both ends can reach. */
static size_t try_zigzag(const map_terrain *terrain, point from, point to, grid_line outer,
                         grid_line middle, leg *legs) {
    static const uint8_t eighths[] = {4, 2, 6, 1, 7, 3, 5};
    uint32_t latest = lane_run(terrain, from, outer.heading, outer.steps);
    uint32_t earliest = outer.steps - lane_run(terrain, to, opposite(outer.heading), outer.steps);
    for (size_t i = 0; i < COUNT_OF(eighths) && earliest <= latest; i++) {
        grid_line first = {outer.heading, earliest + (latest - earliest) * eighths[i] / 8},
                  last = {outer.heading, outer.steps - first.steps};
        size_t count = try_middle(terrain, from, first, middle, last, legs);
        if (count)
            return count;
    }
    return 0;
}

size_t find_zigzag(const map_terrain *terrain, point from, point to, leg *legs) {
    grid_line lines[2];
    plan_direct(&terrain->map->rules, from, to, lines);
    if (!lines[0].steps || !lines[1].steps)
        return 0;
    size_t count = try_zigzag(terrain, from, to, lines[0], lines[1], legs);
    return count ? count : try_zigzag(terrain, from, to, lines[1], lines[0], legs);
}

/* Among three adjacent headings, the ends and the cost fix how many steps take each. The middle one
 * is straight in a swerve, and diagonal round a corner. Returns false if the cost fits neither. */
static inline bool plan_detour(const graph *map, point from, point to, uint32_t excess,
                               grid_line lines[3]) {
    grid_line diagonal, straight;
    octant_lines(from, to, &diagonal, &straight);
    uint32_t swerve = MAX(2 * map->rules.sideways[0], 1);
    uint32_t corner = MAX(GRID_UNIT - map->rules.sideways[0], 1);
    uint32_t aside = excess / swerve, squared = excess / corner;
    bool swerves = (aside * swerve == excess) & (2 * aside <= straight.steps) & (swerve > 1);
    bool corners = (squared * corner == excess) & (squared <= diagonal.steps) &
                   (map->rules.sideways[0] < GRID_UNIT);
    grid_line outer = swerves ? diagonal : straight, middle = swerves ? straight : diagonal;
    uint32_t added = swerves ? aside : squared;
    lines[0] = (grid_line){outer.heading, outer.steps + added};
    lines[1] = (grid_line){middle.heading, middle.steps - (added << swerves)};
    lines[2] = (grid_line){(2 * middle.heading - outer.heading) % HEADINGS, added};
    return swerves | corners;
}

static inline __attribute__((always_inline)) size_t try_detour(const map_terrain *terrain,
                                                               point from, point to,
                                                               grid_line first, grid_line middle,
                                                               grid_line last, leg *legs) {
    return bend_is_even(terrain, from, to, first, last, 1)
               ? try_middle(terrain, from, first, middle, last, legs)
               : 0;
}

/* Of all the orders of those steps, tries the two that bulge furthest to either side. */
size_t find_detour(const map_terrain *terrain, point from, point to, uint64_t cost, leg *legs) {
    const graph *map = terrain->map;
    grid_line lines[3];
    if (map->facts.moves != 8 || map->rules.weights[1] > GRID_UNIT || cost > UINT32_MAX ||
        !plan_detour(map, from, to, (uint32_t)(cost - grid_distance(map, from, to)), lines))
        return 0;
    size_t count = try_detour(terrain, from, to, lines[0], lines[1], lines[2], legs);
    return count ? count : try_detour(terrain, from, to, lines[2], lines[1], lines[0], legs);
}
