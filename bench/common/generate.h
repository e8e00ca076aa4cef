/* Seeded maps like a game's outdoors: lakes and ridges, walled towns with gates, and trees. */
#ifndef PATHSHM_BENCH_GENERATE_H
#define PATHSHM_BENCH_GENERATE_H

#include "grid.h"

/* A square map with about `nodes` open cells, all joined. Features keep their size as it grows. */
grid generate_map(uint32_t nodes, uint32_t seed);

#endif
