/* From a map to the graph that a cache stores. */
#include "build/blueprint.h"

#include "base/bits.h"
#include "base/status.h"
#include "build/mesh/blueprint.h"
#include "map/state.h"
#include "saved/encode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *copy_section(blueprint *plan, section which, const void *data, size_t bytes) {
    void *copy = blueprint_section(plan, which, bytes, 1);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

static pathshm_status rank_cells(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    rank_word *ranks =
        blueprint_section(plan, SECTION_RANKS, (source->node_limit + 31) / 32, sizeof *ranks);
    if (!ranks)
        return FAIL_MEMORY(plan->error);
    bool all = plan->options->flags & PATHSHM_BUILD_OPEN_WALLS;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < source->node_limit; cell++) {
        if (cell % 32 == 0)
            ranks[cell / 32].before = count;
        uint32_t present = all || source->costs[cell];
        ranks[cell / 32].bits |= present << cell % 32;
        count += present;
    }
    map->ranks = ranks;
    map->facts.node_count = count;
    if (count == 0)
        return FAIL(plan->error, PATHSHM_BAD_ARGUMENT, "every cell of the map is a wall");
    if (count > PATHSHM_MAX_NODES)
        return FAIL(plan->error, PATHSHM_TOO_LARGE, "the map has %u nodes, and the limit is %u",
                    count, PATHSHM_MAX_NODES);
    return PATHSHM_OK;
}

/* Fences are left out, since an edit may lift any of them. */
static bool find_headings(blueprint *plan) {
    graph bare = plan->map;
    bare.first_arc[FORWARD] = NULL;
    _Atomic uint8_t *ground = malloc(bare.facts.node_limit);
    plan->headings = calloc(bare.facts.node_limit, 1);
    if (ground && plan->headings) {
        for (uint32_t cell = 0; cell < bare.facts.node_limit; cell++)
            atomic_init(&ground[cell], graph_has(&bare, cell));
        map_terrain terrain = {.map = &bare, .ground = ground};
        for (uint32_t cell = 0; cell < bare.facts.node_limit; cell++) {
            arc_walk walk;
            arcs_begin(&walk, &terrain, cell, FORWARD);
            plan->headings[cell] = (uint8_t)walk.headings_left;
        }
    }
    bool found = ground && plan->headings;
    free(ground);
    return found;
}

static bool set_states(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    uint32_t *states =
        blueprint_section(plan, SECTION_STATES, map->facts.node_count, sizeof *states);
    uint64_t *doors =
        blueprint_section(plan, SECTION_DOORS, bit_words(map->facts.node_count), sizeof *doors);
    if (!states || !doors)
        return false;
    for (uint32_t node = 0, index = 0; node < map->facts.node_limit; node++) {
        if (!graph_has(map, node))
            continue;
        bool shut = source->doors[node] || !source->costs[node];
        if (shut)
            bit_set(doors, index);
        states[index++] = state_as_built(MAX(source->costs[node], 1), shut);
        map->facts.open_nodes += !shut;
    }
    return true;
}

static bool copy_labels(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    size_t count = source->node_limit;
    if (source->positions) {
        map->facts.flags |= GRAPH_POSITIONS | (source->heights ? GRAPH_HEIGHTS : 0);
        map->positions =
            copy_section(plan, SECTION_POSITIONS, source->positions, 3 * count * sizeof(double));
        if (!map->positions)
            return false;
    }
    map->facts.mesh_bytes = source->mesh_bytes;
    if (source->mesh &&
        !(map->mesh = copy_section(plan, SECTION_MESH, source->mesh, source->mesh_bytes)))
        return false;
    if (!source->names)
        return true;
    map->facts.name_bytes = source->name_offsets[count];
    map->names = copy_section(plan, SECTION_NAMES, source->names, map->facts.name_bytes);
    map->name_offsets =
        copy_section(plan, SECTION_NAME_OFFSETS, source->name_offsets, count * sizeof(uint32_t));
    return map->names && map->name_offsets &&
           copy_section(plan, SECTION_NAME_ORDER, source->name_order, count * sizeof(uint32_t));
}

/* Only what they mean is copied, not what follows a name or lies in reserved room. */
static bool copy_profiles(blueprint *plan) {
    const pathshm_profile *given = plan->options->profiles;
    size_t count = plan->options->profile_count;
    pathshm_profile *profiles = blueprint_section(plan, SECTION_PROFILES, count, sizeof *profiles);
    for (size_t i = 0; profiles && i < count; i++) {
        memcpy(profiles[i].name, given[i].name, strlen(given[i].name));
        memcpy(profiles[i].costs, given[i].costs, sizeof profiles[i].costs);
        profiles[i].unit_size = given[i].unit_size;
        profiles[i].flags = given[i].flags;
    }
    return profiles;
}

static bool count_islands(blueprint *plan) {
    graph *map = &plan->map;
    uint64_t *seen = calloc(bit_words(map->facts.node_limit), sizeof *seen);
    uint32_t *stack = malloc(map->facts.node_count * sizeof *stack);
    bool counted = seen && stack;
    for (uint32_t node = map->facts.first_vertex; counted && node < map->facts.node_limit; node++) {
        if (!graph_has(map, node) || !bit_claim(seen, node))
            continue;
        map->facts.islands++;
        stack[0] = node;
        for (size_t count = 1; count;)
            for (neighbours walk = neighbours_of(plan, stack[--count]);
                 next_neighbour(plan, &walk);)
                if (bit_claim(seen, walk.node))
                    stack[count++] = walk.node;
    }
    free(seen);
    free(stack);
    return counted;
}

static graph_facts first_facts(const pathshm_build_options *options, const pathshm_map *source) {
    return (graph_facts){.width = source->width,
                         .height = source->height,
                         .moves = source->width ? options->moves : 0,
                         .flags = options->flags & PATHSHM_BUILD_ONE_WAY ? GRAPH_DIRECTED : 0,
                         .node_limit = source->node_limit,
                         .node_count = source->node_limit,
                         .first_id = source->first_id,
                         .first_vertex = source->first_vertex,
                         .cheapest_shortcut = NO_SHORTCUT,
                         .corners = options->corners,
                         .hex = options->hex,
                         .diagonal_weight =
                             !source->width ? 0
                             : options->hex ? STRAIGHT_WEIGHT
                             : options->diagonal != 0
                                 ? (uint32_t)lround(options->diagonal * STRAIGHT_WEIGHT)
                                 : DIAGONAL_WEIGHT,
                         .origin_x = source->frame.origin_x,
                         .origin_y = source->frame.origin_y,
                         .tile_width = source->frame.tile_width,
                         .tile_height = source->frame.tile_height};
}

pathshm_status blueprint_graph(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    graph_facts facts = first_facts(plan->options, source);
    graph_adopt_facts(map, &facts);
    if (is_grid(map))
        TRY(rank_cells(plan, source));
    if (!set_states(plan, source) || !copy_labels(plan, source) || !copy_profiles(plan) ||
        (is_grid(map) && !find_headings(plan)))
        return FAIL_MEMORY(plan->error);
    TRY(blueprint_arcs(plan, source));
    TRY(blueprint_fences(plan, source));
    if (!count_islands(plan))
        return FAIL_MEMORY(plan->error);
    TRY(blueprint_places(plan, source));
    built_map built = {map, plan->sections[SECTION_STATES], plan->sections[SECTION_DOORS],
                       plan->sections[SECTION_PROFILES], plan->options->profile_count};
    return hash_map(&built, &map->facts.map_hash) ? PATHSHM_OK : FAIL_MEMORY(plan->error);
}
