/* Tiled's maps, tilesets and templates as trees in the shape of its JSON format. XML is converted
 * to that shape, with its numbers left as strings, so that one reader serves both. */
#ifndef PATHSHM_FORMATS_TILED_DOCUMENT_H
#define PATHSHM_FORMATS_TILED_DOCUMENT_H

#include "formats/text/element.h"

/* A tileset or template in a file of its own, in either syntax. */
typedef struct tiled_document {
    source file;
    json_t *root;
} tiled_document;

/* tiled_document_close() is due whatever the result. */
pathshm_status tiled_document_open(tiled_document *document, const source *referrer,
                                   const char *file, const char *kind);
void tiled_document_close(tiled_document *document);

#endif
