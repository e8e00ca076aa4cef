/* Tilesets and object templates. A file of its own is opened once, when it is first wanted. */
#ifndef PATHSHM_FORMATS_TILED_TILESETS_H
#define PATHSHM_FORMATS_TILED_TILESETS_H

#include "formats/tiled/document.h"
#include "formats/tiled/properties.h"
#include "formats/tiled/raster.h"

/* What a tileset says of one tile. */
typedef struct tile_entry {
    int64_t id;
    traits own;
    point size;           /* of its picture; 0 if that is the tileset's */
    const json_t *shapes; /* the objects of its collision shape, or NULL */
} tile_entry;

typedef struct tileset {
    const source *home; /* the file that has `reference` */
    const json_t *reference;
    int64_t first_id;
    tiled_document external;
    bool tried;
    /* The rest is set once it is loaded. */
    const json_t *content;
    point tile_size, offset;
    bool has_shapes;
    ARRAY(tile_entry) tiles; /* by id */
} tileset;

typedef struct object_template {
    tiled_document document;
    const json_t *object;
    tileset tiles;
} object_template;

/* Starts as zero, apart from the first two fields. */
typedef struct tile_library {
    const source *in;
    property_reader *properties;
    ARRAY(tileset) sets; /* by first id */
    dictionary template_files;
    ARRAY(object_template *) templates; /* one for each of those */
} tile_library;

pathshm_status collect_tilesets(tile_library *library, const json_t *root);
void free_tile_library(tile_library *library);

/* The tileset that holds the tile, or NULL. */
tileset *find_tileset(const tile_library *library, int64_t id);

/* Loads the tileset. The first is for one that the map can be read without. */
bool try_tileset(tile_library *library, tileset *set);
pathshm_status need_tileset(tile_library *library, tileset *set);

/* The file in which a loaded tileset is written. */
const source *tileset_file(const tileset *set);

/* `set` is loaded. NULL if it says nothing of the tile. */
const tile_entry *find_tile(const tileset *set, int64_t id);

/* `file` must last as long as the library. */
pathshm_status load_template(tile_library *library, const char *file, object_template **found);

#endif
