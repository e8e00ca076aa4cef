/* The rows above an edge list that has no header that we know. One of them may be a title, a header
 * in other words, or the first edge with a slip in it. */
#ifndef PATHSHM_FORMATS_GRAPH_EDGE_TITLES_H
#define PATHSHM_FORMATS_GRAPH_EDGE_TITLES_H

#include "formats/graph/edge_list.h"

/* Whether one of the row's first `fields` fields is an end of an edge further down. */
bool is_node_below(const table *rows, const table_row *row, size_t fields);

/* Sets list->first. `*title` is the last row that was passed over and is no remark, or NULL. */
pathshm_status skip_titles(edge_list *list, const table_row *last, const table_row **title);

#endif
