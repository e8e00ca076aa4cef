/* Which cells of a grid are open, one bit each, by row and again by column, for searches that test
 * 56 cells at a time. They go by the cells' own columns and rows, on hexagons too. Closed cells
 * surround the map: one line before and after it, and PLANE_MARGIN cells at each end of a line. */
#ifndef PATHSHM_QUERY_LOCAL_PLANES_H
#define PATHSHM_QUERY_LOCAL_PLANES_H

#include "map/graph.h"

#include <string.h>

enum {
    PLANE_MARGIN = 64,
    PLANE_RUN = 56 /* the cells that one unaligned load is sure to give */
};

typedef struct bit_plane {
    uint8_t *bytes;
    size_t stride; /* bytes to a line */
} bit_plane;

typedef struct open_planes {
    bit_plane rows, columns;
    uint8_t usual;  /* the ground that an even map has everywhere */
    size_t unusual; /* how many open cells have another */
} open_planes;

/* All cells start closed. False if memory ran out. */
bool planes_allocate(open_planes *planes, const graph *map, uint8_t usual);
void planes_free(open_planes *planes);

/* Makes them agree with `ground`, by node, and writes only where they did not. */
void planes_fill(open_planes *planes, const graph *map, const uint8_t *ground);

void planes_update(open_planes *planes, point cell, uint8_t old_ground, uint8_t new_ground);

static inline uint8_t *plane_byte(const bit_plane *plane, int32_t line, int32_t at) {
    return plane->bytes + (size_t)(line + 1) * plane->stride + (size_t)(at + PLANE_MARGIN) / 8;
}

static inline uint64_t load_low_first(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The cells from `at` onward, from the lowest bit up. */
static inline uint64_t plane_onward(const bit_plane *plane, int32_t line, int32_t at) {
    return load_low_first(plane_byte(plane, line, at)) >> (at & 7);
}

static inline bool planes_open(const open_planes *planes, int32_t x, int32_t y) {
    return *plane_byte(&planes->rows, y, x) >> (x & 7) & 1;
}

#endif
