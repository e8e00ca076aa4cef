#include "query/query.h"

#include "query/local/marks.h"
#include "query/workspace.h"

enum {
    FIRST_OPTIONS_SIZE = offsetof(pathshm_options, memory) + sizeof(pathshm_memory *),
    LEAVES_START = PATHSHM_LEAVE_BLOCKED_START | PATHSHM_LEAVE_BLOCKED_AREA,
    KNOWN_FLAGS = PATHSHM_ALLOW_PARTIAL | LEAVES_START | PATHSHM_TOWARD_SOURCE |
                  PATHSHM_REPEATABLE | PATHSHM_NEED_SIGHT | PATHSHM_SEE_BLOCKED_GOAL |
                  PATHSHM_RANGE_FROM_EDGE,
    /* Past this, the first copy would hold a query up for longer than its search. */
    MOST_CELLS_FOR_PLANES = 1 << 24
};

static pathshm_status check_options(const graph *map, const pathshm_options *options,
                                    pathshm_error *error) {
    if (options->flags & ~(uint32_t)KNOWN_FLAGS || options->mode > PATHSHM_BSTAR ||
        options->shape > PATHSHM_CROSSINGS)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the options have an unknown flag, mode or shape");
    if (options->shape == PATHSHM_CROSSINGS && !map->mesh)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a path has crossings only on a mesh");
    if (!(options->max_cost >= 0))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the greatest cost is %g; it can't be below 0",
                    options->max_cost);
    if (!(options->range >= 0))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the range is %g; it can't be below 0",
                    options->range);
    if (options->avoid_count && !options->avoid)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the nodes to avoid are NULL");
    return PATHSHM_OK;
}

/* The slack lets a caller pass a cost that was reported, or one worked out with the true root of 2.
 */
static uint64_t fixed_limit(const graph *map, double max_cost) {
    double limit = max_cost * map->facts.unit * (is_grid(map) ? 1 + 2e-6 : 1 + 1e-14);
    return limit < 0x1p63 ? (uint64_t)limit : NO_PATH;
}

static inline void stand_on_layer(query_context *query) {
    query->layer = query->choice.layer;
    query->terrain = layer_terrain(query->shared, query->layer);
    query->overlay = NULL;
    query->marks = NULL;
    query->best_trust = query->options.flags & PATHSHM_REPEATABLE ? MATRIX_INVALID : MATRIX_EXACT;
}

static pathshm_status choose(query_context *query, bool patches_only) {
    TRY(choose_layer(query->shared, query->options.profile, query->options.named_view,
                     query->version, patches_only, &query->choice, query->error));
    stand_on_layer(query);
    return PATHSHM_OK;
}

static inline pathshm_status open_query(query_context *query, pathshm *cache, bool complete,
                                        const pathshm_options *options) {
    TRY(handle_enter(cache, complete));
    const segment *shared = query->shared = cache->shared;
    query->work = cache->work;
    query->climber = &cache->work->climber;
    query->route = &cache->work->route;
    query->error = &cache->error;
    query->source = PATHSHM_SOURCE_NONE;
    query->limit = NO_PATH;
    query->version = applied_version(shared);
    query->expanded = query->retried = 0;
    query->starts = (node_set){NULL, 0};
    query->options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    if (options) {
        pathshm_options *own = &query->options;
        TRY(adopt_options(own, sizeof *own, FIRST_OPTIONS_SIZE, options, query->error));
        TRY(check_options(&shared->map, own, query->error));
        TRY(view_for_map(own->view, shared, &own->view, query->error));
        query->limit = fixed_limit(&shared->map, own->max_cost);
        own->memory = own->flags & PATHSHM_REPEATABLE ? NULL : own->memory;
    }
    return choose(query, query->options.flags & PATHSHM_REPEATABLE);
}

pathshm_status query_open(query_context *query, pathshm *cache, bool complete,
                          const pathshm_options *options) {
    return open_query(query, cache, complete, options);
}

void pathshm_options_init(pathshm_options *options, size_t size) {
    const pathshm_options defaults = PATHSHM_OPTIONS_INIT;
    init_options(options, size, &defaults, sizeof defaults);
}

/* ---- The terrain */

bool query_may_have_planes(const query_context *query) {
    const graph *map = &query->shared->map;
    return is_grid(map) && map->facts.node_limit <= MOST_CELLS_FOR_PLANES;
}

pathshm_status query_overlay(const query_context *query, uint32_t profile, overlay **laid) {
    const segment *shared = query->shared;
    *laid = &query->work->overlays[profile];
    if (!(*laid)->marks && !overlay_allocate(*laid, shared, &shared->layers[profile]))
        return FAIL_MEMORY(query->error);
    return overlay_lay(*laid, query);
}

pathshm_status query_use_mirror(query_context *query) {
    overlay *laid;
    if (query->overlay)
        return PATHSHM_OK;
    TRY(query_overlay(query, query->layer->profile_index, &laid));
    mark_overlay(laid, query->layer, query_arcs(query));
    query->overlay = laid;
    query->terrain = overlay_terrain(laid, query);
    query->marks = laid->marks;
    if (laid->avoided.entries.count && !laid->avoided_are_marked)
        query->best_trust = MAX(query->best_trust, MATRIX_LOWER_BOUND);
    return PATHSHM_OK;
}

static bool has_a_closed_start(const query_context *query) {
    for (size_t i = 0; i < query->starts.count; i++)
        if (!ground_at(&query->terrain, query->starts.nodes[i]))
            return true;
    return false;
}

static inline pathshm_status lay(query_context *query) {
    const pathshm_options *options = &query->options;
    bool is_private = options->view || options->avoid_count || query->choice.needs_patches ||
                      (options->flags & LEAVES_START && has_a_closed_start(query));
    return is_private ? query_use_mirror(query) : PATHSHM_OK;
}

pathshm_status query_lay(query_context *query, node_set starts) {
    query->starts = starts;
    stand_on_layer(query);
    return lay(query);
}

static inline pathshm_status start_from(query_context *query, node_set starts) {
    const graph *map = &query->shared->map;
    if (map->mesh)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT,
                    "this query is for grids and graphs; a navigation mesh has its own, which go "
                    "by position");
    for (size_t i = 0; i < starts.count; i++)
        if (starts.nodes[i] >= map->facts.node_limit)
            return graph_check_node(map, starts.nodes[i], query->error);
    query->starts = starts;
    return lay(query);
}

pathshm_status query_start(query_context *query, pathshm *cache, pathshm_node from,
                           const pathshm_options *options) {
    TRY(open_query(query, cache, true, options));
    query->start = from;
    return start_from(query, (node_set){&query->start, 1});
}

pathshm_status query_start_many(query_context *query, pathshm *cache, node_set starts,
                                const pathshm_options *options) {
    TRY(query_open(query, cache, true, options));
    return start_from(query, starts);
}

/* ---- Afterwards */

enum {
    FOR_THE_START = 1,
    FOR_THE_VIEW = 2
};

/* The stamps tell, where the ground would miss a block that was undone again. */
static bool start_may_have_closed(const query_context *query) {
    const graph *map = &query->shared->map;
    if (!(query->options.flags & LEAVES_START) || query->retried & FOR_THE_START ||
        !query->layer->stamps || query_is_undisturbed(query))
        return false;
    for (size_t i = 0; i < query->starts.count; i++) {
        pathshm_node start = query->starts.nodes[i];
        if (!graph_has(map, start))
            continue;
        const stamps *home =
            &query->layer->stamps[map->mesh ? 0 : home_region(&query->layer->tree, start)];
        if (atomic_load_explicit(&home->changed_at, memory_order_relaxed) > query->version)
            return true;
    }
    return false;
}

bool query_settle(query_context *query, pathshm_status *status) {
    workspace_trim(query->work);
    bool view_held = choice_holds(query->shared, &query->choice);
    if (*status < 0 || (view_held && !start_may_have_closed(query)))
        return false;
    if (!view_held && query->retried & FOR_THE_VIEW) {
        *status = FAIL(query->error, PATHSHM_BAD_ARGUMENT,
                       "the view \"%s\" was destroyed during the query", query->options.named_view);
        return false;
    }
    query->retried |= view_held ? FOR_THE_START : FOR_THE_START | FOR_THE_VIEW;
    query->expanded = 0;
    query->version = applied_version(query->shared);
    *status = choose(query, true);
    if (*status == PATHSHM_OK)
        *status = query_use_mirror(query);
    return *status == PATHSHM_OK;
}
