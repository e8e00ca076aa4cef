/* The soak's scenarios, which between them meet every way of answering, and their maps. */
#ifndef PATHSHM_SOAK_STAGE_H
#define PATHSHM_SOAK_STAGE_H

#include "support/world.h"

enum {
    EDITORS = 4,
    VIEWS_EACH = 2,
    VIEWS = EDITORS * VIEWS_EACH,
    GATES = 12, /* the nodes that a named view may patch */
    PROFILES = 3,
    MOST_NODES = 112 * 104,
    MOST_ARCS = 2048
};

enum { /* what a scenario has, as built and in its edits */
    COSTS = 1,
    FENCES = 2,
    LINKS = 4,
    ONE_WAY = 8,
    MESH = 16 /* see mesh.h */
};

typedef struct scale {
    uint32_t width, height; /* the height is a multiple of EDITORS */
    uint32_t region_size, queue_size;
    unsigned readers;
    unsigned queries_a_turn; /* from one source, so that one search of the oracle judges them all */
    uint32_t pause_us;       /* an editor's longest */
    uint32_t pass_us;        /* about what a pass of repair takes */
} scale;

typedef struct scenario {
    const char *name;
    const scale *size;
    unsigned percent;             /* of all queries */
    uint32_t moves, corners, hex; /* no moves for a graph */
    unsigned has;
} scenario;

extern const scenario scenarios[];
extern const unsigned scenario_count;

/* A scenario's map, which never changes. Each editor has an equal run of its nodes and arcs. An arc
 * at an even index is followed by the one back. */
typedef struct stage {
    const scenario *plan;
    world built;
    uint32_t nodes_each, arcs_each;
    pathshm_profile profiles[PROFILES];
    world seen[PROFILES]; /* as built */
    char view_names[VIEWS][8];
    pathshm_node gates[VIEWS][GATES];
} stage;

static inline bool is_a_grid(const stage *set) {
    return set->plan->moves && !(set->plan->has & MESH);
}

void stage_draw(stage *set, const scenario *plan, rng *random);
void stage_free(stage *set);

pathshm_status stage_build(const stage *set, const char *name, pathshm_error *error);

/* A node that is no wall, at most `reach` steps from `node` along each axis if that can be had. */
pathshm_node node_near(const stage *set, pathshm_node node, uint32_t reach, rng *random);

/* An edit that blocks, unblocks or covers the node, or sets its cost if the scenario has costs. */
pathshm_edit draw_edit(const stage *set, pathshm_node node, rng *random);

#endif
