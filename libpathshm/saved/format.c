#include "saved/format.h"

#include "base/checksum.h"

_Static_assert(sizeof(saved_header) == 120 && sizeof(tree_region) == 32,
               "these are part of the saved format");

static bool is_saved(section part) {
    return (part >= FIRST_FIXED_SECTION && part < FIRST_LIVE_SECTION) || part == SECTION_STATES ||
           part == SECTION_ENTRIES;
}

layout saved_plan(const segment_header *counts) {
    layout plan = layout_plan(counts);
    plan.bytes[SECTION_ENTRIES] = counts->tree.entries * sizeof(uint32_t);
    plan.total = sizeof(saved_header);
    for (section part = 0; part < SECTION_COUNT; part++) {
        plan.bytes[part] = is_saved(part) ? plan.bytes[part] : 0;
        plan.offset[part] = plan.total;
        plan.total += plan.bytes[part];
    }
    return plan;
}

static size_t chunks_in(const layout *plan, section part) {
    return (plan->bytes[part] + SAVED_CHUNK - 1) / SAVED_CHUNK;
}

size_t saved_chunks_before(const layout *plan, section end) {
    size_t count = 0;
    for (section part = 0; part < end; part++)
        count += chunks_in(plan, part);
    return count;
}

saved_chunk saved_chunk_at(const layout *plan, size_t number) {
    section part = 0;
    for (; part + 1 < SECTION_COUNT && number >= chunks_in(plan, part); part++)
        number -= chunks_in(plan, part);
    uint64_t within = (uint64_t)number * SAVED_CHUNK;
    return (saved_chunk){part, within, plan->offset[part] + within,
                         MIN(plan->bytes[part] - within, SAVED_CHUNK)};
}

uint64_t saved_chunk_checksum(saved_chunk chunk, const void *data) {
    return checksum(chunk.offset, data, chunk.bytes);
}

uint64_t saved_header_checksum(const saved_header *header) {
    return checksum(0, header, offsetof(saved_header, header_checksum));
}

static bool entries_are_in_range(const uint32_t *entries, size_t count) {
    _Static_assert((UNREACHED & (UNREACHED + 1)) == 0, "the limit is a mask");
    uint32_t lanes[2 * VECTOR] = {0}, all = 0;
    size_t at = 0;
    /* In this form, compilers vectorise it at -O2. */
    for (; at + COUNT_OF(lanes) <= count; at += COUNT_OF(lanes))
#pragma GCC unroll 16
        for (size_t lane = 0; lane < COUNT_OF(lanes); lane++)
            lanes[lane] |= entries[at + lane];
    for (; at < count; at++)
        all |= entries[at];
    for (size_t lane = 0; lane < COUNT_OF(lanes); lane++)
        all |= lanes[lane];
    return all <= UNREACHED;
}

bool saved_chunk_is_in_range(saved_chunk chunk, const void *data) {
    return chunk.part != SECTION_ENTRIES ||
           entries_are_in_range(data, chunk.bytes / sizeof(uint32_t));
}
