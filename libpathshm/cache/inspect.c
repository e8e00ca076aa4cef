/* Reading a cache's map, nodes and figures. */
#include "cache/handle.h"
#include "cache/view.h"
#include "map/state.h"
#include "segment/lock.h"

#include <string.h>

pathshm_status pathshm_get_info(pathshm *cache, pathshm_info *info) {
    TRY(handle_enter(cache, info != NULL));
    const segment *shared = cache->shared;
    const graph *map = &shared->map;
    *info = (pathshm_info){
        .flags = (is_grid(map) ? PATHSHM_MAP_GRID : 0) |
                 (is_directed(map) ? PATHSHM_MAP_DIRECTED : 0) |
                 (is_grid(map) || map->positions ? PATHSHM_MAP_POSITIONS : 0) |
                 (map->names ? PATHSHM_MAP_NAMES : 0),
        .width = map->facts.width,
        .height = map->facts.height,
        .moves = map->facts.moves,
        .node_limit = map->facts.node_limit,
        .nodes = map->facts.node_count,
        .arcs = map->facts.arc_count,
        .regions = shared->tree.facts.regions,
        .islands = map->facts.islands,
        .open_nodes = map->facts.open_nodes,
        .bytes = shared->plan.total,
        .generation = shared->header.generation,
    };
    return PATHSHM_OK;
}

pathshm_status pathshm_node_parse(pathshm *cache, const char *text, pathshm_node *node) {
    TRY(handle_enter(cache, text && node));
    return graph_parse_node(&cache->shared->map, text, node, &cache->error);
}

pathshm_status pathshm_node_name(pathshm *cache, pathshm_node node, char *text, size_t capacity) {
    TRY(handle_enter(cache, text != NULL));
    TRY(graph_check_node(&cache->shared->map, node, &cache->error));
    node_text name = graph_node_text(&cache->shared->map, node);
    size_t bytes = strlen(name.text) + 1;
    if (bytes > capacity)
        return PATHSHM_SHORT_BUFFER;
    memcpy(text, name.text, bytes);
    return PATHSHM_OK;
}

pathshm_status pathshm_get_node(pathshm *cache, const pathshm_view *view, pathshm_node node,
                                pathshm_node_state *state) {
    TRY(handle_enter(cache, state != NULL));
    const segment *shared = cache->shared;
    const graph *map = &shared->map;
    TRY(graph_check_node(map, node, &cache->error));
    TRY(view_for_map(view, shared, &view, &cache->error));
    *state = (pathshm_node_state){.wall = !graph_has(map, node)};
    if (is_grid(map)) {
        state->x = grid_point(map, node).x;
        state->y = grid_point(map, node).y;
    } else if (map->positions) {
        state->x = map->positions[2 * (size_t)node];
        state->y = map->positions[2 * (size_t)node + 1];
    }
    if (state->wall)
        return PATHSHM_OK;
    uint32_t bits = state_patched(shared->states[graph_index(map, node)],
                                  view ? table_get(&view->patches, node, 0) : 0);
    state->open = state_ground(bits) != 0;
    state->blocked = (bits & STATE_BLOCKED) != 0;
    state->cost = (uint8_t)bits;
    state->built_cost = state_built_cost(bits);
    state->covers = (uint16_t)state_covers(bits);
    state->region = home_region(&shared->tree, node);
    state->depth = shared->tree.regions[state->region].depth;
    state->stale = matrix_is_stale(shared, state->region);
    return PATHSHM_OK;
}

pathshm_status pathshm_get_arcs(pathshm *cache, pathshm_node node, pathshm_arc *arcs,
                                size_t capacity, size_t *count) {
    TRY(handle_enter(cache, count && (arcs || !capacity)));
    const graph *map = &cache->shared->map;
    TRY(graph_check_node(map, node, &cache->error));
    arc_span span = graph_has(map, node) ? graph_arcs(map, node, FORWARD) : (arc_span){NULL, NULL};
    double unit = is_grid(map) ? map->facts.unit : map->facts.unit / 2;
    for (*count = 0; span.next != span.end; span.next++, ++*count)
        if (*count < capacity)
            arcs[*count] = (pathshm_arc){node, span.next->node, span.next->weight / unit};
    return *count > capacity ? PATHSHM_SHORT_BUFFER : PATHSHM_OK;
}

pathshm_status pathshm_get_stats(pathshm *cache, pathshm_stats *stats) {
    TRY(handle_enter(cache, stats != NULL));
    pathshm_status named = handle_enter_named(cache, true);
    if (named != PATHSHM_OK && named != PATHSHM_GONE)
        return named;
    const segment *shared = cache->shared;
    const control *versions = shared->control;
    /* In this order, so that the difference is never negative. */
    uint64_t repaired = versions->repaired, committed = versions->committed;
    *stats = (pathshm_stats){
        .version = committed,
        .repaired_version = repaired,
        .pending_edits = committed - repaired,
        .entries_searched = versions->entries_searched,
        .regions_refilled = versions->regions_refilled,
        .queue_laps = versions->queue_laps,
        .queue_size = shared->header.queue_size,
        .repairer_alive = role_is_taken(&cache->name),
        .gone = named == PATHSHM_GONE,
        .kernel = shared->tree.kernel->name,
    };
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        stats->stale_regions += matrix_is_stale(shared, id);
    return PATHSHM_OK;
}
