/* What a cache's segment holds, and where.
 *
 * The header has only counts. Every offset is worked out from them, so there is none to trust. */
#ifndef PATHSHM_SEGMENT_LAYOUT_H
#define PATHSHM_SEGMENT_LAYOUT_H

#include "map/state.h"
#include "matrix/tree.h"

#define SEGMENT_MAGIC "PATHSHMS"

enum {
    SEGMENT_VERSION = 1,
    CACHE_LINE = 64
};

/* Never changes once the segment has a name. The magic and the version stay first in every release.
 */
typedef struct segment_header {
    char magic[8];
    uint32_t version;
    uint32_t queue_size;
    uint64_t generation;
    graph_facts graph;
    tree_facts tree;
    uint64_t fixed_checksum; /* of the fields above and the fixed sections */
} segment_header;

/* A version counts the node changes ever made, so it is also the queue's head. */
typedef struct control {
    /* The name may lead elsewhere now. Every query reads this, so it has a line to itself. */
    _Alignas(CACHE_LINE) _Atomic uint32_t moving;

    /* Written by editors. */
    _Alignas(
        CACHE_LINE) _Atomic uint64_t committed; /* the stage holds the changes past `applied` */
    _Atomic uint64_t applied;                   /* stamped, queued and live */
    _Atomic uint64_t refill_until; /* before this version, a stale matrix may be damaged */
    _Atomic uint32_t edit_signal;  /* a futex */

    /* Written by the repairer. */
    _Alignas(CACHE_LINE) _Atomic uint64_t repaired;
    _Atomic uint32_t repair_signal; /* a futex */
    _Atomic uint64_t entries_searched, regions_refilled, queue_laps;
} control;

/* Editors write the first two for a region and its ancestors; the repairer writes the others. */
typedef struct stamps {
    _Atomic uint64_t changed_at; /* the last version that changed an arc of the subtree */
    _Atomic uint64_t dropped_at; /* the last that made one cheaper */
    _Atomic uint64_t built_at;   /* the matrix reflects this version or a later one */
    _Atomic uint64_t writes;     /* odd while the matrix is being written */
} stamps;

typedef enum section {
    SECTION_HEADER,
    /* Fixed when the cache is built. */
    SECTION_RANKS,
    SECTION_FIRST_ARC_OUT,
    SECTION_FIRST_ARC_IN,
    SECTION_ARCS_OUT,
    SECTION_ARCS_IN,
    SECTION_GAP_TO_ENTRANCE,
    SECTION_GAP_FROM_EXIT,
    SECTION_POSITIONS,
    SECTION_NAME_OFFSETS,
    SECTION_NAME_ORDER,
    SECTION_NAMES,
    SECTION_HOME_REGION,
    SECTION_HOME_SLOT,
    SECTION_REGIONS,
    SECTION_SHAPES,
    /* Changed while it is in use. */
    SECTION_CONTROL,
    SECTION_STATES,
    SECTION_GROUND,
    SECTION_LANES,
    SECTION_STAMPS,
    SECTION_QUEUE,
    SECTION_STAGE,
    SECTION_ENTRIES,
    SECTION_COUNT,
    FIRST_FIXED_SECTION = SECTION_RANKS,
    FIRST_LIVE_SECTION = SECTION_CONTROL
} section;

typedef struct layout {
    uint64_t offset[SECTION_COUNT], bytes[SECTION_COUNT];
    uint64_t total;
} layout;

/* NULL if the header's counts agree with each other and are within the limits, else what is wrong.
 * Only then can layout_plan() not overflow. */
const char *header_fault(const segment_header *header);

layout layout_plan(const segment_header *header);

/* What fixed_checksum should be, for the segment at `base`. */
uint64_t layout_checksum(const char *base, const layout *plan);

/* Every node has a cost, and had one when it was built. */
static inline bool state_is_possible(uint32_t state) {
    return state & STATE_COST && state_built_cost(state);
}

#endif
