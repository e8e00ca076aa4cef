/* Reading a cache's map, nodes and figures. */
#include "cache/arc_edits.h"
#include "cache/handle.h"
#include "cache/view.h"
#include "map/profile.h"
#include "map/state.h"
#include "segment/layer.h"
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
                 (map->names ? PATHSHM_MAP_NAMES : 0) |
                 (map->facts.flags & GRAPH_HEIGHTS ? PATHSHM_MAP_HEIGHTS : 0) |
                 (map->mesh ? PATHSHM_MAP_MESH | PATHSHM_MAP_POSITIONS | PATHSHM_MAP_HEIGHTS : 0),
        .width = map->facts.width,
        .height = map->facts.height,
        .moves = map->facts.moves,
        .node_limit = public_node_limit(map),
        .nodes = map->mesh ? map->facts.first_vertex : map->facts.node_count,
        .arcs = map->facts.arc_count,
        .regions = shared->tree.facts.regions,
        .islands = map->facts.islands,
        .open_nodes = map->facts.open_nodes,
        .bytes = segment_bytes(shared),
        .generation = shared->header.generation,
        .map_hash = map->facts.map_hash,
        .diagonal =
            map->facts.moves == 8 ? (double)map->facts.diagonal_weight / STRAIGHT_WEIGHT : 0,
        .corners = (uint16_t)map->facts.corners,
        .hex = (uint16_t)map->facts.hex,
        .profiles = shared->header.profiles,
    };
    return PATHSHM_OK;
}

pathshm_status pathshm_get_frame(pathshm *cache, pathshm_frame *frame) {
    TRY(handle_enter(cache, frame != NULL));
    const graph_facts *facts = &cache->shared->map.facts;
    *frame = (pathshm_frame){.origin_x = facts->origin_x,
                             .origin_y = facts->origin_y,
                             .tile_width = facts->tile_width,
                             .tile_height = facts->tile_height};
    return PATHSHM_OK;
}

pathshm_status pathshm_get_profile(pathshm *cache, uint32_t index, pathshm_profile *profile) {
    TRY(handle_enter(cache, profile != NULL));
    if (index >= cache->shared->header.profiles)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "there is no profile %u; the cache has %u",
                    index, cache->shared->header.profiles);
    *profile = *cache->shared->layers[index + 1].profile;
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

/* A node as some options see it. */
typedef struct viewpoint {
    const segment *shared;
    const pathshm_view *view;
    layer_choice choice;
    table named; /* the named view's patches under the unit */
} viewpoint;

static uint32_t state_seen(const viewpoint *from, pathshm_node node) {
    uint32_t state = from->shared->states[graph_index(&from->shared->map, node)];
    state = state_patched(state, table_get(&from->named, node, 0));
    return state_patched(state, from->view ? table_get(&from->view->patches, node, 0) : 0);
}

static uint8_t value_seen(const void *context, pathshm_node node) {
    const viewpoint *from = context;
    return graph_has(&from->shared->map, node) ? state_ground(state_seen(from, node)) : 0;
}

static void describe_node(const viewpoint *from, pathshm_node node, pathshm_node_state *state) {
    const layer *seen = from->choice.layer;
    uint32_t bits = state_seen(from, node);
    uint8_t ground = profile_ground(&from->shared->map, seen->profile, node, value_seen, from);
    state->open = ground != 0;
    state->blocked = (bits & STATE_BLOCKED) != 0;
    state->cost = ground ? ground : (uint8_t)bits;
    state->built_cost = state_built_cost(bits);
    state->covers = (uint16_t)state_covers(bits);
    state->region = home_region(&seen->tree, node);
    state->depth = seen->tree.regions[state->region].depth;
    state->stale = matrix_is_stale(seen, state->region);
}

static pathshm_status read_named_patches(viewpoint *from, pathshm_node node, pathshm_error *error) {
    const segment *shared = from->shared;
    if (!from->choice.view.born)
        return PATHSHM_OK;
    uint32_t reach = (from->choice.layer->profile->unit_size - 1) * (shared->map.facts.width + 1);
    for (patch_walk walk = patches_of(shared, from->choice.view.slot); next_patch(&walk);)
        if (walk.patch.node - node <= reach &&
            !table_put(&from->named, walk.patch.node, (uint32_t)walk.patch.value))
            return FAIL_MEMORY(error);
    return choice_holds(shared, &from->choice)
               ? PATHSHM_OK
               : FAIL(error, PATHSHM_BAD_ARGUMENT,
                      "the view was destroyed while it was being read");
}

pathshm_status pathshm_get_node_as(pathshm *cache, const pathshm_options *given, pathshm_node node,
                                   pathshm_node_state *state) {
    TRY(handle_enter(cache, state != NULL));
    const segment *shared = cache->shared;
    const graph *map = &shared->map;
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    viewpoint from;
    from.shared = shared;
    from.named = (table){0};
    TRY(adopt_options(&options, sizeof options, offsetof(pathshm_options, profile), given,
                      &cache->error));
    TRY(graph_check_node(map, node, &cache->error));
    TRY(view_for_map(options.view, shared, &from.view, &cache->error));
    TRY(choose_layer(shared, options.profile, options.named_view, applied_version(shared), true,
                     &from.choice, &cache->error));
    double at[3];
    graph_position(map, node, at);
    *state =
        (pathshm_node_state){.wall = !graph_has(map, node), .x = at[0], .y = at[1], .z = at[2]};
    pathshm_status status = read_named_patches(&from, node, &cache->error);
    if (status == PATHSHM_OK && !state->wall)
        describe_node(&from, node, state);
    table_release(&from.named);
    return status;
}

pathshm_status pathshm_get_node(pathshm *cache, const pathshm_view *view, pathshm_node node,
                                pathshm_node_state *state) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = view;
    return pathshm_get_node_as(cache, &options, node, state);
}

pathshm_status pathshm_get_fences(pathshm *cache, pathshm_node node, pathshm_node fenced[8],
                                  size_t *count) {
    TRY(handle_enter(cache, fenced && count));
    const graph *map = &cache->shared->map;
    TRY(graph_check_node(map, node, &cache->error));
    uint64_t fences = item_now(cache->shared, (change){.kind = ITEM_FENCES, .node = node});
    *count = 0;
    for (unsigned heading = 0; heading < HEADINGS; heading++)
        if (fences >> heading & 1 && (fenced[*count] = grid_neighbour(map, grid_point(map, node),
                                                                      heading)) != PATHSHM_NO_NODE)
            ++*count;
    return PATHSHM_OK;
}

pathshm_status pathshm_get_arcs(pathshm *cache, pathshm_node node, pathshm_arc *arcs,
                                size_t capacity, size_t *count) {
    TRY(handle_enter(cache, count && (arcs || !capacity)));
    const graph *map = &cache->shared->map;
    TRY(graph_check_node(map, node, &cache->error));
    arc_span span = graph_has(map, node) ? graph_arcs(map, node, FORWARD) : (arc_span){NULL, NULL};
    for (*count = 0; span.next != span.end; span.next++, ++*count)
        if (*count < capacity)
            arcs[*count] =
                (pathshm_arc){node, span.next->node,
                              weight_in_map_units(map, cache->shared->weights[span.next->id])};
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
        .repairer_alive = role_is_taken(shared),
        .gone = named == PATHSHM_GONE,
        .kernel = shared->tree.kernel->name,
        .regions_without_room = (uint32_t)versions->regions_without_room,
        .view_layers = (uint32_t)versions->view_layers,
        .view_layers_without_room = (uint32_t)versions->view_layers_without_room,
        .view_bytes = versions->view_bytes,
        .view_bytes_cap = shared->header.view_bytes_cap,
    };
    summary last;
    uint64_t version;
    TRY(latest_summary(shared, &version, &last, &cache->error));
    stats->state_hash = last.hash;
    for (uint32_t slot = 0; slot < view_slots(shared); slot++)
        stats->named_views += view_in(shared, slot)->born != 0;
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++) {
        bool stale = false;
        for (uint32_t index = 0; index < shared->layer_count; index++)
            stale |= matrix_is_stale(&shared->layers[index], id);
        stats->stale_regions += stale;
    }
    return PATHSHM_OK;
}
