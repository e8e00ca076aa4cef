#include "formats/tiled/layers.h"

#include <stdio.h>

#define MAX_PATH 512

/* A list of layers from the options. */
typedef struct layer_choice {
    const char *flag, *names;
    dictionary matched; /* its items */
} layer_choice;

typedef struct layer_walk {
    const source *in;
    layer_list *layers;
    property_reader *properties;
    layer_choice walls, doors;
} layer_walk;

bool has_tiles(const tiled_layer *layer) {
    return is_one_of(span_of(get_text(layer->element, "type")), "tilelayer");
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
    const source *in = walk->in;
    span name = trim(span_of(get_text(layer->element, "name")));
    point offset = {0, 0};
    TRY(get_number(in, layer->element, "offsetx", &offset.x));
    TRY(get_number(in, layer->element, "offsety", &offset.y));
    layer->offset = (point){layer->offset.x + offset.x, layer->offset.y + offset.y};
    wall_sign own = wall_sign_of(name);
    layer->sign = own == SIGN_DENIED || layer->sign == SIGN_DENIED ? own : MAX(own, layer->sign);
    TRY(choose(in, &walk->walls, name, span_of(path), &layer->walls));
    TRY(choose(in, &walk->doors, name, span_of(path), &layer->doors));
    list_name(&walk->layers->paths, span_of(path));
    return read_traits(walk->properties, in, layer->element, &layer->inherited);
}

/* The parsers limit how deep groups nest. */
static pathshm_status walk_group(layer_walk *walk, const tiled_layer *group, const char *prefix) {
    const source *in = walk->in;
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
        else if (!ARRAY_PUSH(walk->layers->all, layer))
            return NO_MEMORY(in);
    }
    return PATHSHM_OK;
}

static pathshm_status check_choice(const layer_walk *walk, const layer_choice *choice) {
    for (span list = choice->names ? span_of(choice->names) : (span){0}, item;
         take_item(&list, &item);)
        if (trim(item).length && dictionary_find(&choice->matched, trim(item)) == NO_TERM)
            return BAD_OPTION(walk->in, "%s: there is no layer \"%.*s\"; the layers are %s",
                              choice->flag, SHOWN(trim(item)), walk->layers->paths.text);
    return PATHSHM_OK;
}

static span name_of(const tiled_layer *layer) {
    return trim(span_of(get_text(layer->element, "name")));
}

static void choose_by_names(const source *in, layer_list *layers) {
    tiled_layer *all = layers->all.items;
    wall_sign best = SIGN_WALL;
    name_list rivals = {""};
    for (size_t i = 0; i < layers->all.count; i++)
        best = MAX(best, all[i].sign);
    for (size_t i = 0; i < layers->all.count; i++) {
        all[i].walls = all[i].sign == best;
        all[i].seems_solid = !all[i].walls && speaks_of_obstacles(name_of(&all[i]));
        if (!all[i].walls && !all[i].doors && all[i].sign >= SIGN_ART)
            list_name(&rivals, name_of(&all[i]));
    }
    if (*rivals.text)
        warn_at(in, 0, "taken for art, not walls: %s; --wall-layers settles it", rivals.text);
}

static void summarise_choice(const source *in, layer_list *layers) {
    name_list walls = {""}, doors = {""};
    for (size_t i = 0; i < layers->all.count; i++) {
        const tiled_layer *layer = &layers->all.items[i];
        layers->any_walls |= layer->walls;
        if (layer->walls)
            list_name(&walls, name_of(layer));
        if (layer->doors)
            list_name(&doors, name_of(layer));
    }
    if (*walls.text)
        summarise(in, "walls from %s", walls.text);
    if (*doors.text)
        summarise(in, "doors from %s", doors.text);
}

static pathshm_status walk_map(layer_walk *walk, const json_t *root) {
    TRY(walk_group(walk, &(tiled_layer){.element = root, .sign = SIGN_NONE}, ""));
    if (!walk->layers->all.count)
        return BAD_FILE(walk->in, 0, "the map has no layers of tiles or objects");
    TRY(check_choice(walk, &walk->walls));
    return check_choice(walk, &walk->doors);
}

pathshm_status collect_layers(layer_list *layers, const source *in, const json_t *root,
                              const pathshm_read_options *options, property_reader *properties,
                              bool by_names) {
    layer_walk walk = {.in = in,
                       .layers = layers,
                       .properties = properties,
                       .walls = {.flag = "--wall-layers", .names = options->wall_layers},
                       .doors = {.flag = "--door-layers", .names = options->door_layers}};
    pathshm_status status = walk_map(&walk, root);
    dictionary_free(&walk.walls.matched);
    dictionary_free(&walk.doors.matched);
    if (by_names)
        choose_by_names(in, layers);
    summarise_choice(in, layers);
    return status;
}
