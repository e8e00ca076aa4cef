/* The oracle's movement rules, fences, arc edits and profiles, in offset coordinates throughout. */
#include "support/world.h"

#include <stdlib.h>

static bool is_move(const world *model, long x, long y, long dx, long dy) {
    if (labs(dx) > 1 || labs(dy) > 1 || (!dx && !dy))
        return false;
    if (!dx || !dy)
        return true;
    /* A shifted row or column touches its neighbours on the side that it is shifted to. */
    switch (model->hex) {
    case PATHSHM_HEX_ODD_R:
        return dx == (y % 2 ? 1 : -1);
    case PATHSHM_HEX_EVEN_R:
        return dx == (y % 2 ? -1 : 1);
    case PATHSHM_HEX_ODD_Q:
        return dy == (x % 2 ? 1 : -1);
    case PATHSHM_HEX_EVEN_Q:
        return dy == (x % 2 ? -1 : 1);
    default:
        return model->moves != 4;
    }
}

size_t world_neighbours(const world *model, pathshm_node cell, pathshm_node around[8]) {
    if (!model->width)
        return 0;
    size_t count = 0;
    long x = cell % model->width, y = cell / model->width;
    for (long to_y = y - 1; to_y <= y + 1; to_y++)
        for (long to_x = x - 1; to_x <= x + 1; to_x++)
            if (to_x >= 0 && to_y >= 0 && to_x < model->width && to_y < model->height &&
                is_move(model, x, y, to_x - x, to_y - y))
                around[count++] = (pathshm_node)(to_y * model->width + to_x);
    return count;
}

uint16_t world_fence_bit(const world *model, pathshm_node from, pathshm_node to) {
    if (!model->width)
        return 0;
    long x = from % model->width, y = from / model->width;
    long dx = to % model->width - x, dy = to / model->width - y;
    return is_move(model, x, y, dx, dy) ? (uint16_t)(1u << (3 * dy + dx + 4)) : 0;
}

double world_squared_apart(const world *model, pathshm_node a, pathshm_node b) {
    if (!model->width) {
        const double *one = model->positions + 2 * (size_t)a,
                     *other = model->positions + 2 * (size_t)b;
        return (one[0] - other[0]) * (one[0] - other[0]) +
               (one[1] - other[1]) * (one[1] - other[1]);
    }
    bool rows = model->hex <= PATHSHM_HEX_EVEN_R;
    long width = model->width, ax = a % width, ay = a / width, bx = b % width, by = b / width;
    double along = (double)(rows ? ax - bx : ay - by), lines = (double)(rows ? ay - by : ax - bx);
    if (!model->hex)
        return along * along + lines * lines;
    double shift = model->hex == PATHSHM_HEX_ODD_R || model->hex == PATHSHM_HEX_ODD_Q ? 0.5 : -0.5;
    along += shift * (double)(rows ? ay % 2 - by % 2 : ax % 2 - bx % 2);
    return along * along + 0.75 * lines * lines;
}

void world_close_step(world *model, pathshm_node from, pathshm_node to) {
    uint16_t bit = world_fence_bit(model, from, to);
    model->fences[from].now |= bit;
    model->fences[from].built |= bit;
    for (size_t arc = model->first_arc[from]; arc; arc = model->next_arc[arc - 1])
        if (model->arcs[arc - 1].to == to) {
            model->arcs[arc - 1].weight = PATHSHM_CLOSED;
            model->built_arcs[arc - 1].closed = true;
        }
}

static void edit_one_way(world *model, const pathshm_arc_edit *edit, pathshm_node from,
                         pathshm_node to) {
    fencing *fences = &model->fences[from];
    uint16_t bit = edit->action == PATHSHM_ARC_WEIGH ? 0 : world_fence_bit(model, from, to);
    uint16_t closed = edit->action == PATHSHM_ARC_CLOSE     ? bit
                      : edit->action == PATHSHM_ARC_RESTORE ? fences->built & bit
                                                            : 0;
    fences->now = (uint16_t)((fences->now & ~bit) | closed);
    for (size_t arc = model->first_arc[from]; arc; arc = model->next_arc[arc - 1]) {
        built_arc built = model->built_arcs[arc - 1];
        bool closes = edit->action == PATHSHM_ARC_CLOSE ||
                      (edit->action == PATHSHM_ARC_RESTORE && built.closed);
        if (model->arcs[arc - 1].to == to)
            model->arcs[arc - 1].weight = closes                              ? PATHSHM_CLOSED
                                          : edit->action == PATHSHM_ARC_WEIGH ? edit->weight
                                                                              : built.weight;
    }
}

void world_apply_arcs(world *model, const pathshm_arc_edit *edits, size_t count) {
    for (const pathshm_arc_edit *edit = edits; edit < edits + count; edit++) {
        edit_one_way(model, edit, edit->from, edit->to);
        if (!(edit->flags & PATHSHM_ONE_WAY))
            edit_one_way(model, edit, edit->to, edit->from);
    }
}

static pathshm_node random_neighbour(const world *model, rng *random, pathshm_node cell) {
    pathshm_node around[8] = {0};
    return around[rng_below(random, (uint32_t)world_neighbours(model, cell, around))];
}

world world_random_rules(rng *random, unsigned kind) {
    static const struct {
        unsigned ground; /* a kind of grid */
        unsigned moves, corners, hex;
        double diagonal;
        unsigned fences; /* for 100 cells */
        bool one_way;
    } kinds[RULE_KINDS] = {{1, 8, PATHSHM_CORNERS_CUT, 0, 0, 0, false},
                           {1, 8, PATHSHM_CORNERS_SQUEEZE, 0, 1, 0, false},
                           {3, 8, 0, 0, 3, 0, false},
                           {5, 8, PATHSHM_CORNERS_SQUEEZE, 0, 3, 0, false},
                           {0, 8, PATHSHM_CORNERS_CUT, 0, 1.5, 0, false},
                           {0, 6, 0, PATHSHM_HEX_ODD_R, 0, 0, false},
                           {5, 6, 0, PATHSHM_HEX_EVEN_R, 0, 0, false},
                           {3, 6, 0, PATHSHM_HEX_ODD_Q, 0, 0, false},
                           {1, 6, 0, PATHSHM_HEX_EVEN_Q, 0, 0, false},
                           {0, 4, 0, 0, 0, 40, false},
                           {0, 8, 0, 0, 2, 30, false},
                           {2, 8, PATHSHM_CORNERS_CUT, 0, 0, 60, true},
                           {4, 6, 0, PATHSHM_HEX_ODD_Q, 0, 30, true},
                           {0, 6, 0, PATHSHM_HEX_EVEN_R, 0, 20, false}};

    kind %= RULE_KINDS;
    world model = world_random_grid(random, kinds[kind].ground);
    model.moves = kinds[kind].moves;
    model.corners = kinds[kind].corners;
    model.hex = kinds[kind].hex;
    model.diagonal = kinds[kind].diagonal;
    model.one_way = kinds[kind].one_way;
    for (uint32_t i = 0; i < model.count * kinds[kind].fences / 100; i++) {
        pathshm_node from = world_random_node(&model, random),
                     to = random_neighbour(&model, random, from);
        if (model.spots[to].wall)
            continue;
        world_close_step(&model, from, to);
        if (!model.one_way)
            world_close_step(&model, to, from);
    }
    return model;
}

world world_random_any(rng *random, unsigned kind) {
    kind %= ALL_KINDS;
    return kind < WORLD_KINDS ? world_random(random, kind)
                              : world_random_rules(random, kind - WORLD_KINDS);
}

world world_reversed(const world *model) {
    world turned = world_copy(model);
    memset(turned.first_arc, 0, model->count * sizeof *turned.first_arc);
    memset(turned.fences, 0, model->count * sizeof *turned.fences);
    turned.arc_count = 0;
    for (size_t i = 0; i < model->arc_count; i++)
        world_add_arc(&turned, model->arcs[i].to, model->arcs[i].from, model->arcs[i].weight);
    for (pathshm_node node = 0, around[8]; node < model->count; node++)
        for (size_t i = world_neighbours(model, node, around); i--;)
            if (model->fences[node].now & world_fence_bit(model, node, around[i]))
                turned.fences[around[i]].now |= world_fence_bit(model, around[i], node);
    return turned;
}

/* The first node from a random one on that has a fence, so that some edits lift one. */
static pathshm_node random_fenced_cell(const world *model, rng *random) {
    pathshm_node first = world_random_node(model, random);
    for (uint32_t i = 0; i < model->count; i++) {
        pathshm_node cell = (first + i) % model->count;
        if (model->fences[cell].now && !model->spots[cell].wall)
            return cell;
    }
    return first;
}

pathshm_arc_edit world_random_arc_edit(const world *model, rng *random) {
    static const uint16_t actions[] = {PATHSHM_ARC_CLOSE, PATHSHM_ARC_CLOSE, PATHSHM_ARC_RESTORE,
                                       PATHSHM_ARC_OPEN,  PATHSHM_ARC_WEIGH, PATHSHM_ARC_WEIGH};
    static const double weights[] = {0, 1, 3, 17, 400, 5000000};
    pathshm_arc_edit edit = {.flags = model->one_way && rng_below(random, 2) ? PATHSHM_ONE_WAY : 0};
    do {
        if (model->arc_count && (!model->width || rng_below(random, 3) == 0)) {
            const pathshm_arc *arc = &model->arcs[rng_below(random, (uint32_t)model->arc_count)];
            edit.action = actions[rng_below(random, 6)];
            edit.from = arc->from;
            edit.to = arc->to;
            edit.weight = edit.action == PATHSHM_ARC_WEIGH ? weights[rng_below(random, 6)] : 0;
        } else {
            edit.action = actions[rng_below(random, 4)];
            edit.from = edit.action == PATHSHM_ARC_CLOSE ? world_random_node(model, random)
                                                         : random_fenced_cell(model, random);
            edit.to = random_neighbour(model, random, edit.from);
            edit.weight = 0;
        }
    } while (edit.from == edit.to || model->spots[edit.to].wall);
    return edit;
}

world world_seen_by(const world *model, const pathshm_profile *profile) {
    world seen = world_copy(model);
    uint32_t width = model->width ? model->width : model->count, size = profile->unit_size;
    for (pathshm_node node = 0; node < model->count; node++) {
        spot *place = &seen.spots[node];
        bool fits = node % width + size <= width && node / width + size <= model->count / width;
        unsigned dearest = 1;
        for (uint32_t i = 0; fits && i < size * size; i++) {
            pathshm_node cell = node + i / size * width + i % size;
            unsigned cost = profile->costs[model->spots[cell].cost];
            fits = world_is_open(model, cell) && cost;
            dearest = cost > dearest ? cost : dearest;
            seen.fences[node].now |= model->fences[cell].now;
        }
        *place = (spot){place->wall, !place->wall && !fits, dearest, 0};
    }
    return seen;
}
