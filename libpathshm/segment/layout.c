#include "segment/layout.h"

#include "base/checksum.h"
#include "map/grid/lanes.h"

#include <pathshm_build.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "shared atomics must work without a lock");
_Static_assert(sizeof(segment_header) == 120 && sizeof(tree_region) == 32,
               "the layout has no padding");

static const char *graph_fault(const graph_facts *facts) {
    if (facts->node_count == 0 || facts->node_count > PATHSHM_MAX_NODES ||
        facts->node_count > facts->node_limit || facts->node_limit > PATHSHM_MAX_CELLS ||
        facts->arc_count > PATHSHM_MAX_ARCS)
        return "its counts of nodes and arcs are impossible";
    bool sound_grid = (uint64_t)facts->width * facts->height == facts->node_limit &&
                      (facts->moves == 4 || facts->moves == 8) && !facts->name_bytes &&
                      !(facts->flags & GRAPH_POSITIONS);
    bool sound_graph = !facts->height && !facts->moves && facts->node_count == facts->node_limit &&
                       facts->cheapest_shortcut == NO_SHORTCUT;
    if (!(facts->width ? sound_grid : sound_graph))
        return "its dimensions do not agree";
    if (!(facts->unit >= 1 && facts->unit <= 1e18 && facts->cost_per_distance >= 0) ||
        (facts->width && facts->unit != GRID_UNIT))
        return "its units are impossible";
    if (facts->flags &
        ~(uint32_t)(GRAPH_DIRECTED | GRAPH_ZERO_ARCS | GRAPH_HEAVY_ARCS | GRAPH_POSITIONS))
        return "its flags are impossible";
    return NULL;
}

const char *header_fault(const segment_header *header) {
    const tree_facts *tree = &header->tree;
    if (header->queue_size == 0 || header->queue_size > PATHSHM_MAX_NODES)
        return "its queue size is impossible";
    if (tree->regions == 0 || tree->regions > 2 * PATHSHM_MAX_NODES || tree->entries >> 56 ||
        tree->shape_words >> 56 || tree->chain_width > (MAX_DEPTH + 1) * (MAX_WIDTH + VECTOR))
        return "its counts of regions and entries are impossible";
    return graph_fault(&header->graph);
}

layout layout_plan(const segment_header *header) {
    const graph_facts *facts = &header->graph;
    uint64_t nodes = facts->node_count, cells = facts->node_limit, regions = header->tree.regions;
    uint64_t first_arcs = facts->arc_count ? (nodes + 1) * sizeof(uint32_t) : 0;
    uint64_t arcs = facts->arc_count * sizeof(stored_arc);
    uint64_t gaps = facts->cheapest_shortcut == NO_SHORTCUT ? 0 : cells * sizeof(uint32_t);
    bool directed = facts->flags & GRAPH_DIRECTED;
    layout plan = {
        .bytes = {
            [SECTION_HEADER] = sizeof *header,
            [SECTION_RANKS] = facts->width ? (cells + 31) / 32 * sizeof(rank_word) : 0,
            [SECTION_FIRST_ARC_OUT] = first_arcs,
            [SECTION_FIRST_ARC_IN] = directed ? first_arcs : 0,
            [SECTION_ARCS_OUT] = arcs,
            [SECTION_ARCS_IN] = directed ? arcs : 0,
            [SECTION_GAP_TO_ENTRANCE] = gaps,
            [SECTION_GAP_FROM_EXIT] = gaps,
            [SECTION_POSITIONS] = facts->flags & GRAPH_POSITIONS ? 2 * nodes * sizeof(double) : 0,
            [SECTION_NAME_OFFSETS] = facts->name_bytes ? nodes * sizeof(uint32_t) : 0,
            [SECTION_NAME_ORDER] = facts->name_bytes ? nodes * sizeof(uint32_t) : 0,
            [SECTION_NAMES] = facts->name_bytes,
            [SECTION_HOME_REGION] = nodes * sizeof(uint32_t),
            [SECTION_HOME_SLOT] = nodes * sizeof(uint16_t),
            [SECTION_REGIONS] = regions * sizeof(tree_region),
            [SECTION_SHAPES] = header->tree.shape_words * sizeof(uint16_t),
            [SECTION_CONTROL] = sizeof(control),
            [SECTION_STATES] = nodes * sizeof(uint32_t),
            [SECTION_GROUND] = cells,
            [SECTION_LANES] = LANE_PLANES * lane_plane_words(facts) * sizeof(uint64_t),
            [SECTION_STAMPS] = regions * sizeof(stamps),
            [SECTION_QUEUE] = header->queue_size * sizeof(uint64_t),
            [SECTION_STAGE] = nodes * sizeof(uint64_t),
            [SECTION_ENTRIES] = (header->tree.entries + VECTOR) * sizeof(uint32_t),
        }};
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        plan.offset[i] = plan.total;
        plan.total = round_up(plan.total + plan.bytes[i], CACHE_LINE);
    }
    return plan;
}

uint64_t layout_checksum(const char *base, const layout *plan) {
    uint64_t first = plan->offset[FIRST_FIXED_SECTION];
    return checksum(checksum(0, base, offsetof(segment_header, fixed_checksum)), base + first,
                    plan->offset[FIRST_LIVE_SECTION] - first);
}
