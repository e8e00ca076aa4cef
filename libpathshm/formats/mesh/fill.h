/* What the readers of meshes share: each fills a soup. */
#ifndef PATHSHM_FORMATS_MESH_FILL_H
#define PATHSHM_FORMATS_MESH_FILL_H

#include "build/mesh/soup.h"
#include "formats/text/source.h"

typedef pathshm_status soup_filler(const source *in, soup *mesh);

pathshm_status read_soup(const source *in, soup_filler *fill, pathshm_map **map);

/* The result of a call on the soup, as the fault of a line of the file, or with 0 of the whole. */
static inline pathshm_status soup_placed(const source *in, size_t line, pathshm_status status) {
    return placed(in, line, status == PATHSHM_BAD_ARGUMENT ? PATHSHM_BAD_FILE : status);
}

#endif
