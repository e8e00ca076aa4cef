/* Cutting the graph again and again, until the pieces are small. */
#ifndef PATHSHM_BUILD_PARTITION_DISSECTION_H
#define PATHSHM_BUILD_PARTITION_DISSECTION_H

#include "build/blueprint.h"

/* A range of the order: its two halves, then its own nodes. Piece 0 is the whole graph, and a
 * piece's halves come after it. Their numbers vary from run to run; nothing else does. */
typedef struct dissected_piece {
    uint32_t begin, own_begin, end;
    uint32_t halves; /* the first of its parts, which are adjacent, or 0 for a leaf */
    uint32_t parts;  /* 2 or 0, but in a settled dissection */
    uint32_t depth;
} dissected_piece;

typedef struct dissection {
    pathshm_node *order;
    dissected_piece *pieces;
    uint32_t piece_count;
    bool settled; /* it comes from a saved file, and each piece is to be one region as it is */
    struct noticeboard *board; /* the mapping that holds them */
    size_t bytes;
} dissection;

/* Call dissection_free() afterwards, whatever the result. */
pathshm_status dissect(const blueprint *plan, dissection *cuts);
void dissection_free(dissection *cuts);

/* The error for a region that is too wide, in a cache that would need at least `bytes`. */
pathshm_status refuse_wide_region(const blueprint *plan, uint64_t width, uint64_t bytes);

/* Turns the pieces into the blueprint's regions. */
pathshm_status blueprint_regions(blueprint *plan, const dissection *cuts);

#endif
