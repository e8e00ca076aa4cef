#include "map/grid/lanes.h"

#include "base/crash_point.h"

/* The nine cells round a point, each read once. One that is off the map is closed. */
typedef struct surroundings {
    point centre;
    bool is_inland; /* all nine are square cells on the map, and none has a fence */
    uint8_t ground[3][3], fences[3][3];
} surroundings;

#define AT(cells, offset) ((cells)[(offset).y + 1][(offset).x + 1])

static inline __attribute__((always_inline)) surroundings survey(const map_terrain *terrain,
                                                                 point centre) {
    const graph *map = terrain->map;
    surroundings near = {.centre = centre};
#pragma GCC unroll 9
    for (int32_t i = 0; i < 9; i++) {
        point at = {centre.x + i % 3 - 1, centre.y + i / 3 - 1};
        if (!grid_holds(map, at))
            continue;
        near.ground[i / 3][i % 3] = ground_at(terrain, grid_node(map, at));
        near.fences[i / 3][i % 3] = fences_at(terrain, grid_node(map, at));
    }
    return near;
}

static inline __attribute__((always_inline)) surroundings
survey_inland(const map_terrain *terrain, point centre, pathshm_node node) {
    surroundings near = {.centre = centre, .is_inland = true};
    const _Atomic uint8_t *middle = terrain->ground + node;
    ptrdiff_t width = terrain->map->facts.width;
#pragma GCC unroll 9
    for (ptrdiff_t i = 0; i < 9; i++)
        near.ground[i / 3][i % 3] =
            atomic_load_explicit(middle + (i / 3 - 1) * width + i % 3 - 1, memory_order_relaxed);
    return near;
}

/* The step from the offset `from`, which stays among the nine. */
static inline __attribute__((always_inline)) void update_step(_Atomic uint64_t *lanes,
                                                              const graph *map,
                                                              const surroundings *near, point from,
                                                              unsigned heading) {
    point to = point_moved(from, heading, 1),
          at = {near->centre.x + from.x, near->centre.y + from.y};
    /* Only a point in the box has a bit. */
    if (!near->is_inland && ((uint32_t)at.x >= (uint32_t)map->rules.span.x ||
                             (uint32_t)at.y >= (uint32_t)map->rules.span.y))
        return;
    int sides =
        (near->ground[from.y + 1][to.x + 1] != 0) + (near->ground[to.y + 1][from.x + 1] != 0);
    uint64_t plain = (AT(near->ground, from) == 1) & (AT(near->ground, to) == 1) &
                     (sides >= map->rules.open_sides) & ~(AT(near->fences, from) >> heading) &
                     ~(AT(near->fences, to) >> opposite(heading));
    size_t bit = lane_bit(map, at, heading);
    uint64_t word = atomic_load_explicit(&lanes[bit / 64], memory_order_relaxed);
    if ((word >> bit % 64 & 1) != plain)
        SHARED_STORE(&lanes[bit / 64], word ^ UINT64_C(1) << bit % 64, memory_order_relaxed);
}

static inline __attribute__((always_inline)) void
update_steps(_Atomic uint64_t *lanes, grid_rules rules, surroundings near) {
    /* A copy, or the compiler reads the rules again after each atomic access. */
    const graph map = {.rules = rules};
#pragma GCC unroll 4
    for (unsigned heading = 0; heading < LANE_PLANES; heading++) {
        if (!rules_allow(&rules, heading))
            continue;
        point behind = {-HEADING_X[heading], -HEADING_Y[heading]};
        update_step(lanes, &map, &near, (point){0, 0}, heading);
        update_step(lanes, &map, &near, behind, heading);
        if (heading & 1 && rules.open_sides) {
            update_step(lanes, &map, &near, (point){behind.x, 0}, heading);
            update_step(lanes, &map, &near, (point){0, behind.y}, heading);
        }
    }
}

void lanes_update(_Atomic uint64_t *lanes, const map_terrain *terrain, pathshm_node node) {
    const graph *map = terrain->map;
    if (!is_grid(map))
        return;
    point at = grid_point(map, node);
    if (!map->rules.hex && !terrain->fences && at.x > 0 && at.y > 0 &&
        at.x + 1 < map->rules.span.x && at.y + 1 < map->rules.span.y)
        update_steps(lanes, map->rules, survey_inland(terrain, at, node));
    else
        update_steps(lanes, map->rules, survey(terrain, at));
}

void lanes_fill(_Atomic uint64_t *lanes, const map_terrain *terrain) {
    const graph *map = terrain->map;
    for (point cell = {0, 0}; cell.y < (int32_t)map->facts.height; cell.y++)
        for (cell.x = 0; cell.x < (int32_t)map->facts.width; cell.x++) {
            point at = sheared(map, cell, 1);
            if (ground_at(terrain, grid_node(map, at)) != 1)
                continue;
            surroundings near = survey(terrain, at);
#pragma GCC unroll 4
            for (unsigned heading = 0; heading < LANE_PLANES; heading++)
                if (rules_allow(&map->rules, heading))
                    update_step(lanes, map, &near, (point){0, 0}, heading);
        }
}

bool line_is_even(const map_terrain *terrain, point from, unsigned heading, uint32_t steps,
                  uint8_t ground) {
    if (steps && ground == 1 && terrain->lanes)
        return !lane_gaps(terrain, from, heading, steps);
    const graph *map = terrain->map;
    if (steps && ground_at(terrain, grid_node(map, from)) != ground)
        return false;
    for (; steps; steps--, from = point_moved(from, heading, 1)) {
        pathshm_node next = grid_neighbour(map, from, heading);
        if (next == PATHSHM_NO_NODE || ground_at(terrain, next) != ground ||
            !step_is_clear(terrain, grid_node(map, from), heading))
            return false;
    }
    return true;
}

uint32_t lane_run(const map_terrain *terrain, point from, unsigned heading, uint32_t steps) {
    const graph *map = terrain->map;
    const size_t start = lane_bit(map, from, heading % LANE_PLANES);
    const bool backward = heading >= LANE_PLANES;
    size_t most =
        MIN(steps, backward ? start : LANE_PLANES * map->rules.lanes[1].first_bit - start);
    for (size_t done = 0; done < most;) {
        size_t bit = backward ? start - 1 - done : start + done;
        size_t passed = backward ? 63 - bit % 64 : bit % 64;
        uint64_t gaps = ~atomic_load_explicit(&terrain->lanes[bit / 64], memory_order_relaxed);
        gaps = backward ? gaps << passed : gaps >> passed;
        if (gaps)
            return (uint32_t)MIN(
                most, done + (size_t)(backward ? __builtin_clzll(gaps) : __builtin_ctzll(gaps)));
        done += 64 - passed;
    }
    return (uint32_t)most;
}
