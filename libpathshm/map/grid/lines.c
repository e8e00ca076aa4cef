#include "map/grid/lines.h"

#include "map/grid/lanes.h"

/* Shorter lines are quicker cell by cell. */
enum {
    LANES_FROM_STEPS = 4
};

static inline uint64_t lane_gaps(const map_terrain *terrain, size_t bit) {
    return ~atomic_load_explicit(&terrain->lanes[bit / 64], memory_order_relaxed);
}

/* A number of first steps that are known to be legal and to join cells of cost 1. */
static inline __attribute__((always_inline)) uint32_t plain_steps(const map_terrain *terrain,
                                                                  point from, grid_line along) {
    if (along.steps < LANES_FROM_STEPS || terrain->private || !terrain->lanes)
        return 0;
    bool ascends = along.heading < LANE_PLANES;
    size_t first = lane_bit(terrain->map, point_moved(from, along.heading, !ascends),
                            along.heading % LANE_PLANES);
    uint32_t steps = 0;
    while (steps < along.steps) {
        size_t bit = ascends ? first + steps : first - steps;
        uint32_t passed = ascends ? bit % 64 : 63 - bit % 64;
        uint64_t gaps =
            ascends ? lane_gaps(terrain, bit) >> passed : lane_gaps(terrain, bit) << passed;
        if (gaps) {
            steps += (uint32_t)(ascends ? __builtin_ctzll(gaps) : __builtin_clzll(gaps));
            break;
        }
        steps += 64 - passed;
    }
    return MIN(steps, along.steps);
}

static inline __attribute__((always_inline)) uint32_t
open_steps(const map_terrain *terrain, bool overlaid, point from, grid_line along) {
    uint32_t steps = overlaid ? 0 : plain_steps(terrain, from, along);
    const _Atomic uint8_t *ground = terrain->ground;
    uint32_t stride = grid_stride(terrain->map, along.heading);
    uint32_t across = (uint32_t)HEADING_X[along.heading];
    pathshm_node node = grid_node(terrain->map, from) + steps * stride;
    for (; steps < along.steps; steps++, node += stride)
        if (!cell_is_open(terrain, ground, overlaid, node + stride) ||
            (along.heading & 1 &&
             !(cell_is_open(terrain, ground, overlaid, node + across) &&
               cell_is_open(terrain, ground, overlaid, node + stride - across))))
            break;
    return steps;
}

/* Apart, so that the usual case calls nothing and saves no registers. */
static __attribute__((noinline)) uint32_t overlaid_steps(const map_terrain *terrain, point from,
                                                         grid_line along) {
    return open_steps(terrain, true, from, along);
}

uint32_t line_open_steps(const map_terrain *terrain, point from, grid_line along) {
    return terrain->private ? overlaid_steps(terrain, from, along)
                            : open_steps(terrain, false, from, along);
}

uint64_t line_cost(const map_terrain *terrain, point from, grid_line along) {
    uint32_t steps = plain_steps(terrain, from, along);
    uint32_t stride = grid_stride(terrain->map, along.heading);
    pathshm_node node = grid_node(terrain->map, from) + steps * stride;
    uint64_t sum = 2 * (uint64_t)steps;
    for (uint8_t here = steps < along.steps ? ground_at(terrain, node) : 0; steps < along.steps;
         steps++) {
        uint8_t next = ground_at(terrain, node += stride);
        if (!here || !next)
            return NO_PATH;
        sum += here + next;
        here = next;
    }
    return sum * heading_weight(terrain->map, along.heading);
}

/* The ends usually lie against an obstacle, so the cells next to them rule most walks out. */
static inline __attribute__((always_inline)) bool bend_is_open(const map_terrain *terrain,
                                                               point from, grid_line first,
                                                               grid_line second, point *bend) {
    const graph *map = terrain->map;
    *bend = point_moved(from, first.heading, first.steps);
    if ((first.steps && !ground_at(terrain, grid_node(map, point_moved(from, first.heading, 1)))) ||
        (second.steps &&
         !ground_at(terrain, grid_node(map, point_moved(*bend, second.heading, second.steps - 1)))))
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
    if (terrain->map->facts.moves == 8) {
        longer.steps -= shorter.steps;
        shorter.heading = heading_of(dx, dy);
    }
    return bend_is_open(terrain, from, shorter, longer, bend) ||
           (shorter.steps && longer.steps && bend_is_open(terrain, from, longer, shorter, bend));
}

/* Time runs from 0 to `end` along the line, scaled so that it crosses each border between columns
 * or rows at a whole number. */
bool line_of_sight(const map_terrain *terrain, point from, point to, sighting *seen) {
    uint64_t wide = (uint64_t)abs(to.x - from.x), tall = (uint64_t)abs(to.y - from.y);
    uint32_t across = grid_stride(terrain->map, to.x < from.x ? WEST : EAST);
    uint32_t down = grid_stride(terrain->map, to.y < from.y ? NORTH : SOUTH);
    uint64_t per_column = 2 * MAX(tall, 1), per_row = 2 * MAX(wide, 1);
    uint64_t end = per_column * per_row / 2, now = 0, sum = 0;
    uint64_t next_column = wide ? per_column / 2 : end, next_row = tall ? per_row / 2 : end;
    uint8_t costliest = 0;
    for (pathshm_node node = grid_node(terrain->map, from); now < end;) {
        uint8_t ground = ground_at(terrain, node);
        if (!ground)
            return false;
        uint64_t leaves = MIN(MIN(next_column, next_row), end);
        sum += ground * (leaves - now);
        now = leaves;
        costliest = MAX(costliest, ground);
        bool sideways = next_column == now, downward = next_row == now;
        if (sideways && downward && now < end) {
            uint8_t one = ground_at(terrain, node + across),
                    other = ground_at(terrain, node + down);
            if (!one || !other)
                return false;
            costliest = MAX(costliest, MAX(one, other));
        }
        node += (sideways ? across : 0) + (downward ? down : 0);
        next_column += sideways ? per_column : 0;
        next_row += downward ? per_row : 0;
    }
    double length = __builtin_sqrt((double)(wide * wide + tall * tall));
    *seen = (sighting){costliest, length * GRID_UNIT * (double)sum / (double)end};
    return true;
}
