#include "formats/tiled/tilesets.h"

#include "formats/text/number.h"

#include <stdlib.h>

static int compare_ids(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int compare_tilesets(const void *a, const void *b) {
    return compare_ids(((const tileset *)a)->first_id, ((const tileset *)b)->first_id);
}

static int compare_tiles(const void *a, const void *b) {
    return compare_ids(((const tile_entry *)a)->id, ((const tile_entry *)b)->id);
}

static pathshm_status refer_to_tileset(tileset *set, const source *home, const json_t *reference) {
    *set = (tileset){.home = home, .reference = reference, .first_id = 1};
    return get_whole(home, reference, "firstgid", 0, &set->first_id);
}

pathshm_status collect_tilesets(tile_library *library, const json_t *root) {
    const json_t *list = json_object_get(root, "tilesets");
    for (size_t i = 0; i < json_array_size(list); i++) {
        tileset set;
        TRY(refer_to_tileset(&set, library->in, json_array_get(list, i)));
        if (!ARRAY_PUSH(library->sets, set))
            return NO_MEMORY(library->in);
    }
    if (library->sets.count)
        qsort(library->sets.items, library->sets.count, sizeof(tileset), compare_tilesets);
    return PATHSHM_OK;
}

tileset *find_tileset(const tile_library *library, int64_t id) {
    size_t low = 0, high = library->sets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (library->sets.items[middle].first_id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &library->sets.items[low - 1] : NULL;
}

const source *tileset_file(const tileset *set) {
    return set->external.file.name ? &set->external.file : set->home;
}

static pathshm_status get_point(const source *in, const json_t *element, const char *x,
                                const char *y, point *found) {
    TRY(get_number(in, element, x, &found->x));
    return get_number(in, element, y, &found->y);
}

/* A tile of an image collection has a picture of its own, and may be only a part of that. */
static pathshm_status read_tile(tile_library *library, tileset *set, const json_t *element,
                                int64_t id) {
    const source *in = tileset_file(set);
    const json_t *shapes = json_object_get(json_object_get(element, "objectgroup"), "objects");
    tile_entry tile = {.id = id, .shapes = json_array_size(shapes) ? shapes : NULL};
    set->has_shapes |= tile.shapes != NULL;
    TRY(get_point(in, element, "imagewidth", "imageheight", &tile.size));
    TRY(get_point(in, json_object_get(element, "image"), "width", "height", &tile.size));
    TRY(get_point(in, element, "width", "height", &tile.size));
    TRY(read_traits(library->properties, in, element, &tile.own));
    return ARRAY_PUSH(set->tiles, tile) ? PATHSHM_OK : NO_MEMORY(in);
}

static pathshm_status read_key(const tileset *set, const char *key, int64_t *id) {
    uint64_t number;
    if (!parse_whole(span_of(key), &number))
        return BAD_FILE(tileset_file(set), 0, "\"%.60s\" in a tileset is not a tile id", key);
    *id = (int64_t)number;
    return PATHSHM_OK;
}

/* Before Tiled 1.2, JSON had the tiles in one object and their properties in another, by id. */
static pathshm_status read_old_tiles(tile_library *library, tileset *set, const json_t *content) {
    json_t *tiles = json_object_get(content, "tiles"), *element;
    json_t *properties = json_object_get(content, "tileproperties");
    const char *key;
    int64_t id;
    json_object_foreach(tiles, key, element) {
        TRY(read_key(set, key, &id));
        TRY(read_tile(library, set, element, id));
        TRY(read_property_list(library->properties, tileset_file(set),
                               json_object_get(properties, key),
                               &set->tiles.items[set->tiles.count - 1].own));
    }
    json_object_foreach(properties, key, element) {
        if (json_object_get(tiles, key))
            continue;
        TRY(read_key(set, key, &id));
        TRY(read_tile(library, set, NULL, id));
        TRY(read_property_list(library->properties, tileset_file(set), element,
                               &set->tiles.items[set->tiles.count - 1].own));
    }
    return PATHSHM_OK;
}

static pathshm_status read_content(tile_library *library, tileset *set, const json_t *content) {
    const source *in = tileset_file(set);
    const json_t *list = json_object_get(content, "tiles");
    set->tiles.count = 0;
    TRY(get_point(in, content, "tilewidth", "tileheight", &set->tile_size));
    TRY(get_point(in, json_object_get(content, "tileoffset"), "x", "y", &set->offset));
    for (size_t i = 0; i < json_array_size(list); i++) {
        int64_t id = -1;
        TRY(get_whole(in, json_array_get(list, i), "id", 0, &id));
        TRY(read_tile(library, set, json_array_get(list, i), id));
    }
    TRY(read_old_tiles(library, set, content));
    if (set->tiles.count)
        qsort(set->tiles.items, set->tiles.count, sizeof(tile_entry), compare_tiles);
    set->content = content;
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

/* After a failure it goes through the same steps again, for the sake of their message. */
pathshm_status need_tileset(tile_library *library, tileset *set) {
    if (set->content)
        return PATHSHM_OK;
    set->tried = true;
    const char *file = get_text(set->reference, "source");
    if (*file && !set->external.root) {
        pathshm_status status =
            open_needed(&set->external, set->home, line_in(set->reference), file, "tileset");
        if (status != PATHSHM_OK) {
            tiled_document_close(&set->external);
            return status;
        }
    }
    return read_content(library, set, *file ? set->external.root : set->reference);
}

bool try_tileset(tile_library *library, tileset *set) {
    return set && (set->tried ? set->content != NULL : need_tileset(library, set) == PATHSHM_OK);
}

const tile_entry *find_tile(const tileset *set, int64_t id) {
    tile_entry wanted = {.id = id - set->first_id};
    if (!set->tiles.count)
        return NULL;
    return bsearch(&wanted, set->tiles.items, set->tiles.count, sizeof wanted, compare_tiles);
}

pathshm_status load_template(tile_library *library, const char *file, object_template **found) {
    uint32_t index = dictionary_add(&library->template_files, span_of(file), 0);
    if (index < library->templates.count) {
        *found = library->templates.items[index];
        return PATHSHM_OK;
    }
    object_template *loaded = index == NO_TERM ? NULL : calloc(1, sizeof *loaded);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers, so that they stay put */
    if (!loaded || !ARRAY_PUSH(library->templates, loaded)) {
        free(loaded);
        return NO_MEMORY(library->in);
    }
    *found = loaded;
    tiled_document *document = &loaded->document;
    TRY(open_needed(document, library->in, 0, file, "template"));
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

void free_tile_library(tile_library *library) {
    for (size_t i = 0; i < library->sets.count; i++)
        free_tileset(&library->sets.items[i]);
    for (size_t i = 0; i < library->templates.count; i++) {
        free_tileset(&library->templates.items[i]->tiles);
        tiled_document_close(&library->templates.items[i]->document);
        free(library->templates.items[i]);
    }
    free(library->sets.items);
    free((void *)library->templates.items);
    dictionary_free(&library->template_files);
}
