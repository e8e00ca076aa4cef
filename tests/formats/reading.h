/* Reads maps and spells the results, so that a test can compare them with a string.
 *
 * A grid is its rows with '/' between them: '#' is a wall, '+' a door, '.' cost 1, a digit or "(n)"
 * another cost. An arc is "from>to:weight", a position "node@x,y", and an error "! message". */
#ifndef PATHSHM_TESTS_FORMATS_READING_H
#define PATHSHM_TESTS_FORMATS_READING_H

#include "build/map.h"
#include "support/test.h"

#include <stdio.h>

#define OPTIONS(...) ((pathshm_read_options){.size = sizeof(pathshm_read_options), __VA_ARGS__})
#define NO_OPTIONS OPTIONS(.flags = 0)

static inline void spell_node(FILE *out, const pathshm_map *map, pathshm_node node) {
    if (map->width)
        fprintf(out, "%u,%u", node % map->width, node / map->width);
    else if (map->names)
        fputs(map->names + map->name_offsets[node], out);
    else
        fprintf(out, "%u", node + map->first_id);
}

static inline void spell_map(FILE *out, const pathshm_map *map) {
    fprintf(out, "%s ", map->format);
    if (!map->width)
        fprintf(out, "%u%s", map->node_limit, map->names ? " named" : "");
    for (size_t cell = 0; map->width && cell < map->node_limit; cell++) {
        unsigned cost = map->costs[cell];
        fputs(cell && cell % map->width == 0 ? "/" : "", out);
        if (cost > 9)
            fprintf(out, "(%u)", cost);
        else
            fputc(map->doors[cell] ? '+' : "#.23456789"[cost], out);
    }
    for (size_t i = 0; i < map->arcs.count; i++) {
        fputc(' ', out);
        spell_node(out, map, map->arcs.items[i].from);
        fputc('>', out);
        spell_node(out, map, map->arcs.items[i].to);
        fprintf(out, ":%.10g", map->arcs.items[i].weight);
    }
    for (pathshm_node node = 0; map->positions && node < map->node_limit; node++) {
        fputc(' ', out);
        spell_node(out, map, node);
        const double *at = &map->positions[3 * (size_t)node];
        fprintf(out, map->heights ? "@%g,%g,%g" : "@%g,%g", at[0], at[1], at[2]);
    }
}

/* The summary and the warnings of the last map that was spelled. */
static char last_notes[4096];

/* Destroys the map. The text lasts until the next call. */
static inline const char *spell(pathshm_status status, pathshm_map *map,
                                const pathshm_error *error) {
    static char text[16384];
    FILE *out = fmemopen(text, sizeof text, "w");
    ck_assert((status == PATHSHM_OK) == (map != NULL));
    if (map)
        spell_map(out, map);
    else
        fprintf(out, "! %s", error->message);
    fclose(out);
    snprintf(last_notes, sizeof last_notes, "%s\n%s", pathshm_map_summary(map),
             pathshm_map_warnings(map));
    pathshm_map_destroy(map);
    return text;
}

/* The label lies in the scratch folder, so that test_file() can supply what the map refers to. */
static inline const char *parsed_bytes(const void *data, size_t bytes,
                                       pathshm_read_options options) {
    pathshm_map *map;
    pathshm_error error;
    pathshm_status status = pathshm_map_parse(data, bytes, test_path("in"), &options, &map, &error);
    return spell(status, map, &error);
}

static inline const char *parsed(const char *text, pathshm_read_options options) {
    return parsed_bytes(text, strlen(text), options);
}

static inline const char *read_from(const char *file, pathshm_read_options options) {
    pathshm_map *map;
    pathshm_error error;
    pathshm_status status = pathshm_map_read(file, &options, &map, &error);
    return spell(status, map, &error);
}

static inline const char *text_file(const char *name, const char *text) {
    return test_file(name, text, strlen(text));
}

/* `wanted` is the whole result, or "! " and a part of the error. */
static inline void expect(const char *result, const char *wanted) {
    bool fits =
        *wanted == '!' ? *result == '!' && strstr(result, wanted + 2) : strcmp(result, wanted) == 0;
    ck_assert_msg(fits, "got [%.1500s], not [%s]", result, wanted);
}

typedef struct example {
    const char *text, *wanted;
    pathshm_read_options options; /* the size is filled in */
} example;

static inline void check_example(example given) {
    given.options.size = sizeof given.options;
    expect(parsed(given.text, given.options), given.wanted);
}

/* `note` is a part of the summary or the warnings; NULL means that there is no warning. */
typedef struct noted_example {
    example read;
    const char *note;
} noted_example;

static inline void check_noted_example(noted_example given) {
    check_example(given.read);
    ck_assert_msg(given.note ? strstr(last_notes, given.note) != NULL
                             : !strchr(last_notes, '\n')[1],
                  "the notes are [%.1500s]", last_notes);
}

/* JSON is written in the tests with single quotes. */
static inline const char *quoted(const char *text) {
    static char json[8192];
    for (size_t i = 0; i <= strlen(text); i++)
        json[i] = text[i] == '\'' ? '"' : text[i];
    return json;
}

#endif
