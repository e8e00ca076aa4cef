/* Maps from level files (-lpathshm-build). pathshm_build.h includes this header. */
#ifndef PATHSHM_READ_H
#define PATHSHM_READ_H

#include "pathshm.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pathshm_map pathshm_map;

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

#ifdef __cplusplus
}
#endif

#endif
