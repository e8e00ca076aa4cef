/* The one place that knows about encodings and line ends. */
#ifndef PATHSHM_FORMATS_TEXT_ENCODING_H
#define PATHSHM_FORMATS_TEXT_ENCODING_H

#include "formats/text/source.h"

/* Makes the data UTF-8 with '\n' after each line, and no byte-order mark. */
pathshm_status source_decode(source *in);

#endif
