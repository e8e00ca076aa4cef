/* From a meeting back down a ladder, to the entries that make up the path. Part of each variant. */
#ifndef PATHSHM_QUERY_LOOKUP_TRACE_H
#define PATHSHM_QUERY_LOOKUP_TRACE_H

#include "query/lookup/ascend.h"
#include "query/lookup/unpack.h"

/* The seed whose row accounts for `cost` to `slot`, or NO_SLOT. It was among those relaxed. */
ALWAYS_INLINE uint32_t seed_behind(const coding code, const level *at, direction way, uint32_t slot,
                                   uint32_t cost) {
    const cost_matrix *costs = &at->costs;
    const uint64_t *valleys = level_valleys(at, way, tile_of(costs->region, slot));
    const size_t stride = slot < costs->region->own ? costs->own_stride : costs->boundary_stride;
    const char *column =
        costs->start + costs->rows_at[way] + row_index(costs, 0, slot) * coding_bytes(code);
    const metric ground = coding_metric(costs, code);
    for (size_t word = 0; word < bit_words(costs->region->own); word++) {
        for (uint64_t rows = rows_to_relax(at, valleys, word); rows; rows &= rows - 1) {
            uint32_t own = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(rows);
            uint32_t entry = decode_entry(code, column, own * stride, ground, costs->places + own,
                                          costs->places + slot);
            if (at->to_own[own] + entry == cost && entry <= cost)
                return own;
        }
    }
    return NO_SLOT;
}

/* Which end is at that slot of the first level for that cost, or the number of ends. */
static size_t end_at(const region_tree *tree, const ladder *rungs, uint32_t slot, uint32_t cost) {
    const terminals ends = rungs->ends;
    uint32_t place = rungs->levels[rungs->first].costs.places[slot];
    size_t end = 0;
    while (end < ends.count &&
           (ends.items[end].cost != cost || graph_place(tree->map, ends.items[end].node) != place))
        end++;
    return end;
}

/* Whether the rest of the way down is the direct route, or a detour. */
ALWAYS_INLINE bool is_in_line(const query_context *query, const ladder *rungs, const level *at,
                              uint32_t place, uint32_t cost) {
    const graph *map = query->terrain.map;
    if (!at->carried && !at->is_seeded)
        return true;
    if (!is_planar(map))
        return false;
    uint32_t direct = metric_cost(at->costs.unit, rungs->place, place);
    point end = place_point(map, rungs->place), far = place_point(map, place);
    leg legs[MOST_LEGS];
    return cost == direct
               ? cost && find_direct(&query->terrain, end, far, 1, JUMP, legs)
               : may_be_detour(direct, cost) && find_detour(&query->terrain, end, far, cost, legs);
}

static bool trace(const query_context *query, const ladder *rungs, uint32_t depth, uint32_t slot,
                  uint32_t cost, unpacker *pieces, size_t *chosen) {
    const region_tree *tree = &query->layer->tree;
    const direction way = rungs->way;
    const size_t bottom = pieces->count;
    *chosen = 0;
    for (const level *at = &rungs->levels[depth];; at++) {
        const uint32_t *places = at->costs.places;
        if (is_in_line(query, rungs, at, places[slot], cost)) {
            if (!unpacker_add(pieces,
                              line_piece(way == FORWARD ? places[slot] : rungs->place, cost)))
                return false;
            break;
        }
        uint32_t position =
            at->carried ? position_by_mask(at->masks, mask_bit(at->costs.region, slot)) : NO_SLOT;
        if (!at->carried && rungs->only.node == PATHSHM_NO_NODE &&
            (*chosen = end_at(tree, rungs, slot, cost)) < rungs->ends.count)
            break;
        if (position == NO_SLOT || at[1].to_boundary[position] != cost) {
            uint32_t own =
                WITH_CODING(rows_coding(at->costs.form), seed_behind, at, way, slot, cost);
            if (own == NO_SLOT)
                return false;
            uint32_t from = way == FORWARD ? own : slot, to = way == FORWARD ? slot : own;
            piece entry = {at->id, (uint16_t)from, (uint16_t)to, cost - at->to_own[own],
                           places[to]};
            if (from != to && !unpacker_add(pieces, entry))
                return false;
            cost = at->to_own[own];
            if (!at->carried) {
                *chosen = rungs->only.node == PATHSHM_NO_NODE ? end_at(tree, rungs, own, cost) : 0;
                break;
            }
            position = position_by_mask(at->masks, own);
        }
        slot = at[1].costs.region->own + position;
    }
    if (way == BACKWARD)
        unpacker_reverse(pieces, bottom);
    return true;
}

#endif
