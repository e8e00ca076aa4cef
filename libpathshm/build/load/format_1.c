/* Such a file is mostly what 0.1 derived from its map: matrices, bounds, reversed lists. Those
 * sections only count toward the checksum. */
#include "build/load/format_1.h"

#include "base/status.h"
#include "build/load/contents.h"

#include <stdlib.h>
#include <string.h>

enum {
    V1_DIRECTED = 1,
    V1_HAS_COORDINATES = 8,
    V1_ALL_FLAGS = 15,
    V1_GRID_UNIT = 816,
    V1_MOST_NODES = 1 << 26,
    V1_MOST_CELLS = 1 << 28,
    V1_MOST_ARCS = 1 << 28,
    V1_KEPT_SECTIONS = 1 << V1_RANKS | 1 << V1_FIRST_ARC_OUT | 1 << V1_ARCS_OUT |
                       1 << V1_COORDINATES | 1 << V1_NAMES | 1 << V1_HOME_REGIONS |
                       1 << V1_HOME_SLOTS | 1 << V1_REGIONS | 1 << V1_STATES
};

typedef struct v1_region {
    uint64_t matrix_at, shape_at;
    uint32_t parent, first_child;
    uint16_t own, boundary, gates;
    uint8_t children, depth;
} v1_region;

_Static_assert(sizeof(v1_header) == 120 && sizeof(v1_region) == 32, "as in the file");

typedef struct v1_reader {
    const saved_file *file;
    saved_contents *contents;
    v1_header header;
    uint64_t offsets[V1_SECTIONS + 1];
    void *sections[V1_SECTIONS];
    pathshm_node *node_at; /* by index */
} v1_reader;

static uint64_t v1_mix(uint64_t state, uint64_t word) {
    uint64_t product = (state ^ word) * 0x9e3779b97f4a7c15;
    return product << 29 | product >> 35;
}

uint64_t v1_checksum(uint64_t seed, const void *data, size_t bytes) {
    uint64_t lanes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (size_t at = 0; at < (bytes / 64 + 1) * 64; at += 8) {
        uint64_t word = 0;
        if (at + 8 <= bytes)
            memcpy(&word, (const char *)data + at, 8);
        else if (at < bytes)
            memcpy(&word, (const char *)data + at, bytes - at);
        lanes[at / 8 % 8] = v1_mix(lanes[at / 8 % 8], word);
    }
    uint64_t sum = v1_mix(seed, bytes);
    for (size_t lane = 0; lane < 8; lane++)
        sum = v1_mix(sum, lanes[lane]);
    return sum;
}

void v1_offsets(const v1_header *header, uint64_t offsets[V1_SECTIONS + 1]) {
    uint64_t nodes = header->nodes, cells = header->cells, arcs = header->arcs;
    uint64_t list = arcs ? 4 * (nodes + 1) : 0, directed = header->flags & V1_DIRECTED;
    uint64_t gaps = header->cheapest_shortcut == UINT32_MAX ? 0 : 4 * cells;
    uint64_t name_table = header->name_bytes ? 4 * nodes : 0;
    const uint64_t bytes[V1_SECTIONS] = {header->width ? (cells + 31) / 32 * 8 : 0,
                                         list,
                                         directed * list,
                                         8 * arcs,
                                         directed * 8 * arcs,
                                         gaps,
                                         gaps,
                                         header->flags & V1_HAS_COORDINATES ? 16 * nodes : 0,
                                         name_table,
                                         name_table,
                                         header->name_bytes,
                                         4 * nodes,
                                         2 * nodes,
                                         32 * (uint64_t)header->regions,
                                         2 * header->shape_words,
                                         4 * nodes,
                                         4 * header->entries};
    offsets[0] = sizeof *header;
    for (size_t part = 0; part < V1_SECTIONS; part++)
        offsets[part + 1] = offsets[part] + bytes[part];
}

static const char *v1_header_fault(const v1_header *header) {
    if (v1_checksum(0, header, offsetof(v1_header, header_checksum)) != header->header_checksum)
        return "its header fails its checksum";
    if (header->queue_size == 0 || header->queue_size > V1_MOST_NODES)
        return "its queue size is impossible";
    if (header->nodes == 0 || header->nodes > V1_MOST_NODES || header->nodes > header->cells ||
        header->cells > V1_MOST_CELLS || header->arcs > V1_MOST_ARCS || header->regions == 0 ||
        header->entries >> 56 || header->shape_words >> 56)
        return "its counts are impossible";
    if (header->width ? header->moves != 4 && header->moves != 8
                      : header->moves || header->nodes != header->cells)
        return "its dimensions do not agree";
    if (header->width ? header->unit != V1_GRID_UNIT : !(header->unit >= 2 && header->unit <= 2e12))
        return "its units are impossible";
    return header->flags & ~(uint32_t)V1_ALL_FLAGS ? "its flags are impossible" : NULL;
}

static pathshm_status read_section(v1_reader *job, v1_section part, uint64_t *sum) {
    uint64_t begin = job->offsets[part], bytes = job->offsets[part + 1] - begin;
    bool kept = V1_KEPT_SECTIONS >> part & 1;
    char *room = job->sections[part] = malloc((kept ? bytes : MIN(bytes, V1_CHUNK)) + 1);
    if (!room)
        return FAIL_MEMORY(job->file->error);
    for (uint64_t at = 0; at < bytes; at += V1_CHUNK) {
        char *chunk = kept ? room + at : room;
        TRY(saved_read(job->file, chunk, MIN(bytes - at, V1_CHUNK), begin + at));
        *sum += v1_checksum(begin + at, chunk, MIN(bytes - at, V1_CHUNK));
    }
    return PATHSHM_OK;
}

static pathshm_status find_nodes(v1_reader *job) {
    const uint32_t *ranks = job->sections[V1_RANKS];
    job->node_at = calloc(job->header.nodes, sizeof *job->node_at);
    if (!job->node_at)
        return FAIL_MEMORY(job->file->error);
    uint32_t count = 0;
    for (pathshm_node node = 0; node < job->header.cells; node++)
        if ((!job->header.width || ranks[(size_t)node / 32 * 2] >> node % 32 & 1) &&
            count++ < job->header.nodes)
            job->node_at[count - 1] = node;
    return count == job->header.nodes
               ? PATHSHM_OK
               : DAMAGED(job->file, "its walls do not agree with its count of nodes");
}

/* A door that is still shut looks like any blocked node, so it becomes an edit too. */
static pathshm_status take_states(const v1_reader *job) {
    const uint32_t *states = job->sections[V1_STATES];
    for (uint32_t index = 0; index < job->header.nodes; index++) {
        uint8_t built_cost = (uint8_t)(states[index] >> 8);
        pathshm_change now = {.kind = PATHSHM_CHANGE_NODE,
                              .node = job->node_at[index],
                              .cost = (uint8_t)states[index],
                              .covers = states[index] >> 16 & 0x7fff,
                              .blocked = (uint8_t)(states[index] >> 31),
                              .sets_block = 1};
        if (!built_cost || !now.cost)
            return DAMAGED(job->file, "a node has no cost");
        job->contents->map->costs[now.node] = built_cost;
        if ((now.cost != built_cost || now.covers || now.blocked) &&
            !ARRAY_PUSH(job->contents->edits, now))
            return FAIL_MEMORY(job->file->error);
    }
    return PATHSHM_OK;
}

static pathshm_status take_arcs(const v1_reader *job) {
    const uint32_t *first = job->sections[V1_FIRST_ARC_OUT];
    const uint32_t(*arcs)[2] = job->sections[V1_ARCS_OUT];
    pathshm_map *map = job->contents->map;
    map->weight_scale = job->header.width ? V1_GRID_UNIT : job->header.unit / 2;
    for (uint32_t index = 0; job->header.arcs && index < job->header.nodes; index++) {
        if (first[index] > first[index + 1] || first[index + 1] > job->header.arcs)
            return DAMAGED(job->file, "its lists of arcs are malformed");
        for (uint32_t at = first[index]; at < first[index + 1]; at++) {
            pathshm_arc arc = {job->node_at[index], arcs[at][0], arcs[at][1] / map->weight_scale};
            TRY(blame_file(job->file, pathshm_map_add_arcs(map, &arc, 1, job->file->error)));
        }
    }
    return PATHSHM_OK;
}

/* The home of each node says where it is own. A slot that two nodes claim leaves another empty,
 * which the builder refuses. */
static pathshm_status take_partition(const v1_reader *job) {
    v1_region *regions = job->sections[V1_REGIONS];
    const uint32_t *homes = job->sections[V1_HOME_REGIONS];
    const uint16_t *slots = job->sections[V1_HOME_SLOTS];
    saved_contents *out = job->contents;
    if (!ARRAY_RESERVE(out->regions, job->header.regions) ||
        !ARRAY_RESERVE(out->own_nodes, job->header.nodes))
        return FAIL_MEMORY(job->file->error);
    uint64_t own_before = 0, children_before = 1;
    for (v1_region *region = regions; region < regions + job->header.regions; region++) {
        if (region->first_child != children_before)
            return DAMAGED(job->file, "its regions do not form a tree");
        out->regions.items[out->regions.count++] = (saved_region){region->own, region->children};
        region->shape_at = own_before; /* borrowed: where its own nodes begin */
        own_before += region->own;
        children_before += region->children;
    }
    out->own_nodes.count = job->header.nodes;
    memset(out->own_nodes.items, 0xff, out->own_nodes.count * sizeof(pathshm_node));
    for (uint32_t index = 0; index < job->header.nodes; index++) {
        if (own_before != job->header.nodes || homes[index] >= job->header.regions ||
            slots[index] >= regions[homes[index]].own)
            return DAMAGED(job->file, "its regions do not agree on their nodes");
        out->own_nodes.items[regions[homes[index]].shape_at + slots[index]] = job->node_at[index];
    }
    return PATHSHM_OK;
}

static pathshm_status take_map(v1_reader *job) {
    const v1_header *header = &job->header;
    const saved_file *file = job->file;
    saved_contents *out = job->contents;
    out->options.moves = header->moves;
    out->options.queue_size = header->queue_size;
    out->open_nodes = header->open_nodes;
    TRY(saved_begin_map(file, header->width, header->height, header->cells, header->first_id,
                        &out->map));
    TRY(find_nodes(job));
    TRY(take_states(job));
    TRY(take_arcs(job));
    if (header->name_bytes)
        TRY(saved_give_names(file, out->map, job->sections[V1_NAMES], header->name_bytes));
    if (header->flags & V1_HAS_COORDINATES)
        TRY(blame_file(
            file, pathshm_map_set_positions(out->map, job->sections[V1_COORDINATES], file->error)));
    return take_partition(job);
}

/* Nothing is allocated until the file's real size bounds it. */
static pathshm_status read_all(v1_reader *job) {
    TRY(saved_read_header(job->file, &job->header, sizeof job->header, 0));
    const char *fault = v1_header_fault(&job->header);
    if (fault)
        return DAMAGED(job->file, fault);
    v1_offsets(&job->header, job->offsets);
    TRY(saved_check_length(job->file, job->offsets[V1_SECTIONS]));
    uint64_t sum = 0;
    for (v1_section part = 0; part < V1_SECTIONS; part++)
        TRY(read_section(job, part, &sum));
    return sum == job->header.body_checksum ? take_map(job)
                                            : DAMAGED(job->file, "it fails its checksum");
}

pathshm_status read_format_1(const saved_file *file, saved_contents *contents) {
    v1_reader job = {.file = file, .contents = contents};
    pathshm_status status = read_all(&job);
    for (size_t part = 0; part < V1_SECTIONS; part++)
        free(job.sections[part]);
    free(job.node_at);
    return status;
}
