/* A saved file: a header, then the segment's fixed sections, its states and its matrices, without
 * gaps. docs/saved-format.md describes it.
 *
 * Every later release must load it. Whoever changes what one of those sections holds must raise
 * SAVED_VERSION and convert the older files; tests/saved/fixtures holds some. */
#ifndef PATHSHM_SAVED_FORMAT_H
#define PATHSHM_SAVED_FORMAT_H

#include "segment/layout.h"

#define SAVED_MAGIC "PATHSHMF"

enum {
    SAVED_VERSION = 1,
    SAVED_CHUNK = 256 << 10 /* is summed while it is still in the processor's cache */
};

/* The magic and the version stay first in every release. */
typedef struct saved_header {
    char magic[8];
    uint32_t version;
    uint32_t queue_size;
    graph_facts graph;
    tree_facts tree;
    uint64_t body_checksum; /* the sum of saved_chunk_checksum() over all chunks */
    uint64_t header_checksum;
} saved_header;

/* Both headers hold the same counts. */
static inline segment_header saved_counts(const saved_header *header) {
    return (segment_header){
        .queue_size = header->queue_size, .graph = header->graph, .tree = header->tree};
}

/* Where a segment's sections are in its file; those that are not saved have no bytes. `counts` has
 * no header_fault(). */
layout saved_plan(const segment_header *counts);

/* Each section is cut into chunks from its start, and they are numbered through the file. */
typedef struct saved_chunk {
    section part;
    uint64_t within; /* its offset in the section */
    uint64_t offset; /* in the file */
    size_t bytes;
} saved_chunk;

/* How many chunks come before section `end`, which may be SECTION_COUNT. */
size_t saved_chunks_before(const layout *plan, section end);
saved_chunk saved_chunk_at(const layout *plan, size_t number);

/* Whether it has no entry above UNREACHED, so that no sum of two wraps. */
bool saved_chunk_is_in_range(saved_chunk chunk, const void *data);

uint64_t saved_chunk_checksum(saved_chunk chunk, const void *data);
uint64_t saved_header_checksum(const saved_header *header);

#endif
