/* Saved format 2: a header, a table of typed sections, and the sections, without gaps.
 * docs/saved-format.md describes it.
 *
 * It holds what a user gave and how the map was cut, and nothing that can be derived or that
 * depends on the memory layout. Every later release must load it, so the records here never change:
 * what is new gets a section of its own. tests/saved/fixtures pins them, and base/checksum.c. */
#ifndef PATHSHM_SAVED_FORMAT_H
#define PATHSHM_SAVED_FORMAT_H

#include <pathshm.h>

#define SAVED_MAGIC "PATHSHMF"

enum {
    SAVED_VERSION = 2,
    SAVED_MOST_SECTIONS = 256
};

/* The magic and the version stay first in every release. */
typedef struct saved_header {
    char magic[8];
    uint32_t version;
    uint32_t sections;
    uint64_t table_checksum;
    uint64_t header_checksum;
} saved_header;

enum {
    SAVED_OPTIONAL = 1 /* a release that does not know the section may pass over it */
};

typedef struct saved_entry {
    char tag[4];
    uint32_t flags;
    uint64_t bytes, checksum;
} saved_entry;

/* An empty section is left out. */
typedef enum saved_section {
    /* The map as it was built. */
    SAVED_MAP,
    SAVED_RULES,
    SAVED_FRAME,
    SAVED_CELLS,
    SAVED_COSTS,
    SAVED_DOORS,
    SAVED_ARCS,
    SAVED_FENCES,
    SAVED_POSITIONS,
    SAVED_NAMES,
    SAVED_MESH,
    SAVED_PROFILES,
    /* This cache of it. */
    SAVED_SETTINGS,
    SAVED_REGIONS,
    SAVED_OWN_NODES,
    SAVED_VIEWS,
    SAVED_EDITS,
    SAVED_SECTIONS
} saved_section;

enum {
    SAVED_DIRECTED = 1,
    SAVED_HEIGHTS = 2
};

typedef struct saved_map {
    uint32_t width, height, node_limit, first_id;
    uint64_t flags;
    double weight_scale;
} saved_map;

typedef struct saved_rules {
    uint32_t moves;
    uint16_t corners, hex;
    double diagonal;
} saved_rules;

typedef struct saved_frame {
    int32_t origin_x, origin_y;
    double tile_width, tile_height;
} saved_frame;

#define SAVED_STARTS_CLOSED (UINT64_C(1) << 63)

typedef struct saved_arc {
    uint32_t from, to;
    uint64_t weight; /* times weight_scale; and SAVED_STARTS_CLOSED */
} saved_arc;

typedef struct saved_fence {
    uint32_t from, to;
} saved_fence;

typedef struct saved_profile {
    char name[64];
    uint16_t unit_size, flags;
    uint8_t costs[256];
} saved_profile;

typedef struct saved_settings {
    uint32_t queue_size, open_nodes;
    uint64_t view_bytes_cap;
} saved_settings;

/* Regions are listed breadth first, so these counts give the whole tree. */
typedef struct saved_region {
    uint32_t own, children;
} saved_region;

typedef struct saved_view {
    char name[64];
} saved_view;

/* As pathshm_change. A PATHSHM_CHANGE_VIEW begins the edits of the next named view. */
typedef struct saved_edit {
    uint8_t kind, cost, blocked, sets_block, fences, unused;
    uint16_t covers;
    uint32_t node, to;
    double weight;
} saved_edit;

typedef struct saved_type {
    char tag[5];
    uint16_t record_bytes;
} saved_type;

extern const saved_type SAVED_TYPES[SAVED_SECTIONS];

uint64_t saved_checksum(const void *data, size_t bytes);

#endif
