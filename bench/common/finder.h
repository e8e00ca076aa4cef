/* One face for everything that finds paths, so that all are timed and checked alike. */
#ifndef PATHSHM_BENCH_FINDER_H
#define PATHSHM_BENCH_FINDER_H

#include "grid.h"

typedef struct trip {
    pathshm_node from, to;
    double cost; /* of the shortest path, or NO_PATH */
} trip;

typedef struct answer {
    double cost;              /* or NO_PATH */
    const pathshm_node *path; /* the finder's, until its next call; NULL for a distance alone */
    size_t length;
    uint32_t source; /* a pathshm_source */
} answer;

typedef struct finder {
    const char *name;
    answer (*find)(void *state, pathshm_node from, pathshm_node to);
    void (*destroy)(void *state);
    void *state;
    bool inexact;                /* its paths need not be shortest */
    void (*forget)(void *state); /* what it remembers of earlier trips; may be NULL */
} finder;

static inline answer finder_find(const finder *seeker, const trip *journey) {
    return seeker->find(seeker->state, journey->from, journey->to);
}

static inline void finder_destroy(finder *seeker) {
    seeker->destroy(seeker->state);
}

/* A* as a textbook has it: a binary heap, the octile bound, floating-point costs, no rule for ties,
 * and arrays that are cleared for each query. It follows changes to `map`. */
finder plain_astar(const grid *map);

/* A* with whole-number costs, each cell's moves worked out beforehand, state that resets by stamp,
 * and a stack that keeps ties off the heap and follows them depth first. It follows changes too. */
finder tuned_astar(const grid *map);

/* Dijkstra's search with a tuned_astar(): sets each cell's cost from `source`, or NO_PATH. */
void tuned_flood(const finder *tuned, pathshm_node source, double *costs);

/* Boost Graph's astar_search() on a compressed copy of `map`. NULL if it was not built in. */
finder boost_astar(const grid *map) __attribute__((weak));

#endif
