#include "formats/grid/colours.h"

#include "formats/text/number.h"

#include <stdio.h>

#define TRANSPARENT 0x1000000u
#define MID_GREY 128
#define VIVID 64 /* between a colour's strongest and weakest channel */

typedef enum match {
    UNKNOWN_ITEM,
    DIFFERS,
    MATCHES
} match;

static unsigned grey_of(uint32_t colour) {
    return (299 * (colour >> 16 & 255) + 587 * (colour >> 8 & 255) + 114 * (colour & 255) + 500) /
           1000;
}

static bool is_vivid(uint32_t colour) {
    unsigned red = colour >> 16 & 255, green = colour >> 8 & 255, blue = colour & 255;
    return MAX(red, MAX(green, blue)) - MIN(red, MIN(green, blue)) > VIVID;
}

static bool parse_colour(span text, uint32_t *colour) {
    static const char digits[] = "0123456789abcdef";
    if (text.length && *text.text == '#')
        text = span_from(text, 1);
    *colour = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *digit = strchr(digits, lower(text.text[i]));
        if (!digit)
            return false;
        *colour = *colour << 4 | (uint32_t)(digit - digits);
    }
    return text.length == 6;
}

static match match_item(span item, uint32_t colour) {
    bool opaque = colour != TRANSPARENT, fits;
    unsigned grey = grey_of(colour);
    uint32_t named;
    double low, high;
    if (is_one_of(item, "transparent opaque"))
        fits = opaque == is_one_of(item, "opaque");
    else if (is_one_of(item, "dark light"))
        fits = opaque && (grey < MID_GREY) == is_one_of(item, "dark");
    else if (is_one_of(item, "black white"))
        fits = opaque && !is_vivid(colour) && (is_one_of(item, "black") ? grey < 32 : grey >= 224);
    else if (parse_colour(item, &named))
        fits = colour == named;
    else if (parse_range(item, &low, &high))
        fits = opaque && grey >= low && grey <= high;
    else if (parse_number(item, NULL, &low))
        fits = opaque && grey == low;
    else
        return UNKNOWN_ITEM;
    return fits ? MATCHES : DIFFERS;
}

static bool is_listed(const char *values, uint32_t colour) {
    bool inverted, found = false;
    for (span list = list_of(values, &inverted), item; !found && take_item(&list, &item);)
        found = match_item(trim(item), colour) == MATCHES;
    return found != inverted;
}

pathshm_status colour_key_check(const colour_key *key) {
    const char *lists[] = {key->options->walls, key->options->doors};
    bool inverted;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (span list = list_of(lists[i], &inverted), item; take_item(&list, &item);)
            if (match_item(trim(item), 0) == UNKNOWN_ITEM)
                return BAD_OPTION(key->in,
                                  "\"%.*s\" is not a colour; write #rrggbb, a grey from 0 to 255, "
                                  "dark, light, opaque or transparent",
                                  SHOWN(item));
    return PATHSHM_OK;
}

static void remember(colour_key *key, uint32_t colour) {
    for (size_t i = 0; i < key->colour_count; i++)
        if (key->colours[i] == colour)
            return;
    if (key->colour_count < COUNT_OF(key->colours))
        key->colours[key->colour_count++] = colour;
    else
        key->more_colours = true;
}

static void classify(colour_key *key, uint32_t colour) {
    const pathshm_read_options *options = key->options;
    bool costs = options->flags & PATHSHM_READ_COSTS, opaque = colour != TRANSPARENT;
    unsigned grey = opaque ? grey_of(colour) : 255;
    bool door = is_listed(options->doors, colour);
    bool wall = !door && (options->walls ? is_listed(options->walls, colour)
                                         : grey < (costs ? 1 : MID_GREY));
    remember(key, colour);
    key->last_colour = colour;
    key->last_door = door;
    key->last_cost = wall ? 0 : costs && !door ? MIN(256 - grey, 255) : 1;
    key->any_door |= door;
    key->any_wall |= wall;
    key->any_floor |= !wall;
    key->transparent |= !door && !opaque;
    key->light |= !door && opaque && grey >= MID_GREY;
    key->dark |= !door && grey < MID_GREY;
    key->vivid |= !door && is_vivid(colour);
}

void colour_key_paint(colour_key *key, const uint8_t rgba[4], pathshm_map *map, size_t cell) {
    uint32_t colour =
        rgba[3] < 128 ? TRANSPARENT : (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
    if (colour != key->last_colour || !key->colour_count)
        classify(key, colour);
    map->costs[cell] = key->last_cost;
    map->doors[cell] = key->last_door;
}

static name_list list_colours(const colour_key *key) {
    name_list list = {""};
    for (size_t i = 0; i < key->colour_count; i++) {
        char name[16] = "transparent";
        if (key->colours[i] != TRANSPARENT)
            snprintf(name, sizeof name, "#%06x", key->colours[i]);
        list_name(&list, span_of(name));
    }
    return list;
}

/* ROS's map_saver writes 0 where it saw a wall, 254 where it saw none, and 205 where it never
 * looked. */
static bool is_from_ros(const colour_key *key) {
    size_t known = 0;
    bool unknown = false;
    for (size_t i = 0; i < key->colour_count; i++) {
        unknown |= key->colours[i] == 0xcdcdcd;
        known += key->colours[i] == 0xfefefe || key->colours[i] == 0xffffff;
    }
    return unknown && known && key->colour_count <= 4 &&
           !(key->options->flags & PATHSHM_READ_COSTS) && !is_listed(key->options->doors, 0xcdcdcd);
}

/* Why dark for walls and light for floor may be wrong, or NULL. */
static const char *find_doubt(const colour_key *key) {
    bool two_tone =
        key->colour_count - key->any_door == 2 && key->dark && (key->light || key->transparent);
    if (is_from_ros(key))
        return "this looks like a ROS map, whose grey 205 is unknown ground (--walls 0..205 shuts "
               "it, "
               "and --walls dark leaves it open)";
    if (key->transparent && key->light)
        return "beside light pixels, transparent ones may be walls or floor";
    if (key->vivid && !two_tone)
        return "the picture has colours that may be walls or floor";
    if (key->colour_count > 1 && !key->any_door && !(key->options->flags & PATHSHM_READ_COSTS) &&
        !key->any_wall)
        return "no pixel is dark enough to be a wall";
    return key->any_floor ? NULL : "every pixel is dark, so there is no floor";
}

pathshm_status colour_key_judge(const colour_key *key) {
    const char *walls = key->options->walls, *doors = key->options->doors;
    const char *more = key->more_colours ? " and more" : "";
    const char *doubt = walls ? NULL : find_doubt(key);
    if (doors && *doors && !key->any_door)
        return BAD_OPTION(key->in, "--doors %s matches no pixel; the colours are %s%s", doors,
                          list_colours(key).text, more);
    if (walls && *walls && !key->any_wall && key->colour_count > 1)
        return BAD_OPTION(key->in, "--walls %s matches no pixel; the colours are %s%s", walls,
                          list_colours(key).text, more);
    if (doubt)
        return BAD_FILE(key->in, 0, "%s; list the walls with --walls (the colours are %s%s)", doubt,
                        list_colours(key).text, more);
    return PATHSHM_OK;
}
