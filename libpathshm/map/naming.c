/* Nodes as users know them: their positions, and as text "x,y", an id or a name. */
#include "base/status.h"
#include "map/graph.h"
#include "map/mesh/surface.h"

#include <stdio.h>
#include <string.h>

pathshm_status graph_check_node(const graph *map, pathshm_node node, pathshm_error *error) {
    if (node < public_node_limit(map))
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_NODE, "node %u is off the map, whose nodes are 0 to %u", node,
                public_node_limit(map) - 1);
}

static vec middle_of_face(const navmesh *mesh, uint32_t face) {
    index_range corners = face_corners(mesh, face);
    vec middle = {0, 0, 0};
    for (const uint32_t *corner = corners.next; corner != corners.end; corner++)
        middle = vec_add(middle, vertex_at(mesh, *corner));
    middle = vec_scale(middle, 1.0 / (double)(corners.end - corners.next));
    return vec_add(face_is_link(mesh, face) ? middle : surface_drop(mesh, face, middle),
                   mesh->origin);
}

void graph_position(const graph *map, pathshm_node node, double at[3]) {
    vec_store(is_grid(map)     ? (vec){grid_cell(map, node).x, grid_cell(map, node).y, 0}
              : map->mesh      ? middle_of_face(map->mesh, node)
              : map->positions ? vec_of(map->positions + 3 * (size_t)node)
                               : (vec){0, 0, 0},
              at);
}

/* Reads a whole number and the spaces round it; one too large for any map stops growing. */
static bool read_number(const char **text, int64_t *number) {
    const char *at = *text + strspn(*text, " ");
    bool negative = *at == '-';
    const char *digits = at += negative;
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        *number = MIN(*number * 10 + (*at - '0'), INT64_C(1) << 40);
    if (negative)
        *number = -*number;
    *text = at + strspn(at, " ");
    return at != digits;
}

static pathshm_status parse_cell(const graph *map, const char *text, pathshm_node *node,
                                 pathshm_error *error) {
    const char *at = text;
    int64_t x, y;
    if (!read_number(&at, &x) || *at++ != ',' || !read_number(&at, &y) || *at)
        return FAIL(error, PATHSHM_BAD_NODE, "\"%.100s\" is not a cell; write x,y", text);
    if (x < 0 || y < 0 || x >= map->facts.width || y >= map->facts.height)
        return FAIL(error, PATHSHM_BAD_NODE, "%.100s is off the map, whose cells are 0,0 to %u,%u",
                    text, map->facts.width - 1, map->facts.height - 1);
    *node = (pathshm_node)(y * map->facts.width + x);
    return PATHSHM_OK;
}

static pathshm_status parse_id(const graph *map, const char *text, pathshm_node *node,
                               pathshm_error *error) {
    const char *at = text;
    int64_t id, first = map->facts.first_id, last = first + public_node_limit(map) - 1;
    if (!read_number(&at, &id) || *at || id < first || id > last)
        return FAIL(error, PATHSHM_BAD_NODE,
                    "there is no node \"%.100s\"; the ids are %lld to %lld", text, (long long)first,
                    (long long)last);
    *node = (pathshm_node)(id - first);
    return PATHSHM_OK;
}

static pathshm_status parse_name(const graph *map, const char *text, pathshm_node *node,
                                 pathshm_error *error) {
    for (uint32_t low = 0, high = map->facts.node_limit; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(text, map->names + map->name_offsets[map->name_order[middle]]);
        if (order == 0) {
            *node = map->name_order[middle];
            return PATHSHM_OK;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return FAIL(error, PATHSHM_BAD_NODE, "no node is named \"%.300s\"", text);
}

pathshm_status graph_parse_node(const graph *map, const char *text, pathshm_node *node,
                                pathshm_error *error) {
    return (is_grid(map) ? parse_cell : map->names ? parse_name : parse_id)(map, text, node, error);
}

node_text graph_node_text(const graph *map, pathshm_node node) {
    node_text out;
    if (is_grid(map))
        snprintf(out.text, sizeof out.text, "%u,%u", node % map->facts.width,
                 node / map->facts.width);
    else if (map->names)
        snprintf(out.text, sizeof out.text, "%s", map->names + map->name_offsets[node]);
    else
        snprintf(out.text, sizeof out.text, "%llu", (unsigned long long)node + map->facts.first_id);
    return out;
}
