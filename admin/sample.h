/* All that pathshm stat shows of a cache, taken at one go, and its two forms: for people and in
 * JSON. */
#ifndef PATHSHM_ADMIN_SAMPLE_H
#define PATHSHM_ADMIN_SAMPLE_H

#include "session.h"
#include <pathshm_live.h>
#include <pathshm_mesh.h>

typedef struct sample {
    const char *name;
    bool taken;
    pathshm_info info;
    pathshm_stats stats;
    pathshm_frame frame;
    pathshm_mesh_info mesh; /* all 0 on any other map */
    pathshm_profile profiles[PATHSHM_MAX_PROFILES];
    pathshm_relay_report relay; /* its state is PATHSHM_RELAY_NONE if the relay has fallen silent */
    char follows[PATHSHM_SOURCE_MAX];
} sample;

/* A whole number in a sample that JSON and Prometheus both give. A table of them ends with {0}. */
typedef struct figure {
    const char *name;
    size_t offset, size; /* within a sample */

    enum {
        GAUGE,
        COUNTER,
        FLAG
    } kind;

    const char *help;
} figure;

extern const figure figures[];

uint64_t figure_value(const sample *from, const figure *which);

/* Complains and returns false if the cache can't be read. */
bool take_sample(sample *into, const char *name);

void print_sample_json(FILE *out, const sample *one);
void print_sample_text(FILE *out, const sample *one);

#endif
