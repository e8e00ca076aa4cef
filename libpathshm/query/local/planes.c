#include "query/local/planes.h"

#include <stdlib.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

static bool plane_allocate(bit_plane *plane, size_t lines, size_t length) {
    plane->stride = (length + 2 * (size_t)PLANE_MARGIN) / 8 + 1;
    plane->bytes = calloc(lines + 2, plane->stride);
    return plane->bytes;
}

bool planes_allocate(open_planes *planes, const graph *map, uint8_t usual) {
    *planes = (open_planes){.usual = usual};
    return plane_allocate(&planes->rows, map->facts.height, map->facts.width) &&
           plane_allocate(&planes->columns, map->facts.width, map->facts.height);
}

void planes_free(open_planes *planes) {
    free(planes->rows.bytes);
    free(planes->columns.bytes);
    *planes = (open_planes){0};
}

/* 1 in each byte that is not 0. */
static inline uint64_t nonzero_bytes(uint64_t word) {
    return (((word & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | word) >> 7 & EACH_BYTE;
}

/* Pages of nothing but walls stay untouched. */
static inline void put_byte(uint8_t *byte, uint8_t bits) {
    if (*byte != bits)
        *byte = bits;
}

/* Up to 8 by 8 cells, from `corner`. */
static inline void fill_tile(open_planes *planes, const uint8_t *ground, size_t width, point corner,
                             int32_t wide, int32_t tall) {
    const bit_plane rows = planes->rows, columns = planes->columns;
    uint64_t by_column = 0, unusual = 0, usual = planes->usual * EACH_BYTE;
    for (int32_t y = 0; y < tall; y++) {
        uint8_t cells[8] = {0};
        memcpy(cells, ground + (size_t)(corner.y + y) * width + corner.x, (size_t)wide);
        uint64_t word = load_low_first(cells), open = nonzero_bytes(word);
        unusual += open & nonzero_bytes(word ^ usual);
        by_column |= open << y;
        put_byte(plane_byte(&rows, corner.y + y, corner.x),
                 (uint8_t)(open * UINT64_C(0x0102040810204080) >> 56));
    }
    for (int32_t x = 0; x < wide; x++)
        put_byte(plane_byte(&columns, corner.x + x, corner.y), (uint8_t)(by_column >> 8 * x));
    planes->unusual += unusual * EACH_BYTE >> 56;
}

void planes_fill(open_planes *planes, const graph *map, const uint8_t *ground) {
    int32_t width = (int32_t)map->facts.width, height = (int32_t)map->facts.height;
    planes->unusual = 0;
    for (point at = {0, 0}; at.y < height; at.y += 8)
        for (at.x = 0; at.x < width; at.x += 8)
            /* With constant sides, the usual case unrolls. */
            if (at.x + 8 <= width && at.y + 8 <= height)
                fill_tile(planes, ground, (size_t)width, at, 8, 8);
            else
                fill_tile(planes, ground, (size_t)width, at, MIN(width - at.x, 8),
                          MIN(height - at.y, 8));
}

void planes_update(open_planes *planes, point cell, uint8_t old_ground, uint8_t new_ground) {
    planes->unusual += new_ground && new_ground != planes->usual;
    planes->unusual -= old_ground && old_ground != planes->usual;
    if (!old_ground == !new_ground)
        return;
    *plane_byte(&planes->rows, cell.y, cell.x) ^= (uint8_t)(1u << (cell.x & 7));
    *plane_byte(&planes->columns, cell.x, cell.y) ^= (uint8_t)(1u << (cell.y & 7));
}
