/* One mapping of a cache's segment, shared by the handles that were cloned from each other.
 *
 * A layer is the map as one profile finds it, with the matrices for that: the ground, fences and
 * lanes, which editors derive from the items, and the refs and stamps. The tree's shape, the items
 * and the heap are common to all layers. */
#ifndef PATHSHM_SEGMENT_SEGMENT_H
#define PATHSHM_SEGMENT_SEGMENT_H

#include "base/crash_point.h"
#include "segment/layout.h"
#include "segment/name.h"

#include <sys/stat.h>

enum {
    HUGE_PAGE = 2 << 20
};

typedef struct layer {
    region_tree tree;
    const pathshm_profile *profile;
    uint32_t profile_index;
    uint32_t identity; /* differs between the layers of a segment */
    /* By node. The first layer's fences are the items themselves. */
    _Atomic uint8_t *ground, *fences;
    _Atomic uint64_t *lanes;
    stamps *stamps;   /* NULL in a named view's layer, which is trusted whole or not at all */
    view_layer *head; /* only in a named view's */
    uint64_t writes;  /* the head's count when the layer was taken */
} layer;

typedef struct segment {
    graph map;
    region_tree tree; /* the shape alone; matrices are read through a layer's */
    control *control;
    _Atomic uint32_t *states;  /* by index */
    _Atomic uint64_t *weights; /* by arc id */
    shared_change *queue, *stage;
    uint32_t layer_count;
    layer layers[MAX_LAYERS];
    pathshm_profile plain;

    segment_header header; /* a private copy */
    layout plan;
    char *base;
    cache_name name;
    bool writable;
    int descriptor; /* or -1; see segment_borrow() */
    dev_t device;
    ino_t inode;
    struct token *token; /* see lock.h; NULL unless writable */
    atomic_uint users;
} segment;

/* Opens a cache's file with O_RDONLY or O_RDWR, and describes it in `info`. */
pathshm_status open_cache_file(const cache_name *name, int access, int *descriptor,
                               struct stat *info, pathshm_error *error);

static inline bool segment_is_file(const segment *shared, const struct stat *info) {
    return info->st_ino == shared->inode && info->st_dev == shared->device;
}

/* Whether the name still leads to the segment. Costs a system call. */
bool segment_has_name(const segment *shared);

/* Maps the first `bytes` of a file, with a layout of only the header and the control section. */
pathshm_status segment_map_control(int descriptor, const cache_name *name, uint64_t bytes,
                                   bool writable, segment **shared, pathshm_error *error);

/* Maps a file that has the size which `header` calls for. The caller keeps `descriptor`. */
pathshm_status segment_map(int descriptor, const cache_name *name, const segment_header *header,
                           bool writable, segment **shared, pathshm_error *error);

/* PATHSHM_DAMAGED if the header or a fixed section has been altered. */
pathshm_status segment_verify(const segment *shared, pathshm_error *error);

/* Maps the file that was opened as `name`, if it is a whole segment of this version. */
pathshm_status segment_attach(int descriptor, const cache_name *name, bool writable,
                              segment **shared, pathshm_error *error);

static inline segment *segment_retain(segment *shared) {
    atomic_fetch_add_explicit(&shared->users, 1, memory_order_relaxed);
    return shared;
}

/* NULL is allowed. */
void segment_release(segment *shared);

/* A descriptor of the file, or -1. It is the one that the segment keeps, which outlasts the right
 * to open the file, unless the host has closed that. Give it back afterwards. */
int segment_borrow(const segment *shared, bool *opened);
void segment_give_back(int descriptor, bool opened);

/* NULL for a section that this segment does not have. */
static inline void *segment_section(const segment *shared, section which) {
    return shared->plan.bytes[which] ? shared->base + shared->plan.offset[which] : NULL;
}

/* How much of a growing section may be touched. */
static inline uint64_t segment_allocated(const segment *shared, section which) {
    uint64_t bytes = atomic_load_explicit(
        &shared->control->allocated[which - FIRST_GROWING_SECTION], memory_order_relaxed);
    return MIN(bytes, shared->plan.bytes[which]);
}

/* Allocates the first `bytes` of a growing section, whose one writer the caller is. Returns 0 or
 * the cause. Without this, a full tmpfs would show as SIGBUS. */
int segment_grow(const segment *shared, section which, uint64_t bytes);

/* The shared memory that it takes now. */
uint64_t segment_bytes(const segment *shared);

static inline map_terrain terrain_with(const segment *shared, const layer *seen, uint32_t traits) {
    return (map_terrain){.map = &shared->map,
                         .ground = seen->ground,
                         .fences = traits & TRAIT_FENCES ? seen->fences : NULL,
                         .weights = shared->weights,
                         .lanes = seen->lanes,
                         .undercut = traits & TRAIT_UNDERCUT};
}

/* A layer's live terrain. Call it after loading `applied`, so that it has every earlier fence. */
static inline map_terrain layer_terrain(const segment *shared, const layer *seen) {
    return terrain_with(shared, seen,
                        atomic_load_explicit(&shared->control->traits, memory_order_relaxed));
}

/* Acquire, with finish_batch(): all that the batches up to this version wrote is visible. */
static inline uint64_t applied_version(const segment *shared) {
    return atomic_load_explicit(&shared->control->applied, memory_order_acquire);
}

/* GCC's ThreadSanitizer does not model fences, and says so; every access here is atomic anyway. */
#if defined(__SANITIZE_THREAD__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wtsan"
#endif

/* Acquire, with finish_batch(): it covers every batch of which anything was read before. */
static inline uint64_t committed_by_now(const segment *shared) {
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&shared->control->committed, memory_order_acquire);
}

#endif
