#include "formats/grid/ldtk_values.h"

#include "base/array.h"
#include "formats/grid/layer_names.h"
#include "formats/text/number.h"

#include <stdio.h>

#define MAX_DEFINITIONS 4096 /* that are looked through, of layers or of values */

/* The definitions of the layer's values; NULL for a level without its project. */
static const json_t *legend_of(const value_key *key, const json_t *layer) {
    const json_t *list = json_object_get(json_object_get(key->root, "defs"), "layers");
    for (size_t i = 0; i < MIN(json_array_size(list), MAX_DEFINITIONS); i++)
        if (!strcmp(get_text(json_array_get(list, i), "identifier"),
                    get_text(layer, "__identifier")))
            return json_object_get(json_array_get(list, i), "intGridValues");
    return NULL;
}

/* Before LDtk 0.8 a value was its place in the list. */
static double value_at(const json_t *legend, size_t index) {
    const json_t *value = json_object_get(json_array_get(legend, index), "value");
    double number;
    return as_number(value, &number) ? number : (double)index + 1;
}

static span name_of(const json_t *legend, double value) {
    for (size_t i = 0; i < MIN(json_array_size(legend), MAX_DEFINITIONS); i++)
        if (value_at(legend, i) == value)
            return span_of(get_text(json_array_get(legend, i), "identifier"));
    return span_of(value == 0 ? "empty" : "");
}

static name_list list_values(const json_t *legend) {
    name_list list = {""};
    for (size_t i = 0; i < json_array_size(legend); i++) {
        char text[80];
        const char *name = get_text(json_array_get(legend, i), "identifier");
        snprintf(text, sizeof text, "%.0f%s%.40s", value_at(legend, i), *name ? " " : "", name);
        list_name(&list, span_of(text));
    }
    return list;
}

static bool is_listed(const char *values, double value, span name) {
    bool inverted, found = false;
    double low, high;
    for (span list = list_of(values, &inverted), item; take_item(&list, &item);) {
        item = trim(item);
        if (parse_range(item, &low, &high))
            found |= value >= low && value <= high;
        else
            found |= parse_number(item, NULL, &low) ? value == low
                                                    : name.length && same_word(item, name);
    }
    return found != inverted;
}

/* Without --walls a value is a wall if its name says so, or if it is all that a layer of walls can
 * hold. Others may as well be ladders or grass. */
pathshm_status find_meaning(value_key *key, const json_t *instance, double value, meaning *found) {
    const pathshm_read_options *options = key->options;
    const json_t *legend = legend_of(key, instance);
    const char *layer = get_text(instance, "__identifier");
    span name = name_of(legend, value);
    bool costs = options->flags & PATHSHM_READ_COSTS;
    bool named_wall = wall_sign_of(name) >= SIGN_WALL || is_one_of(name, "solid blocked obstacle");
    bool sole_value = (legend ? json_array_size(legend) == 1 : value == 1) &&
                      (options->wall_layers || wall_sign_of(span_of(layer)) >= SIGN_WALL);
    *found = (meaning){.value = value, .door = is_listed(options->doors, value, name)};
    if (options->walls)
        found->wall = is_listed(options->walls, value, name);
    else
        found->wall = value != 0 && (named_wall || (sole_value && !costs));
    if (!options->walls && value != 0 && !found->wall && !found->door && !costs)
        return BAD_FILE(key->in, 0,
                        "the value %.0f of layer \"%.60s\" may be a wall or floor; list "
                        "the walls with --walls, by number or name%s%s%s",
                        value, layer, legend ? " (the values are " : "", list_values(legend).text,
                        legend ? ")" : "");
    if (costs && !found->wall && !found->door && value > 255)
        return BAD_FILE(key->in, 0, "the cost %.0f in layer \"%.60s\" is over 255", value, layer);
    found->cost = costs && !found->wall && !found->door ? (uint8_t)value : 0;
    key->any_wall |= found->wall;
    key->any_door |= found->door;
    return PATHSHM_OK;
}

void match_definitions(value_key *key, const json_t *instance) {
    const json_t *legend = legend_of(key, instance);
    for (size_t i = 0; i < MIN(json_array_size(legend), MAX_DEFINITIONS); i++) {
        span name = span_of(get_text(json_array_get(legend, i), "identifier"));
        key->any_wall |= is_listed(key->options->walls, value_at(legend, i), name);
        key->any_door |= is_listed(key->options->doors, value_at(legend, i), name);
    }
}

pathshm_status check_lists(const value_key *key, const json_t *instance) {
    const char *walls = key->options->walls, *doors = key->options->doors;
    bool no_wall = walls && *walls && !key->any_wall, no_door = doors && *doors && !key->any_door;
    if (!no_wall && !no_door)
        return PATHSHM_OK;
    const json_t *legend = legend_of(key, instance);
    return BAD_OPTION(key->in, "%s %s matches no value; %s%s", no_wall ? "--walls" : "--doors",
                      no_wall ? walls : doors,
                      legend ? "they are " : "only the project has their names",
                      list_values(legend).text);
}
