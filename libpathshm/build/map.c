#include "build/map.h"

#include "base/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static pathshm_status create(uint32_t node_limit, pathshm_map **out, pathshm_error *error) {
    pathshm_map *map = calloc(1, sizeof *map);
    if (!map)
        return FAIL_MEMORY(error);
    map->node_limit = node_limit;
    map->format = "arrays";
    map->costs = malloc(node_limit);
    map->doors = calloc(node_limit, 1);
    if (!map->costs || !map->doors) {
        pathshm_map_destroy(map);
        return FAIL(error, PATHSHM_NO_MEMORY, "out of memory: the map needs %s",
                    describe_bytes(2 * (uint64_t)node_limit).text);
    }
    memset(map->costs, 1, node_limit);
    *out = map;
    return PATHSHM_OK;
}

pathshm_status pathshm_map_grid(uint32_t width, uint32_t height, const uint8_t *costs,
                                pathshm_map **map, pathshm_error *error) {
    if (!map)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "there is no place for the map");
    *map = NULL;
    uint64_t cells = (uint64_t)width * height;
    if (cells == 0)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a %ux%u grid has no cells", width, height);
    if (cells > PATHSHM_MAX_CELLS)
        return FAIL(error, PATHSHM_TOO_LARGE, "a %ux%u grid has %llu cells, and the limit is %u",
                    width, height, (unsigned long long)cells, PATHSHM_MAX_CELLS);
    TRY(create((uint32_t)cells, map, error));
    (*map)->width = width;
    (*map)->height = height;
    if (costs)
        memcpy((*map)->costs, costs, cells);
    return PATHSHM_OK;
}

pathshm_status pathshm_map_graph(uint32_t nodes, uint32_t first_id, pathshm_map **map,
                                 pathshm_error *error) {
    if (!map)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "there is no place for the map");
    *map = NULL;
    if (nodes == 0)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the graph has no nodes");
    if (nodes > PATHSHM_MAX_NODES)
        return FAIL(error, PATHSHM_TOO_LARGE, "the graph has %u nodes, and the limit is %u", nodes,
                    PATHSHM_MAX_NODES);
    TRY(create(nodes, map, error));
    (*map)->first_id = first_id;
    return PATHSHM_OK;
}

static pathshm_status check_node(const pathshm_map *map, pathshm_node node, pathshm_error *error) {
    if (!map)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map is NULL");
    if (node >= map->node_limit)
        return FAIL(error, PATHSHM_BAD_NODE, "node %u is off the map, whose nodes are 0 to %u",
                    node, map->node_limit - 1);
    return PATHSHM_OK;
}

pathshm_status pathshm_map_add_arcs(pathshm_map *map, const pathshm_arc *arcs, size_t count,
                                    pathshm_error *error) {
    if (!map || (count && !arcs))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map or the arcs are NULL");
    if (count > PATHSHM_MAX_ARCS - map->arcs.count)
        return FAIL(error, PATHSHM_TOO_LARGE, "the map has %zu arcs, and the limit is %u",
                    map->arcs.count + count, PATHSHM_MAX_ARCS);
    for (size_t i = 0; i < count; i++) {
        TRY(check_node(map, arcs[i].from, error));
        TRY(check_node(map, arcs[i].to, error));
        if (!(arcs[i].weight >= 0 && arcs[i].weight <= PATHSHM_MAX_WEIGHT))
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "the weight %g is not between 0 and %.0f",
                        arcs[i].weight, PATHSHM_MAX_WEIGHT);
    }
    if (!ARRAY_RESERVE(map->arcs, map->arcs.count + count))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        map->arcs.items[map->arcs.count++] = arcs[i];
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_door(pathshm_map *map, pathshm_node node, pathshm_error *error) {
    TRY(check_node(map, node, error));
    map->doors[node] = 1;
    if (map->costs[node] == 0)
        map->costs[node] = 1;
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_cost(pathshm_map *map, pathshm_node node, unsigned cost,
                                    pathshm_error *error) {
    TRY(check_node(map, node, error));
    if (cost > 255 || (cost == 0 && !map->width))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the cost %u is not between 1 and 255", cost);
    map->costs[node] = (uint8_t)cost;
    if (cost == 0)
        map->doors[node] = 0;
    return PATHSHM_OK;
}

static pathshm_status set_positions(pathshm_map *map, const double *given, size_t axes,
                                    pathshm_error *error) {
    if (!map || !given || map->width)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "coordinates need a graph, and %s numbers a node",
                    axes == 2 ? "two" : "three");
    size_t nodes = map->node_limit;
    for (size_t i = 0; i < axes * nodes; i++)
        if (!(fabs(given[i]) <= 1e15))
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "node %zu has the coordinate %g, beyond 1e15",
                        i / axes, given[i]);
    if (!map->positions)
        map->positions = malloc(3 * nodes * sizeof *given);
    if (!map->positions)
        return FAIL_MEMORY(error);
    /* Adding 0 turns -0 into 0, so that equal places hash alike. */
    for (size_t i = 0; i < 3 * nodes; i++)
        map->positions[i] = i % 3 < axes ? given[i / 3 * axes + i % 3] + 0.0 : 0;
    map->heights = axes == 3;
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_positions(pathshm_map *map, const double *xy, pathshm_error *error) {
    return set_positions(map, xy, 2, error);
}

pathshm_status pathshm_map_set_positions_3d(pathshm_map *map, const double *xyz,
                                            pathshm_error *error) {
    return set_positions(map, xyz, 3, error);
}

const char *hex_layout_name(unsigned layout) {
    static const char *const names[] = {"square", "odd-r", "even-r", "odd-q", "even-q"};
    return names[layout];
}

pathshm_status check_hex_layout(const pathshm_map *map, unsigned layout, pathshm_error *error) {
    if (!map || !map->width)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "hexagons need a grid");
    if (layout < PATHSHM_HEX_ODD_R || layout > PATHSHM_HEX_EVEN_Q)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "%u is not a layout of hexagons", layout);
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_hex(pathshm_map *map, unsigned layout, pathshm_error *error) {
    TRY(check_hex_layout(map, layout, error));
    map->hex = layout;
    return PATHSHM_OK;
}

pathshm_status pathshm_map_close_step(pathshm_map *map, pathshm_node from, pathshm_node to,
                                      pathshm_error *error) {
    TRY(check_node(map, from, error));
    TRY(check_node(map, to, error));
    if (from == to)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "there is no step from node %u to itself", from);
    return ARRAY_PUSH(map->closed, (closed_step){from, to}) ? PATHSHM_OK : FAIL_MEMORY(error);
}

pathshm_status pathshm_map_set_frame(pathshm_map *map, const pathshm_frame *frame,
                                     pathshm_error *error) {
    if (!map || !frame || !map->width)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a frame needs a grid, and is not NULL");
    if (!(frame->tile_width >= 0 && frame->tile_width <= 1e15 && frame->tile_height >= 0 &&
          frame->tile_height <= 1e15))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the tile size %gx%g is not between 0 and 1e15",
                    frame->tile_width, frame->tile_height);
    map->frame = *frame;
    return PATHSHM_OK;
}

static int compare_names(const void *a, const void *b, void *context) {
    const char *const *names = context;
    return strcmp(names[*(const uint32_t *)a], names[*(const uint32_t *)b]);
}

static pathshm_status measure_names(const char *const *names, uint32_t count, size_t *bytes,
                                    pathshm_error *error) {
    *bytes = 0;
    for (uint32_t node = 0; node < count; node++) {
        size_t length = names[node] ? strlen(names[node]) : 0;
        if (length == 0 || length >= PATHSHM_NAME_MAX)
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "node %u's name has %zu bytes, not 1 to %d",
                        node, length, PATHSHM_NAME_MAX - 1);
        *bytes += length + 1;
    }
    if (*bytes > UINT32_MAX)
        return FAIL(error, PATHSHM_TOO_LARGE, "the names take %s, and the limit is 4 GB",
                    describe_bytes(*bytes).text);
    return PATHSHM_OK;
}

static pathshm_status sort_names(const char *const *names, uint32_t count, uint32_t *order,
                                 pathshm_error *error) {
    for (uint32_t node = 0; node < count; node++)
        order[node] = node;
    qsort_r(order, count, sizeof *order, compare_names, (void *)names);
    for (uint32_t i = 1; i < count; i++)
        if (strcmp(names[order[i - 1]], names[order[i]]) == 0)
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "two nodes are named \"%s\"", names[order[i]]);
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_names(pathshm_map *map, const char *const *names,
                                     pathshm_error *error) {
    if (!map || !names || map->width)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "names need a graph, and a string a node");
    uint32_t count = map->node_limit;
    size_t bytes;
    TRY(measure_names(names, count, &bytes, error));
    char *text = malloc(bytes + 1);
    uint32_t *offsets = calloc((size_t)count + 1, sizeof *offsets);
    uint32_t *order = calloc((size_t)count + 1, sizeof *order);
    pathshm_status status =
        text && offsets && order ? sort_names(names, count, order, error) : FAIL_MEMORY(error);
    if (status != PATHSHM_OK) {
        free(text);
        free(offsets);
        free(order);
        return status;
    }
    for (uint32_t node = 0; node < count; node++)
        offsets[node + 1] = (uint32_t)(stpcpy(text + offsets[node], names[node]) + 1 - text);
    free(map->names);
    free(map->name_offsets);
    free(map->name_order);
    map->names = text;
    map->name_offsets = offsets;
    map->name_order = order;
    return PATHSHM_OK;
}

const char *pathshm_map_format(const pathshm_map *map) {
    return map ? map->format : "none";
}

void pathshm_map_destroy(pathshm_map *map) {
    if (!map)
        return;
    free(map->costs);
    free(map->doors);
    free(map->arcs.items);
    free(map->closed.items);
    free(map->positions);
    free(map->mesh);
    free(map->names);
    free(map->name_offsets);
    free(map->name_order);
    free(map);
}
