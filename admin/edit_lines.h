/* Edits of several kinds, a line for each, as `pathshm edit` takes them. */
#ifndef PATHSHM_ADMIN_EDIT_LINES_H
#define PATHSHM_ADMIN_EDIT_LINES_H

#include "areas.h"

/* All zero to begin with. */
typedef struct mixed_edits {
    area_list areas;
    pathshm_arc_edit *arcs;
    size_t arc_count, arc_capacity;
} mixed_edits;

/* "-" reads lines from standard input. A problem is noted in the session. */
void add_edit_line(session *tool, mixed_edits *all, const char *text);

void put_in_batch(const mixed_edits *all, pathshm_batch *batch);
void mixed_edits_free(mixed_edits *all);

#endif
