#include "segment/layout1.h"

#include "base/array.h"
#include "base/file.h"

typedef struct header1 {
    char magic[8];
    uint32_t version, queue_size;
    uint64_t generation;
    uint32_t width, height, moves, flags, cells, nodes, arcs, first_id, name_bytes;
    uint32_t cheapest_shortcut, islands, open_nodes;
    double unit, cost_per_distance;
    uint64_t shape_words, entries;
    uint32_t regions, chain_width;
    uint64_t checksum;
} header1;

_Static_assert(sizeof(header1) == 120, "this is release 0.1's header");

static uint64_t total_of(const uint64_t *sections, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += round_up(sections[i], 64);
    return total;
}

uint64_t layout1_control_offset(int descriptor, uint64_t file_bytes) {
    header1 header;
    if (read_at(descriptor, &header, sizeof header, 0) != 0 ||
        (header.shape_words | header.entries) >> 56)
        return 0;
    uint64_t cells = header.cells, nodes = header.nodes, regions = header.regions;
    uint64_t grid = header.width != 0, directed = header.flags & 1, placed = header.flags >> 3 & 1;
    uint64_t lists = header.arcs ? 4 * (nodes + 1) : 0, arcs = 8 * (uint64_t)header.arcs;
    uint64_t gaps = header.cheapest_shortcut == UINT32_MAX ? 0 : 4 * cells;
    uint64_t name_index = header.name_bytes ? 4 * nodes : 0;
    /* clang-format off */
    const uint64_t before[] = {
        sizeof header, grid * 8 * ((cells + 31) / 32), lists, directed * lists, arcs,
        directed * arcs, gaps, gaps, placed * 16 * nodes, name_index, name_index,
        header.name_bytes, 4 * nodes, 2 * nodes, 32 * regions, 2 * header.shape_words};
    const uint64_t from_control[] = {
        LAYOUT1_CONTROL_BYTES, 4 * nodes, cells, grid * 32 * (cells / 64 + 1), 32 * regions,
        8 * (uint64_t)header.queue_size, 8 * nodes, 4 * (header.entries + 8)};
    /* clang-format on */
    uint64_t offset = total_of(before, COUNT_OF(before));
    return offset + total_of(from_control, COUNT_OF(from_control)) == file_bytes ? offset : 0;
}
