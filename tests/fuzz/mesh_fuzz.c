/* Navigation meshes. One that is read must pass the check that a saved one gets. */
#include "build/map.h"
#include "build/mesh/validate.h"
#include "fuzz/reader.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    static const char *const formats[] = {"detour", "mmap", "godot", "obj"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        pathshm_read_options options = PATHSHM_READ_OPTIONS_INIT;
        options.format = formats[i];
        pathshm_map *map;
        if (pathshm_map_parse(data, bytes, "input", &options, &map, NULL) != PATHSHM_OK)
            fuzz_reader(data, bytes, options);
        else if (mesh_fault(map->mesh, map->mesh_bytes, map->first_vertex, map->node_limit))
            abort();
        pathshm_map_destroy(map);
    }
    return 0;
}
