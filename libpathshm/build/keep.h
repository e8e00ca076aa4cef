/* Carrying a cache's edits over to the map that replaces it.
 *
 * An edit is a field that differs from the old map as built: a block flag, a cost, a count of
 * covers, one closed step, an arc's weight. Only that field is set on the new map, so the rest of
 * what the level's author changed there survives. The replacer holds the old editors' lock from
 * before this until the new map has the name, so no edit falls between the two. */
#ifndef PATHSHM_BUILD_KEEP_H
#define PATHSHM_BUILD_KEEP_H

#include "segment/batch.h"

#include <pathshm_build.h>

/* Lines, each with its NUL. All zero is none; free(items) releases it. */
typedef ARRAY(char) dropped_edits;

/* Adds the edits of `old` to a batch on the new map, for the caller to commit. Those that have no
 * place there replace what `dropped` held. Errors go to the batch's. */
pathshm_status keep_edits(const segment *old, batch *into, dropped_edits *dropped);

/* Gives each line to options->dropped, if there is one. */
void report_dropped(const dropped_edits *dropped, const pathshm_build_options *options);

#endif
