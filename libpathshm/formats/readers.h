/* One reader for each format. On failure the caller destroys whatever is in `*map`. */
#ifndef PATHSHM_FORMATS_READERS_H
#define PATHSHM_FORMATS_READERS_H

#include "builder/map.h"
#include "formats/source.h"

typedef pathshm_status map_reader(const source *in, const pathshm_read_options *options,
                                  pathshm_map **map);

map_reader read_movingai, read_dimacs;

/* How many lines at the top of a file are searched for a header. */
#define HEADER_LINES 30

bool looks_like_movingai(const source *in);
bool looks_like_dimacs(const source *in);

#endif
