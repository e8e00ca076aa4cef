/* An edge list's columns whose headings we don't know, but whose values look like directions or
 * weights. None of those is passed over in silence. */
#ifndef PATHSHM_FORMATS_GRAPH_OTHER_COLUMNS_H
#define PATHSHM_FORMATS_GRAPH_OTHER_COLUMNS_H

#include "formats/graph/edge_list.h"

/* Settles the column DIRECTION, which so far went by its heading alone. */
void find_direction(edge_list *list);

/* Sets `gis_codes`. */
void learn_direction_codes(edge_list *list);

pathshm_status check_other_weights(const edge_list *list, const table_row *last);

/* A number that was mistyped or left out, rather than a word. */
bool is_slip(span field);

#endif
