/* Converts TMX, TSX and TX files to the shape of Tiled's JSON. */
#ifndef PATHSHM_FORMATS_TILED_XML_H
#define PATHSHM_FORMATS_TILED_XML_H

#include "formats/text/element.h"

/* Takes decoded text. json_decref(*root) is due whatever the result. */
pathshm_status parse_tiled_xml(const source *in, json_t **root);

#endif
