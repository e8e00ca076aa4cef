/* A walk on a grid, as the points where it may turn. Straight, legal lines join them. */
#ifndef PATHSHM_QUERY_BSTAR_TRAIL_H
#define PATHSHM_QUERY_BSTAR_TRAIL_H

#include "map/grid/lines.h"
#include "query/route/route.h"

/* All zero is an empty trail. */
typedef struct trail {
    point *items;
    size_t count, capacity;
    bool out_of_memory; /* points are missing */
} trail;

static inline void trail_add(trail *walk, point at) {
    if (!ARRAY_PUSH(*walk, at))
        walk->out_of_memory = true;
}

static inline void trail_begin(trail *walk, point start) {
    walk->count = 0;
    walk->out_of_memory = false;
    trail_add(walk, start);
}

static inline point trail_end(const trail *walk) {
    return walk->items[walk->count - 1];
}

/* Adds a point, or moves the last one if the trail goes straight on. */
static inline void trail_extend(trail *walk, point to) {
    point *last = &walk->items[walk->count - 1];
    if (same_point(*last, to))
        return;
    if (walk->count > 1 && line_between(last[-1], *last).heading == line_between(*last, to).heading)
        *last = to;
    else
        trail_add(walk, to);
}

/* Adds the points of `part` but its first, or from back to front those but its last. */
void trail_append(trail *walk, const trail *part, direction way);

/* Scratch memory for trail_tidy(). All zero to begin with. */
typedef struct tidier {
    trail cells;
    uint32_t *positions; /* by node, where it last was in `cells`; never cleared */
} tidier;

void tidier_free(tidier *work);

/* Pulls `rough` taut and cuts its loops out, into `tidy`. False if memory ran out. */
bool trail_tidy(tidier *work, const map_terrain *terrain, const trail *rough, trail *tidy);

/* NO_PATH if an edit has closed one of its cells or steps. */
uint64_t trail_cost(const map_terrain *terrain, const trail *walk);

/* The trail must be tidy. */
void trail_to_route(const trail *walk, uint64_t cost, route *path);

#endif
