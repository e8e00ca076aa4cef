/* Caches of grids with costs, under any rules, which the benchmark's own oracle does not know.
 * Their paths are checked against floods, which read no matrix. */
#ifndef PATHSHM_BENCH_WORLDS_WORLD_H
#define PATHSHM_BENCH_WORLDS_WORLD_H

#include "../common/workload.h"

typedef struct ground {
    uint32_t width, height;
    uint8_t *costs; /* 0 is a wall */
} ground;

/* Both are for the caller to free. */
ground ground_of(const grid *map);
ground ground_copy(const ground *land);

enum {
    MANY_PATCHES = 1200, /* about a third of the ground */
    FEW_PATCHES = 9000   /* about a twentieth */
};

/* Gives open cells one of `values`, in round patches. */
void add_patches(ground *land, const char *values, int cells_per_patch, twister *random);

typedef struct world {
    char name[100];
    pathshm *cache;
    double build_s;
} world;

world world_build(const ground *land, const pathshm_arc *links, size_t link_count,
                  const pathshm_build_options *options);
void world_destroy(world *built);
double world_bytes(const world *built);

/* `count` trips between cells that are open and joined under `options`, which may be NULL. Their
 * costs are from floods. The caller frees them. */
trip *world_trips(const world *built, const pathshm_options *options, size_t count,
                  twister *random);

/* Checks each cost, and sums up the quickest pass in microseconds. */
summary time_world_paths(const world *built, const pathshm_options *options, const trip *trips,
                         size_t count, unsigned passes);

/* The microseconds of an edit and its repair. */
double time_world_edit(const world *built, const char *named_view, pathshm_edit edit);

#endif
