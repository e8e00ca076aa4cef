/* Tiled maps in both syntaxes, with their tilesets and templates. */
#include "base/array.h"
#include "fuzz/reader.h"

static const pathshm_read_options choices[] = {
    {0},
    {.wall_layers = "ground", .door_layers = "walls"},
    {.wall_property = "solid", .door_property = "class=door", .cost_property = "cost"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        fuzz_reader(data, bytes, choices[i]);
    return 0;
}
