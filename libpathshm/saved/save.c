/* Saving a cache that is in use. The map and its tree never change, and the edits are a list taken
 * at one version, so the file depends on nothing that editors or the repairer do meanwhile. */
#include "base/file.h"
#include "base/status.h"
#include "cache/handle.h"
#include "saved/encode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* It may move the handle on to another map, whose edits these then are. */
static pathshm_status add_edits(pathshm *cache, encoding *out) {
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    for (size_t count = 0; status == PATHSHM_SHORT_BUFFER;) {
        size_t capacity = count + count / 2 + 256;
        pathshm_change *changes = calloc(capacity, sizeof *changes);
        if (!changes)
            return FAIL_MEMORY(&cache->error);
        pathshm_state state;
        status = pathshm_list_edits(cache, changes, capacity, &count, &state);
        if (status == PATHSHM_OK)
            encode_edits(out, changes, count);
        free(changes);
    }
    return status;
}

static void add_cache(const segment *shared, encoding *out) {
    const segment_header *header = &shared->header;
    encode_map(out,
               &(built_map){&shared->map, shared->states, segment_section(shared, SECTION_DOORS),
                            segment_section(shared, SECTION_PROFILES), header->profiles});
    ENCODE(out, SAVED_SETTINGS, saved_settings, header->queue_size, header->graph.open_nodes,
           header->view_bytes_cap);
    const region_tree *tree = &shared->tree;
    for (const tree_region *region = tree->regions; region < tree->regions + tree->facts.regions;
         region++) {
        ENCODE(out, SAVED_REGIONS, saved_region, region->own, region->children);
        for (uint32_t slot = 0; slot < region->own; slot++)
            ENCODE(out, SAVED_OWN_NODES, uint32_t, region_node(tree, region, slot));
    }
}

typedef struct front {
    saved_header header;
    saved_entry table[SAVED_SECTIONS];
} front;

/* Returns the file's size. */
static uint64_t make_front(const encoding *out, front *made) {
    saved_header *header = &made->header;
    uint64_t bytes = sizeof *header;
    *header = (saved_header){.version = SAVED_VERSION};
    memcpy(header->magic, SAVED_MAGIC, sizeof header->magic);
    for (size_t part = 0; part < SAVED_SECTIONS; part++) {
        size_t count = out->sections[part].count;
        if (!count)
            continue;
        saved_entry *entry = &made->table[header->sections++];
        *entry = (saved_entry){.bytes = count,
                               .checksum = saved_checksum(out->sections[part].items, count)};
        memcpy(entry->tag, SAVED_TYPES[part].tag, sizeof entry->tag);
        bytes += sizeof *entry + count;
    }
    header->table_checksum = saved_checksum(made->table, header->sections * sizeof(saved_entry));
    header->header_checksum = saved_checksum(header, offsetof(saved_header, header_checksum));
    return bytes;
}

static pathshm_status write_file(const encoding *out, const char *path, pathshm_error *error) {
    front first;
    uint64_t total = make_front(out, &first);
    uint64_t at = sizeof first.header + first.header.sections * sizeof(saved_entry);
    new_file file;
    TRY(new_file_open(&file, path, total, error));
    int cause = write_at(file.descriptor, &first, at, 0);
    for (size_t part = 0; part < SAVED_SECTIONS && !cause; at += out->sections[part++].count)
        cause = write_at(file.descriptor, out->sections[part].items, out->sections[part].count, at);
    pathshm_status status =
        cause == ENOSPC || cause == EDQUOT
            ? fail_system(error, cause, "%.700s needs %s", path, describe_bytes(total).text)
        : cause ? new_file_fail(&file, cause, error)
                : new_file_commit(&file, error);
    new_file_close(&file);
    return status;
}

/* A damaged cache would give a file that does not load, and might replace one that does. */
static pathshm_status save(pathshm *cache, const char *path, encoding *out) {
    TRY(add_edits(cache, out));
    const segment *shared = cache->shared;
    TRY(segment_verify(shared, &cache->error));
    struct stat info;
    if (stat(path, &info) == 0 && segment_is_file(shared, &info))
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "%.700s is the cache itself", path);
    for (uint32_t index = 0; index < shared->map.facts.node_count; index++)
        if (!state_is_possible(atomic_load_explicit(&shared->states[index], memory_order_relaxed)))
            return FAIL(&cache->error, PATHSHM_DAMAGED,
                        "the cache \"%s\" is damaged: a node has no cost; run check --fix",
                        shared->name.text);
    add_cache(shared, out);
    return out->out_of_memory ? FAIL_MEMORY(&cache->error) : write_file(out, path, &cache->error);
}

pathshm_status pathshm_save(pathshm *cache, const char *file) {
    TRY(handle_enter(cache, file != NULL));
    encoding out = {0};
    pathshm_status status = save(cache, file, &out);
    encoding_free(&out);
    return status;
}
