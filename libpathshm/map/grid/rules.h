/* How units move on a grid, as data: which headings are steps, how long they are, and which cells
 * beside a diagonal must be open.
 *
 * Hexagons are a square grid too. Their points are axial, so that each of the six steps has one
 * heading everywhere: the four straight ones, and the diagonal from north-east to south-west, all
 * of length 1. Only the conversion between a node and its point knows the layout. */
#ifndef PATHSHM_MAP_GRID_RULES_H
#define PATHSHM_MAP_GRID_RULES_H

#include "base/array.h"

#include <pathshm.h>

/* Costs are in fixed point. A grid step costs its weight times the sum of its two cells' costs;
 * 577/408 is the square root of 2 to within 1.6e-6. */
enum {
    STRAIGHT_WEIGHT = 408,
    DIAGONAL_WEIGHT = 577, /* unless the map was built with another length */
    GRID_UNIT = 2 * STRAIGHT_WEIGHT
};

/* Clockwise from east, with y growing southward. Odd headings are diagonal. */
enum {
    EAST,
    SOUTH_EAST,
    SOUTH,
    SOUTH_WEST,
    WEST,
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    HEADINGS
};

static const int8_t HEADING_X[HEADINGS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int8_t HEADING_Y[HEADINGS] = {0, 1, 1, 1, 0, -1, -1, -1};

static inline unsigned opposite(unsigned heading) {
    return heading ^ HEADINGS / 2;
}

/* The heading of the signs of dx and dy, which are not both 0. */
static inline unsigned heading_of(int32_t dx, int32_t dy) {
    static const uint8_t headings[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, EAST, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return headings[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
}

/* Neither coordinate of a cell's point is negative. */
typedef struct point {
    int32_t x, y;
} point;

static inline point point_moved(point at, unsigned heading, uint32_t steps) {
    return (point){at.x + HEADING_X[heading] * (int32_t)steps,
                   at.y + HEADING_Y[heading] * (int32_t)steps};
}

/* Where the steps of one heading are in the lanes; see lanes.h. */
typedef struct lane_order {
    int32_t per_x, per_y;
    size_t first_bit; /* of its plane */
} lane_order;

enum {
    LANE_PLANES = HEADINGS / 2
};

typedef struct grid_rules {
    uint8_t headings;    /* a bit for each that is a step */
    uint8_t open_sides;  /* of the two cells beside a diagonal */
    uint8_t hex;         /* a PATHSHM_HEX_ layout, or 0 */
    uint32_t weights[2]; /* of a straight step, and of a diagonal */
    /* On open ground, what a cell along the shorter axis adds to a walk along the longer one, by
     * quadrant_of(). It is GRID_UNIT where no diagonal helps. */
    uint32_t sideways[2];
    point span;    /* every cell's point is below this */
    size_t points; /* so many are */
    lane_order lanes[LANE_PLANES];
} grid_rules;

/* 0 toward the south-east or north-west, and 1 toward the north-east or south-west. */
static inline unsigned quadrant_of(int32_t dx, int32_t dy) {
    return (dx ^ dy) < 0;
}

static inline bool hex_shifts_rows(unsigned layout) {
    return layout == PATHSHM_HEX_ODD_R || layout == PATHSHM_HEX_EVEN_R;
}

static inline grid_rules rules_for(uint32_t width, uint32_t height, uint32_t moves,
                                   uint32_t corners, uint32_t hex, uint32_t diagonal_weight) {
    uint32_t sideways = MIN(2 * diagonal_weight, 2 * GRID_UNIT) - GRID_UNIT;
    point extent = {(int32_t)(width + (hex_shifts_rows(hex) ? height / 2 : 0)),
                    (int32_t)(height + (hex && !hex_shifts_rows(hex) ? width / 2 : 0))};
    size_t points = (size_t)extent.x * (size_t)extent.y, plane = (points / 64 + 1) * 64;
    return (grid_rules){
        .headings = moves == 8   ? 0xff
                    : moves == 6 ? 0x55 | 1 << NORTH_EAST | 1 << SOUTH_WEST
                    : moves      ? 0x55
                                 : 0,
        .open_sides = (uint8_t)(moves == 8 ? PATHSHM_CORNERS_SQUEEZE - corners : 0),
        .hex = (uint8_t)hex,
        .weights = {STRAIGHT_WEIGHT, diagonal_weight},
        .sideways = {moves == 8 ? sideways : GRID_UNIT, moves > 4 ? sideways : GRID_UNIT},
        .span = extent,
        .points = points,
        .lanes = {[EAST] = {1, extent.x, 0},
                  [SOUTH_EAST] = {extent.y, 1 - extent.y, plane},
                  [SOUTH] = {extent.y, 1, 2 * plane},
                  [SOUTH_WEST] = {extent.y, 1 + extent.y, 3 * plane}}};
}

static inline bool rules_allow(const grid_rules *rules, unsigned heading) {
    return rules->headings >> heading & 1;
}

#endif
