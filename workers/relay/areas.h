/* The areas of a request, as the pathshm tool takes them: a node, a grid's rectangle, or on a mesh
 * a place, a box, a circle or a link. */
#ifndef PATHSHM_RELAY_AREAS_H
#define PATHSHM_RELAY_AREAS_H

#include "problem.h"

#include <pathshm.h>

typedef struct area_reader {
    pathshm *cache;
    pathshm_info info;
    problem *trouble;
    pathshm_edit *edits; /* the caller frees them */
    size_t count, capacity;
    uint64_t nodes; /* that they name, which is what applying them costs */
} area_reader;

bool read_node(area_reader *areas, const char *word, pathshm_node *node);

/* Adds edits with the action and value of `edit`. */
bool read_area(area_reader *areas, const char *word, pathshm_edit edit);

#endif
