/* Spellings of a node's name that look alike. Two are one name if they differ only in padding, in
 * kinds of space, in invisible characters, or in how Unicode composes their accents. */
#ifndef PATHSHM_FORMATS_GRAPH_SPELLING_H
#define PATHSHM_FORMATS_GRAPH_SPELLING_H

#include "formats/text/text.h"

bool is_ascii(span text);

/* What all spellings of the name have in common, for the caller to free. NULL if memory ran out. */
char *plain_spelling(span name);

#endif
