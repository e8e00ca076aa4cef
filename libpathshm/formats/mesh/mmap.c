/* The movement maps of TrinityCore, AzerothCore and their kin.
 *
 * MAP.mmap holds dtNavMeshParams, in late versions after "PAMM". Its tiles lie beside it, as
 * MAPXXYY.mmtile or MAP_XX_YY.mmtile. Each is "PAMM", two versions, the size of Detour's tile, more
 * header, and then that tile. The projects number their versions apart, so the header's length is
 * taken from the size: 20 bytes in TrinityCore, and 56 in a late AzerothCore. */
#include "formats/mesh/readers.h"
#include "formats/mesh/tile.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define MMAP_MAGIC "PAMM"
#define EXTENSION ".mmap"

enum {
    TILES_ACROSS = 64,
    SIZE_AT = 12,
    SHORTEST_HEADER = 16,
    LONGEST_HEADER = 256
};

/* The length of the file's path without its extension, or 0 if that is not .mmap. */
static size_t stem_length(const source *in) {
    size_t length = strlen(in->name), tail = strlen(EXTENSION);
    return length > tail && strcasecmp(in->name + length - tail, EXTENSION) == 0 ? length - tail
                                                                                 : 0;
}

bool looks_like_mmap(const source *in, const pathshm_read_options *options) {
    (void)options;
    return memchr(in->data, 0, MIN(in->bytes, PARAMETER_BYTES)) &&
           (has_magic(in, 0, MMAP_MAGIC) || (stem_length(in) && in->bytes <= PARAMETER_BYTES));
}

/* Where Detour's tile starts, or 0. */
static size_t header_length(const source *in) {
    for (size_t at = SHORTEST_HEADER; at <= LONGEST_HEADER; at += 4)
        if (has_magic(in, at, TILE_MAGIC))
            return at;
    return 0;
}

static pathshm_status fill_from_tile(const source *in, soup *mesh) {
    size_t header = header_length(in);
    if (!has_magic(in, 0, MMAP_MAGIC) || !header)
        return BAD_FILE(in, 0, "this is no tile of a movement map, or it is cut off in its header");
    size_t bytes = word_at(in->data + SIZE_AT);
    if (bytes > in->bytes - header)
        return BAD_FILE(in, 0, "the file is cut off: it has %zu of its %zu bytes", in->bytes,
                        header + bytes);
    return read_tile(in, header, bytes, mesh);
}

/* Adds the tile at `x`, `y`, if there is one under either form of name. */
static pathshm_status add_if_present(const source *in, int x, int y, soup *mesh, size_t *found) {
    const char *slash = strrchr(in->name, '/');
    size_t folder = slash ? (size_t)(slash + 1 - in->name) : 0;
    for (unsigned form = 0; form < 2; form++) {
        const char *mark = form ? "_" : "";
        char path[4200];
        int length = snprintf(path, sizeof path, "%.*s%s%02d%s%02d.mmtile", (int)stem_length(in),
                              in->name, mark, x, mark, y);
        if ((size_t)length >= sizeof path || access(path, F_OK) != 0)
            continue;
        source tile;
        pathshm_status status = source_open_beside(&tile, in, path + folder);
        if (status == PATHSHM_OK)
            status = fill_from_tile(&tile, mesh);
        source_close(&tile);
        ++*found;
        return status;
    }
    return PATHSHM_OK;
}

static pathshm_status fill_from_map(const source *in, soup *mesh) {
    if (!stem_length(in))
        return has_magic(in, 0, MMAP_MAGIC) && header_length(in)
                   ? fill_from_tile(in, mesh)
                   : BAD_FILE(in, 0,
                              "this is neither a whole .mmtile nor a file named MAP.mmap, "
                              "beside which the tiles could be found");
    if (in->bytes < PARAMETER_BYTES + (has_magic(in, 0, MMAP_MAGIC) ? 8 : 0))
        return BAD_FILE(in, 0, "the file is cut off, at %zu bytes", in->bytes);
    size_t found = 0;
    for (int x = 0; x < TILES_ACROSS; x++)
        for (int y = 0; y < TILES_ACROSS; y++)
            TRY(add_if_present(in, x, y, mesh, &found));
    return found ? PATHSHM_OK
                 : BAD_FILE(in, 0,
                            "this holds only parameters, and no tile such as %.*s3232.mmtile "
                            "lies beside it",
                            (int)stem_length(in), in->name);
}

pathshm_status read_mmap(const source *in, const pathshm_read_options *options, pathshm_map **map) {
    (void)options;
    return read_soup(in, fill_from_map, map);
}
