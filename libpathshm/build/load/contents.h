/* What a saved file of any format says, in the builder's own terms, and the file that it is read
 * from.
 *
 * Anybody can forge a checksum, so a reader trusts nothing. It keeps within the file's bytes and
 * hands the map to the public setters; the builder then checks the rest as it does any input, and
 * derives everything else itself. So whatever loads is a sound cache of some map. */
#ifndef PATHSHM_BUILD_LOAD_CONTENTS_H
#define PATHSHM_BUILD_LOAD_CONTENTS_H

#include "build/map.h"
#include "saved/format.h"

#include <pathshm_live.h>

typedef struct saved_file {
    const char *path;
    int descriptor;
    uint64_t bytes;
    pathshm_error *error;
} saved_file;

/* All zero to begin with. */
typedef struct saved_contents {
    pathshm_map *map;
    pathshm_build_options options; /* only those that shape a cache are set */
    pathshm_profile profiles[PATHSHM_MAX_PROFILES];
    uint32_t open_nodes; /* when it was first built; format 1 does not say which they were */
    ARRAY(saved_region) regions;
    u32_array own_nodes; /* of each region in turn, by slot */
    ARRAY(pathshm_change) edits;
} saved_contents;

void saved_contents_free(saved_contents *contents);

pathshm_status read_format_1(const saved_file *file, saved_contents *contents);
pathshm_status read_format_2(const saved_file *file, saved_contents *contents);

/* ---- For the readers. Each describes its failure, with the file's path. */

pathshm_status saved_read(const saved_file *file, void *data, size_t bytes, uint64_t offset);
pathshm_status saved_read_header(const saved_file *file, void *header, size_t bytes,
                                 uint64_t offset);
pathshm_status saved_check_length(const saved_file *file, uint64_t bytes);
pathshm_status saved_unreadable(const saved_file *file, int cause);

void describe_damage(const saved_file *file, const char *fault);
#define DAMAGED(file, fault) (describe_damage(file, fault), PATHSHM_DAMAGED)

/* Passes on the status of a call that was given the file's data, whose complaints about its
 * arguments are the file's fault. */
pathshm_status blame_file(const saved_file *file, pathshm_status status);

/* A graph without arcs, or a grid whose cells are all walls. */
pathshm_status saved_begin_map(const saved_file *file, uint32_t width, uint32_t height,
                               uint32_t node_limit, uint32_t first_id, pathshm_map **map);

/* `text` holds each node's name in turn, with its NUL. */
pathshm_status saved_give_names(const saved_file *file, pathshm_map *map, const char *text,
                                uint64_t bytes);

#endif
