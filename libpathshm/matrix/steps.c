#include "matrix/steps.h"

const uint32_t *block_line(const tree *parts, const region *part, size_t i, direction way,
                           size_t count, uint32_t *scratch) {
    const uint32_t *block = region_matrix(parts, part) + block_offset(parts, part);
    if (is_directed(parts->map)) {
        if (way == FORWARD)
            return block + i * part->boundary;
        for (size_t j = 0; j < count; j++)
            scratch[j] = entry_load(block + j * part->boundary + i);
        return scratch;
    }
    const uint32_t *row = block + triangle(i);
    if (count <= i)
        return row;
    for (size_t j = 0; j < i; j++)
        scratch[j] = entry_load(row + j);
    scratch[i] = 0;
    for (size_t j = i + 1, at = triangle(j) + i; j < count; at += j++)
        scratch[j] = entry_load(block + at);
    return scratch;
}

void add_child_steps(const tree *parts, const region *part, uint32_t at, direction way,
                     uint32_t *costs, uint32_t *scratch) {
    for (uint32_t c = 0; c < part->children; c++) {
        uint32_t position = positions_in_child(parts, part, c)[at];
        if (position == NO_SLOT)
            continue;
        const region *child = &parts->regions[part->first_child + c];
        const uint32_t *line = block_line(parts, child, position, way, child->gates, scratch);
        const uint16_t *slots = slots_in_parent(parts, child);
        for (uint32_t j = 0, gates = child->gates; j < gates; j++) {
            uint32_t cost = entry_load(line + j);
            costs[slots[j]] = MIN(costs[slots[j]], cost);
        }
    }
}

void add_arc_steps(const tree *parts, const terrain *land, uint32_t id, uint32_t at, direction way,
                   uint32_t *costs, uint32_t count) {
    const region *part = &parts->regions[id];
    arc_walk walk;
    for (arcs_begin(&walk, land, region_node(parts, part, at), way); arcs_next(&walk);) {
        uint32_t slot = (count > part->own ? region_slot : own_slot)(parts, id, walk.node);
        if (slot != NO_SLOT)
            costs[slot] = (uint32_t)MIN(costs[slot], walk.cost);
    }
}

uint32_t boundary_step(const tree *parts, const region *part, uint32_t from, uint32_t to) {
    uint32_t least = UNREACHED;
    for (uint32_t c = 0; c < part->children; c++) {
        const uint16_t *positions = positions_in_child(parts, part, c);
        if (positions[from] == NO_SLOT || positions[to] == NO_SLOT)
            continue;
        uint32_t cost = block_entry(parts, &parts->regions[part->first_child + c], positions[from],
                                    positions[to], FORWARD);
        least = MIN(least, cost);
    }
    return least;
}

static bool has_large_arc(const tree *parts, const terrain *land, uint32_t id) {
    const region *part = &parts->regions[id];
    for (uint32_t slot = 0; slot < part->own; slot++)
        for (unsigned way = FORWARD; way <= is_directed(parts->map); way++) {
            arc_walk walk;
            for (arcs_begin(&walk, land, region_node(parts, part, slot), way); arcs_next(&walk);)
                if (walk.cost >= LARGE_COST && home_region(parts, walk.node) <= id)
                    return true;
        }
    return false;
}

bool matrix_is_large(const tree *parts, const terrain *land, uint32_t id, const uint32_t *matrix) {
    const region *part = &parts->regions[id];
    for (uint32_t c = 0; c < part->children; c++)
        if (region_is_large(parts, &parts->regions[part->first_child + c]))
            return true;
    uint32_t large = 0;
    for (size_t i = LARGE_FLAG + 1, count = matrix_entries(parts, part); i < count; i++)
        large |= entry_is_large(matrix[i]);
    return large || (parts->map->is.flags & GRAPH_HEAVY_ARCS && has_large_arc(parts, land, id));
}
