#include "map/grid/lines.h"

#include "map/grid/lanes.h"

/* Shorter lines are quicker cell by cell. */
enum {
    LANES_FROM_STEPS = 4
};

static inline uint64_t word_of_gaps(const map_terrain *terrain, size_t bit) {
    return ~atomic_load_explicit(&terrain->lanes[bit / 64], memory_order_relaxed);
}

/* A number of first steps that are known to be legal and to join cells of cost 1. */
static inline __attribute__((always_inline)) uint32_t plain_steps(const map_terrain *terrain,
                                                                  point from, grid_line along) {
    if (along.steps < LANES_FROM_STEPS || !terrain->lanes)
        return 0;
    bool ascends = along.heading < LANE_PLANES;
    size_t first = lane_bit(terrain->map, point_moved(from, along.heading, !ascends),
                            along.heading % LANE_PLANES);
    uint32_t steps = 0;
    while (steps < along.steps) {
        size_t bit = ascends ? first + steps : first - steps;
        uint32_t passed = ascends ? bit % 64 : 63 - bit % 64;
        uint64_t gaps =
            ascends ? word_of_gaps(terrain, bit) >> passed : word_of_gaps(terrain, bit) << passed;
        if (gaps) {
            steps += (uint32_t)(ascends ? __builtin_ctzll(gaps) : __builtin_clzll(gaps));
            break;
        }
        steps += 64 - passed;
    }
    return MIN(steps, along.steps);
}

/* Apart, so that the usual case calls nothing and saves no registers. */
static __attribute__((noinline)) uint32_t irregular_steps(const map_terrain *terrain, point from,
                                                          grid_line along) {
    uint32_t steps = plain_steps(terrain, from, along);
    while (steps < along.steps &&
           step_is_legal(terrain, point_moved(from, along.heading, steps), along.heading))
        steps++;
    return steps;
}

uint32_t line_open_steps(const map_terrain *terrain, point from, grid_line along) {
    if (!grid_is_regular(terrain))
        return irregular_steps(terrain, from, along);
    uint32_t steps = plain_steps(terrain, from, along);
    const _Atomic uint8_t *ground = terrain->ground;
    uint32_t stride = grid_stride(terrain->map, along.heading);
    uint32_t across = (uint32_t)HEADING_X[along.heading];
    int sides = along.heading & 1 ? terrain->map->rules.open_sides : 0;
    pathshm_node node = grid_node(terrain->map, from) + steps * stride;
    for (; steps < along.steps; steps++, node += stride)
        if (!cell_is_open(ground, node + stride) ||
            (sides &&
             cell_is_open(ground, node + across) + cell_is_open(ground, node + stride - across) <
                 sides))
            break;
    return steps;
}

uint64_t line_cost(const map_terrain *terrain, point from, grid_line along) {
    const graph *map = terrain->map;
    uint32_t steps = plain_steps(terrain, from, along);
    pathshm_node node = grid_node(map, point_moved(from, along.heading, steps));
    uint64_t sum = 2 * (uint64_t)steps;
    for (uint8_t here = steps < along.steps ? ground_at(terrain, node) : 0; steps < along.steps;) {
        bool fenced = fences_at(terrain, node) >> along.heading & 1;
        node = grid_node(map, point_moved(from, along.heading, ++steps));
        uint8_t next = ground_at(terrain, node);
        if (!here || !next || fenced)
            return NO_PATH;
        sum += here + next;
        here = next;
    }
    return sum * heading_weight(map, along.heading);
}

static inline bool point_is_open(const map_terrain *terrain, point at) {
    const graph *map = terrain->map;
    return (!map->rules.hex || grid_holds(map, at)) && ground_at(terrain, grid_node(map, at));
}

/* The ends usually lie against an obstacle, so the cells next to them rule most walks out. */
static inline __attribute__((always_inline)) bool bend_is_open(const map_terrain *terrain,
                                                               point from, grid_line first,
                                                               grid_line second, point *bend) {
    *bend = point_moved(from, first.heading, first.steps);
    if ((first.steps && !point_is_open(terrain, point_moved(from, first.heading, 1))) ||
        (second.steps &&
         !point_is_open(terrain, point_moved(*bend, second.heading, second.steps - 1))))
        return false;
    return (!first.steps || line_open_steps(terrain, from, first) == first.steps) &&
           (!second.steps || line_open_steps(terrain, *bend, second) == second.steps);
}

bool direct_walk_is_open(const map_terrain *terrain, point from, point to, point *bend) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    grid_line longer = {dx < 0 ? WEST : EAST, (uint32_t)abs(dx)};
    grid_line shorter = {dy < 0 ? NORTH : SOUTH, (uint32_t)abs(dy)};
    if (longer.steps < shorter.steps) {
        grid_line held = longer;
        longer = shorter;
        shorter = held;
    }
    if (diagonal_helps(terrain->map, dx, dy)) {
        longer.steps -= shorter.steps;
        shorter.heading = heading_of(dx, dy);
    }
    return bend_is_open(terrain, from, shorter, longer, bend) ||
           (shorter.steps && longer.steps && bend_is_open(terrain, from, longer, shorter, bend));
}
