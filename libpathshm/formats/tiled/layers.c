/* Flattens Tiled's groups of layers, and picks the layers of walls and doors. */
#include "formats/tiled/tiled.h"

#include <stdio.h>

#define MAX_PATH 512

/* A list of layers from the options. */
typedef struct layer_choice {
    const char *flag, *names;
    dictionary matched; /* its items */
} layer_choice;

typedef struct layer_walk {
    tiled_map *tiled;
    layer_choice walls, doors;
    bool by_usual_names;
    name_list seen;
} layer_walk;

point screen_to_cells(const tiled_map *tiled, point pixels) {
    point tiles = {pixels.x / tiled->tile_size.x, pixels.y / tiled->tile_size.y};
    return tiled->isometric ? (point){tiles.y + tiles.x, tiles.y - tiles.x} : tiles;
}

/* An item is a layer's name, or its path such as "town/walls". A whole list may be one name. */
static pathshm_status choose(const source *in, layer_choice *choice, span name, span path,
                             bool *chosen) {
    if (!choice->names || !*choice->names)
        return PATHSHM_OK;
    bool whole = same_word(span_of(choice->names), name);
    for (span list = span_of(choice->names), item; take_item(&list, &item);) {
        item = trim(item);
        if (!whole && !same_word(item, name) && !same_word(item, path))
            continue;
        *chosen = true;
        if (dictionary_add(&choice->matched, item, 0) == NO_TERM)
            return NO_MEMORY(in);
    }
    return PATHSHM_OK;
}

static pathshm_status describe_layer(layer_walk *walk, const char *path, tiled_layer *layer) {
    const source *in = walk->tiled->in;
    span name = trim(span_of(get_text(layer->element, "name")));
    point offset = {0, 0};
    TRY(get_number(in, layer->element, "offsetx", &offset.x));
    TRY(get_number(in, layer->element, "offsety", &offset.y));
    layer->offset = (point){layer->offset.x + offset.x, layer->offset.y + offset.y};
    layer->walls |= walk->by_usual_names && (has_word(name, "collision") || has_word(name, "wall"));
    TRY(choose(in, &walk->walls, name, span_of(path), &layer->walls));
    TRY(choose(in, &walk->doors, name, span_of(path), &layer->doors));
    list_name(&walk->seen, span_of(path));
    return read_traits(walk->tiled, in, layer->element, &layer->inherited);
}

/* The parsers limit how deep groups nest. */
static pathshm_status walk_group(layer_walk *walk, const tiled_layer *group, const char *prefix) {
    const source *in = walk->tiled->in;
    const json_t *children = json_object_get(group->element, "layers");
    for (size_t i = 0; i < json_array_size(children); i++) {
        tiled_layer layer = *group;
        layer.element = json_array_get(children, i);
        span type = span_of(get_text(layer.element, "type"));
        const char *name = get_text(layer.element, "name");
        if (is_one_of(type, "imagelayer"))
            continue;
        if (!is_one_of(type, "tilelayer objectgroup group"))
            return BAD_FILE(in, 0, "layer \"%.100s\" has the unknown type \"%.*s\"", name,
                            SHOWN(type));
        char path[MAX_PATH];
        if (snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "/" : "", name) >= MAX_PATH)
            return BAD_FILE(in, line_in(layer.element),
                            "a layer's name, with its groups', is over %d bytes", MAX_PATH - 1);
        TRY(describe_layer(walk, path, &layer));
        if (is_one_of(type, "group"))
            TRY(walk_group(walk, &layer, path));
        else if (!ARRAY_PUSH(walk->tiled->layers, layer))
            return NO_MEMORY(in);
    }
    return PATHSHM_OK;
}

static pathshm_status check_choice(const layer_walk *walk, const layer_choice *choice) {
    for (span list = choice->names ? span_of(choice->names) : (span){0}, item;
         take_item(&list, &item);)
        if (trim(item).length && dictionary_find(&choice->matched, trim(item)) == NO_TERM)
            return BAD_OPTION(walk->tiled->in, "%s: there is no layer \"%.*s\"; the layers are %s",
                              choice->flag, SHOWN(trim(item)), walk->seen.text);
    return PATHSHM_OK;
}

static pathshm_status walk_map(layer_walk *walk) {
    const tiled_map *tiled = walk->tiled;
    TRY(walk_group(walk, &(tiled_layer){.element = tiled->root}, ""));
    if (!tiled->layers.count)
        return BAD_FILE(tiled->in, 0, "the map has no layers of tiles or objects");
    TRY(check_choice(walk, &walk->walls));
    TRY(check_choice(walk, &walk->doors));
    for (size_t i = 0; i < tiled->layers.count; i++)
        if (tiled->layers.items[i].walls || !walk->by_usual_names)
            return PATHSHM_OK;
    return BAD_FILE(tiled->in, 0,
                    "no layer has \"collision\" or \"wall\" in its name; give --wall-layers or "
                    "--wall-property (the layers are %s)",
                    walk->seen.text);
}

pathshm_status collect_layers(tiled_map *tiled) {
    const pathshm_read_options *options = tiled->options;
    layer_walk walk = {.tiled = tiled,
                       .walls = {.flag = "--wall-layers", .names = options->wall_layers},
                       .doors = {.flag = "--door-layers", .names = options->door_layers},
                       .by_usual_names = !options->wall_layers && !tiled->properties[WALL]};
    pathshm_status status = walk_map(&walk);
    dictionary_free(&walk.walls.matched);
    dictionary_free(&walk.doors.matched);
    return status;
}
