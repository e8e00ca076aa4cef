/* Maps in, cache out (-lpathshm-build). Game workers need only pathshm.h.
 *
 * Describe a map with the calls below or read it from a file, then build it into shared memory. A
 * map is private memory, used by one thread at a time. Every `error` may be NULL.
 */
#ifndef PATHSHM_BUILD_H
#define PATHSHM_BUILD_H

#include "pathshm_read.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PATHSHM_MAX_CELLS (1u << 28) /* a grid's width times its height, walls included */
#define PATHSHM_MAX_NODES (1u << 26) /* walls not counted */
#define PATHSHM_MAX_ARCS (1u << 28)  /* a graph's arcs or a grid's links */
#define PATHSHM_MAX_WEIGHT 4e9

/* ---- Maps from arrays ---------------------------------------------------------------------- */

/* `costs` has a byte for each cell, row by row: 0 for a wall, else the cell's cost. It is copied.
 * NULL makes every cost 1. */
PATHSHM_API pathshm_status pathshm_map_grid(uint32_t width, uint32_t height, const uint8_t *costs,
                                            pathshm_map **map, pathshm_error *error);

/* A graph of nodes 0 to `nodes` - 1, without arcs. In text, node 0 is written as `first_id`. */
PATHSHM_API pathshm_status pathshm_map_graph(uint32_t nodes, uint32_t first_id, pathshm_map **map,
                                             pathshm_error *error);

/* Adds one-way arcs to a graph, or links to a grid; all of them or none. They may be parallel,
 * looping or of weight 0. Weights are kept exactly if they are whole numbers, and otherwise to the
 * decimals that they have, as far as long paths leave room; a grid's, to 1/816. */
PATHSHM_API pathshm_status pathshm_map_add_arcs(pathshm_map *map, const pathshm_arc *arcs,
                                                size_t count, pathshm_error *error);

/* Makes the node a door that starts shut. A wall becomes a door of cost 1. */
PATHSHM_API pathshm_status pathshm_map_set_door(pathshm_map *map, pathshm_node node,
                                                pathshm_error *error);

/* 1 to 255; on a grid, 0 makes a wall. */
PATHSHM_API pathshm_status pathshm_map_set_cost(pathshm_map *map, pathshm_node node, unsigned cost,
                                                pathshm_error *error);

/* Gives a graph's nodes coordinates: x and y for each node in turn. They are copied. */
PATHSHM_API pathshm_status pathshm_map_set_positions(pathshm_map *map, const double *xy,
                                                     pathshm_error *error);

/* The same with x, y and z. */
PATHSHM_API pathshm_status pathshm_map_set_positions_3d(pathshm_map *map, const double *xyz,
                                                        pathshm_error *error);

/* Makes a grid's cells hexagons, in a PATHSHM_HEX_ layout. */
PATHSHM_API pathshm_status pathshm_map_set_hex(pathshm_map *map, unsigned layout,
                                               pathshm_error *error);

/* Closes the step from a cell to a neighbour, that way only: a ledge, or with a second call a
 * fence. On a graph or a link, the arc starts closed. pathshm_build() refuses two nodes that
 * nothing joins, unless they are cells that touch. */
PATHSHM_API pathshm_status pathshm_map_close_step(pathshm_map *map, pathshm_node from,
                                                  pathshm_node to, pathshm_error *error);

PATHSHM_API pathshm_status pathshm_map_set_frame(pathshm_map *map, const pathshm_frame *frame,
                                                 pathshm_error *error);

/* Gives a graph's nodes distinct names of 1 to PATHSHM_NAME_MAX - 1 bytes. They are copied. */
PATHSHM_API pathshm_status pathshm_map_set_names(pathshm_map *map, const char *const *names,
                                                 pathshm_error *error);

/* NULL is allowed. */
PATHSHM_API void pathshm_map_destroy(pathshm_map *map);

/* ---- Building ------------------------------------------------------------------------------ */

enum { /* pathshm_build_options.flags */
    /* Take the name over if it is in use. Its users move to the new map; its edits are lost. */
    PATHSHM_BUILD_REPLACE = 1,
    /* Make every wall a door that starts shut, so that it can be unblocked. */
    PATHSHM_BUILD_OPEN_WALLS = 2,
    /* Allow edits with PATHSHM_ONE_WAY, even if every arc has an equal one back for now. */
    PATHSHM_BUILD_ONE_WAY = 4,
    /* With PATHSHM_BUILD_REPLACE: carry the old map's edits and named views over, by coordinate or
     * name. None that is acknowledged meanwhile is lost, and no query sees the map without them. */
    PATHSHM_BUILD_KEEP_EDITS = 8
};

/* Reads "NAME" or "NAME:RULE,...", where a rule is size=N, VALUE=COST, VALUE=wall, *=COST or
 * *=wall. A value that no rule names keeps its cost. On a mesh all the rules may instead be for
 * areas, as in "area1=10,area3=wall,area*=2"; one that none names costs 1. */
PATHSHM_API pathshm_status pathshm_profile_parse(const char *text, pathshm_profile *profile,
                                                 pathshm_error *error);

#define PATHSHM_DEFAULT 0xffffffffu

typedef struct pathshm_build_options {
    uint32_t size; /* sizeof(pathshm_build_options) */
    uint32_t flags;
    uint32_t moves; /* 4, 6 or 8; 0 is 8, or 6 on hexagons */
    /* Pieces of this many nodes are not cut further; 0 is the default. The size of the whole graph
     * gives a single matrix. */
    uint32_t region_size;
    uint32_t threads;    /* 0 is one for each core */
    uint32_t queue_size; /* entries in the invalidation queue; 0 is 4,096 */
    /* Permission bits and group id. PATHSHM_DEFAULT keeps those of a cache that is replaced, and
     * otherwise is 0600 and the caller's group. */
    uint32_t permissions;
    uint32_t group;
    /* Called now and then on the calling thread, with a word for the stage and 0 to 1. */
    void (*progress)(const char *stage, double done, void *context);
    void *context;
    uint32_t corners; /* a PATHSHM_CORNERS_ value */
    uint32_t hex;     /* a PATHSHM_HEX_ value; 0 leaves the map's cells as they are */
    double diagonal;  /* a diagonal step's length, 1 to 3; 0 is the root of 2 */
    const pathshm_profile *profiles;
    size_t profile_count;
    /* The most shared memory for the matrices of named views. 0 is 256 MB, or 8 times the size of
     * the map's own if that is more. */
    uint64_t view_bytes_cap;
    /* With PATHSHM_BUILD_KEEP_EDITS, called once the new map has the name, with a line on each edit
     * that no longer fits. It gets `context`. */
    void (*dropped)(const char *description, void *context);
} pathshm_build_options;

#define PATHSHM_BUILD_OPTIONS_INIT                                                            \
    {                                                                                         \
        sizeof(pathshm_build_options), 0, 0, 0, 0, 0, PATHSHM_DEFAULT, PATHSHM_DEFAULT, NULL, \
            NULL, 0, 0, 0.0, NULL, 0, 0, NULL                                                 \
    }

/* Like the macro, for languages that can't use it. `size` is that of the caller's struct. */
PATHSHM_API void pathshm_build_options_init(pathshm_build_options *options, size_t size);

/* Builds the cache `name`. It appears whole or not at all, and a failure leaves an existing cache
 * as it was. The partitioning runs in forked children, which are reaped before this returns. */
PATHSHM_API pathshm_status pathshm_build(const char *name, const pathshm_map *map,
                                         const pathshm_build_options *options,
                                         pathshm_error *error);

/* Whether `file` is a regular file that begins like one from pathshm_save(). */
PATHSHM_API int pathshm_is_saved(const char *file);

/* Like pathshm_build(), from a saved file. The options that shape a cache (movement rules,
 * profiles, region size, open walls, queue size) were fixed when it was built, and are refused
 * here. PATHSHM_BUILD_ONE_WAY and view_bytes_cap may be given. */
PATHSHM_API pathshm_status pathshm_load(const char *name, const char *file,
                                        const pathshm_build_options *options, pathshm_error *error);

#ifdef __cplusplus
}
#endif

#endif
