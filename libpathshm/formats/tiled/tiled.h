/* What the parts of the Tiled reader share. */
#ifndef PATHSHM_FORMATS_TILED_TILED_H
#define PATHSHM_FORMATS_TILED_TILED_H

#include "build/map.h"
#include "formats/text/dictionary.h"
#include "formats/tiled/data.h"
#include "formats/tiled/document.h"
#include "formats/tiled/raster.h"

typedef enum trait {
    WALL,
    DOOR,
    COST,
    TRAITS
} trait;

/* What the properties of a layer, tile or object say about the cells under it. */
typedef struct traits {
    uint8_t value[TRAITS];
    bool stated[TRAITS];
} traits;

typedef struct tile_traits {
    int64_t id;
    traits own;
} tile_traits;

typedef struct tileset {
    const source *home; /* the file that has `reference` */
    const json_t *reference;
    int64_t first_id;
    tiled_document external;
    const json_t *content; /* NULL until it is needed */
    bool unreadable;
    ARRAY(tile_traits) tiles; /* by id */
} tileset;

typedef struct object_template {
    tiled_document document;
    const json_t *object;
    tileset tiles;
} object_template;

/* A layer of tiles or objects, with what it inherits from its groups. */
typedef struct tiled_layer {
    const json_t *element;
    point offset; /* in pixels on the screen */
    bool walls, doors;
    traits inherited;
} tiled_layer;

typedef struct tiled_map {
    const source *in;
    const pathshm_read_options *options;
    const json_t *root;
    bool isometric;
    point tile_size;
    ARRAY(tiled_layer) layers; /* from the bottom up */
    ARRAY(tileset) tilesets;   /* by first id */
    dictionary template_files;
    ARRAY(object_template *) templates; /* one for each of those */
    const char *properties[TRAITS];     /* as the options give them, or NULL */
    bool property_seen[TRAITS];
    dictionary property_names; /* every one that was met, for the error */
    int64_t left, top;         /* Tiled's coordinates of the cell 0,0 */
    pathshm_map *map;
    uint64_t work;
} tiled_map;

/* ---- tiled_layers.c ---- */

/* Fills `layers`, and applies --wall-layers and --door-layers. */
pathshm_status collect_layers(tiled_map *tiled);

/* A distance on the screen, in cells. */
point screen_to_cells(const tiled_map *tiled, point pixels);

/* ---- tiled_properties.c ---- */

bool needs_properties(const tiled_map *tiled);

/* Adds what the element's properties say, over what `found` has. */
pathshm_status read_traits(tiled_map *tiled, const source *in, const json_t *element,
                           traits *found);
pathshm_status read_property_list(tiled_map *tiled, const source *in, const json_t *list,
                                  traits *found);

void override_traits(traits *general, const traits *specific);

/* A property that nothing has is probably misspelt. */
pathshm_status check_properties_seen(tiled_map *tiled);

/* ---- tiled_tilesets.c ---- */

pathshm_status collect_tilesets(tiled_map *tiled);

/* The tileset that holds the tile, or NULL. */
tileset *find_tileset(const tiled_map *tiled, int64_t id);

pathshm_status load_tileset(tiled_map *tiled, tileset *set);

/* Adds what the tile's properties say. `set` may be NULL. */
pathshm_status add_tile_traits(tiled_map *tiled, tileset *set, int64_t id, traits *found);

/* `file` must last as long as `tiled`. */
pathshm_status load_template(tiled_map *tiled, const char *file, object_template **found);

void free_tilesets_and_templates(tiled_map *tiled);

/* ---- tiled_objects.c ---- */

pathshm_status paint_objects(tiled_map *tiled, const tiled_layer *layer);

/* ---- tiled.c ---- */

/* Gives a cell the traits of something in the layer. */
void paint_cell(pathshm_map *map, size_t cell, const tiled_layer *layer, const traits *found);

#endif
