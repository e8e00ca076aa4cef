/* Reading saved format 2: see saved/format.h. */
#include "base/status.h"
#include "build/load/contents.h"
#include "build/mesh/validate.h"
#include "build/weights.h"
#include "map/mesh/mesh.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const saved_file *file;
    saved_contents *out;
    void *records[SAVED_SECTIONS];
    uint64_t counts[SAVED_SECTIONS];
} reader;

/* Runs the next statement for each of a section's records. */
#define FOR_EACH_RECORD(type, record, job, section)                                             \
    for (const type *(record) = (job)->records[section];                                        \
         (record) && (record) < (const type *)(job)->records[section] + (job)->counts[section]; \
         (record)++)

/* The status of a call that is given the file's data. */
#define TRY_GIVING(job, call, ...) \
    TRY(blame_file((job)->file, call(__VA_ARGS__, (job)->file->error)))

static pathshm_status malformed(const reader *job, saved_section section) {
    char fault[48];
    snprintf(fault, sizeof fault, "its section \"%s\" is malformed", SAVED_TYPES[section].tag);
    return DAMAGED(job->file, fault);
}

static pathshm_status read_section(reader *job, const saved_entry *entry, uint64_t offset) {
    saved_section section = 0;
    while (section < SAVED_SECTIONS &&
           memcmp(SAVED_TYPES[section].tag, entry->tag, sizeof entry->tag) != 0)
        section++;
    if (section == SAVED_SECTIONS && entry->flags & SAVED_OPTIONAL)
        return PATHSHM_OK;
    if (section == SAVED_SECTIONS)
        return FAIL(job->file->error, PATHSHM_DAMAGED,
                    "%.700s has a section that pathshm " PATHSHM_VERSION
                    " does not know; load it with the release that saved it",
                    job->file->path);
    if (job->records[section] || !entry->bytes || entry->bytes % SAVED_TYPES[section].record_bytes)
        return malformed(job, section);
    job->counts[section] = entry->bytes / SAVED_TYPES[section].record_bytes;
    job->records[section] = malloc(entry->bytes);
    if (!job->records[section])
        return FAIL_MEMORY(job->file->error);
    TRY(saved_read(job->file, job->records[section], entry->bytes, offset));
    return saved_checksum(job->records[section], entry->bytes) == entry->checksum
               ? PATHSHM_OK
               : DAMAGED(job->file, "it fails its checksum");
}

/* Nothing is allocated until the file's real size bounds it. */
static pathshm_status read_sections(reader *job) {
    const saved_file *file = job->file;
    saved_header header;
    saved_entry table[SAVED_MOST_SECTIONS];
    TRY(saved_read_header(file, &header, sizeof header, 0));
    if (saved_checksum(&header, offsetof(saved_header, header_checksum)) != header.header_checksum)
        return DAMAGED(file, "its header fails its checksum");
    if (header.sections > SAVED_MOST_SECTIONS)
        return DAMAGED(file, "its counts are impossible");
    size_t table_bytes = header.sections * sizeof *table;
    TRY(saved_read_header(file, table, table_bytes, sizeof header));
    if (saved_checksum(table, table_bytes) != header.table_checksum)
        return DAMAGED(file, "its table of sections fails its checksum");
    uint64_t at = sizeof header + table_bytes, end = at;
    for (uint32_t i = 0; i < header.sections; end += table[i++].bytes)
        if (table[i].bytes >> 48)
            return DAMAGED(file, "its counts are impossible");
    TRY(saved_check_length(file, end));
    for (uint32_t i = 0; i < header.sections; at += table[i++].bytes)
        TRY(read_section(job, &table[i], at));
    return PATHSHM_OK;
}

static pathshm_status require_count(const reader *job, saved_section section, uint64_t count) {
    return job->counts[section] == count ? PATHSHM_OK : malformed(job, section);
}

static pathshm_status take_costs(const reader *job) {
    pathshm_map *map = job->out->map;
    const uint32_t *cells = job->records[SAVED_CELLS];
    const uint8_t *costs = job->records[SAVED_COSTS];
    uint64_t index = 0;
    for (pathshm_node node = 0; node < map->node_limit; node++) {
        if (cells && !(cells[node / 32] >> node % 32 & 1))
            continue;
        if (index == job->counts[SAVED_COSTS] || !costs[index])
            return malformed(job, SAVED_COSTS);
        map->costs[node] = costs[index++];
    }
    return require_count(job, SAVED_COSTS, index);
}

static pathshm_status take_nodes(const reader *job, const saved_map *given) {
    TRY(require_count(job, SAVED_CELLS, given->width ? (given->node_limit + 31ull) / 32 : 0));
    TRY(require_count(job, SAVED_RULES, given->width != 0));
    if (!given->width)
        TRY(require_count(job, SAVED_COSTS, given->node_limit));
    TRY(saved_begin_map(job->file, given->width, given->height, given->node_limit, given->first_id,
                        &job->out->map));
    TRY(take_costs(job));
    FOR_EACH_RECORD(uint32_t, door, job, SAVED_DOORS) {
        TRY_GIVING(job, pathshm_map_set_door, job->out->map, *door);
    }
    return PATHSHM_OK;
}

static pathshm_status take_arcs(const reader *job, double scale) {
    pathshm_map *map = job->out->map;
    double least = job->counts[SAVED_MESH] ? LEAST_MESH_UNIT / 2 : 1;
    if (!(scale >= least && scale <= MOST_WEIGHT_SCALE))
        return DAMAGED(job->file, "its units are impossible");
    map->weight_scale = scale;
    map->scale_is_final = true;
    FOR_EACH_RECORD(saved_arc, arc, job, SAVED_ARCS) {
        double weight = (double)(arc->weight & ~SAVED_STARTS_CLOSED) / scale;
        TRY_GIVING(job, pathshm_map_add_arcs, map, &(pathshm_arc){arc->from, arc->to, weight}, 1);
        if (arc->weight & SAVED_STARTS_CLOSED)
            TRY_GIVING(job, pathshm_map_close_step, map, arc->from, arc->to);
    }
    FOR_EACH_RECORD(saved_fence, fence, job, SAVED_FENCES) {
        TRY_GIVING(job, pathshm_map_close_step, map, fence->from, fence->to);
    }
    return PATHSHM_OK;
}

static pathshm_status take_labels(const reader *job, bool has_heights) {
    pathshm_map *map = job->out->map;
    FOR_EACH_RECORD(saved_frame, given, job, SAVED_FRAME) {
        pathshm_frame frame = {
            given->origin_x, given->origin_y, given->tile_width, given->tile_height, {0}};
        TRY_GIVING(job, pathshm_map_set_frame, map, &frame);
    }
    if (job->counts[SAVED_POSITIONS]) {
        TRY(require_count(job, SAVED_POSITIONS, map->node_limit));
        TRY_GIVING(job, pathshm_map_set_positions_3d, map, job->records[SAVED_POSITIONS]);
        map->heights = has_heights;
    }
    return job->counts[SAVED_NAMES] ? saved_give_names(job->file, map, job->records[SAVED_NAMES],
                                                       job->counts[SAVED_NAMES])
                                    : PATHSHM_OK;
}

static pathshm_status take_options(const reader *job) {
    pathshm_build_options *options = &job->out->options;
    FOR_EACH_RECORD(saved_rules, rules, job, SAVED_RULES) {
        options->moves = rules->moves;
        options->corners = rules->corners;
        options->hex = rules->hex;
        options->diagonal = rules->diagonal;
    }
    if (job->counts[SAVED_PROFILES] > PATHSHM_MAX_PROFILES)
        return malformed(job, SAVED_PROFILES);
    options->profiles = job->out->profiles;
    FOR_EACH_RECORD(saved_profile, given, job, SAVED_PROFILES) {
        pathshm_profile *profile = &job->out->profiles[options->profile_count++];
        profile->unit_size = given->unit_size;
        profile->flags = given->flags;
        memcpy(profile->name, given->name, sizeof given->name);
        memcpy(profile->costs, given->costs, sizeof given->costs);
    }
    TRY(require_count(job, SAVED_SETTINGS, 1));
    const saved_settings *settings = job->records[SAVED_SETTINGS];
    options->queue_size = settings->queue_size;
    options->view_bytes_cap = settings->view_bytes_cap;
    job->out->open_nodes = settings->open_nodes;
    return PATHSHM_OK;
}

static pathshm_status take_edits(const reader *job) {
    const saved_view *names = job->records[SAVED_VIEWS];
    uint64_t views = 0;
    FOR_EACH_RECORD(saved_edit, edit, job, SAVED_EDITS) {
        pathshm_change next = {.kind = edit->kind,
                               .node = edit->node,
                               .to = edit->to,
                               .covers = edit->covers,
                               .cost = edit->cost,
                               .blocked = edit->blocked,
                               .sets_block = edit->sets_block,
                               .fences = edit->fences,
                               .weight = edit->weight};
        views += edit->kind == PATHSHM_CHANGE_VIEW;
        if (views > job->counts[SAVED_VIEWS])
            break;
        if (views)
            memcpy(next.named_view, names[views - 1].name, sizeof names->name);
        if (!ARRAY_PUSH(job->out->edits, next))
            return FAIL_MEMORY(job->file->error);
    }
    return require_count(job, SAVED_VIEWS, views);
}

static pathshm_status take_mesh(reader *job) {
    pathshm_map *map = job->out->map;
    map->mesh = job->records[SAVED_MESH];
    map->mesh_bytes = job->counts[SAVED_MESH];
    job->records[SAVED_MESH] = NULL;
    if (!map->mesh)
        return PATHSHM_OK;
    if (map->width || map->mesh_bytes < sizeof(navmesh))
        return malformed(job, SAVED_MESH);
    map->first_vertex = mesh_face_count(map->mesh);
    const char *fault = mesh_fault(map->mesh, map->mesh_bytes, map->first_vertex, map->node_limit);
    return fault ? blame_file(job->file,
                              FAIL(job->file->error, PATHSHM_DAMAGED, "its mesh has %s", fault))
                 : PATHSHM_OK;
}

static void take_partition(reader *job) {
    saved_contents *out = job->out;
    out->regions.items = job->records[SAVED_REGIONS];
    out->regions.count = job->counts[SAVED_REGIONS];
    out->own_nodes.items = job->records[SAVED_OWN_NODES];
    out->own_nodes.count = job->counts[SAVED_OWN_NODES];
    job->records[SAVED_REGIONS] = job->records[SAVED_OWN_NODES] = NULL;
}

static pathshm_status read_all(reader *job) {
    TRY(read_sections(job));
    TRY(require_count(job, SAVED_MAP, 1));
    const saved_map *given = job->records[SAVED_MAP];
    if (given->flags & ~(uint64_t)(SAVED_DIRECTED | SAVED_HEIGHTS))
        return DAMAGED(job->file, "its flags are impossible");
    job->out->options.flags = given->flags & SAVED_DIRECTED ? PATHSHM_BUILD_ONE_WAY : 0;
    TRY(take_nodes(job, given));
    TRY(take_arcs(job, given->weight_scale));
    TRY(take_labels(job, given->flags & SAVED_HEIGHTS));
    TRY(take_mesh(job));
    TRY(take_options(job));
    take_partition(job);
    return take_edits(job);
}

pathshm_status read_format_2(const saved_file *file, saved_contents *contents) {
    reader job = {.file = file, .out = contents};
    pathshm_status status = read_all(&job);
    for (size_t section = 0; section < SAVED_SECTIONS; section++)
        free(job.records[section]);
    return status;
}
