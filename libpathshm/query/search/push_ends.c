#include "query/search/push_ends.h"

#include "query/lookup/climb.h"
#include "query/search/crossing.h"

static uint32_t home_of(const pusher *push, pathshm_node node) {
    return home_region(&push->query->layer->tree, node);
}

/* NO_INDEX if memory ran out. */
static uint32_t zone_of(pusher *push, pathshm_node node) {
    uint32_t found = network_zone(&push->net, home_of(push, node));
    push->out_of_memory |= found == NO_INDEX;
    return push_keep_up(push) ? found : NO_INDEX;
}

static void add_exit(pusher *push, uint32_t index, uint32_t goal, uint32_t cost) {
    vertex_label *known = &push->labels.items[index];
    if (known->rest == NO_PATH)
        push_touch(push, index);
    if (known->goal == NO_INDEX || cost < known->exit) {
        known->goal = goal;
        known->exit = cost;
    }
}

/* What the start offers the boundary through the zone spares rows, as a row's offers do. */
static outcome climb_out(pusher *push, terminal end, direction way, uint32_t index) {
    const zone *holder = &push->net.zones.items[index];
    const uint32_t *costs =
        end.cost < LARGE_COST ? climb_end(push->query, end.node, way, holder->id) : NULL;
    if (!costs)
        return UNDECIDED;
    push->end_zones[way] = index;
    if (way == FORWARD && !reach_zone(push, index, 0))
        return FAIL_MEMORY(push->query->error);
    for (uint32_t j = 0; j < holder->region->boundary; j++) {
        if (costs[j] >= UNREACHED)
            continue;
        uint32_t member = push->net.members.items[holder->boundary + j];
        if (way == BACKWARD) {
            add_exit(push, member, 0, end.cost + costs[j]);
            continue;
        }
        uint32_t *offer = push->offers.items + push->zones.items[index].offers + j;
        *offer = offer[offer_width(holder)] = MIN(end.cost + costs[j], UNREACHED);
        push_lower(push, member, end.cost + costs[j], 0, VIA_START);
    }
    return PATHSHM_OK;
}

static outcome place(pusher *push, terminals ends, direction way) {
    for (uint32_t i = 0; i < ends.count; i++) {
        terminal end = ends.items[i];
        uint32_t holder = zone_of(push, end.node);
        if (holder == NO_INDEX)
            return FAIL_MEMORY(push->query->error);
        uint32_t index = network_find_vertex(&push->net, end.node);
        if (index == NO_INDEX)
            TRY(climb_out(push, end, way, holder));
        else if (way == BACKWARD)
            add_exit(push, index, i, end.cost);
        else
            push_lower(push, index, end.cost, 0, VIA_START);
    }
    return PATHSHM_OK;
}

/* Two ends in one zone may be joined inside it, so it is opened down to where they part. */
static bool separate_ends(pusher *push, uint64_t ground_revision, pathshm_node from,
                          pathshm_node to) {
    uint32_t holder = zone_of(push, from);
    if (holder != zone_of(push, to) || holder == NO_INDEX ||
        !is_crossed(&push->net.zones.items[holder]))
        return true;
    const tree_region *regions = push->query->layer->tree.regions;
    uint32_t one = home_of(push, from), other = home_of(push, to);
    while (one != other) {
        uint32_t deeper = MAX(one, other);
        other = MIN(one, other);
        one = regions[deeper].parent;
    }
    if (!network_begin(&push->net, push->query, ground_revision, false))
        return false;
    network_want(&push->net, one);
    return true;
}

outcome push_place_ends(pusher *push, uint64_t ground_revision, node_set wanted, bool may_climb) {
    terminals ends[] = {push->asked->starts, push->asked->goals};
    bool climbs[] = {may_climb && ends[FORWARD].count == 1, may_climb && ends[BACKWARD].count == 1};
    bool both_climb = climbs[FORWARD] && climbs[BACKWARD] && !wanted.count;
    climbs[BACKWARD] &= !wanted.count;
    push->end_zones[FORWARD] = push->end_zones[BACKWARD] = NO_INDEX;
    if (!network_begin(&push->net, push->query, ground_revision, both_climb) ||
        (both_climb && !separate_ends(push, ground_revision, ends[FORWARD].items[0].node,
                                      ends[BACKWARD].items[0].node)))
        return FAIL_MEMORY(push->query->error);
    for (size_t i = 0; i < wanted.count; i++)
        network_want(&push->net, home_of(push, wanted.nodes[i]));
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (size_t i = 0; i < ends[way].count && !climbs[way]; i++)
            network_want(&push->net, home_of(push, ends[way].items[i].node));
    TRY(place(push, ends[BACKWARD], BACKWARD));
    return place(push, ends[FORWARD], FORWARD);
}
