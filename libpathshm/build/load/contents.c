#include "build/load/contents.h"

#include "base/file.h"
#include "base/status.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void saved_contents_free(saved_contents *contents) {
    pathshm_map_destroy(contents->map);
    free(contents->regions.items);
    free(contents->own_nodes.items);
    free(contents->edits.items);
}

void describe_damage(const saved_file *file, const char *fault) {
    describe_error(file->error, "%.700s is damaged: %.300s", file->path, fault);
}

pathshm_status saved_unreadable(const saved_file *file, int cause) {
    fail_system(file->error, cause, "can't read %.700s", file->path);
    return PATHSHM_BAD_FILE;
}

pathshm_status saved_read(const saved_file *file, void *data, size_t bytes, uint64_t offset) {
    int cause = read_at(file->descriptor, data, bytes, offset);
    return cause == ENODATA ? DAMAGED(file, "it was cut off while it was being read")
           : cause          ? saved_unreadable(file, cause)
                            : PATHSHM_OK;
}

pathshm_status saved_read_header(const saved_file *file, void *header, size_t bytes,
                                 uint64_t offset) {
    if (file->bytes < offset + bytes)
        return FAIL(file->error, PATHSHM_DAMAGED, "%.700s is cut off in its header", file->path);
    return saved_read(file, header, bytes, offset);
}

pathshm_status saved_check_length(const saved_file *file, uint64_t bytes) {
    if (file->bytes == bytes)
        return PATHSHM_OK;
    return FAIL(file->error, PATHSHM_DAMAGED,
                "%.700s is %s: it has %llu bytes, and should have %llu", file->path,
                file->bytes < bytes ? "cut off" : "too long", (unsigned long long)file->bytes,
                (unsigned long long)bytes);
}

pathshm_status blame_file(const saved_file *file, pathshm_status status) {
    if (status != PATHSHM_BAD_ARGUMENT && status != PATHSHM_BAD_NODE &&
        status != PATHSHM_TOO_LARGE && status != PATHSHM_DAMAGED && status != PATHSHM_EXISTS)
        return status;
    pathshm_error complaint = file->error ? *file->error : (pathshm_error){""};
    return DAMAGED(file, complaint.message);
}

pathshm_status saved_begin_map(const saved_file *file, uint32_t width, uint32_t height,
                               uint32_t node_limit, uint32_t first_id, pathshm_map **map) {
    if (width ? (uint64_t)width * height != node_limit : height != 0)
        return DAMAGED(file, "its dimensions do not agree");
    if (!width)
        return blame_file(file, pathshm_map_graph(node_limit, first_id, map, file->error));
    TRY(blame_file(file, pathshm_map_grid(width, height, NULL, map, file->error)));
    memset((*map)->costs, 0, node_limit);
    return PATHSHM_OK;
}

pathshm_status saved_give_names(const saved_file *file, pathshm_map *map, const char *text,
                                uint64_t bytes) {
    const char **names = calloc(map->node_limit, sizeof *names), *end = text + bytes;
    if (!names)
        return FAIL_MEMORY(file->error);
    uint32_t count = 0;
    for (const char *nul; count < map->node_limit && (nul = memchr(text, 0, (size_t)(end - text)));
         text = nul + 1)
        names[count++] = text;
    pathshm_status status = count < map->node_limit || text != end
                                ? DAMAGED(file, "its names are malformed")
                                : blame_file(file, pathshm_map_set_names(map, names, file->error));
    free(names);
    return status;
}
