#include "recipe.h"

#include "records.h"

#include <stdarg.h>
#include <stdlib.h>

typedef struct owned_block {
    struct owned_block *next;
    max_align_t data[];
} owned_block;

// clang-format off
#define READ(member) FIELD_AS(#member, TEXT, recipe, read.member, 0, NULL)
#define BUILD(kind, member, words) FIELD_AS(#member, kind, recipe, build.member, 0, words)
static const field fields[] = {
    FIELD(TEXT, recipe, name), FIELD(TEXT, recipe, file), FIELD(BYTES, recipe, data),
    FIELD(BYTES, recipe, cells), FIELD(COUNT, recipe, width), FIELD(NUMBERS, recipe, closed_steps),
    FIELD(NUMBERS, recipe, vertices), FIELD(NUMBERS, recipe, indices),
    FIELD(NUMBERS, recipe, sizes), FIELD(NUMBERS, recipe, polygon_areas),
    FIELD(NUMBERS, recipe, off_mesh_links), FIELD(REAL, recipe, climb), FIELD(TEXT, recipe, areas),
    READ(format), READ(walls), READ(doors), READ(wall_layers), READ(door_layers),
    READ(wall_property), READ(door_property), READ(cost_property), READ(coordinates), READ(links),
    READ(wall_tiles), READ(big_tiles), READ(enter_property), READ(exit_property),
    READ(side_property), READ(levels), READ(weight_column), READ(closed),
    FIELD_BIT("costs", recipe, read.flags, PATHSHM_READ_COSTS),
    FIELD_BIT("bare", recipe, read.flags, PATHSHM_READ_BARE),
    FIELD_BIT("fences", recipe, read.flags, PATHSHM_READ_FENCES),
    FIELD_BIT("tile_shapes", recipe, read.flags, PATHSHM_READ_TILE_SHAPES),
    FIELD_BIT("directed", recipe, read.flags, PATHSHM_READ_DIRECTED),
    FIELD_BIT("replace", recipe, build.flags, PATHSHM_BUILD_REPLACE),
    FIELD_BIT("open_walls", recipe, build.flags, PATHSHM_BUILD_OPEN_WALLS),
    FIELD_BIT("one_way", recipe, build.flags, PATHSHM_BUILD_ONE_WAY),
    FIELD_BIT("keep_edits", recipe, build.flags, PATHSHM_BUILD_KEEP_EDITS),
    BUILD(COUNT, moves, NULL), BUILD(COUNT, region_size, NULL), BUILD(COUNT, threads, NULL),
    BUILD(COUNT, queue_size, NULL), BUILD(COUNT, permissions, NULL), BUILD(COUNT, group, NULL),
    BUILD(WORD, corners, corner_words), BUILD(WORD, hex, hex_words), BUILD(REAL, diagonal, NULL),
    BUILD(COUNT, view_bytes_cap, NULL), FIELD(PROFILE, recipe, profiles), {0}};

// clang-format on

__attribute__((format(printf, 2, 3))) static bool refuse(recipe *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(job->error.message, sizeof job->error.message, format, values);
    va_end(values);
    return false;
}

void recipe_init(recipe *job) {
    *job = (recipe){.read = PATHSHM_READ_OPTIONS_INIT, .build = PATHSHM_BUILD_OPTIONS_INIT};
}

void recipe_free(recipe *job) {
    for (owned_block *block = job->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(job->dropped);
    recipe_init(job);
}

/* Zeroed room, or a copy of `data`, with a NUL after it. */
static void *own(recipe *job, const void *data, size_t bytes) {
    owned_block *block = calloc(1, sizeof *block + bytes + 1);
    if (!block) {
        refuse(job, "there is no memory for a copy of the map");
        return NULL;
    }
    block->next = job->blocks;
    job->blocks = block;
    return data ? memcpy(block->data, data, bytes) : block->data;
}

const field *recipe_field(const char *name) {
    for (const field *which = fields; which->name; which++)
        if (strcmp(which->name, name) == 0)
            return which;
    return NULL;
}

static bool is_whole(recipe *job, const char *what, double number, double limit) {
    return (number >= 0 && number < limit && number == (double)(uint64_t)number) ||
           refuse(job, "%s must be a whole number from 0 to %.0f, and not %.15g", what, limit - 1,
                  number);
}

bool recipe_set_number(recipe *job, const field *which, double number) {
    void *at = (char *)job + which->offset;
    if (which->kind == FIELD_FLAG)
        *(uint32_t *)at = (*(uint32_t *)at & ~which->mask) | (number != 0 ? which->mask : 0);
    else if (which->kind == FIELD_REAL)
        *(double *)at = number;
    else if (!is_whole(job, which->name, number, which->size == 4 ? UINT32_MAX : 0x1p53))
        return false;
    else if (which->size == 4)
        *(uint32_t *)at = (uint32_t)number;
    else
        *(uint64_t *)at = (uint64_t)number;
    return true;
}

static bool add_profile(recipe *job, const char *rules) {
    if (job->build.profile_count == PATHSHM_MAX_PROFILES)
        return refuse(job, "a cache has at most %d profiles", PATHSHM_MAX_PROFILES);
    job->build.profiles = job->profiles;
    return pathshm_profile_parse(rules, &job->profiles[job->build.profile_count++], &job->error) ==
           PATHSHM_OK;
}

bool recipe_set_bytes(recipe *job, const field *which, const void *data, size_t bytes) {
    void *at = (char *)job + which->offset;
    char *copy = own(job, data, bytes);
    if (!copy)
        return false;
    if (which->kind == FIELD_BYTES || which->kind == FIELD_NUMBERS)
        *(span *)at = (span){copy, bytes};
    else if (strlen(copy) != bytes)
        return refuse(job, "%s has a null character in it", which->name);
    else if (which->kind == FIELD_PROFILE)
        return add_profile(job, copy);
    else if (which->kind == FIELD_TEXT)
        *(const char **)at = copy;
    else if (word_index(which->words, copy) < 0)
        return refuse(job, "%s is \"%s\", and not a word such as \"%s\"", which->name, copy,
                      which->words[1]);
    else
        *(uint32_t *)at = word_index(which->words, copy);
    return true;
}

static size_t count_of(span numbers) {
    return numbers.bytes / sizeof(double);
}

static bool comes_in(recipe *job, const char *what, span numbers, size_t group) {
    return count_of(numbers) % group == 0 ||
           refuse(job, "%s must have %zu numbers for each, and has %zu in all", what, group,
                  count_of(numbers));
}

/* `*whole` stays NULL if there are no numbers. */
static bool to_whole(recipe *job, const char *what, span numbers, const uint32_t **whole) {
    uint32_t *copy = numbers.data ? own(job, NULL, count_of(numbers) * sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count_of(numbers); i++) {
        double number = ((const double *)numbers.data)[i];
        if (!is_whole(job, what, number, UINT32_MAX))
            return false;
        copy[i] = (uint32_t)number;
    }
    *whole = copy;
    return copy || !numbers.data;
}

static bool read_areas(recipe *job, pathshm_mesh_arrays *mesh) {
    const double *given = job->polygon_areas.data;
    if (!given)
        return true;
    if (count_of(job->polygon_areas) != mesh->polygon_count)
        return refuse(job, "there are %zu areas for %zu polygons", count_of(job->polygon_areas),
                      mesh->polygon_count);
    uint8_t *areas = own(job, NULL, mesh->polygon_count);
    for (size_t i = 0; areas && i < mesh->polygon_count; i++) {
        if (!is_whole(job, "an area", given[i], 256))
            return false;
        areas[i] = (uint8_t)given[i];
    }
    mesh->areas = areas;
    return areas;
}

static bool read_links(recipe *job, pathshm_mesh_arrays *mesh) {
    mesh->link_count = count_of(job->off_mesh_links) / LINK_NUMBERS;
    pathshm_mesh_link *links = own(job, NULL, mesh->link_count * sizeof *links);
    for (size_t i = 0; links && i < mesh->link_count; i++) {
        const double *given = (const double *)job->off_mesh_links.data + i * LINK_NUMBERS;
        if (!is_whole(job, "an area", given[8], 256) || !is_whole(job, "an id", given[9], 0x1p32))
            return false;
        links[i] = (pathshm_mesh_link){.from = {given[0], given[1], given[2]},
                                       .to = {given[3], given[4], given[5]},
                                       .radius = given[6],
                                       .flags = given[7] != 0 ? PATHSHM_POLYGON_ONE_WAY : 0,
                                       .area = (uint32_t)given[8],
                                       .user_id = (uint32_t)given[9]};
    }
    mesh->links = links;
    return links && comes_in(job, "off_mesh_links", job->off_mesh_links, LINK_NUMBERS);
}

static pathshm_status make_mesh(recipe *job, pathshm_map **map) {
    pathshm_mesh_arrays mesh = PATHSHM_MESH_ARRAYS_INIT;
    mesh.vertices = job->vertices.data;
    mesh.vertex_count = count_of(job->vertices) / 3;
    mesh.index_count = count_of(job->indices);
    mesh.polygon_count = job->sizes.data ? count_of(job->sizes) : mesh.index_count / 3;
    mesh.climb = job->climb;
    bool read = comes_in(job, "vertices", job->vertices, 3) &&
                to_whole(job, "an index", job->indices, &mesh.indices) &&
                to_whole(job, "a size", job->sizes, &mesh.sizes) && read_areas(job, &mesh) &&
                read_links(job, &mesh);
    return read ? pathshm_map_mesh(&mesh, map, &job->error) : PATHSHM_BAD_ARGUMENT;
}

static pathshm_status make_grid(recipe *job, pathshm_map **map) {
    size_t cells = job->cells.bytes;
    if (job->width && cells % job->width == 0 && cells <= UINT32_MAX)
        return pathshm_map_grid(job->width, cells / job->width, job->cells.data, map, &job->error);
    refuse(job, "%zu cells don't make rows of the width %" PRIu32, cells, job->width);
    return PATHSHM_BAD_ARGUMENT;
}

static pathshm_status close_steps(recipe *job, pathshm_map *map) {
    const uint32_t *step;
    if (!comes_in(job, "closed_steps", job->closed_steps, 4) ||
        !to_whole(job, "a coordinate", job->closed_steps, &step))
        return PATHSHM_BAD_ARGUMENT;
    if (count_of(job->closed_steps) && !job->width) {
        refuse(job, "closed_steps needs the grid's width, also with a file");
        return PATHSHM_BAD_ARGUMENT;
    }
    pathshm_status status = PATHSHM_OK;
    for (size_t i = 0; step && status == PATHSHM_OK && i < count_of(job->closed_steps); i += 4) {
        uint64_t from = (uint64_t)step[i + 1] * job->width + step[i];
        uint64_t to = (uint64_t)step[i + 3] * job->width + step[i + 2];
        if (step[i] >= job->width || step[i + 2] >= job->width || (from | to) > UINT32_MAX) {
            refuse(job, "closed step %zu is not on a grid of the width %" PRIu32, i / 4,
                   job->width);
            return PATHSHM_BAD_NODE;
        }
        status = pathshm_map_close_step(map, from, to, &job->error);
    }
    return status;
}

static bool reads_nothing(recipe *job, const char *source) {
    for (const field *which = fields; which->name; which++) {
        char unused[HASH_TEXT_SIZE];
        if (which->offset - offsetof(recipe, read) >= sizeof job->read)
            continue;
        field_value value = field_get(which, job, unused);
        if (value.text || value.integer)
            return refuse(job, "%s is an option for reading a map, and doesn't apply to %s",
                          which->name, source);
    }
    return true;
}

static pathshm_status make_map(recipe *job, pathshm_map **map) {
    if (!!job->vertices.data + !!job->cells.data + (job->file || job->data.data) != 1) {
        refuse(job, "a build needs one map: a file, data, cells or vertices");
        return PATHSHM_BAD_ARGUMENT;
    }
    if (job->data.data)
        return pathshm_map_parse(job->data.data, job->data.bytes, job->file ? job->file : "data",
                                 &job->read, map, &job->error);
    if (job->file)
        return pathshm_map_read(job->file, &job->read, map, &job->error);
    if (!reads_nothing(job, "arrays"))
        return PATHSHM_BAD_ARGUMENT;
    return job->cells.data ? make_grid(job, map) : make_mesh(job, map);
}

static pathshm_status build_or_load(recipe *job) {
    if (job->file && !job->data.data && pathshm_is_saved(job->file)) {
        bool plain = (!job->areas && !job->closed_steps.data) ||
                     refuse(job, "areas and closed_steps don't apply to a saved cache");
        return plain && reads_nothing(job, "a saved cache")
                   ? pathshm_load(job->name, job->file, &job->build, &job->error)
                   : PATHSHM_BAD_ARGUMENT;
    }
    pathshm_map *map = NULL;
    pathshm_status status = make_map(job, &map);
    if (status == PATHSHM_OK && job->areas)
        status = pathshm_map_set_areas(map, job->areas, &job->error);
    if (status == PATHSHM_OK)
        status = close_steps(job, map);
    if (status == PATHSHM_OK) {
        job->summary = own(job, pathshm_map_summary(map), strlen(pathshm_map_summary(map)));
        job->warnings = own(job, pathshm_map_warnings(map), strlen(pathshm_map_warnings(map)));
        status = pathshm_build(job->name, map, &job->build, &job->error);
    }
    pathshm_map_destroy(map);
    return status;
}

static void note_dropped(const char *description, void *lines) {
    fprintf(lines, "%s\n", description);
}

pathshm_status recipe_run(recipe *job) {
    FILE *lines = open_memstream(&job->dropped, &job->dropped_bytes);
    if (!lines) {
        refuse(job, "there is no memory for a build");
        return PATHSHM_NO_MEMORY;
    }
    job->build.dropped = note_dropped;
    job->build.context = lines;
    pathshm_status status = build_or_load(job);
    fclose(lines);
    return status;
}
