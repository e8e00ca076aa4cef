/* The custom properties that the options name, and what they say about a layer, tile or object. */
#ifndef PATHSHM_FORMATS_TILED_PROPERTIES_H
#define PATHSHM_FORMATS_TILED_PROPERTIES_H

#include "formats/text/dictionary.h"
#include "formats/text/element.h"
#include <pathshm_read.h>

typedef enum trait {
    WALL,
    DOOR,
    COST,
    ENTER, /* these three hold a bit for each side that is barred */
    EXIT,
    SIDES,
    TRAITS
} trait;

/* A property that seems to mark a wall. --wall-property would take the two strings joined. */
typedef struct wall_hint {
    const char *name; /* or NULL */
    const char *condition;
} wall_hint;

typedef struct traits {
    uint8_t value[TRAITS];
    bool stated[TRAITS];
    const char *unread_sides; /* a property that seems to bar sides, though no option names any */
    wall_hint unread_wall;
} traits;

/* Starts as zero; dictionary_free(&names) ends it. */
typedef struct property_reader {
    const char *wanted[TRAITS]; /* as the options give them, or NULL */
    bool any_wanted, sides_settled;
    bool seen[TRAITS], seen_true[TRAITS];
    wall_hint likely_wall; /* the last that was met */
    dictionary names;      /* every one that was met, for the error */
} property_reader;

pathshm_status want_properties(property_reader *reader, const source *in,
                               const pathshm_read_options *options);

/* Adds what the element's properties say, over what `found` has. */
pathshm_status read_traits(property_reader *reader, const source *in, const json_t *element,
                           traits *found);
pathshm_status read_property_list(property_reader *reader, const source *in, const json_t *list,
                                  traits *found);

void override_traits(traits *general, const traits *specific);

bool all_properties_seen(const property_reader *reader);

/* A property that nothing has is probably misspelt, and one that is never true may be so by a
 * default that the map does not hold. */
pathshm_status check_properties_seen(const property_reader *reader, const source *in);

#endif
