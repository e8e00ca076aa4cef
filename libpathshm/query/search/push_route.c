#include "query/search/push_route.h"

/* Finds the gate whose row gave a vertex its cost, or returns false. It is the earliest that fits,
 * which was reached before the vertex was, even where steps cost nothing. */
static bool find_entry(const pusher *push, uint32_t index, uint32_t *entry, uint32_t *exit) {
    const region_tree *tree = &push->query->layer->tree;
    const vertex_label *reached = &push->labels.items[index];
    const zone *crossed = &push->net.zones.items[reached->parent];
    const uint32_t *members = push->net.members.items + crossed->boundary;
    for (*exit = 0; members[*exit] != index;)
        ++*exit;
    const uint32_t *line = block_line(tree, crossed->region, *exit, BACKWARD,
                                      crossed->region->boundary, push->line.items);
    *entry = NO_INDEX;
    for (uint32_t at = push->zones.items[reached->parent].last_row; at != NO_INDEX;) {
        relaxed_row row = push->rows.items[at];
        uint32_t step = entry_load(line + row.position);
        if (row.position != *exit && step < UNREACHED && row.cost + step == reached->cost)
            *entry = row.position;
        at = row.previous;
    }
    return *entry != NO_INDEX;
}

/* Stacks each vertex of the way, from the last, with the positions of the crossing that led to it.
 */
static outcome trace_back(pusher *push, uint32_t *first) {
    push->trail.count = 0;
    for (uint32_t index = push->last_vertex; push->trail.count <= 3 * push->touched.count;) {
        const vertex_label *reached = &push->labels.items[index];
        uint32_t before = reached->parent, entry = 0, exit = 0;
        *first = index;
        if (reached->via == VIA_START)
            return PATHSHM_OK;
        if (reached->via == GATE) {
            if (!find_entry(push, index, &entry, &exit))
                break;
            before = push->net.members.items[push->net.zones.items[before].boundary + entry];
        }
        if (!ARRAY_PUSH(push->trail, index) || !ARRAY_PUSH(push->trail, entry) ||
            !ARRAY_PUSH(push->trail, exit))
            return FAIL_MEMORY(push->query->error);
        index = before;
    }
    return UNDECIDED;
}

outcome push_write_route(pusher *push, unpacker *pieces) {
    const query_context *query = push->query;
    const region_tree *tree = &query->layer->tree;
    route *path = query->route;
    uint32_t first;
    TRY(trace_back(push, &first));
    route_begin(path, node_point(tree->map, push->net.vertices.items[first].node));
    path->cost = push->labels.items[first].cost;
    while (push->trail.count) {
        const uint32_t *hop = push->trail.items + (push->trail.count -= 3);
        const vertex_label *reached = &push->labels.items[hop[0]];
        uint64_t cost = reached->cost - path->cost;
        bool added;
        if (reached->via == GATE) {
            const zone *crossed = &push->net.zones.items[reached->parent];
            uint32_t own = crossed->region->own;
            pieces->count = 0;
            unpacker_push(pieces, tree, crossed->id, own + hop[1], own + hop[2], (uint32_t)cost);
            added = unpack(pieces, tree, &query->terrain, path);
        } else {
            point to = node_point(tree->map, push->net.vertices.items[hop[0]].node);
            added = push->labels.items[reached->parent].cost == path->cost &&
                    route_add_arc(path, &query->terrain, to, reached->via, cost);
        }
        if (!added || path->cost != reached->cost)
            return UNDECIDED;
    }
    return PATHSHM_OK;
}
