#include "query/route/route.h"

#include "map/bounds.h"
#include "map/grid/lanes.h"
#include "map/grid/lines.h"

#include <string.h>

bool route_allocate(route *path, const graph *map) {
    bool zero_arcs = has_arcs(map);
    *path = (route){.capacity = (size_t)map->facts.node_count + 4};
    path->runs = malloc(path->capacity * sizeof *path->runs);
    path->jump_ends = zero_arcs ? calloc(map->facts.node_count, sizeof *path->jump_ends) : NULL;
    return path->runs && (path->jump_ends || !zero_arcs);
}

void route_free(route *path) {
    free(path->runs);
    free(path->jump_ends);
    *path = (route){0};
}

/* The lanes' bit for the first step of a leg, taken from whichever end has them run forward. */
static inline size_t first_lane_bit(const graph *map, point from, point to, unsigned heading) {
    int32_t back = -(int32_t)(heading / LANE_PLANES);
    point first = {from.x + ((to.x - from.x) & back), from.y + ((to.y - from.y) & back)};
    return lane_bit(map, first, heading % LANE_PLANES);
}

/* Most legs lie within two words, which are tested without a branch. */
static inline uint64_t lane_gaps(const _Atomic uint64_t *lanes, size_t bit, uint32_t steps) {
    size_t first = bit / 64, last = (bit + steps - (steps != 0)) / 64;
    uint64_t head = ~atomic_load_explicit(&lanes[first], memory_order_relaxed) & UINT64_MAX
                                                                                     << bit % 64;
    uint64_t before_end = UINT64_MAX >> -(bit + steps) % 64;
    uint64_t tail = ~atomic_load_explicit(&lanes[last], memory_order_relaxed) & before_end;
    uint64_t apart = -(uint64_t)(first != last);
    uint64_t gaps = ((head & (before_end | apart)) | (tail & apart)) & -(uint64_t)(steps != 0);
    for (size_t word = first + 1; word < last && !gaps; word++)
        gaps = ~atomic_load_explicit(&lanes[word], memory_order_relaxed);
    return gaps;
}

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

static inline bool bend_is_even(const map_terrain *terrain, point from, grid_line first,
                                grid_line second, uint8_t ground) {
    const graph *map = terrain->map;
    point bend = point_moved(from, first.heading, first.steps);
    if (!grid_holds(map, bend))
        return false;
    if (ground != 1)
        return leg_is_even(terrain, from, first, ground) &&
               leg_is_even(terrain, bend, second, ground);
    point end = point_moved(bend, second.heading, second.steps);
    return !(
        lane_gaps(terrain->lanes, first_lane_bit(map, from, bend, first.heading), first.steps) |
        lane_gaps(terrain->lanes, first_lane_bit(map, bend, end, second.heading), second.steps));
}

/* Joins the leg to the last run if they are alike, and says whether it made a new one. */
static inline bool append(route *path, grid_line line, uint8_t ground) {
    run *last = &path->runs[path->count - 1];
    point end = point_moved(last->end, line.heading, line.steps);
    bool turns = last->heading != line.heading || last->ground != ground;
    last[turns] = (run){end, line.steps + (turns ? 0 : last->steps), (uint8_t)line.heading, ground};
    path->count += turns;
    return turns;
}

/* If the route ends in a dog-leg, tries to make that a single bend, one way or the other. */
static void straighten(route *path, const map_terrain *terrain) {
    while (path->count >= 4) {
        const run *first = &path->runs[path->count - 3], *middle = first + 1, *last = first + 2;
        uint8_t ground = last->ground;
        if (first->heading != last->heading || !ground || first->ground != ground ||
            middle->ground != ground)
            return;
        grid_line across = {middle->heading, middle->steps}, rest = {last->heading, last->steps};
        if (bend_is_even(terrain, first->end, rest, across, ground)) {
            path->count -= 2;
            append(path, rest, ground);
            append(path, across, ground);
            return;
        }
        grid_line begun = {first->heading, first->steps};
        if (!bend_is_even(terrain, first[-1].end, across, begun, ground))
            return;
        path->count -= 3;
        append(path, across, ground);
        append(path, (grid_line){rest.heading, begun.steps + rest.steps}, ground);
    }
}

static inline void add_leg(route *path, const map_terrain *terrain, grid_line line,
                           uint8_t ground) {
    if (line.steps && append(path, line, ground))
        straighten(path, terrain);
}

static uint32_t *jump_end(const route *path, const graph *map, point at) {
    return &path->jump_ends[graph_index(map, grid_node(map, at))];
}

/* Only arcs of cost 0 can close a loop in a shortest path. Stale notes fail the comparison. */
static bool cut_loop(route *path, const graph *map, point to) {
    *jump_end(path, map, route_end(path)) = (uint32_t)path->count - 1;
    size_t earlier = *jump_end(path, map, to);
    if (earlier >= path->count || !same_point(path->runs[earlier].end, to))
        return false;
    path->count = earlier + 1;
    return true;
}

bool route_add_arc(route *path, const map_terrain *terrain, point to, unsigned heading,
                   uint64_t cost) {
    if (path->count == path->capacity)
        return false;
    path->cost += cost;
    if (heading != JUMP) {
        uint8_t ground = ground_at(terrain, grid_node(terrain->map, to));
        bool even = cost == 2 * (uint64_t)ground * heading_weight(terrain->map, heading);
        add_leg(path, terrain, (grid_line){heading, 1}, even ? ground : 0);
    } else if (cost || !path->jump_ends || !cut_loop(path, terrain->map, to)) {
        path->runs[path->count++] = (run){to, 1, JUMP, 0};
    }
    return true;
}

/* The two legs of the direct route, of which the first is the diagonal one if a diagonal helps. */
static inline void plan_legs(const graph *map, point from, point to, grid_line legs[2]) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    uint32_t wide = (uint32_t)abs(dx), tall = (uint32_t)abs(dy);
    unsigned diagonal = heading_of(dx, dy);
    legs[0] = (grid_line){heading_of(dx, 0), wide};
    legs[1] = (grid_line){heading_of(0, dy), tall};
    if (rules_allow(&map->rules, diagonal) && map->rules.weights[1] <= GRID_UNIT) {
        legs[1] = (grid_line){legs[wide <= tall].heading, MAX(wide, tall) - MIN(wide, tall)};
        legs[0] = (grid_line){diagonal, MIN(wide, tall)};
    }
}

/* Swaps the legs if only that order is open. */
static inline bool order_legs(const map_terrain *terrain, point from, grid_line legs[2],
                              uint8_t ground) {
    grid_line one = legs[0], other = legs[1];
    if (bend_is_even(terrain, from, one, other, ground))
        return true;
    legs[0] = other;
    legs[1] = one;
    return one.steps && other.steps && bend_is_even(terrain, from, other, one, ground);
}

bool direct_route_is_even(const map_terrain *terrain, point from, point to, uint8_t ground) {
    grid_line legs[2];
    plan_legs(terrain->map, from, to, legs);
    return order_legs(terrain, from, legs, ground);
}

/* Among three adjacent headings, the ends and the cost fix how many steps take each. Returns false
 * if the cost fits no such three. */
static inline bool plan_detour(const graph *map, point from, point to, uint32_t excess,
                               grid_line legs[3]) {
    int32_t dx = to.x - from.x, dy = to.y - from.y;
    uint32_t wide = (uint32_t)abs(dx), tall = (uint32_t)abs(dy);
    uint32_t shorter = MIN(wide, tall), rest = MAX(wide, tall) - shorter;
    uint32_t swerve = 2 * map->rules.sideways[0], corner = GRID_UNIT - map->rules.sideways[0];
    unsigned ahead = wide >= tall ? heading_of(dx, 0) : heading_of(0, dy);
    unsigned diagonal = shorter ? heading_of(dx, dy) : ahead + 1;
    if (swerve && excess % swerve == 0 && excess / swerve <= rest / 2) {
        uint32_t aside = excess / swerve;
        legs[0] = (grid_line){diagonal, shorter + aside};
        legs[1] = (grid_line){ahead, rest - 2 * aside};
        legs[2] = (grid_line){(2 * ahead - diagonal) % HEADINGS, aside};
        return true;
    }
    if (!corner || excess % corner || excess / corner > shorter)
        return false;
    uint32_t squared = excess / corner;
    legs[0] = (grid_line){ahead, rest + squared};
    legs[1] = (grid_line){diagonal, shorter - squared};
    legs[2] = (grid_line){(2 * diagonal - ahead) % HEADINGS, squared};
    return true;
}

static inline bool legs_are_plain(const map_terrain *terrain, point from, const grid_line legs[3]) {
    const graph *map = terrain->map;
    uint64_t gaps = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        point to = point_moved(from, legs[i].heading, legs[i].steps);
        if (!grid_holds(map, to))
            return false;
        gaps |= lane_gaps(terrain->lanes, first_lane_bit(map, from, to, legs[i].heading),
                          legs[i].steps);
        from = to;
    }
    return !gaps;
}

/* Of all the orders of those steps, tries the two that bulge furthest to either side. */
static bool find_detour(const map_terrain *terrain, point from, point to, uint64_t cost,
                        grid_line legs[3]) {
    const graph *map = terrain->map;
    uint64_t distance = grid_distance(map, from, to);
    if (map->facts.moves != 8 || map->rules.weights[1] > GRID_UNIT || cost > UINT32_MAX ||
        !may_be_detour(distance, cost) ||
        !plan_detour(map, from, to, (uint32_t)(cost - distance), legs))
        return false;
    for (int side = 0; side < 2; side++) {
        if (legs_are_plain(terrain, from, legs))
            return true;
        grid_line first = legs[0];
        legs[0] = legs[2];
        legs[2] = first;
    }
    return false;
}

bool detour_is_plain(const map_terrain *terrain, point from, point to, uint64_t cost) {
    grid_line legs[3];
    return find_detour(terrain, from, to, cost, legs);
}

static bool add_detour(route *path, const map_terrain *terrain, point to, uint64_t cost) {
    grid_line legs[3];
    if (path->count + 3 > path->capacity || !find_detour(terrain, route_end(path), to, cost, legs))
        return false;
    for (size_t i = 0; i < 3; i++)
        add_leg(path, terrain, legs[i], 1);
    path->cost += cost;
    return true;
}

bool route_add_line(route *path, const map_terrain *terrain, point to, uint64_t cost) {
    const graph *map = terrain->map;
    point from = route_end(path);
    uint64_t distance = grid_distance(map, from, to);
    if (may_be_detour(distance, cost))
        return add_detour(path, terrain, to, cost);
    uint8_t ground = cost < 2 * distance ? 1 : ground_at(terrain, grid_node(map, from));
    if (cost != distance * ground || !ground || path->count + 2 > path->capacity)
        return false;
    grid_line planned[2];
    plan_legs(map, from, to, planned);
    /* Going on as the route was going saves a turn. */
    bool swap = planned[1].heading == path->runs[path->count - 1].heading;
    grid_line legs[2] = {planned[swap], planned[!swap]};
    if (!order_legs(terrain, from, legs, ground))
        return false;
    add_leg(path, terrain, legs[0], ground);
    add_leg(path, terrain, legs[1], ground);
    path->cost += cost;
    return true;
}

size_t route_length(const route *path) {
    size_t length = 1;
    for (size_t i = 1; i < path->count; i++)
        length += path->runs[i].steps;
    return length;
}

typedef uint32_t four_nodes __attribute__((vector_size(16)));

/* The first four nodes of a run from `node`, and what four more steps add to each. A step between
 * hexagons adds one of two amounts in turn. */
static inline four_nodes begin_run(const graph *map, const run *next, pathshm_node node,
                                   uint32_t *by_four) {
    uint32_t by_one = grid_stride(map, next->heading % HEADINGS), by_two = 2 * by_one;
    if (map->rules.hex && next->heading != JUMP) {
        by_one = grid_node(map, point_moved(next[-1].end, next->heading, 1)) - node;
        by_two = grid_node(map, point_moved(next[-1].end, next->heading, 2)) - node;
    }
    *by_four = 2 * by_two;
    return node + (four_nodes){by_one, by_two, by_one + by_two, 2 * by_two};
}

void route_write(const route *path, const graph *map, pathshm_node *nodes) {
    const pathshm_node *limit = nodes + route_length(path);
    pathshm_node node = *nodes++ = grid_node(map, path->runs[0].end);
    for (const run *next = path->runs + 1, *end = path->runs + path->count; next < end; next++) {
        pathshm_node *stop = nodes + next->steps;
        uint32_t by_four;
        four_nodes four = begin_run(map, next, node, &by_four);
        /* Sixteen at a time may spill into the following runs, which are written afterwards. */
        for (; nodes < stop && limit - nodes >= 16; nodes += 16)
            for (size_t at = 0; at < 16; at += 4, four += by_four)
                memcpy(nodes + at, &four, sizeof four);
        for (; nodes < stop; four = (four_nodes){four[1], four[2], four[3], four[0] + by_four})
            *nodes++ = four[0];
        nodes = stop;
        nodes[-1] = node = grid_node(map, next->end);
    }
}

pathshm_node route_next_step(const route *path, const graph *map) {
    const run *first = &path->runs[path->count > 1];
    return grid_node(map, first->heading == JUMP
                              ? first->end
                              : point_moved(path->runs[0].end, first->heading, 1));
}
