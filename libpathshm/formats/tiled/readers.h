/* Maps from the Tiled editor, in its two syntaxes. */
#ifndef PATHSHM_FORMATS_TILED_READERS_H
#define PATHSHM_FORMATS_TILED_READERS_H

#include "formats/reader.h"

format_test looks_like_xml, looks_like_json;
map_reader read_tmx, read_tiled_json;

#endif
