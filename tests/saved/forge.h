/* Giving altered bytes the checksums of a saved file, so that they reach the checks behind those.
 */
#ifndef PATHSHM_TESTS_FORGE_H
#define PATHSHM_TESTS_FORGE_H

#include "saved/format.h"

#include <string.h>

static inline void forge_checksums(char *file, size_t bytes) {
    saved_header header;
    if (bytes < sizeof header)
        return;
    memcpy(&header, file, sizeof header);
    segment_header counts = saved_counts(&header);
    layout plan = header_fault(&counts) ? (layout){0} : saved_plan(&counts);
    header.body_checksum = 0;
    for (size_t i = 0; plan.total == bytes && i < saved_chunks_before(&plan, SECTION_COUNT); i++) {
        saved_chunk chunk = saved_chunk_at(&plan, i);
        header.body_checksum += saved_chunk_checksum(chunk, file + chunk.offset);
    }
    header.header_checksum = saved_header_checksum(&header);
    memcpy(file, &header, sizeof header);
}

#endif
