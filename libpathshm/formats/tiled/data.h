/* Tile data: an array, CSV, or base64 that may be compressed with gzip, zlib or zstd. */
#ifndef PATHSHM_FORMATS_TILED_DATA_H
#define PATHSHM_FORMATS_TILED_DATA_H

#include "formats/text/element.h"

#define TILE_ID_MASK 0x0fffffffu
#define FLIPPED_ACROSS 0x80000000u
#define FLIPPED_DOWN 0x40000000u
#define FLIPPED_DIAGONALLY 0x20000000u /* on hexagons, turned by 60 degrees */
#define TURNED_120 0x10000000u         /* only on hexagons */

/* A finite layer's tiles, or one chunk of an infinite layer's. */
typedef struct tile_block {
    const json_t *layer, *element;
    int64_t x, y, width, height;
} tile_block;

/* Gets each tile that is not empty, with its flip bits. */
typedef pathshm_status tile_visitor(void *context, int64_t x, int64_t y, uint32_t id);

/* Decodes as it goes, so it takes little memory whatever the data claims. */
pathshm_status visit_tiles(const source *in, const tile_block *block, tile_visitor *visit,
                           void *context);

#endif
