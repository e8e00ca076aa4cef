/* Calls that are declared and not built yet. */
#include <pathshm.h>

pathshm_memory *pathshm_memory_create(size_t trips) {
    (void)trips;
    return NULL;
}

void pathshm_memory_destroy(pathshm_memory *memory) {
    (void)memory;
}
