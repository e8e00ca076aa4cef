/* pathshm_locate() on a waypoint graph and on a grid, beside a look at every node. */
#ifndef PATHSHM_BENCH_MESH_LOCATE_H
#define PATHSHM_BENCH_MESH_LOCATE_H

#include "../common/report.h"

/* Adds the table "locate", for maps of `side` by `side` nodes. */
void measure_locate(unsigned side, unsigned seed, json_t *report);

#endif
