/* Tiled maps in both syntaxes and LDtk projects, with the files that they refer to. */
#include "base/array.h"
#include "fuzz/reader.h"

static const pathshm_read_options choices[] = {
    {0},
    {.wall_layers = "ground", .door_layers = "walls"},
    {.wall_property = "solid", .door_property = "class=door", .cost_property = "cost"},
    {.flags = PATHSHM_READ_FENCES | PATHSHM_READ_TILE_SHAPES, .big_tiles = "picture"},
    {.wall_tiles = "2..3,none",
     .enter_property = "enter",
     .exit_property = "exit",
     .side_property = "solid_*"},
    {.levels = "*", .walls = "1,rock", .doors = "2"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        fuzz_reader(data, bytes, choices[i]);
    return 0;
}
