/* A map as its user described it, before anything is computed. */
#ifndef PATHSHM_BUILD_MAP_H
#define PATHSHM_BUILD_MAP_H

#include "base/array.h"

#include <pathshm_build.h>

struct pathshm_map {
    uint32_t width, height; /* 0 on a graph */
    uint32_t node_limit;
    uint32_t first_id;
    uint8_t *costs; /* for each node; 0 is a wall */
    uint8_t *doors; /* for each node; 1 starts shut */
    ARRAY(pathshm_arc) arcs;
    double *positions; /* x, y and z for each node, or NULL */
    bool heights;      /* they were given with a z */
    void *mesh;        /* owned; see map/mesh */
    size_t mesh_bytes;
    uint32_t first_vertex;
    char *names;                       /* each with its NUL, one after another, or NULL */
    uint32_t *name_offsets;            /* node_limit + 1 of them */
    uint32_t *name_order;              /* the nodes, sorted by name */
    const char *format;                /* a string constant */
    char summary[512], warnings[2048]; /* from its reader */
};

#endif
