/* An index of things by where they are: a graph's nodes, or a mesh's faces.
 *
 * It is a tree of boxes, four to a branch, in one block without pointers. The things are ordered so
 * that each box holds a run of them, and so no box needs to name its children. Boxes are floats,
 * rounded outward. */
#ifndef PATHSHM_MAP_PLACES_H
#define PATHSHM_MAP_PLACES_H

#include <stdint.h>

#define PLACE_BOUND 1e37 /* a coordinate beyond this counts as this */

enum {
    PLACE_BRANCHES = 4,
    PLACE_LEVELS = 16
};

/* By axis, then by box. A box that holds nothing runs from infinity down to its negative. */
typedef struct place_branch {
    float low[3][PLACE_BRANCHES], high[3][PLACE_BRANCHES];
} place_branch;

/* The branches follow it, and then the things' numbers. Level 0 has the leaves, and the last is one
 * branch. */
typedef struct place_index {
    uint32_t count, leaf_size, levels, branch_count;
    uint32_t first_branch[PLACE_LEVELS];
    place_branch branches[];
} place_index;

typedef struct place_search {
    double at[3];
    double reach[3]; /* may be infinite */
    double within;   /* a distance from `at`, which `visit` may lower */
    void (*visit)(struct place_search *search, uint32_t thing);
} place_search;

/* Visits at least every thing whose box is within both the reach and the distance, the nearer boxes
 * of each branch first. */
void places_search(const place_index *index, place_search *search);

#endif
