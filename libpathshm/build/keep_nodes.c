#include "build/keep_nodes.h"

static pathshm_node same_cell(const graph *old, pathshm_node node, const graph *map) {
    point cell = grid_cell(old, node);
    int64_t x = (int64_t)cell.x + old->facts.origin_x - map->facts.origin_x;
    int64_t y = (int64_t)cell.y + old->facts.origin_y - map->facts.origin_y;
    return x >= 0 && y >= 0 && x < map->facts.width && y < map->facts.height
               ? (pathshm_node)(y * map->facts.width + x)
               : PATHSHM_NO_NODE;
}

bool find_heirs(const graph *old, pathshm_node node, const graph *map, heirs *found) {
    found->nodes.count = 0;
    found->lack = "is not on the new map";
    if (old->mesh || map->mesh)
        return true;
    pathshm_node heir;
    if (is_grid(old) && is_grid(map))
        heir = same_cell(old, node, map);
    else if (graph_parse_node(map, graph_node_text(old, node).text, &heir, NULL) != PATHSHM_OK)
        heir = PATHSHM_NO_NODE;
    if (heir == PATHSHM_NO_NODE)
        return true;
    found->lack = "is a wall on the new map";
    return !graph_has(map, heir) || ARRAY_PUSH(found->nodes, heir);
}
