/* What the bindings have in common: nodes as scripts write them, and the words for enums and
 * fields. */
#ifndef PATHSHM_BINDINGS_COMMON_H
#define PATHSHM_BINDINGS_COMMON_H

#include <pathshm.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* A path or a flood longer than this is asked for a second time, with the room that it needs. */
#define FIRST_ROOM 4096

/* In the order of their enums; the actions start at PATHSHM_BLOCK. */
#define MODE_WORDS "exact", "bstar"
#define SHAPE_WORDS "every_node", "turns", "any_angle"
#define ACTION_WORDS "block", "unblock", "set_cost", "cover", "uncover"

#define RENUMBERED_MESSAGE \
    "the map was replaced during this edit, which may have changed other nodes of the new one"

// clang-format off
#define INFO_FIELDS(COUNT, FLAG, info)                                                     \
    COUNT(info, width) COUNT(info, height) COUNT(info, moves) COUNT(info, nodes)           \
    COUNT(info, arcs) COUNT(info, regions) COUNT(info, islands) COUNT(info, open_nodes)    \
    COUNT(info, bytes) COUNT(info, generation)                                             \
    FLAG("grid", (info).flags & PATHSHM_MAP_GRID)                                          \
    FLAG("directed", (info).flags & PATHSHM_MAP_DIRECTED)                                  \
    FLAG("has_positions", (info).flags & PATHSHM_MAP_POSITIONS)                            \
    FLAG("has_names", (info).flags & PATHSHM_MAP_NAMES)

#define STATS_FIELDS(COUNT, FLAG, stats)                                                   \
    COUNT(stats, version) COUNT(stats, repaired_version) COUNT(stats, pending_edits)       \
    COUNT(stats, entries_searched) COUNT(stats, regions_refilled) COUNT(stats, queue_laps) \
    COUNT(stats, stale_regions) COUNT(stats, queue_size)                                   \
    FLAG("repairer_alive", (stats).repairer_alive) FLAG("gone", (stats).gone)

#define NODE_FIELDS(COUNT, FLAG, state)                                                    \
    COUNT(state, cost) COUNT(state, built_cost) COUNT(state, covers) COUNT(state, region)  \
    FLAG("open", (state).open) FLAG("wall", (state).wall)                                  \
    FLAG("blocked", (state).blocked) FLAG("stale", (state).stale)

// clang-format on

/* A handle, and the map that it was on when last asked. */
typedef struct numbering {
    pathshm *handle;
    pathshm_info info;
    long long first_id; /* of a graph whose nodes have numbers */
} numbering;

static inline bool has_cells(const numbering *map) {
    return map->info.flags & PATHSHM_MAP_GRID;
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

/* The same for an edit, which can't be made again, and is right on any grid of the same width. */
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

/* These two return what is wrong, or NULL. They keep a number from wrapping into a legal one. */
static inline const char *edit_set_size(pathshm_edit *edit, long long width, long long height) {
    if (width < 1 || height < 1 || width > UINT32_MAX || height > UINT32_MAX)
        return "a rectangle's width and height must be at least 1, and fit on the map";
    edit->width = (uint32_t)width;
    edit->height = (uint32_t)height;
    return NULL;
}

static inline const char *edit_set_cost(pathshm_edit *edit, long long cost) {
    if (cost < 1 || cost > UINT8_MAX)
        return "a cost must be 1 to 255";
    edit->value = (uint16_t)cost;
    return NULL;
}

#endif
