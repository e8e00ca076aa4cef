/* PNG pictures. */
#include "base/array.h"
#include "fuzz/reader.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Otherwise nearly every mutation would end at its chunk's checksum. */
static void mend_checksums(uint8_t *file, size_t bytes) {
    for (size_t at = 8, length; at + 12 <= bytes; at += length + 12) {
        length = png_get_uint_32(file + at);
        if (length > bytes - at - 12)
            return;
        png_save_uint_32(file + at + 8 + length, crc32(0, file + at + 4, length + 4));
    }
}

static const pathshm_read_options choices[] = {
    {.format = "png"},
    {.format = "png", .flags = PATHSHM_READ_COSTS, .walls = "transparent,0..9", .doors = "#ff0000"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    uint8_t *copy = malloc(bytes + 1);
    if (!copy)
        return 0;
    mend_checksums(memcpy(copy, data, bytes), bytes);
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        fuzz_reader(copy, bytes, choices[i]);
    free(copy);
    return 0;
}
