/* Maps in, cache out (-lpathshm-build). Game workers need only pathshm.h.
 *
 * Describe a map with the calls below or read it from a file, then build it into shared memory. A
 * map is private memory, used by one thread at a time. Every `error` may be NULL.
 */
#ifndef PATHSHM_BUILD_H
#define PATHSHM_BUILD_H

#include "pathshm.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PATHSHM_MAX_CELLS (1u << 28) /* a grid's width times its height, walls included */
#define PATHSHM_MAX_NODES (1u << 26) /* walls not counted */
#define PATHSHM_MAX_ARCS (1u << 28)  /* a graph's arcs or a grid's links */
#define PATHSHM_MAX_WEIGHT 4e9

/* ---- Maps from arrays ---------------------------------------------------------------------- */

typedef struct pathshm_map pathshm_map;

/* `costs` has a byte for each cell, row by row: 0 for a wall, else the cell's cost. It is copied.
 * NULL makes every cost 1. */
PATHSHM_API pathshm_status pathshm_map_grid(uint32_t width, uint32_t height, const uint8_t *costs,
                                            pathshm_map **map, pathshm_error *error);

/* A graph of nodes 0 to `nodes` - 1, without arcs. In text, node 0 is written as `first_id`. */
PATHSHM_API pathshm_status pathshm_map_graph(uint32_t nodes, uint32_t first_id, pathshm_map **map,
                                             pathshm_error *error);

/* Adds one-way arcs to a graph, or links to a grid; all of them or none. They may be parallel,
 * looping or of weight 0. Weights are kept exactly if they are whole numbers, and otherwise to the
 * decimals that they have, as far as the largest weight leaves room; a grid's, to 1/816. */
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

/* Gives a graph's nodes distinct names of 1 to PATHSHM_NAME_MAX - 1 bytes. They are copied. */
PATHSHM_API pathshm_status pathshm_map_set_names(pathshm_map *map, const char *const *names,
                                                 pathshm_error *error);

/* NULL is allowed. */
PATHSHM_API void pathshm_map_destroy(pathshm_map *map);

/* ---- Maps from files ----------------------------------------------------------------------- */

enum {                      /* pathshm_read_options.flags */
    PATHSHM_READ_COSTS = 1, /* a grid's numbers, or a picture's greys, are costs */
    /* A text or CSV grid has only cells: nothing is skipped as a title, a label, a margin or
     * spacing. Other formats ignore this. */
    PATHSHM_READ_BARE = 2
};

/* Every string may be NULL, for the default. Lists are separated by commas, and "" is an empty
 * list. An option that does not apply to the file's format is an error. */
typedef struct pathshm_read_options {
    uint32_t size; /* sizeof(pathshm_read_options) */
    uint32_t flags;
    /* "movingai", "dimacs", "text", "csv", "png", "tmx", "tiled-json" or "edges". By default the
     * content decides. */
    const char *format;
    /* The characters, numbers ("1", "3..9", "not:-1") or colours ("#ff0000", "dark", "transparent")
     * that are walls in a text, CSV or PNG grid. All others are then floor. */
    const char *walls;
    const char *doors;         /* likewise, doors that start shut */
    const char *wall_layers;   /* Tiled: layers whose tiles and objects are walls */
    const char *door_layers;   /* Tiled: likewise, doors */
    const char *wall_property; /* Tiled: the property that marks a wall: "name" or "name=value" */
    const char *door_property; /* Tiled: likewise, a door */
    const char *cost_property; /* Tiled: the property that holds a cost */
    /* A file of a graph's coordinates: DIMACS .co, or CSV. By default a .co file is used if it lies
     * beside a .gr file of the same name. */
    const char *coordinates;
    const char *links; /* a CSV edge list of links to add to a grid */
    /* If not NULL, receives the file's x and y for the cell 0,0. They are 0 unless an infinite
     * Tiled map reaches into negative coordinates. */
    int32_t *origin;
} pathshm_read_options;

#define PATHSHM_READ_OPTIONS_INIT                                                              \
    {                                                                                          \
        sizeof(pathshm_read_options), 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, \
            NULL, NULL                                                                         \
    }

/* Reads a map from a file or a pipe. An error names the file and the line. It is PATHSHM_BAD_FILE
 * if the file is missing, malformed or ambiguous, and PATHSHM_BAD_ARGUMENT if an option does not
 * fit it. */
PATHSHM_API pathshm_status pathshm_map_read(const char *file, const pathshm_read_options *options,
                                            pathshm_map **map, pathshm_error *error);

/* The same from memory. `label` stands for the file in errors, and files that the map refers to are
 * looked for beside it. */
PATHSHM_API pathshm_status pathshm_map_parse(const void *data, size_t bytes, const char *label,
                                             const pathshm_read_options *options, pathshm_map **map,
                                             pathshm_error *error);

/* The format that the map was read as, or "arrays". */
PATHSHM_API const char *pathshm_map_format(const pathshm_map *map);

/* ---- Building ------------------------------------------------------------------------------ */

enum { /* pathshm_build_options.flags */
    /* Take the name over if it is in use. Its users move to the new map; its edits are lost. */
    PATHSHM_BUILD_REPLACE = 1,
    /* Make every wall a door that starts shut, so that it can be unblocked. */
    PATHSHM_BUILD_OPEN_WALLS = 2
};

#define PATHSHM_DEFAULT 0xffffffffu

typedef struct pathshm_build_options {
    uint32_t size; /* sizeof(pathshm_build_options) */
    uint32_t flags;
    uint32_t moves; /* 4 or 8; 0 is 8 */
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
} pathshm_build_options;

#define PATHSHM_BUILD_OPTIONS_INIT \
    { sizeof(pathshm_build_options), 0, 0, 0, 0, 0, PATHSHM_DEFAULT, PATHSHM_DEFAULT, NULL, NULL }

/* Builds the cache `name`. It appears whole or not at all, and a failure leaves an existing cache
 * as it was. The partitioning runs in forked children, which are reaped before this returns. */
PATHSHM_API pathshm_status pathshm_build(const char *name, const pathshm_map *map,
                                         const pathshm_build_options *options,
                                         pathshm_error *error);

/* Whether `file` is a regular file that begins like one from pathshm_save(). */
PATHSHM_API int pathshm_is_saved(const char *file);

/* Like pathshm_build(), from a saved file. The options that shape a map (moves, region size, open
 * walls, queue size) were fixed when it was built, and are refused here. */
PATHSHM_API pathshm_status pathshm_load(const char *name, const char *file,
                                        const pathshm_build_options *options, pathshm_error *error);

#ifdef __cplusplus
}
#endif

#endif
