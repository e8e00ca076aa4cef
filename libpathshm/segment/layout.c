#include "segment/layout.h"

#include "base/checksum.h"
#include "map/grid/lanes.h"

#include <pathshm_build.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "shared atomics must work without a lock");
_Static_assert(sizeof(segment_header) == 120 && sizeof(region) == 32, "the layout has no padding");

static const char *graph_fault(const graph_facts *is) {
    if (is->node_count == 0 || is->node_count > PATHSHM_MAX_NODES ||
        is->node_count > is->node_limit || is->node_limit > PATHSHM_MAX_CELLS ||
        is->arc_count > PATHSHM_MAX_ARCS)
        return "its counts of nodes and arcs are impossible";
    bool sound_grid = (uint64_t)is->width * is->height == is->node_limit &&
                      (is->moves == 4 || is->moves == 8) && !is->name_bytes &&
                      !(is->flags & GRAPH_POSITIONS);
    bool sound_graph = !is->height && !is->moves && is->node_count == is->node_limit &&
                       is->cheapest_shortcut == NO_SHORTCUT;
    if (!(is->width ? sound_grid : sound_graph))
        return "its dimensions do not agree";
    if (!(is->unit >= 1 && is->unit <= 1e18 && is->cost_per_distance >= 0) ||
        (is->width && is->unit != GRID_UNIT))
        return "its units are impossible";
    if (is->flags &
        ~(uint32_t)(GRAPH_DIRECTED | GRAPH_ZERO_ARCS | GRAPH_HEAVY_ARCS | GRAPH_POSITIONS))
        return "its flags are impossible";
    return NULL;
}

const char *header_fault(const segment_header *header) {
    const tree_facts *parts = &header->tree;
    if (header->queue_size == 0 || header->queue_size > PATHSHM_MAX_NODES)
        return "its queue size is impossible";
    if (parts->regions == 0 || parts->regions > 2 * PATHSHM_MAX_NODES || parts->entries >> 56 ||
        parts->shape_words >> 56 || parts->chain_width > (MAX_DEPTH + 1) * (MAX_WIDTH + VECTOR))
        return "its counts of regions and entries are impossible";
    return graph_fault(&header->graph);
}

layout layout_plan(const segment_header *header) {
    const graph_facts *is = &header->graph;
    uint64_t nodes = is->node_count, cells = is->node_limit, regions = header->tree.regions;
    uint64_t first_arcs = is->arc_count ? (nodes + 1) * sizeof(uint32_t) : 0;
    uint64_t arcs = is->arc_count * sizeof(stored_arc);
    uint64_t gaps = is->cheapest_shortcut == NO_SHORTCUT ? 0 : cells * sizeof(uint32_t);
    bool directed = is->flags & GRAPH_DIRECTED;
    layout plan = {
        .bytes = {
            [SECTION_HEADER] = sizeof *header,
            [SECTION_RANKS] = is->width ? (cells + 31) / 32 * sizeof(rank_word) : 0,
            [SECTION_FIRST_ARC_OUT] = first_arcs,
            [SECTION_FIRST_ARC_IN] = directed ? first_arcs : 0,
            [SECTION_ARCS_OUT] = arcs,
            [SECTION_ARCS_IN] = directed ? arcs : 0,
            [SECTION_GAP_TO_ENTRANCE] = gaps,
            [SECTION_GAP_FROM_EXIT] = gaps,
            [SECTION_POSITIONS] = is->flags & GRAPH_POSITIONS ? 2 * nodes * sizeof(double) : 0,
            [SECTION_NAME_OFFSETS] = is->name_bytes ? nodes * sizeof(uint32_t) : 0,
            [SECTION_NAME_ORDER] = is->name_bytes ? nodes * sizeof(uint32_t) : 0,
            [SECTION_NAMES] = is->name_bytes,
            [SECTION_HOME_REGION] = nodes * sizeof(uint32_t),
            [SECTION_HOME_SLOT] = nodes * sizeof(uint16_t),
            [SECTION_REGIONS] = regions * sizeof(region),
            [SECTION_SHAPES] = header->tree.shape_words * sizeof(uint16_t),
            [SECTION_CONTROL] = sizeof(control),
            [SECTION_STATES] = nodes * sizeof(uint32_t),
            [SECTION_GROUND] = cells,
            [SECTION_LANES] = LANE_PLANES * lane_plane_words(is) * sizeof(uint64_t),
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
