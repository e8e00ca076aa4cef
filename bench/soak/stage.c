#include "stage.h"

#include "mesh.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LINK_PAIRS = 2 * EDITORS,
    VIEW_BYTES_A_NODE = 400 /* too few for every view and profile */
};

/* A search of the large map takes the oracle milliseconds, and each reader makes one or two after
 * every batch. So it has fewer of both. */
static const scale tiny = {20, 16, 12, 32, 16, 512, 40000, 300},
                   large = {112, 104, 0, 256, 3, 4096, 600000, 2000};

const scenario scenarios[] = {
    {"plain", &tiny, 18, 8, 0, 0, 0},
    {"costs", &tiny, 14, 8, 0, 0, COSTS | FENCES},
    {"one-way", &tiny, 13, 8, 0, 0, COSTS | FENCES | LINKS | ONE_WAY},
    {"four", &tiny, 10, 4, 0, 0, FENCES},
    {"links", &tiny, 10, 8, PATHSHM_CORNERS_CUT, 0, LINKS},
    {"hexagons", &tiny, 10, 6, 0, PATHSHM_HEX_ODD_R, COSTS | FENCES},
    {"graph", &tiny, 8, 0, 0, 0, COSTS | LINKS | ONE_WAY},
    {"mesh", &tiny, 1, 4, 0, 0, MESH},
    {"mesh-costs", &tiny, 1, 4, 0, 0, MESH | COSTS},
    {"large", &large, 8, 8, 0, 0, 0},
    {"large-costs", &large, 4, 8, 0, 0, COSTS | FENCES | LINKS | ONE_WAY},
    {"large-four", &large, 3, 4, 0, 0, LINKS},
};

const unsigned scenario_count = sizeof scenarios / sizeof *scenarios;

pathshm_node node_near(const stage *set, pathshm_node node, uint32_t reach, rng *random) {
    node += rng_below(random, 2 * reach + 1) - reach;
    node += (rng_below(random, 2 * reach + 1) - reach) * set->plan->size->width;
    return node < set->built.count && !set->built.spots[node].wall
               ? node
               : world_random_node(&set->built, random);
}

/* 255 takes a matrix past 16 bits. */
pathshm_edit draw_edit(const stage *set, pathshm_node node, rng *random) {
    static const pathshm_edit choices[] = {
        {PATHSHM_BLOCK, 0, 0, 0, 0},    {PATHSHM_BLOCK, 0, 0, 0, 0},
        {PATHSHM_COVER, 0, 0, 0, 0},    {PATHSHM_UNBLOCK, 0, 0, 0, 0},
        {PATHSHM_SET_COST, 1, 0, 0, 0}, {PATHSHM_SET_COST, 2, 0, 0, 0},
        {PATHSHM_SET_COST, 3, 0, 0, 0}, {PATHSHM_SET_COST, 255, 0, 0, 0}};
    pathshm_edit edit = choices[rng_below(random, set->plan->has & COSTS ? 8 : 4)];
    edit.node = node;
    return edit;
}

/* Walls with doors in them, and strips of dear ground. The last third of the rows stays open, so
 * that its regions need no entries until they are edited. */
static void draw_ground(stage *set, rng *random) {
    world *model = &set->built;
    uint32_t width = set->plan->size->width, rough = model->count * 2 / 3;
    for (uint32_t painted = 0; painted < rough / 4;) {
        pathshm_node node = rng_below(random, rough);
        uint32_t stride = rng_below(random, 2) ? 1 : width, cost = rng_below(random, 5);
        for (uint32_t left = 1 + rng_below(random, width / 3); left-- && node < rough;
             node += stride, painted++) {
            bool door = rng_below(random, 5) == 0 || !is_a_grid(set);
            if (cost < 2 || cost > 3)
                model->spots[node] = (spot){!door, door, 1, 0};
            else if (set->plan->has & COSTS)
                model->spots[node].cost = cost;
        }
    }
}

static void add_both_ways(stage *set, pathshm_node one, pathshm_node other, uint32_t weight) {
    world_add_arc(&set->built, one, other, weight);
    world_add_arc(&set->built, other, one, weight * (set->plan->has & ONE_WAY ? 2 : 1));
}

/* No two share a node, and none joins neighbours, whose step its edits would also mean. */
static void draw_links(stage *set, rng *random) {
    const world *model = &set->built;
    for (unsigned made = 0; made < LINK_PAIRS;) {
        pathshm_node one = world_random_node(model, random),
                     other = world_random_node(model, random);
        if (one != other && !model->first_arc[one] && !model->first_arc[other] &&
            !world_fence_bit(model, one, other))
            add_both_ways(set, one, other, 4 * made++);
    }
}

/* A lattice whose rows are joined end to end, and whose last row is joined to its first. */
static void draw_graph(stage *set, rng *random) {
    world *model = &set->built;
    uint32_t width = set->plan->size->width;
    model->positions = calloc(model->count, 2 * sizeof *model->positions);
    for (size_t node = 0; model->positions && node < model->count; node++) {
        size_t row = node / width;
        model->positions[2 * node] = (double)(node % width);
        model->positions[2 * node + 1] = (double)row;
        for (uint32_t stride = 1; stride <= width; stride += width - 1) {
            pathshm_node other = (node + stride) % model->count;
            bool wraps = other < node || (stride == 1 && other % width == 0);
            add_both_ways(set, (pathshm_node)node, other, wraps ? 30 : 1 + rng_below(random, 3));
        }
    }
}

static void draw_profiles(stage *set) {
    bool has_sizes = is_a_grid(set) && !set->built.hex;
    const char *texts[PROFILES] = {has_sizes ? "big:size=2" : "slow:*=3",
                                   set->plan->has & COSTS ? "wader:1=2,2=wall,3=1"
                                   : has_sizes            ? "huge:size=3,*=2"
                                                          : "steep:*=2",
                                   "twin:255=wall"};
    for (unsigned i = 0; i < PROFILES; i++) {
        if (pathshm_profile_parse(texts[i], &set->profiles[i], NULL) != PATHSHM_OK)
            abort();
        set->seen[i] = world_seen_by(&set->built, &set->profiles[i]);
    }
}

/* Some lie side by side, and some are doors, which a view can open. */
static void draw_gates(stage *set, unsigned view, rng *random) {
    pathshm_node *gates = set->gates[view];
    snprintf(set->view_names[view], sizeof set->view_names[view], "team%u", view % VIEWS);
    for (unsigned count = 0; count < GATES;) {
        gates[count] = count % 3 ? node_near(set, gates[count - 1], 1, random)
                                 : world_random_node(&set->built, random);
        bool fits = count % 6 || set->built.spots[gates[count]].blocked || !rng_below(random, 200);
        for (unsigned i = 0; i < count; i++)
            fits &= gates[i] != gates[count];
        count += fits;
    }
}

void stage_draw(stage *set, const scenario *plan, rng *random) {
    uint32_t width = plan->size->width, height = plan->size->height;
    *set = (stage){.plan = plan,
                   .built = plan->moves ? world_grid(width, height, plan->moves)
                                        : world_graph(width * height)};
    set->built.corners = plan->corners;
    set->built.hex = plan->hex;
    set->built.one_way = plan->has & ONE_WAY;
    draw_ground(set, random);
    if (plan->has & LINKS)
        (plan->moves ? draw_links : draw_graph)(set, random);
    set->nodes_each = set->built.count / EDITORS;
    set->arcs_each = (uint32_t)set->built.arc_count / EDITORS;
    draw_profiles(set);
    for (unsigned view = 0; view < VIEWS; view++)
        draw_gates(set, view, random);
}

void stage_free(stage *set) {
    world_free(&set->built);
    for (unsigned i = 0; i < PROFILES; i++)
        world_free(&set->seen[i]);
}

static pathshm_status describe(const world *model, pathshm_map *map, pathshm_error *error) {
    pathshm_status status = model->arc_count
                                ? pathshm_map_add_arcs(map, model->arcs, model->arc_count, error)
                                : PATHSHM_OK;
    for (pathshm_node node = 0; node < model->count && status == PATHSHM_OK; node++) {
        spot at = model->spots[node];
        status = pathshm_map_set_cost(map, node, at.wall ? 0 : at.cost, error);
        if (at.blocked && status == PATHSHM_OK)
            status = pathshm_map_set_door(map, node, error);
    }
    return model->positions && status == PATHSHM_OK
               ? pathshm_map_set_positions(map, model->positions, error)
               : status;
}

pathshm_status stage_build(const stage *set, const char *name, pathshm_error *error) {
    const world *model = &set->built;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = model->one_way ? PATHSHM_BUILD_ONE_WAY : 0;
    options.moves = is_a_grid(set) ? model->moves : 0;
    options.corners = model->corners;
    options.hex = model->hex;
    options.region_size = set->plan->size->region_size;
    options.queue_size = set->plan->size->queue_size;
    options.profiles = set->profiles;
    options.profile_count = PROFILES;
    options.view_bytes_cap = (uint64_t)VIEW_BYTES_A_NODE * model->count;
    pathshm_map *map = NULL;
    pathshm_status status = set->plan->has & MESH ? mesh_of_squares(model, &map, error)
                            : model->width
                                ? pathshm_map_grid(model->width, model->height, NULL, &map, error)
                                : pathshm_map_graph(model->count, 0, &map, error);
    if (status == PATHSHM_OK)
        status = describe(model, map, error);
    if (status == PATHSHM_OK)
        status = pathshm_build(name, map, &options, error);
    pathshm_map_destroy(map);
    return status;
}
