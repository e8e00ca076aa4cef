/* A cache in shared memory, beside the grid and the oracle that check it. Every call fails the run
 * if the library reports an error. */
#ifndef PATHSHM_BENCH_SITE_H
#define PATHSHM_BENCH_SITE_H

#include "finder.h"

#include <pathshm_build.h>

typedef struct site {
    pathshm *cache;
    pathshm_info info;
    double build_s;
    grid map;           /* follows the edits made with site_edit() */
    pathshm_node *open; /* the cells that were open at the start, in order */
    size_t open_count;
    finder paths, oracle;
} site;

site *site_from_file(const char *file, const pathshm_build_options *options);

/* Takes `map` over. */
site *site_from_grid(grid map, const pathshm_build_options *options);

/* Also destroys the cache. */
void site_destroy(site *place);

pathshm *attach(const char *name, unsigned access);
void must(pathshm *cache, pathshm_status status);
pathshm_stats stats_of(pathshm *cache);

/* Replaces the handle with a clone, which remembers no trip. */
void renew_handle(pathshm **cache, bool detach);

/* `options` is copied, and may be NULL. */
finder path_finder(pathshm *cache, const pathshm_options *options);
finder distance_finder(pathshm *cache);

/* A trip with its cost from the oracle. */
trip site_trip(const site *place, pathshm_node from, pathshm_node to);
pathshm_node site_random_cell(const site *place, twister *random);

/* Makes a batch of blocks or unblocks on the grid alone. */
void mirror_edits(grid *map, const pathshm_edit *edits, size_t count);

/* Makes it on the cache and the grid. Returns the microseconds that the cache took. */
double site_edit(site *place, const pathshm_edit *edits, size_t count);

/* Returns the microseconds that it took. */
double site_repair(site *place);

/* Compares the matrices with a rebuild. */
void site_check(site *place);

#endif
