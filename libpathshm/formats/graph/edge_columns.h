/* Finds the columns of an edge list, with or without a header. */
#ifndef PATHSHM_FORMATS_GRAPH_EDGE_COLUMNS_H
#define PATHSHM_FORMATS_GRAPH_EDGE_COLUMNS_H

#include "formats/graph/edge_list.h"

/* Finds the columns. `weight_column` is as in the options. edge_list_free() is due whatever the
 * result. */
pathshm_status edge_list_open(edge_list *list, const source *in, const char *weight_column,
                              bool of_cells);
void edge_list_free(edge_list *list);

#endif
