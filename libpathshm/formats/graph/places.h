/* Files of a graph's coordinates. */
#ifndef PATHSHM_FORMATS_GRAPH_PLACES_H
#define PATHSHM_FORMATS_GRAPH_PLACES_H

#include "formats/graph/nodes.h"

/* Reads `places_file`, which is open: a DIMACS .co file, or a table. */
pathshm_status node_set_read_places(node_set *nodes);

#endif
