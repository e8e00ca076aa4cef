/* The custom properties that --wall-property, --door-property and --cost-property name. */
#include "formats/text/number.h"
#include "formats/tiled/tiled.h"

#include <math.h>

static const char *const flags[TRAITS] = {"--wall-property", "--door-property", "--cost-property"};

bool needs_properties(const tiled_map *tiled) {
    return tiled->properties[WALL] || tiled->properties[DOOR] || tiled->properties[COST];
}

static span wanted_name(const char *option) {
    return trim((span){option, strcspn(option, "=")});
}

/* Empty for a number. */
static span text_of(const json_t *value) {
    if (json_is_boolean(value))
        return span_of(json_is_true(value) ? "true" : "false");
    return trim(span_of(json_is_string(value) ? json_string_value(value) : ""));
}

static bool has_value(const json_t *value, span wanted) {
    double number, wanted_number;
    if (as_number(value, &number))
        return parse_number(wanted, NULL, &wanted_number) && number == wanted_number;
    return same_word(text_of(value), wanted);
}

/* In older maps a property marks a tile just by being there, with no value. */
static bool parse_truth(const json_t *value, bool *truth) {
    double number;
    span text = text_of(value);
    if (as_number(value, &number)) {
        *truth = number != 0;
        return true;
    }
    *truth = !text.length || is_one_of(text, "true yes");
    return !json_is_object(value) && (*truth || is_one_of(text, "false no"));
}

static pathshm_status read_value(tiled_map *tiled, const source *in, size_t line, trait which,
                                 const json_t *value, uint8_t *result) {
    const char *option = tiled->properties[which], *equals = strchr(option, '=');
    double cost;
    bool truth = false;
    if (which == COST) {
        if (!as_number(value, &cost) || cost < 1 || cost > 255 || cost != floor(cost))
            return BAD_FILE(in, line, "a property \"%s\" is not a whole number from 1 to 255",
                            option);
    } else if (equals) {
        truth = has_value(value, trim(span_of(equals + 1)));
    } else if (!parse_truth(value, &truth)) {
        return BAD_FILE(in, line,
                        "a property \"%s\" is \"%.*s\", not true or false; give %s %s=VALUE",
                        option, SHOWN(text_of(value)), flags[which], option);
    }
    *result = which == COST ? (uint8_t)cost : truth;
    tiled->property_seen[which] |= truth || !equals;
    return PATHSHM_OK;
}

static pathshm_status read_property(tiled_map *tiled, const source *in, size_t line,
                                    const char *name, const json_t *value, traits *found) {
    if (dictionary_add(&tiled->property_names, span_of(name), 0) == NO_TERM)
        return NO_MEMORY(in);
    for (trait which = 0; which < TRAITS; which++) {
        const char *option = tiled->properties[which];
        if (!option || !same_word(trim(span_of(name)), wanted_name(option)))
            continue;
        TRY(read_value(tiled, in, line, which, value, &found->value[which]));
        found->stated[which] = true;
    }
    return PATHSHM_OK;
}

/* An array of {name, value}, or before Tiled 1.2 an object. */
pathshm_status read_property_list(tiled_map *tiled, const source *in, const json_t *list,
                                  traits *found) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *property = json_array_get(list, i),
                     *value = json_object_get(property, "value");
        if (!value && is_one_of(span_of(get_text(property, "type")), "bool int float"))
            value = json_false();
        TRY(read_property(tiled, in, line_in(property), get_text(property, "name"), value, found));
    }
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)list, name, value) {
        TRY(read_property(tiled, in, 0, name, value, found));
    }
    return PATHSHM_OK;
}

pathshm_status read_traits(tiled_map *tiled, const source *in, const json_t *element,
                           traits *found) {
    if (!needs_properties(tiled))
        return PATHSHM_OK;
    /* Tiled's own field for the kind of a thing was "type", then "class", then "type" again. */
    bool is_layer = is_one_of(span_of(get_text(element, "type")), "tilelayer objectgroup group");
    const char *key = is_layer || *get_text(element, "class") ? "class" : "type";
    const json_t *kind = json_object_get(element, key);
    if (*get_text(element, key)) {
        TRY(read_property(tiled, in, line_in(element), "class", kind, found));
        TRY(read_property(tiled, in, line_in(element), "type", kind, found));
    }
    return read_property_list(tiled, in, json_object_get(element, "properties"), found);
}

void override_traits(traits *general, const traits *specific) {
    for (trait which = 0; which < TRAITS; which++) {
        if (specific->stated[which]) {
            general->value[which] = specific->value[which];
            general->stated[which] = true;
        }
    }
}

pathshm_status check_properties_seen(tiled_map *tiled) {
    for (trait which = 0; which < TRAITS; which++) {
        if (!tiled->properties[which])
            continue;
        /* A tileset that this level does not use can still show that the name is right. */
        for (size_t i = 0; i < tiled->tilesets.count && !tiled->property_seen[which]; i++)
            load_tileset(tiled, &tiled->tilesets.items[i]);
        if (tiled->property_seen[which])
            continue;
        name_list names = {""};
        for (size_t i = 0; i < tiled->property_names.terms.count; i++)
            list_name(&names, tiled->property_names.terms.items[i].text);
        return BAD_OPTION(tiled->in, "%s %s matches no tile, object or layer; %s%s", flags[which],
                          tiled->properties[which],
                          *names.text ? "the properties are " : "they have no properties",
                          names.text);
    }
    return PATHSHM_OK;
}
