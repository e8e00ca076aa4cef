/* Nodes as scripts write them: a cell by x and y, a graph's node by its id or name. The numbers
 * that these stand for hold on one map, so a call checks afterwards that the map was not replaced.
 */
#ifndef PATHSHM_BINDINGS_NUMBERING_H
#define PATHSHM_BINDINGS_NUMBERING_H

#include <pathshm.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* A path or a flood longer than this is asked for a second time, with the room that it needs. */
#define FIRST_ROOM 4096

#define RENUMBERED_MESSAGE "the map was replaced during this edit; clear the view"

/* A handle, and the map that it was on when last asked. */
typedef struct numbering {
    pathshm *handle;
    pathshm_info info;
    long long first_id; /* of a graph whose nodes have numbers */
} numbering;

static inline bool has_cells(const numbering *map) {
    return map->info.flags & PATHSHM_MAP_GRID;
}

static inline bool is_mesh(const numbering *map) {
    return map->info.flags & PATHSHM_MAP_MESH;
}

static inline bool has_ids(const numbering *map) {
    return !(map->info.flags & (PATHSHM_MAP_GRID | PATHSHM_MAP_NAMES));
}

static inline pathshm_status numbering_refresh(numbering *map) {
    pathshm_info info;
    pathshm_status status = pathshm_get_info(map->handle, &info);
    if (status != PATHSHM_OK || (map->info.bytes && info.generation == map->info.generation))
        return status;
    char first[PATHSHM_NAME_MAX];
    status = pathshm_node_name(map->handle, 0, first, sizeof first);
    if (status == PATHSHM_OK)
        *map = (numbering){map->handle, info, strtoll(first, NULL, 10)};
    return status;
}

/* Whether the map was replaced since the refresh. A query is then asked again, since its cells and
 * names may stand for other nodes now. */
static inline bool numbering_is_stale(const numbering *map) {
    pathshm_info now;
    return pathshm_get_info(map->handle, &now) == PATHSHM_OK &&
           now.generation != map->info.generation;
}

/* The same after an edit of a private view, which can't be made conditional or made again, and is
 * right on any grid of the same width. */
static inline bool numbering_has_changed(const numbering *map) {
    pathshm_info now;
    return pathshm_get_info(map->handle, &now) == PATHSHM_OK &&
           now.generation != map->info.generation && (!now.width || now.width != map->info.width);
}

/* What is not plainly on the map goes to the library as text, for its answer or its message. */
static inline pathshm_status node_of_cell(const numbering *map, long long x, long long y,
                                          pathshm_node *node) {
    if (x >= 0 && y >= 0 && x < map->info.width && y < map->info.height) {
        *node = (pathshm_node)(y * map->info.width + x);
        return PATHSHM_OK;
    }
    char text[48];
    snprintf(text, sizeof text, "%lld,%lld", x, y);
    return pathshm_node_parse(map->handle, text, node);
}

static inline pathshm_status node_of_id(const numbering *map, long long id, pathshm_node *node) {
    if (has_ids(map) && id >= map->first_id && id - map->first_id < map->info.node_limit) {
        *node = (pathshm_node)(id - map->first_id);
        return PATHSHM_OK;
    }
    char text[24];
    snprintf(text, sizeof text, "%lld", id);
    return pathshm_node_parse(map->handle, text, node);
}

#endif
