/* Saved format 1, which release 0.1 wrote. docs/saved-format.md describes it.
 *
 * This is frozen. It takes no layout, checksum or constant from the rest of the library, so nothing
 * that changes there can change what such a file means. */
#ifndef PATHSHM_BUILD_LOAD_FORMAT_1_H
#define PATHSHM_BUILD_LOAD_FORMAT_1_H

#include <stddef.h>
#include <stdint.h>

enum {
    V1_CHUNK = 262144
};

typedef struct v1_header {
    char magic[8];
    uint32_t version, queue_size;
    uint32_t width, height, moves, flags;
    uint32_t cells, nodes, arcs, first_id, name_bytes;
    uint32_t cheapest_shortcut, islands, open_nodes;
    double unit, cost_per_distance;
    uint64_t shape_words, entries;
    uint32_t regions, chain_width;
    uint64_t body_checksum, header_checksum;
} v1_header;

typedef enum v1_section {
    V1_RANKS,
    V1_FIRST_ARC_OUT,
    V1_FIRST_ARC_IN,
    V1_ARCS_OUT,
    V1_ARCS_IN,
    V1_GAPS_TO_ENTRANCE,
    V1_GAPS_FROM_EXIT,
    V1_COORDINATES,
    V1_NAME_OFFSETS,
    V1_NAME_ORDER,
    V1_NAMES,
    V1_HOME_REGIONS,
    V1_HOME_SLOTS,
    V1_REGIONS,
    V1_SHAPES,
    V1_STATES,
    V1_ENTRIES,
    V1_SECTIONS
} v1_section;

/* Where each section begins, and last of all the file's size. */
void v1_offsets(const v1_header *header, uint64_t offsets[V1_SECTIONS + 1]);

uint64_t v1_checksum(uint64_t seed, const void *data, size_t bytes);

#endif
