/* The sections of a saved file, put together in memory. Equal maps and equal states give equal
 * bytes, so the sections that describe the map also serve to hash it. */
#ifndef PATHSHM_SAVED_ENCODE_H
#define PATHSHM_SAVED_ENCODE_H

#include "map/graph.h"
#include "saved/format.h"

#include <pathshm_live.h>
#include <stdatomic.h>

/* All zero to begin with. */
typedef struct encoding {
    ARRAY(char) sections[SAVED_SECTIONS];
    bool out_of_memory; /* bytes are missing */
} encoding;

void encoding_free(encoding *out);

void encode_bytes(encoding *out, saved_section section, const void *data, size_t bytes);

#define ENCODE(out, section, type, ...) \
    encode_bytes(out, section, &(type){__VA_ARGS__}, sizeof(type))

typedef struct built_map {
    const graph *map;
    const _Atomic uint32_t *states; /* by index; only the costs as built are read */
    const uint64_t *doors;          /* a bit by index */
    const pathshm_profile *profiles;
    size_t profile_count;
} built_map;

void encode_map(encoding *out, const built_map *built);

/* Sorts the changes, which are a list of edits. */
void encode_edits(encoding *out, pathshm_change *changes, size_t count);

/* pathshm_info.map_hash. The order of the profiles does not count. False if memory ran out. */
bool hash_map(const built_map *built, uint64_t *hash);

#endif
