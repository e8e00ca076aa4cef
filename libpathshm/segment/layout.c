#include "segment/layout.h"

#include "base/bits.h"
#include "base/checksum.h"
#include "map/grid/lanes.h"

#include <pathshm_build.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "shared atomics must work without a lock");
_Static_assert(sizeof(segment_header) <= CONTROL_OFFSET && offsetof(control, tokens_made) == 64 &&
                   offsetof(control, repair_signal) == 104 && offsetof(control, committed) == 128,
               "other releases rely on these places");

enum {
    PAGE = 4096,
    MOST_PATCHES = 1 << 24
};

static bool rules_are_sound(const graph_facts *facts) {
    return (facts->moves == 6 ? facts->hex >= PATHSHM_HEX_ODD_R && facts->hex <= PATHSHM_HEX_EVEN_Q
                              : !facts->hex && (facts->moves == 4 || facts->moves == 8)) &&
           facts->corners <= PATHSHM_CORNERS_SQUEEZE && facts->diagonal_weight >= STRAIGHT_WEIGHT &&
           facts->diagonal_weight <= 3 * STRAIGHT_WEIGHT;
}

static const char *graph_fault(const graph_facts *facts) {
    if (facts->node_count == 0 || facts->node_count > PATHSHM_MAX_NODES ||
        facts->node_count > facts->node_limit || facts->node_limit > PATHSHM_MAX_CELLS ||
        facts->arc_count > PATHSHM_MAX_ARCS || facts->first_vertex > facts->node_count ||
        (facts->mesh_bytes | facts->place_index_bytes) >> 40)
        return "its counts of nodes and arcs are impossible";
    bool sound_grid = (uint64_t)facts->width * facts->height == facts->node_limit &&
                      rules_are_sound(facts) && !facts->name_bytes &&
                      !(facts->flags & GRAPH_POSITIONS);
    bool sound_graph = !facts->height && !facts->moves && facts->node_count == facts->node_limit &&
                       facts->cheapest_shortcut == NO_SHORTCUT;
    if (!(facts->width ? sound_grid : sound_graph))
        return "its dimensions do not agree";
    double least_unit = facts->mesh_bytes ? LEAST_MESH_UNIT : 1;
    if (!(facts->unit >= least_unit && facts->unit <= 1e18 && facts->cost_per_distance >= 0) ||
        (facts->width && facts->unit != GRID_UNIT))
        return "its units are impossible";
    if (facts->flags & ~(uint32_t)(GRAPH_DIRECTED | GRAPH_HEIGHTS | GRAPH_FENCES | GRAPH_POSITIONS))
        return "its flags are impossible";
    return NULL;
}

const char *header_fault(const segment_header *header) {
    const tree_facts *tree = &header->tree;
    if (header->queue_size == 0 || header->queue_size > PATHSHM_MAX_NODES)
        return "its queue size is impossible";
    if (header->profiles > PATHSHM_MAX_PROFILES || header->view_layers >= UINT16_MAX)
        return "its counts of profiles and views are impossible";
    if (tree->regions == 0 || tree->regions > 2 * PATHSHM_MAX_NODES ||
        header->heap_bytes >> REF_OFFSET_BITS || tree->closed_bytes > header->heap_bytes ||
        tree->shape_words >> 56 || tree->chain_width > (MAX_DEPTH + 1) * (MAX_WIDTH + 64))
        return "its counts of regions and entries are impossible";
    return graph_fault(&header->graph);
}

layout layout_plan(const segment_header *header) {
    const graph_facts *facts = &header->graph;
    uint64_t nodes = facts->node_count, cells = facts->node_limit, regions = header->tree.regions;
    uint64_t first_arcs = facts->arc_count ? (nodes + 1) * sizeof(uint32_t) : 0;
    uint64_t arcs = facts->arc_count * sizeof(stored_arc);
    uint64_t gaps = facts->width && facts->arc_count ? cells * sizeof(uint32_t) : 0;
    uint64_t patches =
        MIN(round_up(64 * nodes, CHUNK_PATCHES) + PATHSHM_MAX_NAMED_VIEWS * CHUNK_PATCHES,
            MOST_PATCHES);
    uint64_t items = 2 * nodes + facts->arc_count + 2 * (PATHSHM_MAX_NAMED_VIEWS + patches);
    graph map;
    graph_adopt_facts(&map, facts);
    bool directed = facts->flags & GRAPH_DIRECTED;
    layout plan = {
        .bytes =
            {
                [SECTION_HEADER] = CONTROL_OFFSET,
                [SECTION_CONTROL] = sizeof(control),
                [SECTION_RANKS] = facts->width ? (cells + 31) / 32 * sizeof(rank_word) : 0,
                [SECTION_FIRST_ARC_OUT] = first_arcs,
                [SECTION_FIRST_ARC_IN] = directed ? first_arcs : 0,
                [SECTION_ARCS_OUT] = arcs,
                [SECTION_ARCS_IN] = directed ? arcs : 0,
                [SECTION_BUILT_WEIGHTS] = facts->arc_count * sizeof(uint64_t),
                [SECTION_BUILT_FENCES] = facts->flags & GRAPH_FENCES ? cells : 0,
                [SECTION_DOORS] = bit_words(nodes) * sizeof(uint64_t),
                [SECTION_GAP_TO_ENTRANCE] = gaps,
                [SECTION_GAP_FROM_EXIT] = gaps,
                [SECTION_POSITIONS] =
                    facts->flags & GRAPH_POSITIONS ? 3 * nodes * sizeof(double) : 0,
                [SECTION_NAME_OFFSETS] = facts->name_bytes ? nodes * sizeof(uint32_t) : 0,
                [SECTION_NAME_ORDER] = facts->name_bytes ? nodes * sizeof(uint32_t) : 0,
                [SECTION_NAMES] = facts->name_bytes,
                [SECTION_MESH] = facts->mesh_bytes,
                [SECTION_PLACE_INDEX] = facts->place_index_bytes,
                [SECTION_PROFILES] = header->profiles * sizeof(pathshm_profile),
                [SECTION_HOME_REGION] = nodes * sizeof(uint32_t),
                [SECTION_HOME_SLOT] = nodes * sizeof(uint16_t),
                [SECTION_REGIONS] = regions * sizeof(tree_region),
                [SECTION_SHAPES] = header->tree.shape_words * sizeof(uint16_t),
                [SECTION_STATES] = nodes * sizeof(uint32_t),
                [SECTION_WEIGHTS] = facts->arc_count * sizeof(uint64_t),
                [SECTION_EDITED] =
                    (bit_words(cells) + bit_words(bit_words(cells))) * sizeof(uint64_t),
                [SECTION_QUEUE] = header->queue_size * sizeof(shared_change),
                [SECTION_HEAP] = header->heap_bytes,
                [SECTION_STAGE] = items * sizeof(shared_change),
                [SECTION_VIEW_HASHES] = PATHSHM_MAX_NAMED_VIEWS * sizeof(uint32_t),
                [SECTION_VIEWS] = PATHSHM_MAX_NAMED_VIEWS * sizeof(named_view),
                [SECTION_CHUNK_OWNERS] = patches / CHUNK_PATCHES * sizeof(uint16_t),
                [SECTION_PATCHES] = patches * sizeof(uint64_t),
            },
        .part = {
            [SECTION_GROUND] = cells,
            [SECTION_LANES] = lane_words(&map) * sizeof(uint64_t),
            [SECTION_STAMPS] = regions * sizeof(stamps),
            [SECTION_REFS] = regions * sizeof(matrix_ref),
            [SECTION_FENCES] = facts->width ? cells : 0,
        }};
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        plan.part[i] = round_up(plan.part[i], CACHE_LINE);
        plan.bytes[i] += plan.part[i] * (header->profiles + 1);
    }
    plan.part[SECTION_VIEW_LAYERS] = sizeof(view_layer) + plan.part[SECTION_REFS] +
                                     plan.part[SECTION_LANES] + plan.part[SECTION_GROUND];
    plan.bytes[SECTION_VIEW_LAYERS] = plan.part[SECTION_VIEW_LAYERS] * header->view_layers;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        plan.offset[i] = plan.total;
        plan.total =
            round_up(plan.total + plan.bytes[i], i < FIRST_GROWING_SECTION ? CACHE_LINE : PAGE);
    }
    return plan;
}

uint64_t layout_checksum(const char *base, const layout *plan) {
    uint64_t first = plan->offset[FIRST_FIXED_SECTION];
    return checksum(checksum(0, base, offsetof(segment_header, fixed_checksum)), base + first,
                    plan->offset[FIRST_LIVE_SECTION] - first);
}
