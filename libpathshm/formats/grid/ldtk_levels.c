#include "formats/grid/ldtk_levels.h"

#include "formats/text/encoding.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct level_search {
    const source *in;
    ldtk_levels *found;
    span wanted;
    name_list all;
    size_t matches;
} level_search;

static pathshm_status consider(level_search *search, const char *world, const json_t *entry) {
    const char *name = get_text(entry, "identifier");
    char path[256];
    snprintf(path, sizeof path, "%s%s%s", world, *world ? "/" : "", name);
    list_name(&search->all, span_of(path));
    if (!is_one_of(search->wanted, "*") && !same_word(search->wanted, span_of(name)) &&
        !same_word(search->wanted, span_of(path)) &&
        !(*world && same_word(search->wanted, span_of(world))))
        return PATHSHM_OK;
    search->matches++;
    return ARRAY_PUSH(*search->found, (ldtk_level){.name = name, .entry = entry})
               ? PATHSHM_OK
               : NO_MEMORY(search->in);
}

static pathshm_status search_world(level_search *search, const json_t *world, const char *name) {
    const json_t *list = json_object_get(world, "levels");
    for (size_t i = 0; i < json_array_size(list); i++)
        TRY(consider(search, name, json_array_get(list, i)));
    return PATHSHM_OK;
}

static pathshm_status search_project(level_search *search, const json_t *root) {
    const json_t *worlds = json_object_get(root, "worlds");
    if (json_object_get(root, "layerInstances"))
        return consider(search, "", root);
    for (size_t i = 0; i < json_array_size(worlds); i++) {
        const json_t *world = json_array_get(worlds, i);
        TRY(search_world(search, world, get_text(world, "identifier")));
    }
    return search_world(search, root, "");
}

static bool is_at_ground(const ldtk_level *level) {
    return json_number_value(json_object_get(level->entry, "worldDepth")) == 0;
}

/* Levels at other depths lie above or below the rest, so one grid can't hold them all. */
static void keep_ground_levels(ldtk_levels *levels, const source *in) {
    name_list others = {""};
    size_t kept = 0;
    for (size_t i = 0; i < levels->count; i++) {
        if (is_at_ground(&levels->items[i]))
            levels->items[kept++] = levels->items[i];
        else
            list_name(&others, span_of(levels->items[i].name));
    }
    if (kept && kept < levels->count) {
        levels->count = kept;
        warn_at(in, 0, "left out, as they are not at depth 0: %s; name them with --levels",
                others.text);
    }
}

static pathshm_status load_level(const source *in, ldtk_level *level) {
    const char *file = get_text(level->entry, "externalRelPath");
    level->layers = json_object_get(level->entry, "layerInstances");
    if (json_is_array(level->layers) || !*file)
        return PATHSHM_OK;
    TRY(placed(in, 0, source_open_beside(&level->file, in, file)));
    TRY(source_decode(&level->file));
    TRY(parse_json(&level->file, &level->external));
    level->layers = json_object_get(level->external, "layerInstances");
    return PATHSHM_OK;
}

pathshm_status pick_levels(ldtk_levels *levels, const source *in, const json_t *root,
                           const char *names) {
    bool named = names && *names;
    for (span list = span_of(named ? names : "*"), item; take_item(&list, &item);) {
        level_search search = {.in = in, .found = levels, .wanted = trim(item)};
        TRY(search_project(&search, root));
        if (!*search.all.text)
            return BAD_FILE(in, 0, "the project has no levels");
        if (!search.matches)
            return BAD_OPTION(in, "--levels: there is no level \"%.*s\"; the levels are %s",
                              SHOWN(search.wanted), search.all.text);
        if (!named && search.matches > 1)
            return BAD_FILE(in, 0,
                            "the project has %zu levels; name one with --levels, or join "
                            "them all with --levels '*' (they are %s)",
                            search.matches, search.all.text);
    }
    if (named && is_one_of(trim(span_of(names)), "*"))
        keep_ground_levels(levels, in);
    for (size_t i = 0; i < levels->count; i++)
        TRY(load_level(in, &levels->items[i]));
    return PATHSHM_OK;
}

void free_levels(ldtk_levels *levels) {
    for (size_t i = 0; i < levels->count; i++) {
        json_decref(levels->items[i].external);
        source_close(&levels->items[i].file);
    }
    free(levels->items);
}
