/* Lanes test a straight line of a grid 64 steps at a time.
 *
 * For each of the headings east, south-east, south and south-west there is a plane with one bit a
 * cell, set if the step from that cell is legal both ways and joins two cells of cost 1. Each plane
 * orders its bits so that the steps of a line are adjacent; diagonals wrap round the map's sides.
 */
#ifndef PATHSHM_MAP_GRID_LANES_H
#define PATHSHM_MAP_GRID_LANES_H

#include "map/terrain.h"

/* Of all the planes. */
static inline size_t lane_words(const graph *map) {
    return map->rules.headings ? LANE_PLANES * (map->rules.lanes[1].first_bit / 64) : 0;
}

/* The bit, counted through all planes, of the step from `at`. `heading` is below LANE_PLANES. */
static inline size_t lane_bit(const graph *map, point at, unsigned heading) {
    const lane_order *order = &map->rules.lanes[heading];
    const int64_t points = (int64_t)map->rules.points;
    int64_t along = (int64_t)at.x * order->per_x + (int64_t)at.y * order->per_y;
    /* Masks, since a branch can't be predicted. Only a tall map wraps more than once. */
    uint64_t bit = (uint64_t)(along + (points & along >> 63));
    bit = MIN(bit, bit - (uint64_t)points);
    if (__builtin_expect(bit >= (uint64_t)points, 0))
        bit = (uint64_t)((along % points + points) % points);
    return order->first_bit + bit;
}

static inline uint64_t lane_window(const _Atomic uint64_t *low, const _Atomic uint64_t *high,
                                   size_t shift) {
    return atomic_load_explicit(low, memory_order_relaxed) >> shift |
           atomic_load_explicit(high, memory_order_relaxed) << 1 << (63 - shift);
}

/* 0 if the line is plain. It may leave the map, since no step over the edge is. */
static inline uint64_t lane_gaps(const map_terrain *terrain, point from, unsigned heading,
                                 size_t steps) {
    const graph *map = terrain->map;
    size_t bit =
        lane_bit(map, from, heading % LANE_PLANES) - (steps & -(size_t)(heading / LANE_PLANES));
    if (__builtin_expect(bit >= LANE_PLANES * map->rules.lanes[1].first_bit - steps, 0))
        return 1;
    const _Atomic uint64_t *word = terrain->lanes + bit / 64;
    for (; __builtin_expect(steps >= 64, 0); steps -= 64, word++)
        if (~lane_window(word, word + 1, bit % 64))
            return 1;
    return ~lane_window(word, word + (bit % 64 + steps) / 64, bit % 64) &
           ((UINT64_C(1) << steps) - 1);
}

/* How many of those steps are plain before the first that is not. */
uint32_t lane_run(const map_terrain *terrain, point from, unsigned heading, uint32_t steps);

/* Whether `steps` steps from `from` are legal, and join only cells whose cost is `ground`. The
 * line must stay on the map. */
bool line_is_even(const map_terrain *terrain, point from, unsigned heading, uint32_t steps,
                  uint8_t ground);

/* Both derive `lanes` from the ground of `terrain`, and allow only one writer at a time: for the
 * steps that depend on `node`, or, from all zero, for the whole map. */
void lanes_update(_Atomic uint64_t *lanes, const map_terrain *terrain, pathshm_node node);
void lanes_fill(_Atomic uint64_t *lanes, const map_terrain *terrain);

#endif
