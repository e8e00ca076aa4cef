/* The IntGrid layers of an LDtk project. A cell of one holds 0 or a small number, which the layer's
 * definition may give a name. Levels are joined where they lie in their world. */
#include "formats/grid/layer_names.h"
#include "formats/grid/ldtk_levels.h"
#include "formats/grid/ldtk_values.h"
#include "formats/grid/readers.h"
#include "formats/text/dictionary.h"

#include <math.h>
#include <stdlib.h>

/* A world may be this large whatever it holds, and sixteen times what its levels cover. */
#define FREE_CELLS (1u << 22)
#define CELLS_PER_VALUE 16
#define MAX_LAYERS 256

/* One level's part of one layer. Its place and size are in cells. */
typedef struct patch {
    const ldtk_level *level;
    const json_t *layer;
    int64_t x, y, width, height;
} patch;

typedef struct project {
    const source *in;
    const pathshm_read_options *options;
    const json_t *root;
    ldtk_levels levels;
    dictionary layer_names; /* of the IntGrid layers */
    ARRAY(patch) patches;
    int64_t cell_size, left, top;
    pathshm_map *map;
    uint32_t *owners; /* for each cell, the index of its level plus 1 */
    value_key key;
} project;

bool looks_like_ldtk(const source *in, const pathshm_read_options *options) {
    (void)options;
    return strchr(in->data, '{') && strstr(in->data, "\"layerInstances\"");
}

static const json_t *int_grid(const ldtk_level *level, size_t index, span *name) {
    const json_t *layer = json_array_get(level->layers, index);
    *name = span_of(get_text(layer, "__identifier"));
    return strcmp(get_text(layer, "__type"), "IntGrid") == 0 ? layer : NULL;
}

static bool lists_name(const char *names, span name) {
    for (span list = span_of(names), item; take_item(&list, &item);)
        if (same_word(trim(item), name))
            return true;
    return false;
}

/* Without --wall-layers it is the only one, or those whose names speak most clearly of walls. */
static bool is_chosen(const project *ldtk, span name) {
    const dictionary *known = &ldtk->layer_names;
    if (ldtk->options->wall_layers)
        return lists_name(ldtk->options->wall_layers, name);
    wall_sign best = SIGN_WALL;
    for (size_t i = 0; i < known->terms.count; i++)
        best = MAX(best, wall_sign_of(known->terms.items[i].text));
    return known->terms.count == 1 || wall_sign_of(name) == best;
}

static pathshm_status choose_layers(project *ldtk) {
    const source *in = ldtk->in;
    dictionary *known = &ldtk->layer_names;
    span name;
    for (size_t i = 0; i < ldtk->levels.count; i++)
        for (size_t j = 0; j < json_array_size(ldtk->levels.items[i].layers); j++)
            if (int_grid(&ldtk->levels.items[i], j, &name) &&
                dictionary_add(known, name, 0) >= MAX_LAYERS)
                return TOO_LARGE(in, 0, "there are over %d IntGrid layers", MAX_LAYERS);
    if (!known->terms.count)
        return BAD_FILE(in, 0, "the level has no IntGrid layer, and only those are read");
    name_list all = {""}, chosen = {""}, rivals = {""};
    for (size_t i = 0; i < known->terms.count; i++) {
        name = known->terms.items[i].text;
        list_name(&all, name);
        if (is_chosen(ldtk, name))
            list_name(&chosen, name);
        else if (wall_sign_of(name) >= SIGN_WALL || speaks_of_obstacles(name))
            list_name(&rivals, name);
    }
    const char *names = ldtk->options->wall_layers;
    for (span list = names ? span_of(names) : (span){0}; take_item(&list, &name);) {
        bool found = false;
        for (size_t i = 0; i < known->terms.count; i++)
            found |= same_word(trim(name), known->terms.items[i].text);
        if (!found)
            return BAD_OPTION(in, "--wall-layers: there is no IntGrid layer \"%.*s\"; there are %s",
                              SHOWN(name), all.text);
    }
    if (!*chosen.text)
        return BAD_FILE(in, 0,
                        "no IntGrid layer has \"collision\" or \"wall\" in its name; give "
                        "--wall-layers (they are %s)",
                        all.text);
    summarise(in, "walls from %s", chosen.text);
    if (*rivals.text && !names)
        warn_at(in, 0, "taken for art, not walls: %s; --wall-layers settles it", rivals.text);
    return PATHSHM_OK;
}

/* A layer that is shifted by a part of a cell counts for the cells under its centres. */
static pathshm_status place_patch(project *ldtk, patch *part) {
    const source *in = ldtk->in;
    int64_t size = 0, world_x = 0, world_y = 0, offset_x = 0, offset_y = 0;
    TRY(get_whole(in, part->layer, "__gridSize", 1, &size));
    TRY(get_whole(in, part->layer, "__cWid", 1, &part->width));
    TRY(get_whole(in, part->layer, "__cHei", 1, &part->height));
    if (ldtk->cell_size && size != ldtk->cell_size)
        return BAD_FILE(in, 0,
                        "the layers have cells of %lld and of %lld pixels; name those of one "
                        "size with --wall-layers",
                        (long long)ldtk->cell_size, (long long)size);
    ldtk->cell_size = size;
    TRY(get_whole(in, part->layer, "__pxTotalOffsetX", INT32_MIN, &offset_x));
    TRY(get_whole(in, part->layer, "__pxTotalOffsetY", INT32_MIN, &offset_y));
    if (ldtk->levels.count > 1) {
        TRY(get_whole(in, part->level->entry, "worldX", INT32_MIN, &world_x));
        TRY(get_whole(in, part->level->entry, "worldY", INT32_MIN, &world_y));
    }
    part->x = (int64_t)ceil((double)(world_x + offset_x) / (double)size - 0.5);
    part->y = (int64_t)ceil((double)(world_y + offset_y) / (double)size - 0.5);
    const json_t *values = json_object_get(part->layer, "intGridCsv");
    double cells = (double)part->width * (double)part->height;
    if (values && (double)json_array_size(values) != cells)
        return BAD_FILE(in, 0,
                        "layer \"%.60s\" of level \"%.60s\" has %zu values for %lldx%lld cells",
                        get_text(part->layer, "__identifier"), part->level->name,
                        json_array_size(values), (long long)part->width, (long long)part->height);
    return ARRAY_PUSH(ldtk->patches, *part) ? PATHSHM_OK : NO_MEMORY(in);
}

static pathshm_status collect_patches(project *ldtk) {
    for (size_t i = 0; i < ldtk->levels.count; i++) {
        const ldtk_level *level = &ldtk->levels.items[i];
        for (size_t j = json_array_size(level->layers); j--;) { /* the last is the lowest */
            span name;
            patch part = {.level = level, .layer = int_grid(level, j, &name)};
            if (part.layer && is_chosen(ldtk, name))
                TRY(place_patch(ldtk, &part));
        }
    }
    return PATHSHM_OK;
}

static pathshm_status create_grid(project *ldtk, pathshm_map **map) {
    const source *in = ldtk->in;
    int64_t right = INT64_MIN, bottom = INT64_MIN;
    double stored = 0, painted = 0;
    ldtk->left = ldtk->top = INT64_MAX;
    for (size_t i = 0; i < ldtk->patches.count; i++) {
        const patch *part = &ldtk->patches.items[i];
        ldtk->left = MIN(ldtk->left, part->x);
        ldtk->top = MIN(ldtk->top, part->y);
        right = MAX(right, part->x + part->width);
        bottom = MAX(bottom, part->y + part->height);
        stored += (double)json_array_size(json_object_get(part->layer, "intGridCsv"));
        painted += (double)part->width * (double)part->height;
    }
    long long width = right - ldtk->left, height = bottom - ldtk->top;
    double cells = (double)width * (double)height;
    if (cells > PATHSHM_MAX_CELLS || MIN(ldtk->left, ldtk->top) < INT32_MIN ||
        MAX(right, bottom) > INT32_MAX ||
        fmax(cells, painted) > FREE_CELLS + CELLS_PER_VALUE * stored)
        return TOO_LARGE(in, 0, "the levels span %lldx%lld cells, and have data for only %.0f",
                         width, height, stored);
    TRY(placed(in, 0, pathshm_map_grid(width, height, NULL, map, in->error)));
    ldtk->map = *map;
    pathshm_frame frame = {(int32_t)ldtk->left,
                           (int32_t)ldtk->top,
                           (double)ldtk->cell_size,
                           (double)ldtk->cell_size,
                           {0}};
    if (ldtk->options->origin) {
        ldtk->options->origin[0] = frame.origin_x;
        ldtk->options->origin[1] = frame.origin_y;
    }
    ldtk->owners = calloc((*map)->node_limit, sizeof *ldtk->owners);
    if (!ldtk->owners)
        return NO_MEMORY(in);
    return placed(in, 0, pathshm_map_set_frame(*map, &frame, in->error));
}

/* Before LDtk 0.8 a layer listed only its filled cells, with values from 0. */
static pathshm_status read_values(const source *in, const patch *part, double *values) {
    const json_t *dense = json_object_get(part->layer, "intGridCsv");
    const json_t *list = dense ? dense : json_object_get(part->layer, "intGrid");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        double cell = (double)i, value;
        bool numbers = dense ? as_number(item, &value)
                             : as_number(json_object_get(item, "coordId"), &cell) &&
                                   as_number(json_object_get(item, "v"), &value);
        if (!numbers || value < 0 || value != floor(value) || cell < 0 ||
            cell >= (double)(part->width * part->height))
            return BAD_FILE(in, 0,
                            "layer \"%.60s\" of level \"%.60s\" holds something that is no value",
                            get_text(part->layer, "__identifier"), part->level->name);
        values[(size_t)cell] = value + !dense;
    }
    return PATHSHM_OK;
}

static pathshm_status paint_values(project *ldtk, const patch *part, const double *values) {
    pathshm_map *map = ldtk->map;
    uint32_t owner = (uint32_t)(part->level - ldtk->levels.items) + 1;
    meaning known[16] = {{.value = -1}}; /* a layer has few values */
    for (int64_t i = 0; i < part->width * part->height; i++) {
        size_t cell = (size_t)((part->y - ldtk->top + i / part->width) * map->width + part->x -
                               ldtk->left + i % part->width);
        meaning *found = &known[(uint64_t)values[i] % COUNT_OF(known)];
        if (found->value != values[i])
            TRY(find_meaning(&ldtk->key, part->layer, values[i], found));
        if (ldtk->owners[cell] && ldtk->owners[cell] != owner)
            return BAD_FILE(ldtk->in, 0,
                            "the levels \"%.60s\" and \"%.60s\" overlap, or have no place "
                            "in a world; name those to join with --levels",
                            ldtk->levels.items[ldtk->owners[cell] - 1].name, part->level->name);
        ldtk->owners[cell] = owner;
        map->doors[cell] |= found->door;
        if (found->wall || (found->cost && map->costs[cell]))
            map->costs[cell] = found->cost;
    }
    return PATHSHM_OK;
}

static pathshm_status paint_patch(project *ldtk, const patch *part) {
    double *values = calloc((size_t)(part->width * part->height), sizeof *values);
    pathshm_status status = values ? read_values(ldtk->in, part, values) : NO_MEMORY(ldtk->in);
    if (status == PATHSHM_OK)
        status = paint_values(ldtk, part, values);
    free(values);
    return status;
}

static pathshm_status interpret(project *ldtk, pathshm_map **map) {
    TRY(pick_levels(&ldtk->levels, ldtk->in, ldtk->root, ldtk->options->levels));
    if (ldtk->levels.count == 1)
        summarise(ldtk->in, "level \"%.60s\"", ldtk->levels.items[0].name);
    else
        summarise(ldtk->in, "%zu levels", ldtk->levels.count);
    TRY(choose_layers(ldtk));
    TRY(collect_patches(ldtk));
    TRY(create_grid(ldtk, map));
    for (size_t i = 0; i < ldtk->patches.count; i++)
        TRY(paint_patch(ldtk, &ldtk->patches.items[i]));
    for (pathshm_node cell = 0; cell < (*map)->node_limit; cell++)
        if (!ldtk->owners[cell] || (*map)->doors[cell])
            (*map)->costs[cell] = (*map)->doors[cell];
    for (size_t i = 0; i < MIN(ldtk->patches.count, MAX_LAYERS); i++)
        match_definitions(&ldtk->key, ldtk->patches.items[i].layer);
    return check_lists(&ldtk->key, ldtk->patches.items[0].layer);
}

pathshm_status read_ldtk(const source *in, const pathshm_read_options *options, pathshm_map **map) {
    json_t *root;
    pathshm_status status = parse_json(in, &root);
    project ldtk = {.in = in,
                    .options = options,
                    .root = root,
                    .key = {.in = in, .options = options, .root = root}};
    if (status == PATHSHM_OK)
        status = interpret(&ldtk, map);
    free(ldtk.owners);
    free(ldtk.patches.items);
    dictionary_free(&ldtk.layer_names);
    free_levels(&ldtk.levels);
    json_decref(root);
    return status;
}
