/* Finding the sections of a saved file of either format, and giving altered bytes the checksums of
 * one, so that they reach the checks behind those. */
#ifndef PATHSHM_TESTS_FORGE_H
#define PATHSHM_TESTS_FORGE_H

#include "base/array.h"
#include "build/load/format_1.h"
#include "saved/format.h"

#include <string.h>

static inline void forge_format_1(char *file, size_t bytes) {
    v1_header header;
    uint64_t offsets[V1_SECTIONS + 1];
    if (bytes < sizeof header)
        return;
    memcpy(&header, file, sizeof header);
    v1_offsets(&header, offsets);
    header.body_checksum = 0;
    for (size_t part = 0; part < V1_SECTIONS && offsets[part + 1] <= bytes; part++)
        for (uint64_t at = offsets[part]; at < offsets[part + 1]; at += V1_CHUNK)
            header.body_checksum +=
                v1_checksum(at, file + at, MIN(offsets[part + 1] - at, V1_CHUNK));
    header.header_checksum = v1_checksum(0, &header, offsetof(v1_header, header_checksum));
    memcpy(file, &header, sizeof header);
}

static inline saved_entry *table_of(char *file) {
    return (saved_entry *)(void *)(file + sizeof(saved_header));
}

static inline void forge_format_2(char *file, size_t bytes) {
    saved_header *header = (void *)file;
    uint64_t at = sizeof *header + header->sections * sizeof(saved_entry);
    if (at <= bytes) {
        saved_entry *table = table_of(file);
        for (uint32_t i = 0; i < header->sections && table[i].bytes <= bytes - at;
             at += table[i++].bytes)
            table[i].checksum = saved_checksum(file + at, table[i].bytes);
        header->table_checksum = saved_checksum(table, header->sections * sizeof *table);
    }
    header->header_checksum = saved_checksum(header, offsetof(saved_header, header_checksum));
}

/* `file` is from malloc(). */
static inline void forge_checksums(char *file, size_t bytes) {
    if (bytes >= sizeof(saved_header))
        (((saved_header *)(void *)file)->version == 1 ? forge_format_1 : forge_format_2)(file,
                                                                                         bytes);
}

/* Where the section begins in a sound file of format 2 that has it, and its entry. */
static inline size_t find_section(char *file, saved_section section, saved_entry **entry) {
    size_t at = sizeof(saved_header) + ((saved_header *)(void *)file)->sections * sizeof **entry;
    for (*entry = table_of(file); memcmp((*entry)->tag, SAVED_TYPES[section].tag, 4) != 0;)
        at += (*entry)++->bytes;
    return at;
}

#endif
