/* Cutting one piece of the graph in two by a small set of nodes. */
#ifndef PATHSHM_BUILD_PARTITION_CUT_H
#define PATHSHM_BUILD_PARTITION_CUT_H

#include "base/arena.h"
#include "build/blueprint.h"

enum {
    LEFT,
    RIGHT,
    SEPARATOR,
    SIDES
};

/* One process's scratch. */
typedef struct cutter {
    const blueprint *plan;
    const pathshm_node *nodes; /* of the piece, ascending */
    uint32_t count;
    uint32_t *local;    /* by node: 1 more than its position in the piece, or 0 */
    point *cells;       /* room for the point of each node of the piece, on a grid */
    point corner, size; /* of the box round those */
    arena scratch;
} cutter;

typedef enum cut_result {
    CUT_MADE,
    CUT_UNSUITED,
    CUT_NO_MEMORY
} cut_result;

/* Each proposes a side for every node of the piece. A proposal may leave arcs between the sides. */
cut_result cut_by_metis(cutter *job, uint8_t *sides);
cut_result cut_by_seam(cutter *job, bool vertical, uint8_t *sides);

/* The best of the proposals, made sound. `spare` has room for as many sides. */
bool cut_piece(cutter *job, uint8_t *sides, uint8_t *spare, uint32_t sizes[SIDES]);

#endif
