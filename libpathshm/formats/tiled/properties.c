#include "formats/tiled/properties.h"

#include "formats/grid/layer_names.h"
#include "formats/text/number.h"
#include "formats/tiled/cells.h"

#include <math.h>
#include <stdio.h>

#define MAX_MEMBER_PATH 256

static const char *const flags[TRAITS] = {"--wall-property",  "--door-property", "--cost-property",
                                          "--enter-property", "--exit-property", "--side-property"};

pathshm_status want_properties(property_reader *reader, const source *in,
                               const pathshm_read_options *options) {
    const char *given[TRAITS] = {options->wall_property, options->door_property,
                                 options->cost_property, options->enter_property,
                                 options->exit_property, options->side_property};
    for (trait which = 0; which < TRAITS; which++) {
        reader->wanted[which] = given[which] && *given[which] ? given[which] : NULL;
        reader->any_wanted |= reader->wanted[which] != NULL;
        reader->sides_settled |= which >= ENTER && given[which];
    }
    if (reader->wanted[SIDES] && !strchr(reader->wanted[SIDES], '*'))
        return BAD_OPTION(in, "--side-property needs a * for the side, as in collide_*");
    return PATHSHM_OK;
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

/* The bit of a side such as "left" or "north", or 0. */
static unsigned side_of(span word) {
    static const char *const names[] = {"right east e", "down bottom below south s", "left west w",
                                        "up top above north n"};
    for (unsigned side = 0; side < COUNT_OF(names); side++)
        if (is_one_of(word, names[side]))
            return 1u << 2 * side;
    return 0;
}

/* The bits of a list of sides. False if it has another word. */
static bool parse_sides(span list, unsigned *sides) {
    *sides = 0;
    for (span word; (word = take_name_word(&list)).length;) {
        *sides |= is_one_of(word, "all any") ? STRAIGHT_HEADINGS : side_of(word);
        if (!side_of(word) && !is_one_of(word, "all any none"))
            return false;
    }
    return true;
}

/* The side, or the corner such as "up-left", that the * of `pattern` stands for in `name`; or 0. */
static unsigned match_side(const char *pattern, span name) {
    span before = {pattern, strcspn(pattern, "*")}, after = span_of(pattern + before.length + 1);
    if (name.length <= before.length + after.length ||
        !same_word((span){name.text, before.length}, before) ||
        !same_word(span_from(name, name.length - after.length), after))
        return 0;
    unsigned sides;
    if (!parse_sides((span){name.text + before.length, name.length - before.length - after.length},
                     &sides))
        return 0;
    for (unsigned corner = 1; corner < 8; corner += 2)
        if (sides == (1u << (corner - 1) | 1u << (corner + 1) % 8))
            return 1u << corner;
    return sides;
}

static bool seems_to_bar_sides(span name, const json_t *value) {
    unsigned sides;
    bool truth, has_side = false, bars = has_word(name, "collid") || has_word(name, "collision");
    bool lists = false, only_lists = true, enters = false;
    for (span word; (word = take_name_word(&name)).length;) {
        has_side |= word.length > 1 && side_of(word);
        bars |= is_one_of(word, "block blocks blocked solid");
        lists |= is_one_of(word, "enter entry exit leave");
        enters |= is_one_of(word, "enter");
        only_lists &= is_one_of(
            word, "enter entry exit leave can from to by side sides dir direction directions");
    }
    if (lists && only_lists && json_is_string(value) && parse_sides(text_of(value), &sides) &&
        (sides || enters) && sides != STRAIGHT_HEADINGS)
        return true;
    return bars && has_side && parse_truth(value, &truth) && truth;
}

/* The last word decides, as in "isSolid" and "ge_collide". */
static wall_hint seems_a_wall(const char *name, const json_t *value) {
    span last = span_of(""), rest = span_of(name);
    for (span word; (word = take_name_word(&rest)).length;)
        last = word;
    bool truth;
    if (!parse_truth(value, &truth))
        return (wall_hint){0};
    if (truth && wall_sign_of(span_of(name)) != SIGN_DENIED &&
        (speaks_of_obstacles(last) ||
         is_one_of(last, "wall collide collides collidable collider collision")))
        return (wall_hint){name, ""};
    bool bars = !truth && is_one_of(last, "walkable passable traversable walk");
    return (wall_hint){bars ? name : NULL, "=false"};
}

typedef struct property {
    const source *in;
    size_t line;
    const char *name;
    const json_t *value;
} property;

static pathshm_status read_truth(const property *given, trait which, const char *option,
                                 bool *truth) {
    const char *equals = strchr(option, '=');
    if (equals)
        *truth = has_value(given->value, trim(span_of(equals + 1)));
    else if (!parse_truth(given->value, truth))
        return BAD_FILE(given->in, given->line,
                        "a property \"%.100s\" is \"%.*s\", not true or false; give %s %s=VALUE",
                        given->name, SHOWN(text_of(given->value)), flags[which], option);
    return PATHSHM_OK;
}

static pathshm_status read_value(property_reader *reader, const property *given, trait which,
                                 unsigned side, traits *found) {
    const char *option = reader->wanted[which];
    uint8_t *value = &found->value[which];
    double cost;
    unsigned sides;
    bool truth = false;
    if (which == COST) {
        if (!as_number(given->value, &cost) || cost < 1 || cost > 255 || cost != floor(cost))
            return BAD_FILE(given->in, given->line,
                            "a property \"%s\" is not a whole number from 1 to 255", option);
        *value = (uint8_t)cost;
    } else if (which == ENTER || which == EXIT) {
        span list = text_of(given->value);
        if (as_number(given->value, &cost) || !parse_sides(list, &sides))
            return BAD_FILE(given->in, given->line,
                            "a property \"%s\" is not a list of up, down, left and right", option);
        /* No way in makes a wall, but nobody means a trap by an empty field. */
        *value = list.length || which == ENTER ? STRAIGHT_HEADINGS & ~sides : 0;
    } else {
        TRY(read_truth(given, which, option, &truth));
        *value = which != SIDES ? truth : truth ? *value | side : *value & ~side;
    }
    found->stated[which] = true;
    reader->seen_true[which] |= truth;
    reader->seen[which] |= truth || !strchr(option, '=');
    return PATHSHM_OK;
}

static pathshm_status read_members(property_reader *reader, const source *in, const json_t *list,
                                   const char *prefix, traits *found);

static unsigned match_name(const char *option, trait which, const char *name) {
    char pattern[MAX_MEMBER_PATH];
    if (which != SIDES)
        return same_word(trim(span_of(name)), wanted_name(option));
    snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(option, "="), option);
    return strchr(pattern, '*') ? match_side(pattern, trim(span_of(name))) : 0;
}

/* `members` are those of a property of a class type. One goes by its name, or as "body.solid". */
static pathshm_status read_property(property_reader *reader, property given, const json_t *members,
                                    const char *prefix, traits *found) {
    char path[MAX_MEMBER_PATH];
    snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", given.name);
    if (dictionary_add(&reader->names, span_of(given.name), 0) == NO_TERM)
        return NO_MEMORY(given.in);
    if (!reader->sides_settled && seems_to_bar_sides(span_of(path), given.value) && !members)
        found->unread_sides = given.name;
    wall_hint hint = members ? (wall_hint){0} : seems_a_wall(given.name, given.value);
    if (hint.name)
        found->unread_wall = reader->likely_wall = hint;
    for (trait which = 0; which < TRAITS; which++) {
        const char *option = reader->wanted[which];
        unsigned side =
            option ? match_name(option, which, given.name) | match_name(option, which, path) : 0;
        if (side && members)
            return BAD_FILE(given.in, given.line,
                            "the property \"%.100s\" is of a class; name one of its members, as in "
                            "%s %.100s.MEMBER",
                            given.name, flags[which], given.name);
        if (side)
            TRY(read_value(reader, &given, which, side, found));
    }
    return members ? read_members(reader, given.in, members, path, found) : PATHSHM_OK;
}

/* An array of {name, value}; or an object, for members in JSON and before Tiled 1.2. The parsers
 * limit how deep they nest. */
static pathshm_status read_members(property_reader *reader, const source *in, const json_t *list,
                                   const char *prefix, traits *found) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *element = json_array_get(list, i), *value = json_object_get(element, "value");
        span type = span_of(get_text(element, "type"));
        const json_t *members =
            json_is_object(value) ? value : json_object_get(element, "properties");
        if (!members && is_one_of(type, "class"))
            members = json_null();
        if (!value && is_one_of(type, "bool int float"))
            value = json_false();
        TRY(read_property(reader,
                          (property){in, line_in(element), get_text(element, "name"), value},
                          members, prefix, found));
    }
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)list, name, value) {
        TRY(read_property(reader, (property){in, 0, name, value},
                          json_is_object(value) ? value : NULL, prefix, found));
    }
    return PATHSHM_OK;
}

pathshm_status read_property_list(property_reader *reader, const source *in, const json_t *list,
                                  traits *found) {
    return read_members(reader, in, list, "", found);
}

pathshm_status read_traits(property_reader *reader, const source *in, const json_t *element,
                           traits *found) {
    /* Tiled's own field for the kind of a thing was "type", then "class", then "type" again. */
    bool is_layer = is_one_of(span_of(get_text(element, "type")), "tilelayer objectgroup group");
    const char *key = is_layer || *get_text(element, "class") ? "class" : "type";
    const json_t *kind = json_object_get(element, key);
    if (*get_text(element, key)) {
        TRY(read_property(reader, (property){in, line_in(element), "class", kind}, NULL, "",
                          found));
        TRY(read_property(reader, (property){in, line_in(element), "type", kind}, NULL, "", found));
    }
    return read_property_list(reader, in, json_object_get(element, "properties"), found);
}

void override_traits(traits *general, const traits *specific) {
    for (trait which = 0; which < TRAITS; which++) {
        if (specific->stated[which]) {
            general->value[which] = specific->value[which];
            general->stated[which] = true;
        }
    }
    if (specific->unread_sides)
        general->unread_sides = specific->unread_sides;
    if (specific->unread_wall.name)
        general->unread_wall = specific->unread_wall;
}

static trait first_unseen(const property_reader *reader) {
    trait which = 0;
    while (which < TRAITS && (!reader->wanted[which] || reader->seen[which]))
        which++;
    return which;
}

bool all_properties_seen(const property_reader *reader) {
    return first_unseen(reader) == TRAITS;
}

pathshm_status check_properties_seen(const property_reader *reader, const source *in) {
    for (trait mark = WALL; mark <= DOOR; mark++)
        if (reader->seen[mark] && !reader->seen_true[mark])
            warn_at(in, 0,
                    "%s %.100s is never true; if it is by a class's default, export the map with "
                    "\"Resolve object types and properties\"",
                    flags[mark], reader->wanted[mark]);
    trait which = first_unseen(reader);
    if (which == TRAITS)
        return PATHSHM_OK;
    name_list names = {""};
    for (size_t i = 0; i < reader->names.terms.count; i++)
        list_name(&names, reader->names.terms.items[i].text);
    return BAD_OPTION(in, "%s %s matches no tile, object or layer; %s%s", flags[which],
                      reader->wanted[which],
                      *names.text ? "the properties are " : "they have no properties", names.text);
}
