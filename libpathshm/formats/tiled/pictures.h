/* Where Tiled draws a tile's picture, and so its collision shapes. Points are pixels from the
 * pivot: the position of a tile object, or the bottom left of a cell. */
#ifndef PATHSHM_FORMATS_TILED_PICTURES_H
#define PATHSHM_FORMATS_TILED_PICTURES_H

#include "formats/tiled/layout.h"
#include "formats/tiled/outline.h"
#include "formats/tiled/tilesets.h"

typedef struct tile_picture {
    const tileset *set;   /* NULL if it could not be read */
    const json_t *shapes; /* or NULL */
    uint32_t flips;
    point natural;      /* its size in the tileset, to which the shapes refer */
    point corner, size; /* of the picture as it is drawn */
    point offset;       /* the part of `corner` that is the tileset's offset */
} tile_picture;

/* `set` is loaded, or NULL. `thing` is the tile object, or NULL for a tile in a layer. */
tile_picture place_picture(const layout *shape, const tileset *set, uint32_t id,
                           const object *thing);

bool is_cell_sized(const layout *shape, const tile_picture *picture);

/* Whether its edges are those of cells. */
bool lies_on_grid(const layout *shape, const tile_picture *picture);

/* The ground that it takes: all under it on an orthogonal map, where it is seen from above. On the
 * others it stands upright, on a tile as wide as itself. */
pathshm_status trace_footprint(const source *in, const layout *shape, const tile_picture *picture,
                               outline *out);

/* One of `shapes`. A point is a mark rather than a shape, and gives no points. */
pathshm_status trace_tile_shape(const layout *shape, const tile_picture *picture, size_t index,
                                outline *out);

#endif
