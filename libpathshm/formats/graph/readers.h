/* The formats that list arcs. */
#ifndef PATHSHM_FORMATS_GRAPH_READERS_H
#define PATHSHM_FORMATS_GRAPH_READERS_H

#include "formats/reader.h"

format_test looks_like_dimacs, looks_like_edges;
map_reader read_dimacs, read_edges;

/* Adds the links in the edge list that the options name to a grid. */
pathshm_status read_links(const source *grid, const pathshm_read_options *options,
                          pathshm_map *map);

#endif
