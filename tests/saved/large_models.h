/* The maps and edits of fixtures/wide-v1.pathshm.gz and fixtures/roads-v1.pathshm.gz, which release
 * 0.1 wrote. Several of their sections span more than one checksum chunk. Never change them. */
#ifndef PATHSHM_TESTS_LARGE_MODELS_H
#define PATHSHM_TESTS_LARGE_MODELS_H

#include "support/world.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDE_WIDTH = 300,
    WIDE_HEIGHT = 230,
    ROAD_NODES = 1100,
    ROAD_FIRST_ID = 7
};

#define WIDE_CELL(x, y) ((y)*WIDE_WIDTH + (x))

static const pathshm_edit WIDE_EDITS[] = {{PATHSHM_UNBLOCK, 0, WIDE_CELL(12, 8), 0, 0},
                                          {PATHSHM_BLOCK, 0, WIDE_CELL(20, 2), 1, 9},
                                          {PATHSHM_SET_COST, 200, WIDE_CELL(290, 222), 3, 3},
                                          {PATHSHM_COVER, 0, WIDE_CELL(3, 3), 4, 2},
                                          {PATHSHM_COVER, 0, WIDE_CELL(5, 4), 3, 2}};
static const pathshm_edit ROAD_EDITS[] = {{PATHSHM_BLOCK, 0, 500, 0, 0},
                                          {PATHSHM_SET_COST, 3, 2, 0, 0},
                                          {PATHSHM_COVER, 0, 1099, 0, 0},
                                          {PATHSHM_COVER, 0, 1099, 0, 0}};

/* Two halls in far corners, with four moves, joined by a link each way. */
static inline world wide_model(void) {
    world model = world_grid(WIDE_WIDTH, WIDE_HEIGHT, 4);
    for (pathshm_node node = 0; node < model.count; node++) {
        uint32_t x = node % WIDE_WIDTH, y = node / WIDE_WIDTH;
        bool in_hall = (x < 48 && y < 40) || (x >= 285 && y >= 220);
        model.spots[node] = (spot){!in_hall || (x == 12 && y % 8), x == 12 && y == 8,
                                   x >= 30 && x < 34 && y < 9 ? 4 : 1, 0};
    }
    world_add_arc(&model, WIDE_CELL(47, 39), WIDE_CELL(299, 229), 2.5);
    world_add_arc(&model, WIDE_CELL(299, 229), WIDE_CELL(47, 39), 2.5);
    return model;
}

/* Directed, with coordinates and weights of three decimals. */
static inline world roads_model(void) {
    world model = world_graph(ROAD_NODES);
    model.positions = calloc(2 * (size_t)ROAD_NODES, sizeof(double));
    for (uint32_t node = 0; node < ROAD_NODES; node++) {
        model.positions[2 * (size_t)node] = 0.5 * (node % 50);
        model.positions[2 * (size_t)node + 1] = -floor(node / 50.0);
        world_add_arc(&model, node, (node + 1) % ROAD_NODES, 1.125 + node % 4);
        if (node >= 50 && node % 5 == 0)
            world_add_arc(&model, node, node - 50, node % 100 ? 4.5 : 0);
    }
    return model;
}

static inline void road_name(pathshm_node node, char name[PATHSHM_NAME_MAX]) {
    snprintf(name, PATHSHM_NAME_MAX, "%0250u", node * 7 % ROAD_NODES);
}

#endif
