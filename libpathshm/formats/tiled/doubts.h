/* What a Tiled map could also have meant, and the flag that settles it. `open_marks` are those of
 * the cells that were left open. */
#ifndef PATHSHM_FORMATS_TILED_DOUBTS_H
#define PATHSHM_FORMATS_TILED_DOUBTS_H

#include "formats/tiled/painter.h"

/* The error for a map in which nothing marks the walls. */
pathshm_status ask_for_walls(const painter *brush, const layer_list *layers);

/* Something else seems to mark walls too. That is an error if the tiles' shapes were taken for
 * want of anything better, and otherwise a warning. */
pathshm_status check_other_walls(const painter *brush, unsigned open_marks, bool guessed_shapes);

void warn_of_doubts(const painter *brush, unsigned open_marks);

/* Where much of the open ground has tiles, the rest may be outside the level. */
void warn_of_void(const painter *brush);

#endif
