/* A navigation mesh with a square polygon for each cell of a grid of 4 moves, so that the grid's
 * oracle can judge it.
 *
 * The two agree on what is blocked and what can be reached. A taut path is no grid path, so each of
 * its parts is held to the polygon that it names. On ground of one cost it is also no longer than
 * the grid's, which runs through the middles of the same portals. */
#ifndef PATHSHM_SOAK_MESH_H
#define PATHSHM_SOAK_MESH_H

#include "support/question.h"

/* The model has no walls. Its costs and doors are left to the caller. */
pathshm_status mesh_of_squares(const world *model, pathshm_map **map, pathshm_error *error);

/* Like their namesakes in question.h. The path that they leave is of polygons. */
void mesh_question_draw(question *asked, const world *model, rng *random);
void mesh_question_ask(question *asked, const world *model, pathshm *cache);
const char *mesh_question_fault(const question *asked, span *maps, bool has_one_cost);

#endif
