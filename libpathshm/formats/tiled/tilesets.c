/* Tilesets and object templates. A file of its own is opened when it is first needed. */
#include "formats/text/number.h"
#include "formats/tiled/tiled.h"

#include <stdlib.h>

static int compare_ids(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int compare_tilesets(const void *a, const void *b) {
    return compare_ids(((const tileset *)a)->first_id, ((const tileset *)b)->first_id);
}

static int compare_tiles(const void *a, const void *b) {
    return compare_ids(((const tile_traits *)a)->id, ((const tile_traits *)b)->id);
}

static pathshm_status refer_to_tileset(tileset *set, const source *home, const json_t *reference) {
    *set = (tileset){.home = home, .reference = reference, .first_id = 1};
    return get_whole(home, reference, "firstgid", 0, &set->first_id);
}

pathshm_status collect_tilesets(tiled_map *tiled) {
    const json_t *list = json_object_get(tiled->root, "tilesets");
    for (size_t i = 0; i < json_array_size(list); i++) {
        tileset set;
        TRY(refer_to_tileset(&set, tiled->in, json_array_get(list, i)));
        if (!ARRAY_PUSH(tiled->tilesets, set))
            return NO_MEMORY(tiled->in);
    }
    if (tiled->tilesets.count)
        qsort(tiled->tilesets.items, tiled->tilesets.count, sizeof(tileset), compare_tilesets);
    return PATHSHM_OK;
}

tileset *find_tileset(const tiled_map *tiled, int64_t id) {
    size_t low = 0, high = tiled->tilesets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tiled->tilesets.items[middle].first_id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &tiled->tilesets.items[low - 1] : NULL;
}

static pathshm_status read_tiles(tiled_map *tiled, const source *in, tileset *set) {
    const json_t *list = json_object_get(set->content, "tiles");
    for (size_t i = 0; i < json_array_size(list); i++) {
        tile_traits tile = {.id = -1};
        TRY(get_whole(in, json_array_get(list, i), "id", 0, &tile.id));
        TRY(read_traits(tiled, in, json_array_get(list, i), &tile.own));
        if (!ARRAY_PUSH(set->tiles, tile))
            return NO_MEMORY(in);
    }
    const char *key;
    json_t *properties;
    json_object_foreach(json_object_get(set->content, "tileproperties"), key, properties) {
        uint64_t id; /* the form before Tiled 1.2 */
        if (!parse_whole(span_of(key), &id))
            return BAD_FILE(in, 0, "\"%.60s\" in \"tileproperties\" is not a tile id", key);
        tile_traits tile = {.id = (int64_t)id};
        TRY(read_property_list(tiled, in, properties, &tile.own));
        if (!ARRAY_PUSH(set->tiles, tile))
            return NO_MEMORY(in);
    }
    if (set->tiles.count)
        qsort(set->tiles.items, set->tiles.count, sizeof(tile_traits), compare_tiles);
    return PATHSHM_OK;
}

/* Says who wanted the file, ahead of what is wrong with it. */
static pathshm_status open_needed(tiled_document *document, const source *home, size_t line,
                                  const char *file, const char *kind) {
    pathshm_status status = tiled_document_open(document, home, file, kind);
    if (status != PATHSHM_OK && home->error)
        describe_place(home, line, "a %s is needed: %s", kind, home->error->message);
    return status;
}

pathshm_status load_tileset(tiled_map *tiled, tileset *set) {
    if (set->content || set->unreadable)
        return set->content ? PATHSHM_OK : PATHSHM_BAD_FILE;
    const char *file = get_text(set->reference, "source");
    if (*file) {
        set->unreadable = true;
        TRY(open_needed(&set->external, set->home, line_in(set->reference), file, "tileset"));
        set->unreadable = false;
    }
    set->content = *file ? set->external.root : set->reference;
    if (!needs_properties(tiled))
        return PATHSHM_OK;
    return read_tiles(tiled, *file ? &set->external.file : set->home, set);
}

pathshm_status add_tile_traits(tiled_map *tiled, tileset *set, int64_t id, traits *found) {
    if (!needs_properties(tiled))
        return PATHSHM_OK;
    if (!set)
        return BAD_FILE(tiled->in, 0, "tile %lld is in no tileset", (long long)id);
    TRY(load_tileset(tiled, set));
    if (!set->tiles.count)
        return PATHSHM_OK;
    tile_traits wanted = {.id = id - set->first_id};
    const tile_traits *tile =
        bsearch(&wanted, set->tiles.items, set->tiles.count, sizeof wanted, compare_tiles);
    if (tile)
        override_traits(found, &tile->own);
    return PATHSHM_OK;
}

pathshm_status load_template(tiled_map *tiled, const char *file, object_template **found) {
    uint32_t index = dictionary_add(&tiled->template_files, span_of(file), 0);
    if (index < tiled->templates.count) {
        *found = tiled->templates.items[index];
        return PATHSHM_OK;
    }
    object_template *loaded = index == NO_TERM ? NULL : calloc(1, sizeof *loaded);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers, so that they stay put */
    if (!loaded || !ARRAY_PUSH(tiled->templates, loaded)) {
        free(loaded);
        return NO_MEMORY(tiled->in);
    }
    *found = loaded;
    tiled_document *document = &loaded->document;
    TRY(open_needed(document, tiled->in, 0, file, "template"));
    loaded->object = json_object_get(document->root, "object");
    if (!json_is_object(loaded->object))
        return BAD_FILE(&document->file, 0, "the template has no object");
    return refer_to_tileset(&loaded->tiles, &document->file,
                            json_object_get(document->root, "tileset"));
}

static void free_tileset(tileset *set) {
    tiled_document_close(&set->external);
    free(set->tiles.items);
}

void free_tilesets_and_templates(tiled_map *tiled) {
    for (size_t i = 0; i < tiled->tilesets.count; i++)
        free_tileset(&tiled->tilesets.items[i]);
    for (size_t i = 0; i < tiled->templates.count; i++) {
        free_tileset(&tiled->templates.items[i]->tiles);
        tiled_document_close(&tiled->templates.items[i]->document);
        free(tiled->templates.items[i]);
    }
    free(tiled->tilesets.items);
    free((void *)tiled->templates.items);
    dictionary_free(&tiled->template_files);
}
