#include "fuzz/reader.h"

#include "build/map.h"
#include "formats/text/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char divider[] = "--next--\n";
static const uint8_t *unread, *input_end;

static const uint8_t *next_file(size_t *bytes) {
    const uint8_t *start = unread;
    const uint8_t *end = memmem(start, (size_t)(input_end - start), divider, strlen(divider));
    *bytes = (size_t)((end ? end : input_end) - start);
    unread = end ? end + strlen(divider) : input_end;
    return start;
}

/* The linker sends the readers' calls here. */
pathshm_status open_next(source *in, const char *file,
                         pathshm_error *error) __asm__("__wrap_source_open");
pathshm_status open_next_beside(source *in, const source *referrer,
                                const char *file) __asm__("__wrap_source_open_beside");

pathshm_status open_next(source *in, const char *file, pathshm_error *error) {
    (void)file;
    size_t bytes;
    const uint8_t *data = next_file(&bytes);
    return source_copy(in, data, bytes, "input", error);
}

pathshm_status open_next_beside(source *in, const source *referrer, const char *file) {
    return open_next(in, file, referrer->error);
}

static bool is_sound(const pathshm_map *map) {
    bool sound = map->node_limit && (!map->width || map->width * map->height == map->node_limit);
    for (size_t node = 0; node < MIN(map->node_limit, 4096); node++) {
        sound &= map->doors[node] <= 1 && (map->costs[node] || (map->width && !map->doors[node]));
        sound &= !map->positions ||
                 (isfinite(map->positions[3 * node]) && isfinite(map->positions[3 * node + 1]));
    }
    for (size_t i = 0; i < map->arcs.count; i++) {
        pathshm_arc arc = map->arcs.items[i];
        sound &= arc.from < map->node_limit && arc.to < map->node_limit && arc.weight >= 0;
    }
    return sound;
}

void fuzz_reader(const uint8_t *data, size_t bytes, pathshm_read_options options) {
    unread = data;
    input_end = data + bytes;
    options.size = sizeof options;
    pathshm_map *map;
    pathshm_error error = {""};
    pathshm_status status = pathshm_map_read("input", &options, &map, &error);
    bool placed = strncmp(error.message, "input", 5) == 0 && !strchr(error.message, '\n');
    if (status == PATHSHM_OK ? !is_sound(map) : map || status > 0 || !placed)
        abort();
    pathshm_map_destroy(map);
}
