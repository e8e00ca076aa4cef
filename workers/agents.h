/* Game logic to copy: agents that walk between places on a shared map. */
#ifndef PATHSHM_WORKERS_AGENTS_H
#define PATHSHM_WORKERS_AGENTS_H

#include <pathshm.h>
#include <stdbool.h>

#define PLACES 256 /* where agents want to go */

typedef struct rules {
    pathshm_options options; /* for every query; the world adds its view */
    size_t agents;
    size_t choices;       /* if above 0, go to the nearest of this many places */
    size_t private_doors; /* nodes that are shut in this world only */
    uint64_t seed;
} rules;

typedef struct tally {
    uint64_t queries;
    uint64_t arrivals;
    uint64_t replans; /* because an edit touched the way */
    uint64_t detours; /* round other agents */
    uint64_t no_path;
    uint64_t maps; /* entered: one, and one more for each replacement */
} tally;

typedef struct world world;

/* NULL if memory ran out. The handle stays the caller's. */
world *world_create(pathshm *cache, const rules *given);
void world_destroy(world *game);

/* Gives each agent one turn. Returns a line that describes an error, or NULL. */
const char *world_tick(world *game, tally *counts);

#endif
