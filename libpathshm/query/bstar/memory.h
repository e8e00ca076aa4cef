/* What B* remembers: a fixed number of trips, of which the least recently made goes first. */
#ifndef PATHSHM_QUERY_BSTAR_MEMORY_H
#define PATHSHM_QUERY_BSTAR_MEMORY_H

#include "map/graph.h"

enum {
    MAX_KEY_POINTS = 63
};

/* B* walks from each to the next, so the same key points on the same ground give the same path. */
typedef struct key_points {
    uint32_t count;
    pathshm_node nodes[MAX_KEY_POINTS];
} key_points;

typedef struct trip {
    uint64_t generation;
    pathshm_node from, to;
    uint64_t cost, stamp; /* when it was last made; 0 before that */
    uint32_t lessons;     /* tries for a cheaper way, since an edit last changed its cost */
    key_points keys;
} trip;

/* The trip as remembered, or else a new one without key points. */
trip *memory_recall(pathshm_memory *memory, uint64_t generation, pathshm_node from,
                    pathshm_node to);

#endif
