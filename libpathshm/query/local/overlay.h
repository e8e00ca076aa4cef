/* What one query sees differently from everyone else, laid on a mirror in three tiers:
 *
 *     opened    the starts: exempt from being avoided, and perhaps open in spite of a block
 *     avoided   closed
 *     patched   by a named view, and then by a private one
 *
 * The highest tier that has a node decides its ground. A tier stays laid until a query wants
 * another, and then only the difference is written. So a view, or a list of units, costs once and
 * not in each query; and what is laid depends only on what is wanted, never on what came before. */
#ifndef PATHSHM_QUERY_LOCAL_OVERLAY_H
#define PATHSHM_QUERY_LOCAL_OVERLAY_H

#include "query/local/cells.h"
#include "query/local/mirror.h"

/* The values in the tiers. `patched` and `opened` have a ground in the low byte. */
enum {
    SETS_GROUND = 0x100,
    AVOIDED_CELL = 1,    /* it was listed */
    AVOIDED_POSITION = 2 /* the unit's square there holds such a cell */
};

/* What the patched tier was made from. */
typedef struct patch_source {
    uint64_t view_revision, named_born, named_revision;
    uint64_t named_slot;
} patch_source;

/* All zero until overlay_allocate(). */
typedef struct overlay {
    mirror copy;
    node_table opened, avoided, patched;
    node_table named; /* the named view's patches, by cell */
    node_table next;  /* a tier that is being made */

    patch_source patches;
    bool patches_are_stale;
    u32_array avoid_list; /* the options' list, as it was given */
    uint64_t view_avoid_revision;
    bool opens_blocks;
    uint64_t avoided_hash, opened_hash;

    uint8_t *marks; /* by region; a marked region's ancestors have its marks too */
    u32_array marked;
    uint64_t marked_layer, marked_writes;
    bool marks_are_stale, avoided_are_marked;
} overlay;

/* Afterwards, laying up to 8,192 nodes in a tier allocates nothing. False if memory ran out. */
bool overlay_allocate(overlay *laid, const segment *shared, const layer *original);
void overlay_free(overlay *laid);

/* Lays the query's views, nodes to avoid and starts, at its version. */
pathshm_status overlay_lay(overlay *laid, const query_context *query);

static inline const private_arcs *query_arcs(const query_context *query) {
    return query->options.view ? query->options.view->arcs : NULL;
}

/* Both give the terrain that was laid for the query, with its trial's arcs if it has any. The first
 * is quicker, and may leave the lanes out. */
map_terrain overlay_arcs(const overlay *laid, const query_context *query);
map_terrain overlay_terrain(const overlay *laid, const query_context *query);

static inline cell_source overlay_cells(const overlay *laid, const query_context *query) {
    return (cell_source){query, &laid->named, laid->copy.original->profile};
}

/* The ground that a node has if nothing is avoided. */
static inline uint8_t overlay_unavoided(const overlay *laid, pathshm_node node) {
    uint32_t patched = node_table_get(&laid->patched, node);
    return patched ? (uint8_t)patched : mirror_original(&laid->copy, node);
}

#endif
