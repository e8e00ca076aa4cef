/* The oracle for a named view: its patches, and the world as they make it. */
#ifndef PATHSHM_TESTS_TEAM_H
#define PATHSHM_TESTS_TEAM_H

#include "support/world.h"

typedef struct team {
    const char *name;
    spot *patches;    /* by node; a cost of 0 is none */
    bool *sets_block; /* by node */
} team;

/* Makes the named view too. */
team team_create(const char *name, const world *model, pathshm *cache);
void team_free(team *side);

/* Applies one random edit to both. */
void team_edit_randomly(team *side, const world *model, pathshm *cache, rng *random);

/* `side` and `profile` may be NULL. */
world world_seen_in(const world *model, const team *side, const pathshm_profile *profile);

#endif
