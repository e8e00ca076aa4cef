/* Flattens Tiled's groups of layers, and picks the layers of walls and doors. */
#ifndef PATHSHM_FORMATS_TILED_LAYERS_H
#define PATHSHM_FORMATS_TILED_LAYERS_H

#include "formats/grid/layer_names.h"
#include "formats/tiled/properties.h"
#include "formats/tiled/raster.h"

/* A layer of tiles or objects, with what it inherits from its groups. */
typedef struct tiled_layer {
    const json_t *element;
    point offset; /* in pixels on the screen */
    wall_sign sign;
    bool walls, doors;
    bool seems_solid; /* by its name, though the names picked other walls or none */
    traits inherited;
} tiled_layer;

/* Starts as zero; free(all.items) ends it. */
typedef struct layer_list {
    ARRAY(tiled_layer) all; /* from the bottom up */
    name_list paths;        /* for errors */
    bool any_walls;
} layer_list;

/* Applies --wall-layers and --door-layers. With `by_names`, their names pick the walls. */
pathshm_status collect_layers(layer_list *layers, const source *in, const json_t *root,
                              const pathshm_read_options *options, property_reader *properties,
                              bool by_names);

bool has_tiles(const tiled_layer *layer);

#endif
