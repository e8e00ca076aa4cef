/* Choosing how many decimals a graph's fixed-point weights have.
 *
 * Too few round the weights. Too many make long paths too costly for the matrices, and then every
 * such query is a search. Neither one huge weight nor one finely measured weight may decide it. */
#ifndef PATHSHM_BUILD_WEIGHTS_H
#define PATHSHM_BUILD_WEIGHTS_H

#include "map/graph.h"

#include <math.h>

#define MOST_WEIGHT_SCALE 1e12
/* A fixed-point weight up to this survives the trip through a double, in the map's units. */
#define MOST_FIXED_WEIGHT 0x1p50
/* A search adds costs in 64 bits, and a path leaves each node by one arc at most. */
#define MOST_TOTAL_WEIGHT (0x1p63 / (2 * 255))

/* A power of ten, `least` or more; 0 if memory ran out. `weights` is by arc id. */
double choose_weight_scale(const graph *map, const double *weights, double least);

/* The sum of each node's heaviest arc. */
double total_weight(const graph *map, const double *weights);

/* Only 0 becomes 0. */
static inline uint64_t fixed_weight(double weight, double scale) {
    return (uint64_t)fmax(round(weight * scale), weight > 0);
}

#endif
