#include "formats/grid/layer_names.h"

#include "base/array.h"

#define DENIALS "no non not un without ignore ignored disabled off free passable walkable fake"
#define ART                                                                                      \
    "paper deco decor decoration decorations decorative decal decals shadow shadows art detail " \
    "details ornament ornaments light lights overlay props"

static bool is_capital(char c) {
    return c != lower(c);
}

span take_name_word(span *name) {
    while (name->length && !is_letter(*name->text))
        *name = span_from(*name, 1);
    span word = {name->text, 0};
    for (const char *c = word.text; word.length < name->length && is_letter(*c); c++, word.length++)
        if (word.length && is_capital(*c) && !is_capital(c[-1]))
            break;
    *name = span_from(*name, word.length);
    return word;
}

/* Words may run together, as in "nocollision", so `stem` is looked for within one. */
static wall_sign sign_of_word(span word, const char *stem, wall_sign sign) {
    span wanted = span_of(stem);
    for (size_t i = 0; i + wanted.length <= word.length; i++) {
        if (!same_word((span){word.text + i, wanted.length}, wanted))
            continue;
        span after = span_from(word, i + wanted.length);
        if (is_one_of((span){word.text, i}, DENIALS) || is_one_of(after, DENIALS " less"))
            return SIGN_DENIED;
        if (sign == SIGN_WALL && is_one_of(after, "et ets ow ows flower flowers"))
            return SIGN_NONE;
        return sign == SIGN_WALL && is_one_of(after, ART " papers") ? SIGN_ART : sign;
    }
    return SIGN_NONE;
}

wall_sign wall_sign_of(span name) {
    static const char *const stems[] = {
        [SIGN_WALL] = "wall", [SIGN_COLLIDER] = "collid", [SIGN_COLLISION] = "collision"};
    wall_sign best = SIGN_NONE;
    bool denied = false, art = false;
    for (span word; (word = take_name_word(&name)).length;) {
        denied |= is_one_of(word, DENIALS);
        art |= is_one_of(word, ART);
        for (wall_sign sign = SIGN_WALL; sign <= SIGN_COLLISION; sign++) {
            wall_sign found = sign_of_word(word, stems[sign], sign);
            if (found == SIGN_DENIED)
                return SIGN_DENIED;
            best = MAX(best, found);
        }
    }
    if (denied && best != SIGN_NONE)
        return SIGN_DENIED;
    return art && best == SIGN_WALL ? SIGN_ART : best;
}

bool speaks_of_obstacles(span name) {
    bool found = false;
    for (span word; (word = take_name_word(&name)).length;) {
        if (is_one_of(word, DENIALS))
            return false;
        found |= is_one_of(word, "solid solids obstacle obstacles blocked blocking blocker "
                                 "blockers barrier barriers impassable unwalkable");
    }
    return found;
}
