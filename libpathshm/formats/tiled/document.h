/* Tiled's maps, tilesets and templates as trees in the shape of its JSON format. XML is converted
 * to that shape, with its numbers left as strings, so that one reader serves both. */
#ifndef PATHSHM_FORMATS_TILED_DOCUMENT_H
#define PATHSHM_FORMATS_TILED_DOCUMENT_H

#include "formats/text/text.h"

#include <jansson.h>

/* Both take decoded text. json_decref(*root) is due whatever the result. */
pathshm_status parse_tiled_xml(const source *in, json_t **root);
pathshm_status parse_tiled_json(const source *in, json_t **root);

/* A tileset or template in a file of its own, in either syntax. */
typedef struct tiled_document {
    source file;
    json_t *root;
} tiled_document;

/* tiled_document_close() is due whatever the result. */
pathshm_status tiled_document_open(tiled_document *document, const source *referrer,
                                   const char *file, const char *kind);
void tiled_document_close(tiled_document *document);

#define LINE_KEY "#line"

/* 0 in JSON, whose parser keeps no lines. */
size_t line_in(const json_t *element);

/* "" if there is no such string. */
const char *get_text(const json_t *element, const char *key);

/* A finite number, or a string that is one. */
bool as_number(const json_t *value, double *number);

/* These two leave `*number` alone if the key is missing. */
pathshm_status get_number(const source *in, const json_t *element, const char *key, double *number);
pathshm_status get_whole(const source *in, const json_t *element, const char *key, int64_t least,
                         int64_t *number);

/* ---- Tile data ---- */

#define TILE_ID_MASK 0x0fffffffu /* the other bits flip and rotate */

/* A finite layer's tiles, or one chunk of an infinite layer's. */
typedef struct tile_block {
    const json_t *layer, *element;
    int64_t x, y, width, height;
} tile_block;

/* Gets each tile that is not empty, without its flip bits. */
typedef pathshm_status tile_visitor(void *context, int64_t x, int64_t y, uint32_t id);

/* Decodes as it goes, so it takes little memory whatever the data claims. */
pathshm_status visit_tiles(const source *in, const tile_block *block, tile_visitor *visit,
                           void *context);

#endif
