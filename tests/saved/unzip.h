/* Large fixtures are kept compressed. */
#ifndef PATHSHM_TESTS_UNZIP_H
#define PATHSHM_TESTS_UNZIP_H

#include "support/caches.h"

#include <stdlib.h>
#include <zlib.h>

static inline contents read_unzipped(const char *path) {
    enum {
        MOST_BYTES = 2 << 20
    };

    char *data = malloc(MOST_BYTES);
    gzFile file = gzopen(path, "rb");
    int bytes = gzread(file, data, MOST_BYTES);
    ck_assert(gzclose(file) == Z_OK && bytes > 0 && bytes < MOST_BYTES);
    return (contents){data, (size_t)bytes};
}

#endif
