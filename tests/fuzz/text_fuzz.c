/* Recognition by content; Moving AI, text and CSV grids; links. */
#include "base/array.h"
#include "fuzz/reader.h"

static const pathshm_read_options choices[] = {
    {0},
    {.walls = "#,1,5..7", .links = "links"},
    {.format = "csv", .flags = PATHSHM_READ_COSTS},
    {.format = "text", .walls = "not:.,blank", .doors = "+"},
    {.format = "text", .flags = PATHSHM_READ_BARE},
    {.format = "csv", .flags = PATHSHM_READ_BARE, .walls = "0"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        fuzz_reader(data, bytes, choices[i]);
    return 0;
}
