/* DIMACS graphs and edge lists, with and without coordinates. */
#include "base/array.h"
#include "fuzz/reader.h"

static const pathshm_read_options choices[] = {
    {.format = "dimacs"},
    {.format = "edges"},
    {.coordinates = "coordinates"},
    {.flags = PATHSHM_READ_DIRECTED, .weight_column = "km", .closed = "closed"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        fuzz_reader(data, bytes, choices[i]);
    return 0;
}
