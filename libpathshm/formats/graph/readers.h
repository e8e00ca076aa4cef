/* The formats that list arcs. */
#ifndef PATHSHM_FORMATS_GRAPH_READERS_H
#define PATHSHM_FORMATS_GRAPH_READERS_H

#include "formats/reader.h"

format_test looks_like_dimacs, looks_like_edges;
map_reader read_dimacs, read_edges;

/* Applies the files `links` and `closed` of the options to the map that `level` gave. */
pathshm_status read_additions(const source *level, const pathshm_read_options *options,
                              pathshm_map *map);

#endif
