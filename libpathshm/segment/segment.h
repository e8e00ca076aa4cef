/* One mapping of a cache's segment, shared by the handles that were cloned from each other. */
#ifndef PATHSHM_SEGMENT_SEGMENT_H
#define PATHSHM_SEGMENT_SEGMENT_H

#include "base/crash_point.h"
#include "segment/layout.h"
#include "segment/name.h"

#include <sys/stat.h>

enum {
    HUGE_PAGE = 2 << 20
};

typedef struct segment {
    graph map;
    region_tree tree;
    map_terrain live;
    control *control;
    _Atomic uint32_t *states; /* by index */
    _Atomic uint8_t *ground;  /* by node; derived from the states, as the lanes are from it */
    _Atomic uint64_t *lanes;
    stamps *stamps;
    _Atomic uint64_t *queue, *stage; /* of changes; see editing.h */

    segment_header header; /* a private copy */
    layout plan;
    char *base;
    dev_t device;
    ino_t inode;
    atomic_uint users;
} segment;

/* Opens a cache's file with O_RDONLY or O_RDWR, and describes it in `info`. */
pathshm_status open_cache_file(const cache_name *name, int access, int *descriptor,
                               struct stat *info, pathshm_error *error);

static inline bool segment_is_file(const segment *shared, const struct stat *info) {
    return info->st_ino == shared->inode && info->st_dev == shared->device;
}

/* PATHSHM_DAMAGED unless the file has a header of this version, and the size that it calls for. */
pathshm_status segment_read_header(int descriptor, const cache_name *name, segment_header *header,
                                   pathshm_error *error);

/* Maps a file that has the size which `header` calls for. It keeps no descriptor. */
pathshm_status segment_map(int descriptor, const segment_header *header, bool writable,
                           segment **shared, pathshm_error *error);

/* PATHSHM_DAMAGED if the header or a fixed section has been altered. */
pathshm_status segment_verify(const segment *shared, const cache_name *name, pathshm_error *error);

/* Maps the file that was opened as `name`, if it is a whole segment of this version. */
pathshm_status segment_attach(int descriptor, const cache_name *name, bool writable,
                              segment **shared, pathshm_error *error);

static inline segment *segment_retain(segment *shared) {
    atomic_fetch_add_explicit(&shared->users, 1, memory_order_relaxed);
    return shared;
}

/* NULL is allowed. */
void segment_release(segment *shared);

/* NULL for a section that this segment does not have. */
static inline void *segment_section(const segment *shared, section which) {
    return shared->plan.bytes[which] ? shared->base + shared->plan.offset[which] : NULL;
}

#endif
