#include "formats/grid/legend.h"

#include "build/map.h"

#include <math.h>
#include <stdlib.h>

typedef struct meaning {
    span text;
    size_t line;
    bool numeric;
    double number;
    bool wall, door;
    uint8_t cost;
} meaning;

typedef struct legend {
    const sheet *grid;
    const pathshm_read_options *options;
    bool costs;
    bool single_characters; /* no value is longer */
    meaning *items;
    size_t count;
} legend;

static bool item_matches(const legend *key, span item, const meaning *value) {
    span word = trim(item);
    double low, high;
    if (is_one_of(word, "blank space"))
        return value->text.length == 0;
    if (parse_range(word, &low, &high))
        return value->numeric && value->number >= low && value->number <= high;
    if (!key->grid->usual.drawn && parse_number(word, NULL, &low))
        return value->numeric && value->number == low;
    if (!key->single_characters)
        return word.length ? same_word(word, value->text) : item.length && !value->text.length;
    while (item.length)
        if (span_equal(trim(take_character(&item)), value->text))
            return true;
    return false;
}

static bool is_listed(const legend *key, const char *values, const meaning *value) {
    bool inverted, found = false;
    span list = list_of(values, &inverted), item;
    for (bool first = true; !found && take_item(&list, &item); first = false) {
        /* A space after a comma is only punctuation, and a comma that parts nothing is a value. */
        if (!first && trim(item).length && *item.text == ' ')
            item = span_from(item, 1);
        found =
            item.length ? item_matches(key, item, value) : span_equal(value->text, span_of(","));
    }
    return found != inverted;
}

static name_list list_values(const legend *key) {
    name_list list = {""};
    for (size_t i = 0; i < key->count; i++)
        list_name(&list, key->items[i].text.length ? key->items[i].text : span_of("blank"));
    return list;
}

static bool is_plain_floor(const legend *key, const meaning *value) {
    return !value->text.length || is_one_of(value->text, key->grid->usual.floor);
}

static pathshm_status apply_lists(legend *key) {
    const source *in = key->grid->in;
    const char *walls = key->options->walls, *doors = key->options->doors;
    bool any_wall = false, any_door = false, any_unusual = false;
    for (meaning *value = key->items; value < key->items + key->count; value++) {
        value->door = is_listed(key, doors, value);
        value->wall = !value->door && is_listed(key, walls, value);
        any_wall |= value->wall;
        any_door |= value->door;
        any_unusual |= !value->door && !is_plain_floor(key, value) &&
                       !(value->numeric && (key->costs || key->count == 1));
    }
    if (doors && *doors && !any_door)
        return BAD_OPTION(in, "--doors %s matches no cell; the values are %s", doors,
                          list_values(key).text);
    /* A level without walls may be built with the same flags as the others. */
    if (walls && *walls && !any_wall && any_unusual)
        return BAD_OPTION(in, "--walls %s matches no cell; the values are %s", walls,
                          list_values(key).text);
    return PATHSHM_OK;
}

static pathshm_status ask_for_walls(const legend *key, const meaning *value) {
    const sheet *grid = key->grid;
    if (!value->numeric)
        return BAD_FILE(grid->in, value->line,
                        "\"%.*s\" may be a wall or floor; list the walls with --walls (the values "
                        "are %s)",
                        SHOWN(value->text), list_values(key).text);
    bool tiled_export = dictionary_find(&grid->values, span_of("-1")) != NO_TERM;
    bool narrow = !grid->usual.drawn && grid->width <= 4;
    return BAD_FILE(grid->in, 0,
                    "tools disagree on which numbers are walls; list them with --walls%s%s%s (the "
                    "values are %s)",
                    tiled_export ? " (not:-1 for every tile of a Tiled export)" : "",
                    key->costs ? "" : ", or give --costs",
                    narrow ? ", or --format edges for an edge list" : "", list_values(key).text);
}

/* As a cost, a number below 1 can only mark a wall, unless there are two: one may then be floor. */
static pathshm_status find_usual_walls(legend *key) {
    const meaning *wall_number = NULL, *blank = NULL;
    for (meaning *value = key->items; value < key->items + key->count; value++) {
        if (value->door)
            continue;
        if (value->numeric && key->costs) {
            value->wall = value->number <= 0;
            if (value->wall && wall_number && wall_number->number != value->number)
                return ask_for_walls(key, value);
            wall_number = value->wall ? value : wall_number;
        } else {
            value->wall = is_one_of(value->text, key->grid->usual.walls);
            if (!value->wall && !is_plain_floor(key, value))
                return ask_for_walls(key, value);
        }
        blank = value->text.length ? blank : value;
    }
    if (blank && dictionary_find(&key->grid->values, span_of(".")) != NO_TERM)
        return BAD_FILE(key->grid->in, blank->line,
                        "beside \".\", a blank may be floor or solid rock; list the walls with "
                        "--walls, adding \"blank\" if it is one");
    return PATHSHM_OK;
}

static pathshm_status find_costs(legend *key) {
    const source *in = key->grid->in;
    const meaning *stray = NULL; /* floor that is no number */
    bool any_number = false, open_number = false;
    for (meaning *value = key->items; value < key->items + key->count; value++) {
        value->cost = !value->wall;
        any_number |= value->numeric;
        if (value->wall || value->door)
            continue;
        open_number |= value->numeric;
        if (!stray && !value->numeric && !is_one_of(value->text, key->grid->usual.floor))
            stray = value;
        if (!value->numeric || !key->costs)
            continue;
        if (value->number < 1 || value->number > 255 || value->number != floor(value->number))
            return BAD_FILE(in, value->line,
                            "the cost %.*s is not a whole number from 1 to 255; if it marks a "
                            "wall, list it with --walls",
                            SHOWN(value->text));
        value->cost = (uint8_t)value->number;
    }
    if (key->costs && !any_number)
        return BAD_OPTION(in, "--costs was given, but the grid has no numbers");
    if (!stray || !open_number || key->grid->usual.drawn)
        return PATHSHM_OK;
    if (stray->text.length)
        return BAD_FILE(in, stray->line,
                        "\"%.*s\" is not a number; correct it, or add it to --walls",
                        SHOWN(stray->text));
    return BAD_FILE(in, stray->line,
                    "a cell is empty; give it a number, or add \"blank\" to --walls");
}

static pathshm_status interpret(legend *key) {
    const sheet *grid = key->grid;
    for (size_t i = 0; i < key->count; i++) {
        meaning *value = &key->items[i];
        span rest = value->text = grid->values.terms.items[i].text;
        value->line = grid->values.terms.items[i].first_line;
        value->numeric = is_number(rest);
        if (value->numeric)
            TRY(read_number(grid->in, value->line, rest, &grid->style, "value", &value->number));
        else if (rest.length && take_character(&rest).length < value->text.length)
            key->single_characters = false;
    }
    TRY(apply_lists(key));
    if (!key->options->walls)
        TRY(find_usual_walls(key));
    return find_costs(key);
}

pathshm_status sheet_to_map(const sheet *grid, const pathshm_read_options *options,
                            pathshm_map **map) {
    if (!grid->cells.count)
        return BAD_FILE(grid->in, 0, "the grid has no cells");
    legend key = {.grid = grid,
                  .options = options,
                  .costs = options->flags & PATHSHM_READ_COSTS,
                  .single_characters = true,
                  .items = calloc(grid->values.terms.count, sizeof *key.items),
                  .count = grid->values.terms.count};
    pathshm_status status = key.items ? interpret(&key) : NO_MEMORY(grid->in);
    if (status == PATHSHM_OK)
        status = placed(grid->in, 0,
                        pathshm_map_grid(grid->width, grid->height, NULL, map, grid->in->error));
    for (size_t cell = 0; status == PATHSHM_OK && cell < grid->cells.count; cell++) {
        const meaning *value = &key.items[grid->cells.items[cell]];
        (*map)->costs[cell] = value->cost;
        (*map)->doors[cell] = value->door;
    }
    free(key.items);
    return status;
}
