#include "query/local/overlay.h"

#include "map/grid/lanes.h"
#include "map/profile.h"
#include "query/local/way_out.h"

#include <stdlib.h>

enum {
    RESERVED_NODES = 8192
};

bool overlay_allocate(overlay *laid, const segment *shared, const layer *original) {
    size_t regions = shared->tree.facts.regions, nodes = RESERVED_NODES;
    laid->marks = calloc(regions, sizeof *laid->marks);
    laid->marks_are_stale = true;
    bool done = laid->marks && mirror_allocate(&laid->copy, shared, original) &&
                ARRAY_RESERVE(laid->marked, regions) && ARRAY_RESERVE(laid->avoid_list, nodes) &&
                node_table_reserve(&laid->opened, nodes) &&
                node_table_reserve(&laid->avoided, nodes) &&
                node_table_reserve(&laid->patched, nodes) &&
                node_table_reserve(&laid->named, nodes) && node_table_reserve(&laid->next, nodes);
    if (!done)
        overlay_free(laid);
    return done;
}

void overlay_free(overlay *laid) {
    mirror_free(&laid->copy);
    node_table_free(&laid->opened);
    node_table_free(&laid->avoided);
    node_table_free(&laid->patched);
    node_table_free(&laid->named);
    node_table_free(&laid->next);
    free(laid->avoid_list.items);
    free(laid->marks);
    free(laid->marked.items);
    *laid = (overlay){0};
}

/* ---- Keeping the mirror true to the tiers */

static inline uint8_t wanted_ground(const overlay *laid, pathshm_node node) {
    uint32_t opened = node_table_get(&laid->opened, node);
    return opened ? (uint8_t)opened
           : node_table_get(&laid->avoided, node) & AVOIDED_POSITION
               ? 0
               : overlay_unavoided(laid, node);
}

static void renew(void *context, pathshm_node node) {
    overlay *laid = context;
    laid->patches_are_stale |= node_table_get(&laid->patched, node) != 0;
    mirror_renew(&laid->copy, node, wanted_ground(laid, node));
}

static void follow(overlay *laid, uint64_t version) {
    if (mirror_follow(&laid->copy, version, renew, laid))
        return;
    const node_table *tiers[] = {&laid->patched, &laid->avoided, &laid->opened, NULL};
    for (size_t i = 0; tiers[i]; i++)
        FOR_EACH_ENTRY(entry, tiers[i]) {
            renew(laid, entry->node);
        }
}

/* Makes `next` the tier. */
static void replace_tier(overlay *laid, node_table *tier) {
    node_table old = *tier;
    *tier = laid->next;
    laid->next = old;
    FOR_EACH_ENTRY(entry, &old) {
        if (!node_table_get(tier, entry->node))
            mirror_set(&laid->copy, entry->node, wanted_ground(laid, entry->node));
    }
    FOR_EACH_ENTRY(entry, tier) {
        if (node_table_get(&old, entry->node) != entry->value)
            mirror_set(&laid->copy, entry->node, wanted_ground(laid, entry->node));
    }
    node_table_clear(&laid->next);
}

/* ---- Patches */

typedef struct laying {
    overlay *laid;
    const query_context *query;
    const graph *map;
    const pathshm_profile *profile;
    cell_source cells;
} laying;

static uint8_t cell_value(const void *cells, pathshm_node cell) {
    return state_ground(cell_state(cells, cell));
}

static bool patch_cell(const laying *job, pathshm_node cell) {
    node_box over = positions_over(job->map, job->profile, cell);
    FOR_EACH_IN_BOX(position, job->map, over) {
        if (!graph_has(job->map, position))
            continue;
        uint32_t *ground = node_table_at(&job->laid->next, position);
        if (!ground)
            return false;
        if (!*ground)
            *ground = SETS_GROUND |
                      profile_ground(job->map, job->profile, position, cell_value, &job->cells);
    }
    return true;
}

static bool lay_patches(const laying *job) {
    overlay *laid = job->laid;
    const layer_choice *choice = &job->query->choice;
    const pathshm_view *view = job->query->options.view;
    patch_source source = {view ? view->revision : 0, choice->view.born, choice->view_revision,
                           choice->view.slot};
    if (!laid->patches_are_stale && !memcmp(&source, &laid->patches, sizeof source))
        return true;
    laid->patches_are_stale = laid->marks_are_stale = true;
    node_table_clear(&laid->named);
    if (choice->view.born)
        for (patch_walk walk = patches_of(job->query->shared, choice->view.slot);
             next_patch(&walk);)
            if (!node_table_add(&laid->named, walk.patch.node, (uint32_t)walk.patch.value))
                return false;
    FOR_EACH_ENTRY(entry, &laid->named) {
        if (!patch_cell(job, entry->node))
            return false;
    }
    for (uint32_t i = 0; view && i < view->patches.capacity; i++)
        if (view->patches.slots[i].key != TABLE_FREE &&
            !patch_cell(job, view->patches.slots[i].key))
            return false;
    replace_tier(laid, &laid->patched);
    laid->patches = source;
    laid->patches_are_stale = false;
    return true;
}

/* ---- Nodes to avoid */

static inline uint64_t node_hash(uint64_t node) {
    uint64_t bits = (node + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

static pathshm_status avoid_cells(const laying *job, node_set cells, uint64_t *hash) {
    node_table *next = &job->laid->next;
    for (const pathshm_node *cell = cells.nodes; cells.count; cells.count--, cell++) {
        if (*cell >= job->map->facts.node_limit)
            return graph_check_node(job->map, *cell, job->query->error);
        if (!graph_has(job->map, *cell))
            continue;
        uint32_t *known = node_table_at(next, *cell);
        if (!known)
            return FAIL_MEMORY(job->query->error);
        *hash += *known & AVOIDED_CELL ? 0 : node_hash(*cell);
        *known = AVOIDED_CELL | AVOIDED_POSITION;
        node_box over = positions_over(job->map, job->profile, *cell);
        FOR_EACH_IN_BOX(position, job->map, over) {
            if (position != *cell && graph_has(job->map, position) &&
                !node_table_add(next, position, AVOIDED_POSITION))
                return FAIL_MEMORY(job->query->error);
        }
    }
    return PATHSHM_OK;
}

static pathshm_status lay_avoided(const laying *job) {
    overlay *laid = job->laid;
    const pathshm_options *options = &job->query->options;
    const pathshm_view *view = options->view;
    size_t count = options->avoid_count, bytes = count * sizeof *options->avoid;
    uint64_t revision = view ? view->avoid_revision : 0, hash = 0;
    if (revision == laid->view_avoid_revision && count == laid->avoid_list.count &&
        (!count || !memcmp(options->avoid, laid->avoid_list.items, bytes)))
        return PATHSHM_OK;
    TRY(avoid_cells(job, (node_set){options->avoid, count}, &hash));
    if (view)
        TRY(avoid_cells(job, (node_set){view->avoided.items, view->avoided.count}, &hash));
    if (!ARRAY_RESERVE(laid->avoid_list, count))
        return FAIL_MEMORY(job->query->error);
    if (count)
        memcpy(laid->avoid_list.items, options->avoid, bytes);
    laid->avoid_list.count = count;
    laid->view_avoid_revision = revision;
    laid->avoided_hash = hash;
    laid->marks_are_stale |= laid->avoided_are_marked;
    replace_tier(laid, &laid->avoided);
    return PATHSHM_OK;
}

/* ---- Starts. Their squares hold the unit itself, so it does not avoid those cells. */

enum {
    OWN_CELL = 0x200 /* in the tier that is being made */
};

static bool is_avoided(const laying *job, pathshm_node position) {
    if (!(node_table_get(&job->laid->avoided, position) & AVOIDED_POSITION))
        return false;
    node_box under = cells_under(job->map, job->profile, position);
    FOR_EACH_IN_BOX(cell, job->map, under) {
        if (node_table_get(&job->laid->avoided, cell) & AVOIDED_CELL &&
            !(node_table_get(&job->laid->next, cell) & OWN_CELL))
            return true;
    }
    return false;
}

static bool open_position(const laying *job, pathshm_node position, uint8_t ground) {
    uint32_t *value = node_table_at(&job->laid->next, position);
    if (value)
        *value = (*value & OWN_CELL) | SETS_GROUND | ground;
    return value;
}

static bool exempt_own_cells(const laying *job, uint64_t *hash) {
    overlay *laid = job->laid;
    const node_set *starts = &job->query->starts;
    for (size_t i = 0; i < starts->count && laid->avoided.entries.count; i++) {
        node_box under = cells_under(job->map, job->profile, starts->nodes[i]);
        FOR_EACH_IN_BOX(cell, job->map, under) {
            if (node_table_get(&laid->avoided, cell) & AVOIDED_CELL &&
                !node_table_add(&laid->next, cell, OWN_CELL | SETS_GROUND))
                return false;
        }
    }
    for (size_t i = 0, own_cells = laid->next.entries.count; i < own_cells; i++) {
        pathshm_node cell = laid->next.entries.items[i].node;
        node_box over = positions_over(job->map, job->profile, cell);
        *hash -= node_hash(cell);
        FOR_EACH_IN_BOX(position, job->map, over) {
            if (graph_has(job->map, position) && !is_avoided(job, position) &&
                !open_position(job, position, overlay_unavoided(laid, position)))
                return false;
        }
    }
    return true;
}

static uint8_t cell_cost(const void *cells, pathshm_node cell) {
    return (uint8_t)(cell_state(cells, cell) & STATE_COST);
}

typedef struct leaving {
    const laying *job;
    unsigned obstacle; /* the causes of closure that may be walked through */
} leaving;

static footing footing_at(const void *context, pathshm_node position) {
    const leaving *way = context;
    const laying *job = way->job;
    if (!graph_has(job->map, position) || is_avoided(job, position))
        return NO_FOOTING;
    if (overlay_unavoided(job->laid, position))
        return OPEN_FOOTING;
    /* With no other cause, an edit has just opened it. */
    return is_part_of(closure_at(&job->cells, position), way->obstacle | CLOSED_BY_UNIT)
               ? BLOCKED_FOOTING
               : NO_FOOTING;
}

static bool open_blocked_start(const laying *job, pathshm_node start, uint64_t *hash) {
    if (footing_at(&(leaving){job, ANY_CLOSURE}, start) != BLOCKED_FOOTING)
        return true;
    const leaving way = {job, closure_at(&job->cells, start)};
    const map_terrain terrain = overlay_arcs(job->laid, job->query);
    node_table area = {0};
    bool whole = job->query->options.flags & PATHSHM_LEAVE_BLOCKED_AREA;
    bool done = !whole || find_way_out(&terrain, start, footing_at, &way, &area);
    for (size_t i = 0; done && i < MAX(area.entries.count, 1); i++) {
        pathshm_node position = i ? area.entries.items[i].node : start;
        *hash += node_hash(UINT64_C(1) << 32 | position);
        done =
            open_position(job, position,
                          profile_ground(job->map, job->profile, position, cell_cost, &job->cells));
    }
    node_table_free(&area);
    job->laid->marks_are_stale = true;
    return done;
}

static bool lay_starts(const laying *job) {
    overlay *laid = job->laid;
    const query_context *query = job->query;
    uint64_t hash = 0;
    if (!exempt_own_cells(job, &hash))
        return false;
    uint64_t exempt_hash = hash;
    if (query->options.flags & (PATHSHM_LEAVE_BLOCKED_START | PATHSHM_LEAVE_BLOCKED_AREA))
        for (size_t i = 0; i < query->starts.count; i++)
            if (!open_blocked_start(job, query->starts.nodes[i], &hash))
                return false;
    laid->marks_are_stale |= laid->opens_blocks;
    laid->opens_blocks = hash != exempt_hash;
    laid->opened_hash = hash;
    if (laid->opened.entries.count || laid->next.entries.count)
        replace_tier(laid, &laid->opened);
    return true;
}

pathshm_status overlay_lay(overlay *laid, const query_context *query) {
    laying job = {laid, query, &query->shared->map, laid->copy.original->profile,
                  .cells = overlay_cells(laid, query)};
    follow(laid, query->version);
    /* A call that failed may have left some. */
    node_table_clear(&laid->next);
    if (!lay_patches(&job))
        return FAIL_MEMORY(query->error);
    TRY(lay_avoided(&job));
    return lay_starts(&job) ? PATHSHM_OK : FAIL_MEMORY(query->error);
}

/* ---- A trial's arcs */

map_terrain overlay_arcs(const overlay *laid, const query_context *query) {
    const private_arcs *arcs = query_arcs(query);
    map_terrain terrain = laid->copy.terrain;
    if (arcs && arcs->weights) {
        terrain.weights = arcs->weights;
        terrain.undercut |= arcs->undercut;
    }
    if (arcs && arcs->fences) {
        terrain.fences = laid->copy.original->profile_index ? arcs->fences : arcs->cell_fences;
        terrain.lanes = NULL;
    }
    return terrain;
}

/* The mirror's own lanes outlast the trial, and must stay those of the shared fences. */
map_terrain overlay_terrain(const overlay *laid, const query_context *query) {
    const private_arcs *arcs = query_arcs(query);
    map_terrain terrain = overlay_arcs(laid, query);
    if (!arcs || !arcs->fences)
        return terrain;
    memcpy((void *)arcs->lanes, (const void *)laid->copy.lanes,
           lane_words(terrain.map) * sizeof *arcs->lanes);
    for (size_t i = 0; i < arcs->ends.count; i++)
        lanes_update(arcs->lanes, &terrain, arcs->ends.items[i]);
    terrain.lanes = arcs->lanes;
    return terrain;
}
