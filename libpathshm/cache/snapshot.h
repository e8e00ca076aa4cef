/* A private copy of every node's state at one version, taken while editors run.
 *
 * Each state that is copied is one that the node had between `applied` before the copy and
 * `committed` after it. Replaying the changes between those two therefore gives the later version
 * exactly. They come from the queue, but for a batch that is not yet applied, which is on the
 * stage; so an editor that is stopped or dead holds nothing up. Only if editors lap the queue again
 * and again is the copy made under their lock. */
#ifndef PATHSHM_CACHE_SNAPSHOT_H
#define PATHSHM_CACHE_SNAPSHOT_H

#include "cache/handle.h"

typedef struct snapshot {
    const segment *shared;
    uint64_t version;
    uint32_t *states;        /* by index */
    _Atomic uint8_t *ground; /* by node */
    uint64_t *unstamped;     /* the regions that a batch which was not yet applied has changed */
} snapshot;

/* Needs only read access. Call snapshot_free() whatever it returns. */
pathshm_status snapshot_take(pathshm *cache, snapshot *copy);
void snapshot_free(snapshot *copy);

static inline map_terrain snapshot_terrain(const snapshot *copy) {
    return (map_terrain){.map = &copy->shared->map, .ground = copy->ground};
}

/* Call after reading, from shared memory, the ground of a region's nodes or its exact matrix. True
 * if no edit can have made those differ from the snapshot's. */
bool snapshot_holds_for(const snapshot *copy, uint32_t id);

#endif
