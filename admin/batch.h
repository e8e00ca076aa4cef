/* What the commands that edit a cache share. */
#ifndef PATHSHM_ADMIN_BATCH_H
#define PATHSHM_ADMIN_BATCH_H

#include "session.h"

extern const option_spec batch_options[], view_option[];

/* Turns the operands into edits of the session's present map, and notes any problem there. */
typedef void batch_filler(session *tool, pathshm_batch *batch, void *edits);

/* Applies the batch and prints its version, or fails. */
int apply_operands(const call *line, batch_filler *fill, void *edits);

/* Sets the action, and perhaps the weight, from "closed", "built", "open" or a number. */
bool parse_arc_state(const char *text, pathshm_arc_edit *arc);

#define BAD_ARC_STATE "an arc is closed, built, open or a weight of 0 or more, not \"%s\""

#endif
