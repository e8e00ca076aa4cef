/* One reader for each format. On failure the caller destroys whatever is in `*map`. */
#ifndef PATHSHM_FORMATS_READER_H
#define PATHSHM_FORMATS_READER_H

#include "build/map.h"
#include "formats/text/source.h"

typedef pathshm_status map_reader(const source *in, const pathshm_read_options *options,
                                  pathshm_map **map);

map_reader read_movingai, read_dimacs, read_drawing, read_csv_grid, read_edges, read_png, read_tmx,
    read_tiled_json;

/* Adds the links in an edge list to a grid. */
pathshm_status read_links(const char *file, pathshm_map *map, pathshm_error *error);

/* Each may assume that those before it have said no. All but the first see decoded text. */
typedef bool format_test(const source *in, const pathshm_read_options *options);

format_test looks_like_png, looks_like_xml, looks_like_json, looks_like_movingai, looks_like_dimacs,
    looks_like_edges, looks_like_csv_grid, looks_like_drawing;

/* How many lines at the top of a file may be titles and headers. */
#define HEADER_LINES 30

#define SAMPLE_ROWS 200 /* enough to recognise a format */

#endif
