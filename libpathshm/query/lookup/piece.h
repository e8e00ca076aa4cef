/* What is left to unpack of a path. */
#ifndef PATHSHM_QUERY_LOOKUP_PIECE_H
#define PATHSHM_QUERY_LOOKUP_PIECE_H

#include "matrix/shape.h"

/* An entry of `region`. With NO_REGION it is one arc that was seen live, or a direct route. */
typedef struct piece {
    uint32_t region;
    uint16_t from, to; /* slots; for an arc, `from` is its heading, and for a route NO_SLOT */
    uint32_t cost;
    uint32_t to_place;
} piece;

static inline piece line_piece(uint32_t to_place, uint32_t cost) {
    return (piece){NO_REGION, NO_SLOT, 0, cost, to_place};
}

static inline piece arc_piece(unsigned heading, uint32_t to_place, uint32_t cost) {
    return (piece){NO_REGION, (uint16_t)heading, 0, cost, to_place};
}

#endif
