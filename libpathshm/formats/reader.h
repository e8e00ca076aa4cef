/* What read.c asks of each format: a test that recognises it, and a reader. */
#ifndef PATHSHM_FORMATS_READER_H
#define PATHSHM_FORMATS_READER_H

#include "build/map.h"
#include "formats/text/source.h"

/* On failure the caller destroys whatever is in `*map`. */
typedef pathshm_status map_reader(const source *in, const pathshm_read_options *options,
                                  pathshm_map **map);

/* May assume that the formats before it in read.c's table have said no. A binary format's test and
 * reader see the file's bytes, and the others decoded text. */
typedef bool format_test(const source *in, const pathshm_read_options *options);

#endif
