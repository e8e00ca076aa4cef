/* A set of Detour's tiles, as RecastDemo, recast-navigation-js and KBEngine save it, or one bare
 * tile.
 *
 *     "TESM"  version 1  tile count  dtNavMeshParams       KBEngine may leave the magic out
 *     for each tile: a reference, a size, the tile         a 64-bit reference may bring padding */
#include "formats/mesh/readers.h"
#include "formats/mesh/tile.h"

enum {
    SET_VERSION = 1,
    SET_BYTES = 8 + PARAMETER_BYTES, /* after the magic */
    LONGEST_HEADER = 512             /* of a server's own form, to be told from other binary data */
};

/* What lies before each tile. */
typedef struct tile_label {
    size_t size_at, bytes;
} tile_label;

static const tile_label LABELS[] = {{4, 8}, {8, 16}, {8, 12}};

/* Where the version is, if the first tile is where some label puts it. */
static const tile_label *find_label(const source *in, size_t version_at) {
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        if (has_magic(in, version_at + SET_BYTES + LABELS[i].bytes, TILE_MAGIC))
            return &LABELS[i];
    return NULL;
}

/* Magic numbers that text could start with count only before a small number. */
static bool starts_binary(const source *in, const char *magic) {
    return has_magic(in, 0, magic) && memchr(in->data, 0, MIN(in->bytes + 1, 8));
}

static const char *known_refusal(const source *in) {
    if (starts_binary(in, "TEST") || starts_binary(in, "RLTD"))
        return "this is a tile cache, which holds no polygons. Let Detour build its tiles, and "
               "save "
               "the dtNavMesh as RecastDemo's Tile Mesh does; in recast-navigation-js, call "
               "exportNavMesh() without the tile cache";
    if (starts_binary(in, "MSET") || starts_binary(in, "DNAV"))
        return "this mesh is big-endian; save it little-endian, in the form that C++ Detour reads";
    if (starts_binary(in, "RSRC") || starts_binary(in, "RSCC"))
        return "this is a binary Godot resource; save the NavigationMesh as a .tres file";
    return NULL;
}

/* Where the first tile starts, whatever lies before it, or 0. */
static size_t first_tile(const source *in) {
    static const char start[] = TILE_MAGIC "\7\0\0";
    const char *found = memmem(in->data, MIN(in->bytes, LONGEST_HEADER), start, sizeof start);
    return found ? (size_t)(found - in->data) : 0;
}

bool looks_like_detour(const source *in, const pathshm_read_options *options) {
    return starts_binary(in, "TESM") || starts_binary(in, TILE_MAGIC) || known_refusal(in) ||
           (first_tile(in) && !looks_like_mmap(in, options)) || find_label(in, 0) ||
           find_label(in, 4);
}

static pathshm_status fill_from_set(const source *in, soup *mesh) {
    if (known_refusal(in))
        return BAD_FILE(in, 0, "%s", known_refusal(in));
    if (has_magic(in, 0, TILE_MAGIC))
        return read_tile(in, 0, in->bytes, mesh);
    if (first_tile(in) && !find_label(in, 0) && !find_label(in, 4))
        return BAD_FILE(in, 0,
                        "Detour's tiles start at byte %zu, after a header of an unknown form; save "
                        "the dtNavMesh as RecastDemo does",
                        first_tile(in));
    /* KBEngine does not look at the magic. */
    size_t at = has_magic(in, 0, "TESM") || (!find_label(in, 0) && find_label(in, 4)) ? 4 : 0;
    if (in->bytes < at + SET_BYTES)
        return BAD_FILE(in, 0, "the file is cut off within its header, at %zu bytes", in->bytes);
    uint32_t version = word_at(in->data + at), count = word_at(in->data + at + 4);
    if (version != SET_VERSION)
        return BAD_FILE(in, 0, "this is no set of Detour's tiles of version %d; its version is %u",
                        SET_VERSION, version);
    const tile_label *label = find_label(in, at);
    if (count && !label)
        return BAD_FILE(in, 0,
                        "no tile follows the header; the file is cut off, or of another form");
    at += SET_BYTES;
    for (uint32_t i = 0; i < count; i++) {
        size_t left = in->bytes - at;
        size_t bytes = left < label->bytes ? 0 : word_at(in->data + at + label->size_at);
        if (left < label->bytes + bytes)
            return BAD_FILE(in, 0, "the file is cut off: it ends at %zu bytes, in tile %u of %u",
                            in->bytes, i + 1, count);
        if (bytes)
            TRY(read_tile(in, at + label->bytes, bytes, mesh));
        at += label->bytes + bytes;
    }
    if (label && has_magic(in, at + label->bytes, TILE_MAGIC))
        return BAD_FILE(in, 0, "the header counts %u tiles, but there are more", count);
    return PATHSHM_OK;
}

pathshm_status read_detour(const source *in, const pathshm_read_options *options,
                           pathshm_map **map) {
    (void)options;
    return read_soup(in, fill_from_set, map);
}
