/* Lanes test a straight line of a grid 64 steps at a time.
 *
 * For each of the headings east, south-east, south and south-west there is a plane with one bit a
 * cell, set if the step from that cell is legal both ways and joins two cells of cost 1. Each plane
 * orders its bits so that the steps of a line are adjacent; diagonals wrap round the map's sides.
 */
#ifndef PATHSHM_MAP_GRID_LANES_H
#define PATHSHM_MAP_GRID_LANES_H

#include "map/terrain.h"

enum {
    LANE_PLANES = 4
};

static inline size_t lane_plane_words(const grid_rules *rules) {
    return rules->headings ? (size_t)rules->span.x * (size_t)rules->span.y / 64 + 1 : 0;
}

/* The bit, counted through all planes, of the step from `at`. `heading` is below LANE_PLANES. */
static inline size_t lane_bit(const graph *map, point at, unsigned heading) {
    uint32_t width = (uint32_t)map->rules.span.x, x = (uint32_t)at.x, y = (uint32_t)at.y;
    uint32_t drift = y < width ? y : y % width;
    /* Masks, since a branch on the heading can't be predicted. */
    x += ((width - drift) & -(uint32_t)(heading == SOUTH_EAST)) |
         (drift & -(uint32_t)(heading == SOUTH_WEST));
    x = MIN(x, x - width);
    size_t by_rows = (size_t)y * width + x,
           by_columns = (size_t)x * (uint32_t)map->rules.span.y + y;
    return heading * 64 * lane_plane_words(&map->rules) +
           (by_columns ^ ((by_rows ^ by_columns) & -(size_t)(heading == EAST)));
}

/* `steps` is at least 1, and the line stays on the map. */
static inline bool lane_is_plain(const map_terrain *terrain, point from, unsigned heading,
                                 uint32_t steps) {
    from = point_moved(from, heading, heading >= LANE_PLANES ? steps : 0);
    size_t bit = lane_bit(terrain->map, from, heading % LANE_PLANES), last = bit + steps - 1;
    uint64_t wanted = UINT64_MAX << bit % 64;
    for (size_t word = bit / 64; word < last / 64; word++, wanted = UINT64_MAX)
        if (~atomic_load_explicit(&terrain->lanes[word], memory_order_relaxed) & wanted)
            return false;
    wanted &= UINT64_MAX >> (63 - last % 64);
    return !(~atomic_load_explicit(&terrain->lanes[last / 64], memory_order_relaxed) & wanted);
}

/* Whether `steps` steps from `from` are legal, and join only cells whose cost is `ground`. The
 * line must stay on the map. */
bool line_is_even(const map_terrain *terrain, point from, unsigned heading, uint32_t steps,
                  uint8_t ground);

/* Both derive `lanes` from the ground of `terrain`, and allow only one writer at a time: for the
 * steps that depend on `node`, or, from all zero, for the whole map. */
void lanes_update(_Atomic uint64_t *lanes, const map_terrain *terrain, pathshm_node node);
void lanes_fill(_Atomic uint64_t *lanes, const map_terrain *terrain);

#endif
