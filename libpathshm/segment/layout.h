/* What a cache's segment holds, and where.
 *
 * The header has only counts. Every offset is worked out from them, so there is none to trust. The
 * file is as long as the cache could ever need. Its last sections are holes, which take memory only
 * as far as they are allocated, and are touched only that far. */
#ifndef PATHSHM_SEGMENT_LAYOUT_H
#define PATHSHM_SEGMENT_LAYOUT_H

#include "map/state.h"
#include "matrix/tree.h"

#include <pathshm_live.h>

#define SEGMENT_MAGIC "PATHSHMS"

enum {
    SEGMENT_VERSION = 2,
    CACHE_LINE = 64,
    CONTROL_OFFSET = 512,
    MAX_LAYERS = PATHSHM_MAX_PROFILES + 1, /* the map's own comes first */
    CHUNK_PATCHES = 64,
    LABEL_WORDS = PATHSHM_LABEL_MAX / sizeof(uint64_t)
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
    uint32_t profiles;
    uint32_t view_layers; /* that there is room for */
    uint64_t view_bytes_cap, heap_bytes;
    uint64_t fixed_checksum; /* of the fields above and the fixed sections */
} segment_header;

typedef enum section {
    SECTION_HEADER,
    SECTION_CONTROL,
    /* Fixed when the cache is built. */
    SECTION_RANKS,
    SECTION_FIRST_ARC_OUT,
    SECTION_FIRST_ARC_IN,
    SECTION_ARCS_OUT,
    SECTION_ARCS_IN,
    SECTION_BUILT_WEIGHTS,
    SECTION_BUILT_FENCES,
    SECTION_DOORS, /* a bit by index: it was built shut */
    SECTION_GAP_TO_ENTRANCE,
    SECTION_GAP_FROM_EXIT,
    SECTION_POSITIONS,
    SECTION_NAME_OFFSETS,
    SECTION_NAME_ORDER,
    SECTION_NAMES,
    SECTION_MESH,
    SECTION_PLACE_INDEX,
    SECTION_PROFILES,
    SECTION_HOME_REGION,
    SECTION_HOME_SLOT,
    SECTION_REGIONS,
    SECTION_SHAPES,
    /* Changed while it is in use. */
    SECTION_STATES,
    SECTION_WEIGHTS,
    SECTION_EDITED, /* a bit for each node that is not as built, then one for each word of those */
    SECTION_QUEUE,
    /* Likewise, with a part for each profile's layer. */
    SECTION_GROUND,
    SECTION_LANES,
    SECTION_STAMPS,
    SECTION_REFS,
    /* Allocated as far as needed: these two by the repairer, and the rest by editors. */
    SECTION_HEAP,
    SECTION_VIEW_LAYERS,
    SECTION_STAGE,
    SECTION_FENCES, /* with a part for each layer */
    SECTION_VIEW_HASHES,
    SECTION_VIEWS,
    SECTION_CHUNK_OWNERS,
    SECTION_PATCHES,
    SECTION_COUNT,
    FIRST_FIXED_SECTION = SECTION_RANKS,
    FIRST_LIVE_SECTION = SECTION_STATES,
    FIRST_LAYERED_SECTION = SECTION_GROUND,
    FIRST_GROWING_SECTION = SECTION_HEAP
} section;

/* What a batch leaves, beyond its items. */
typedef struct summary {
    uint64_t hash;
    uint64_t mark[2];
    uint64_t fenced_cells, undercut_arcs;
} summary;

/* Two take turns, so that the next batch's is written while the last one's can be read. */
typedef struct shared_summary {
    _Atomic uint64_t version; /* NO_VERSION while it is being written */
    _Atomic uint64_t words[sizeof(summary) / sizeof(uint64_t)];
} shared_summary;

#define NO_VERSION UINT64_MAX

enum {
    TRAIT_FENCES = 1,
    TRAIT_UNDERCUT = 2
};

/* A version counts the changes ever made, so it is also the queue's head.
 *
 * The fields up to `committed` keep their places and meanings in every later layout. They are all
 * that it takes to replace or destroy a cache, so any release can do that to any other's. */
typedef struct control {
    /* The name may lead elsewhere now. Every query reads this, so it has a line to itself. */
    _Alignas(CACHE_LINE) _Atomic uint32_t moving;

    /* See lock.h. */
    _Alignas(CACHE_LINE) _Atomic uint64_t tokens_made;
    _Atomic uint64_t editor, repairer;
    _Atomic uint32_t next_ticket, next_served;
    _Atomic uint32_t unlock_signal, edit_signal, repair_signal; /* futexes */

    /* Written by editors. */
    _Alignas(
        CACHE_LINE) _Atomic uint64_t committed; /* the stage holds the changes past `applied` */
    _Atomic uint64_t applied;                   /* stamped, queued and live */
    _Atomic uint64_t first_version;             /* the queue has nothing of those before */
    _Atomic uint64_t refill_until;       /* before this version, a stale matrix may be damaged */
    _Atomic uint32_t traits;             /* TRAIT_ bits that may hold of the live items */
    _Atomic uint32_t view_slots, chunks; /* ever used */
    shared_summary summaries[2];
    _Atomic uint32_t following; /* 0, or 1 more than the index of the source in use */
    _Atomic uint64_t sources[2][PATHSHM_SOURCE_MAX / sizeof(uint64_t)];

    /* Written by the repairer. */
    _Alignas(CACHE_LINE) _Atomic uint64_t repaired, views_repaired;
    _Atomic uint64_t entries_searched, regions_refilled, queue_laps;
    _Atomic uint64_t regions_without_room, view_layers, view_layers_without_room, view_bytes;

    _Alignas(CACHE_LINE) _Atomic uint64_t allocated[SECTION_COUNT - FIRST_GROWING_SECTION];
    _Atomic uint64_t relay_report[sizeof(pathshm_relay_report) / sizeof(uint64_t)];
} control;

/* Editors write the first two for a region and its ancestors; the repairer writes the others. */
typedef struct stamps {
    _Atomic uint64_t changed_at; /* the last version that changed an arc of the subtree */
    _Atomic uint64_t dropped_at; /* the last that made one cheaper */
    _Atomic uint64_t built_at;   /* the matrix reflects this version */
    _Atomic uint64_t writes;     /* odd while the matrix or its ref is being written */
} stamps;

/* See change.h. */
typedef struct shared_change {
    _Atomic uint64_t item, value;
} shared_change;

/* See named_views.h. */
typedef struct named_view {
    _Atomic uint64_t born;       /* the version that made it, or 0 if the slot is free */
    _Atomic uint64_t changed_at; /* the last version that changed it */
    _Atomic uint64_t named_at;   /* the version when the name was last written */
    _Atomic uint64_t chunks;     /* its own are all from the low half up to the high one */
    _Atomic uint64_t name[LABEL_WORDS];
    _Atomic uint16_t layers[MAX_LAYERS]; /* by profile, 1 more than its view layer, or 0 */
} named_view;

/* The head of a named view's layer, which its refs, lanes and ground follow. See layer.h. */
typedef struct view_layer {
    _Alignas(CACHE_LINE) _Atomic uint64_t writes; /* odd while it is not in use */
    _Atomic uint64_t version;                     /* that it reflects */
    _Atomic uint64_t owner;                       /* the view's slot and the profile */
} view_layer;

typedef struct layout {
    uint64_t offset[SECTION_COUNT], bytes[SECTION_COUNT];
    uint64_t part[SECTION_COUNT]; /* the bytes of one layer's */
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
