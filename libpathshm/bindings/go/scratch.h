/* What a handle's calls take and give by pointer. It is in C's memory, so that nothing of it
 * escapes to Go's heap, and it may hold pointers. */
#include <pathshm_live.h>
#include <pathshm_mesh.h>
#include <pathshm_pairs.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct scratch {
    pathshm_options options;
    char profile[PATHSHM_LABEL_MAX], named_view[PATHSHM_LABEL_MAX], batch_view[PATHSHM_LABEL_MAX];
    pathshm_node *avoid;
    size_t avoid_room;
    double from[3], to[3];
    pathshm_info info;
    pathshm_result result;
    pathshm_hit hit;
    pathshm_node node;
    double cost;
    size_t count;
    uint64_t stamp;
} scratch;

static inline void write_line(const char *name, void *lines) {
    fprintf(lines, "%s\n", name);
}

/* The cache's named views, or without one the machine's caches, in lines that the caller frees. */
static inline pathshm_status list_names(pathshm *cache, char **names, pathshm_error *error) {
    size_t bytes;
    FILE *lines = open_memstream(names, &bytes);
    if (!lines)
        return PATHSHM_NO_MEMORY;
    pathshm_status status = cache ? pathshm_named_view_list(cache, write_line, lines)
                                  : pathshm_list(write_line, lines, error);
    return fclose(lines) == 0 ? status : PATHSHM_NO_MEMORY;
}
