/* What a check found wrong in the part of a segment that changes, and putting it right. */
#ifndef PATHSHM_CHECK_DAMAGE_H
#define PATHSHM_CHECK_DAMAGE_H

#include "cache/handle.h"

typedef struct damage {
    uint64_t *regions; /* those whose matrix, stamps or nodes are wrong */
    uint64_t *nodes;   /* those whose state, ground or lanes are wrong */
    pathshm_check_report counts;
    char first[640]; /* describes the first that was found */
} damage;

/* Needs only read access. PATHSHM_OK means that the search was made, whatever it found. Call
 * damage_free() in any case. */
pathshm_status damage_find(pathshm *cache, damage *found);
void damage_free(damage *found);

/* Derives the wrong parts afresh from the states, and waits until that is done. PATHSHM_GONE if the
 * map has been replaced since the search. */
pathshm_status damage_mend(pathshm *cache, damage *found);

#endif
