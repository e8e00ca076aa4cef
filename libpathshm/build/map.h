/* A map as its user described it, before anything is computed. */
#ifndef PATHSHM_BUILD_MAP_H
#define PATHSHM_BUILD_MAP_H

#include "base/array.h"

#include <pathshm_build.h>

typedef struct closed_step {
    pathshm_node from, to;
} closed_step;

struct pathshm_map {
    uint32_t width, height; /* 0 on a graph */
    uint32_t node_limit;
    uint32_t first_id;
    uint8_t *costs; /* for each node; 0 is a wall */
    uint8_t *doors; /* for each node; 1 starts shut */
    ARRAY(pathshm_arc) arcs;
    ARRAY(closed_step) closed; /* steps, links or arcs; which, is settled when it is built */
    double weight_scale;       /* the least that keeps a saved file's weights exact, or 0 */
    bool scale_is_final;
    uint32_t hex; /* a PATHSHM_HEX_ layout, or 0 */
    pathshm_frame frame;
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

/* "odd-r" and the like. */
const char *hex_layout_name(unsigned layout);

pathshm_status check_hex_layout(const pathshm_map *map, unsigned layout, pathshm_error *error);

#endif
