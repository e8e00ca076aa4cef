/* Making and editing the oracle's maps. */
#include "support/world.h"

#include <stdlib.h>

world world_graph(uint32_t count) {
    world model = {.count = count,
                   .spots = calloc(count, sizeof(spot)),
                   .fences = calloc(count, sizeof(fencing)),
                   .first_arc = calloc(count, sizeof(size_t))};
    for (uint32_t node = 0; node < count; node++)
        model.spots[node].cost = 1;
    return model;
}

world world_grid(uint32_t width, uint32_t height, uint32_t moves) {
    world model = world_graph(width * height);
    model.width = width;
    model.height = height;
    model.moves = moves;
    return model;
}

world world_drawn(const char *picture, uint32_t moves, pathshm_node *start, pathshm_node *goal) {
    uint32_t width = (uint32_t)strcspn(picture, "/");
    world model = world_grid(width, ((uint32_t)strlen(picture) + 1) / (width + 1), moves);
    for (pathshm_node node = 0; node < model.count; node++) {
        char mark = picture[node + node / width];
        model.spots[node] =
            (spot){mark == '#', mark == '+', mark >= '1' && mark <= '9' ? mark - '0' : 1, 0};
        if (mark == 'S' && start)
            *start = node;
        if (mark == 'G' && goal)
            *goal = node;
    }
    return model;
}

static void *grown(void *block, size_t bytes) {
    void *larger = realloc(block, bytes);
    if (!larger)
        abort();
    return larger;
}

void world_add_arc(world *model, pathshm_node from, pathshm_node to, double weight) {
    size_t count = model->arc_count++;
    if ((count & (count - 1)) == 0) {
        model->arcs = grown(model->arcs, (2 * count + 1) * sizeof *model->arcs);
        model->built_arcs = grown(model->built_arcs, (2 * count + 1) * sizeof *model->built_arcs);
        model->next_arc = grown(model->next_arc, (2 * count + 1) * sizeof *model->next_arc);
    }
    model->arcs[count] = (pathshm_arc){from, to, weight};
    model->built_arcs[count] = (built_arc){weight, false};
    model->next_arc[count] = model->first_arc[from];
    model->first_arc[from] = count + 1;
}

pathshm_node world_random_node(const world *model, rng *random) {
    for (;;) {
        pathshm_node node = rng_below(random, model->count);
        if (!model->spots[node].wall)
            return node;
    }
}

world world_random_grid(rng *random, unsigned kind) {
    static const struct {
        unsigned moves, walls, doors, dear, links;
        bool links_go_back;
    } kinds[GRID_KINDS] = {{8, 2, 1, 0, 0, false},   {8, 25, 3, 0, 0, false},
                           {4, 15, 3, 10, 0, false}, {8, 10, 3, 40, 0, false},
                           {8, 20, 3, 5, 8, false},  {4, 30, 3, 0, 6, true}};

    kind %= GRID_KINDS;
    uint32_t width = 8 + rng_below(random, 50);
    world model = world_grid(width, 6 + rng_below(random, 30), kinds[kind].moves);
    for (pathshm_node node = 1; node < model.count; node++) {
        spot *at = &model.spots[node];
        at->wall = rng_below(random, 100) < kinds[kind].walls;
        at->blocked = !at->wall && rng_below(random, 100) < kinds[kind].doors;
        at->cost = rng_below(random, 100) < kinds[kind].dear ? 2 + rng_below(random, 4) : 1;
    }
    for (unsigned i = 0; i < kinds[kind].links; i++) {
        pathshm_node from = world_random_node(&model, random),
                     to = world_random_node(&model, random);
        double weight = i % 3 ? rng_below(random, 120) / 4.0 : 0;
        world_add_arc(&model, from, to, weight);
        if (kinds[kind].links_go_back)
            world_add_arc(&model, to, from, weight);
    }
    return model;
}

world world_random_graph(rng *random, unsigned kind) {
    kind %= GRAPH_KINDS;
    bool both_ways = kind & 1, free_arcs = kind & 2;
    world model = world_graph(30 + rng_below(random, 400));
    if (!free_arcs)
        model.positions = calloc(2 * (size_t)model.count, sizeof(double));
    for (size_t node = 0; model.positions && node < model.count; node++) {
        model.positions[2 * node] = (double)node;
        model.positions[2 * node + 1] = rng_below(random, 8);
    }
    for (uint32_t i = 0; i < model.count * (both_ways ? 2 : 3); i++) {
        pathshm_node from = rng_below(random, model.count), to = from + rng_below(random, 25) - 12;
        double weight = free_arcs ? rng_below(random, 4) : 5 + rng_below(random, 400) / 8.0;
        if (to >= model.count)
            continue;
        world_add_arc(&model, from, to, weight);
        if (both_ways)
            world_add_arc(&model, to, from, weight);
    }
    return model;
}

world world_random(rng *random, unsigned kind) {
    kind %= WORLD_KINDS;
    return kind < GRID_KINDS ? world_random_grid(random, kind)
                             : world_random_graph(random, kind - GRID_KINDS);
}

world world_copy(const world *model) {
    world copy = model->width ? world_grid(model->width, model->height, model->moves)
                              : world_graph(model->count);
    memcpy(copy.spots, model->spots, model->count * sizeof(spot));
    memcpy(copy.fences, model->fences, model->count * sizeof(fencing));
    copy.corners = model->corners;
    copy.hex = model->hex;
    copy.diagonal = model->diagonal;
    copy.one_way = model->one_way;
    for (size_t i = 0; i < model->arc_count; i++) {
        world_add_arc(&copy, model->arcs[i].from, model->arcs[i].to, model->arcs[i].weight);
        copy.built_arcs[i] = model->built_arcs[i];
    }
    size_t bytes = 2 * (size_t)model->count * sizeof(double);
    if (model->positions)
        copy.positions = memcpy(grown(NULL, bytes), model->positions, bytes);
    return copy;
}

void world_free(world *model) {
    free(model->spots);
    free(model->fences);
    free(model->arcs);
    free(model->built_arcs);
    free(model->first_arc);
    free(model->next_arc);
    free(model->positions);
}

pathshm_edit world_random_edit(const world *model, rng *random, pathshm_node near) {
    pathshm_node node = near + rng_below(random, 3) - 1;
    node += (rng_below(random, 3) - 1) * model->width;
    if (near == PATHSHM_NO_NODE || node >= model->count || model->spots[node].wall)
        node = world_random_node(model, random);
    /* Half undo something, so that the map does not silt up. */
    if (rng_below(random, 2))
        for (uint32_t i = 0; i < model->count; i++) {
            pathshm_node other = (node + i) % model->count;
            const spot *at = &model->spots[other];
            if (!at->wall && (at->blocked || at->covers || at->cost > 5))
                return (pathshm_edit){at->blocked  ? PATHSHM_UNBLOCK
                                      : at->covers ? PATHSHM_UNCOVER
                                                   : PATHSHM_SET_COST,
                                      1, other, 0, 0};
        }
    static const pathshm_edit choices[] = {{.action = PATHSHM_BLOCK},
                                           {.action = PATHSHM_BLOCK},
                                           {.action = PATHSHM_COVER},
                                           {.action = PATHSHM_SET_COST, .value = 1},
                                           {.action = PATHSHM_SET_COST, .value = 2},
                                           {.action = PATHSHM_SET_COST, .value = 9},
                                           {.action = PATHSHM_SET_COST, .value = 255}};
    pathshm_edit edit = choices[rng_below(random, sizeof choices / sizeof *choices)];
    edit.node = node;
    return edit;
}

static void edit_spot(spot *at, const pathshm_edit *edit) {
    if (at->wall)
        return;
    if (edit->action == PATHSHM_BLOCK || edit->action == PATHSHM_UNBLOCK)
        at->blocked = edit->action == PATHSHM_BLOCK;
    else if (edit->action == PATHSHM_SET_COST)
        at->cost = edit->value;
    else if (edit->action == PATHSHM_COVER)
        at->covers++;
    else
        at->covers--;
}

void world_apply(world *model, const pathshm_edit *edits, size_t count) {
    for (const pathshm_edit *edit = edits; edit < edits + count; edit++)
        for (uint32_t y = 0; y == 0 || y < edit->height; y++)
            for (uint32_t x = 0; x == 0 || x < edit->width; x++)
                edit_spot(&model->spots[edit->node + y * model->width + x], edit);
}
