/* A build as one set of named settings: where the map comes from, and how to read and build it.
 * A recipe owns copies of all that it is given, so it can be run on another thread. */
#ifndef PATHSHM_BINDINGS_RECIPE_H
#define PATHSHM_BINDINGS_RECIPE_H

#include "field.h"

#include <pathshm_mesh_build.h>

typedef struct span {
    void *data; /* NULL if the setting was not given */
    size_t bytes;
} span;

typedef struct recipe {
    const char *name;
    const char *file; /* with `data`, only a label */
    span data;
    span cells; /* a byte for each; 0 is a wall */
    uint32_t width;
    span closed_steps;                  /* doubles: x and y of a cell, then of its neighbour */
    span vertices, indices, sizes;      /* doubles, as in pathshm_mesh_arrays */
    span polygon_areas, off_mesh_links; /* doubles; a link has LINK_NUMBERS */
    double climb;
    const char *areas;
    pathshm_read_options read;
    pathshm_build_options build;
    pathshm_profile profiles[PATHSHM_MAX_PROFILES];
    struct owned_block *blocks;

    /* The outcome. The last two have a line for each, and may be NULL. */
    pathshm_error error;
    const char *summary, *warnings;
    char *dropped;
    size_t dropped_bytes;
} recipe;

/* From (3), to (3), radius, whether it is one way, area, and the user's id. */
#define LINK_NUMBERS 10

void recipe_init(recipe *job);
void recipe_free(recipe *job);

/* NULL if there is no such setting. */
const field *recipe_field(const char *name);

/* For a count, a flag or a real. These return false with a message in job->error. */
bool recipe_set_number(recipe *job, const field *which, double number);

/* For the rest. FIELD_PROFILE adds one profile at each call. */
bool recipe_set_bytes(recipe *job, const field *which, const void *data, size_t bytes);

static inline bool field_takes_number(const field *which) {
    return which->kind == FIELD_COUNT || which->kind == FIELD_FLAG || which->kind == FIELD_REAL;
}

pathshm_status recipe_run(recipe *job);

#endif
