#include "query/search/push_route.h"

#include "query/lookup/climb.h"

/* Of a vertex in the boundary of a zone that has it. */
static uint32_t position_of(const pusher *push, uint32_t holder, uint32_t index) {
    const uint32_t *members = push->net.members.items + push->net.zones.items[holder].boundary;
    uint32_t position = 0;
    while (members[position] != index)
        position++;
    return position;
}

/* Finds the gate whose row gave a vertex its cost, or returns false. It is the earliest that fits,
 * which was reached before the vertex was, even where steps cost nothing. */
static bool find_entry(const pusher *push, uint32_t index, uint32_t *entry, uint32_t *exit) {
    const region_tree *tree = &push->query->layer->tree;
    const vertex_label *reached = &push->labels.items[index];
    const zone *crossed = &push->net.zones.items[reached->parent];
    *exit = position_of(push, reached->parent, index);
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

/* The way between an end and a vertex on the boundary of the zone that it climbed out of. */
static bool add_climb(const pusher *push, direction way, uint32_t index, unpacker *pieces) {
    const query_context *query = push->query;
    pieces->count = 0;
    return climb_end_trace(query, way, position_of(push, push->end_zones[way], index), pieces) &&
           unpack(pieces, &query->layer->tree, &query->terrain, query->route);
}

outcome push_write_route(pusher *push, unpacker *pieces) {
    const query_context *query = push->query;
    const region_tree *tree = &query->layer->tree;
    route *path = query->route;
    uint32_t first;
    TRY(trace_back(push, &first));
    terminal start = push->asked->starts.items[0];
    bool climbed = push->end_zones[FORWARD] != NO_INDEX;
    route_begin(path,
                node_point(tree->map, climbed ? start.node : push->net.vertices.items[first].node));
    path->cost = climbed ? start.cost : push->labels.items[first].cost;
    if ((climbed && !add_climb(push, FORWARD, first, pieces)) ||
        path->cost != push->labels.items[first].cost)
        return UNDECIDED;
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
    bool arrives = push->end_zones[BACKWARD] == NO_INDEX ||
                   add_climb(push, BACKWARD, push->last_vertex, pieces);
    return arrives && path->cost + push->asked->goals.items[push->best.goal].cost == push->best.cost
               ? PATHSHM_OK
               : UNDECIDED;
}
