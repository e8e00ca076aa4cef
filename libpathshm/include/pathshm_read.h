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
    PATHSHM_READ_BARE = 2,
    /* Tiled: a line that is a wall closes the steps across it, and leaves the cells beside it open.
     */
    PATHSHM_READ_FENCES = 4,
    /* Tiled: the collision shapes of tiles are walls, even if something else marks walls too. */
    PATHSHM_READ_TILE_SHAPES = 8,
    PATHSHM_READ_DIRECTED = 16 /* an edge list's rows go one way, unless they say otherwise */
};

/* Every string may be NULL, for the default. Lists are separated by commas, and "" is an empty
 * list. An option that does not apply to the file's format is an error. */
typedef struct pathshm_read_options {
    uint32_t size; /* sizeof(pathshm_read_options) */
    uint32_t flags;
    /* "movingai", "dimacs", "text", "csv", "png", "tmx", "tiled-json", "ldtk", "edges", or for a
     * mesh "detour", "mmap", "godot" or "obj". By default the content decides. */
    const char *format;
    /* The characters, numbers ("1", "3..9", "not:-1") or colours ("#ff0000", "dark", "transparent")
     * that are walls in a text, CSV or PNG grid, or the values of an LDtk IntGrid. All others are
     * then floor. */
    const char *walls;
    const char *doors;         /* likewise, doors that start shut */
    const char *wall_layers;   /* Tiled and LDtk: the layers that hold walls */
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
    /* Tiled: the global numbers of tiles that are walls ("3", "10..19", "not:1"), and "none" for a
     * cell without any tile. */
    const char *wall_tiles;
    /* Tiled: "cell" if a tile that is larger than a cell takes only its own, or "picture" if it
     * takes all that it covers. By default it does that only where its picture lies on the grid. */
    const char *big_tiles;
    const char *enter_property; /* Tiled: the property that lists the sides to enter a tile from */
    const char *exit_property;  /* Tiled: likewise, to leave it by */
    /* Tiled: properties that bar entry from one side, with * for the side, as in "collide_*". */
    const char *side_property;
    const char *levels;        /* LDtk: the levels to read, or "*" to join all of them */
    const char *weight_column; /* an edge list's heading for the weights; "" if it has none */
    const char
        *closed; /* a CSV edge list of arcs, links or steps between cells that start closed */
} pathshm_read_options;

#define PATHSHM_READ_OPTIONS_INIT                                                              \
    {                                                                                          \
        sizeof(pathshm_read_options), 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, \
            NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL                         \
    }

/* Like the macro, for languages that can't use it. `size` is that of the caller's struct. */
PATHSHM_API void pathshm_read_options_init(pathshm_read_options *options, size_t size);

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

/* What the reader chose, such as the layers that it took the walls from, in one line; or "". */
PATHSHM_API const char *pathshm_map_summary(const pathshm_map *map);

/* What the file has that the reader passed over or had to judge, and the option that settles it: a
 * line for each, ending in a newline; or "". Show these to whoever made the level. */
PATHSHM_API const char *pathshm_map_warnings(const pathshm_map *map);

/* Whether an edge list takes the two for one node's name: they differ only in padding, in kinds of
 * space, in invisible characters or in Unicode form. */
PATHSHM_API int pathshm_same_name(const char *one, const char *other);

#ifdef __cplusplus
}
#endif

#endif
