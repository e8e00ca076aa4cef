#include "build/profiles.h"

#include "base/status.h"
#include "map/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AREA "area"

/* What a rule may set: the cost of each value or area, and these. */
enum {
    OTHER_VALUES = 256,
    UNIT_SIZE,
    BY_AREA,
    SETTINGS
};

enum {
    UNSET = -1
};

typedef struct word {
    const char *text;
    int length;
} word;

static word trimmed(const char *begin, const char *end) {
    begin += MIN(strspn(begin, " \t"), (size_t)(end - begin));
    while (end > begin && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (word){begin, (int)MIN(end - begin, 200)};
}

static bool word_is(word given, const char *text) {
    return (size_t)given.length == strlen(text) && !strncasecmp(given.text, text, strlen(text));
}

/* 0 unless it is all digits. */
static long whole_number(word given) {
    bool digits = given.length && strspn(given.text, "0123456789") == (size_t)given.length;
    return digits ? strtol(given.text, NULL, 10) : 0;
}

static pathshm_status check_name(const char *name, bool whole, pathshm_error *error) {
    if (whole && label_is_valid(name))
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_ARGUMENT,
                "\"%.*s\" can't name a profile: a name has 1 to %d letters, digits, '_', '-' and "
                "'.', does not start with '.' or '-', and has a ':' before any rules",
                PATHSHM_LABEL_MAX, name, PATHSHM_LABEL_MAX - 1);
}

static pathshm_status check_size(const char *name, long size, pathshm_error *error) {
    if (size >= 1 && size <= PATHSHM_MAX_UNIT_SIZE)
        return PATHSHM_OK;
    return FAIL(error, size ? PATHSHM_TOO_LARGE : PATHSHM_BAD_ARGUMENT,
                "the profile \"%s\" has the size %ld; a size is at least 1, and the limit is %d",
                name, size, PATHSHM_MAX_UNIT_SIZE);
}

static pathshm_status refuse_rule(const char *name, word rule, const char *why,
                                  pathshm_error *error) {
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "the profile \"%s\" has the rule \"%.*s\", %s", name,
                rule.length, rule.text, why);
}

static pathshm_status read_rule(const char *name, word rule, long settings[SETTINGS],
                                pathshm_error *error) {
    const char *equals = memchr(rule.text, '=', (size_t)rule.length);
    if (!equals)
        return refuse_rule(name, rule, "which is not size=N, VALUE=COST or VALUE=wall", error);
    word key = trimmed(rule.text, equals), value = trimmed(equals + 1, rule.text + rule.length);
    bool by_area = !strncasecmp(key.text, AREA, strlen(AREA));
    key = by_area ? trimmed(key.text + strlen(AREA), equals) : key;
    long which = word_is(key, "*") ? OTHER_VALUES : whole_number(key),
         setting = whole_number(value);
    bool named =
        word_is(key, "*") || (which >= 1 && which <= 255) || (by_area && word_is(key, "0"));
    if (!by_area && word_is(key, "size")) {
        which = UNIT_SIZE;
        if (!setting)
            return refuse_rule(name, rule, "but a size is a whole number from 1", error);
        TRY(check_size(name, setting, error));
    } else if (!named) {
        return refuse_rule(name, rule,
                           "but a rule is for size, * or a value of 1 to 255, or on a mesh for "
                           "area* or area0 to area255",
                           error);
    } else if (!word_is(value, "wall") && (setting < 1 || setting > 255)) {
        return refuse_rule(name, rule, "but a cost is 1 to 255, or wall", error);
    } else if (settings[BY_AREA] == !by_area) {
        return refuse_rule(name, rule, "but its rules must all be for areas, or all for values",
                           error);
    } else {
        settings[BY_AREA] = by_area;
    }
    if (settings[which] != UNSET && settings[which] != setting)
        return refuse_rule(name, rule, "which contradicts an earlier one", error);
    settings[which] = setting;
    return PATHSHM_OK;
}

pathshm_status pathshm_profile_parse(const char *text, pathshm_profile *profile,
                                     pathshm_error *error) {
    if (!text || !profile)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the text or the profile is NULL");
    pathshm_profile made = plain_profile();
    const char *at = strchrnul(text, ':');
    word name = trimmed(text, at);
    snprintf(made.name, sizeof made.name, "%.*s", name.length, name.text);
    TRY(check_name(made.name, name.length < PATHSHM_LABEL_MAX, error));
    long settings[SETTINGS];
    for (size_t which = 0; which < SETTINGS; which++)
        settings[which] = UNSET;
    while (*at) {
        const char *begin = at + 1;
        word rule = trimmed(begin, at = strchrnul(begin, ','));
        if (rule.length)
            TRY(read_rule(made.name, rule, settings, error));
    }
    bool by_area = settings[BY_AREA] == true;
    made.flags = by_area ? PATHSHM_PROFILE_BY_AREA : 0;
    for (size_t value = !by_area; value < sizeof made.costs; value++) {
        long cost = settings[settings[value] == UNSET ? OTHER_VALUES : value];
        made.costs[value] = (uint8_t)(cost != UNSET ? cost : by_area ? 1 : (long)value);
    }
    made.unit_size = (uint32_t)MAX(settings[UNIT_SIZE], 1);
    *profile = made;
    return PATHSHM_OK;
}

static pathshm_status check_profile(const pathshm_map *map, unsigned hex,
                                    const pathshm_profile *profile, pathshm_error *error) {
    const char *name = profile->name;
    TRY(check_name(name, memchr(name, 0, sizeof profile->name) != NULL, error));
    TRY(check_size(name, profile->unit_size, error));
    if (profile->flags == PATHSHM_PROFILE_BY_AREA && !map->mesh)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the profile \"%s\" has rules for areas, which only a navigation mesh has",
                    name);
    if (profile->flags != PATHSHM_PROFILE_BY_AREA && (profile->flags || profile->costs[0]))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the profile \"%s\" has %s", name,
                    profile->flags ? "an unknown flag" : "a cost for walls; costs[0] must be 0");
    if (profile->unit_size > 1 && (!map->width || hex))
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the profile \"%s\" has the size %u, but sizes need a grid of square cells, "
                    "and this is %s",
                    name, profile->unit_size, hex ? "of hexagons" : "a graph or a mesh");
    return PATHSHM_OK;
}

pathshm_status check_profiles(const pathshm_map *map, const pathshm_build_options *options,
                              pathshm_error *error) {
    const pathshm_profile *profiles = options->profiles;
    if (options->profile_count > PATHSHM_MAX_PROFILES)
        return FAIL(error, PATHSHM_TOO_LARGE, "there are %zu profiles, and the limit is %d",
                    options->profile_count, PATHSHM_MAX_PROFILES);
    if (options->profile_count && !profiles)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the profiles are NULL");
    for (size_t i = 0; i < options->profile_count; i++) {
        TRY(check_profile(map, options->hex, &profiles[i], error));
        for (size_t other = 0; other < i; other++)
            if (strcmp(profiles[i].name, profiles[other].name) == 0)
                return FAIL(error, PATHSHM_BAD_ARGUMENT, "two profiles are named \"%s\"",
                            profiles[i].name);
    }
    return PATHSHM_OK;
}
