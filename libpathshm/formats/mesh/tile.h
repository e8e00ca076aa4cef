/* One tile of a Detour mesh, as dtCreateNavMeshData() writes it: version 7, little-endian. */
#ifndef PATHSHM_FORMATS_MESH_TILE_H
#define PATHSHM_FORMATS_MESH_TILE_H

#include "formats/mesh/fill.h"

#include <string.h>

#define TILE_MAGIC "VAND"

/* The size of dtNavMeshParams, which tells nothing that the tiles don't. */
enum {
    PARAMETER_BYTES = 28
};

static inline bool has_magic(const source *in, size_t offset, const char *magic) {
    return in->bytes >= offset + 4 && memcmp(in->data + offset, magic, 4) == 0;
}

static inline uint32_t word_at(const char *data) {
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

/* Adds the tile of `bytes` at `offset`, which is within the file. */
pathshm_status read_tile(const source *in, size_t offset, size_t bytes, soup *mesh);

#endif
