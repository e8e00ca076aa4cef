#include "build/options.h"

#include "base/status.h"
#include "build/draft.h"
#include "build/parallel.h"
#include "build/profiles.h"
#include "map/grid/rules.h"

enum {
    FIRST_OPTIONS_SIZE = offsetof(pathshm_build_options, context) + sizeof(void *),
    KNOWN_FLAGS = PATHSHM_BUILD_REPLACE | PATHSHM_BUILD_OPEN_WALLS | PATHSHM_BUILD_ONE_WAY |
                  PATHSHM_BUILD_KEEP_EDITS,
    DEFAULT_REGION_SIZE = 40,
    DEFAULT_QUEUE_SIZE = 4096,
    MOST_SHEARED_CELLS = 1 << 30 /* so that a place fits 32 bits */
};

void pathshm_build_options_init(pathshm_build_options *options, size_t size) {
    init_options(options, size, &(pathshm_build_options)PATHSHM_BUILD_OPTIONS_INIT,
                 sizeof *options);
}

pathshm_status begin_build(const char *text, const pathshm_build_options *given, cache_name *name,
                           pathshm_build_options *options, pathshm_error *error) {
    *options = (pathshm_build_options)PATHSHM_BUILD_OPTIONS_INIT;
    TRY(cache_name_from(text, name, error));
    TRY(adopt_options(options, sizeof *options, FIRST_OPTIONS_SIZE, given, error));
    if (options->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the build options have an unknown flag");
    if (options->flags & PATHSHM_BUILD_KEEP_EDITS && !(options->flags & PATHSHM_BUILD_REPLACE))
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "edits can be kept only when a cache is replaced; ask for both");
    if (options->permissions != PATHSHM_DEFAULT &&
        (options->permissions > 0777 || (options->permissions & 0600) != 0600))
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "the permissions %#o are not between 0600 and 0777 with read and write for the owner",
            options->permissions);
    return draft_check_name(name, options, error);
}

static pathshm_status settle_hex(const pathshm_map *map, pathshm_build_options *options,
                                 pathshm_error *error) {
    options->hex = options->hex ? options->hex : map->hex;
    if (!options->hex)
        return PATHSHM_OK;
    TRY(check_hex_layout(map, options->hex, error));
    if (map->hex && map->hex != options->hex)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map's hexagons are %s, not %s",
                    hex_layout_name(map->hex), hex_layout_name(options->hex));
    point span = rules_for(map->width, map->height, 6, 0, options->hex, STRAIGHT_WEIGHT).span;
    if ((uint64_t)span.x * (uint64_t)span.y > MOST_SHEARED_CELLS)
        return FAIL(
            error, PATHSHM_TOO_LARGE,
            "%ux%u hexagons in the layout %s span a box of %dx%d, and the limit is %d cells",
            map->width, map->height, hex_layout_name(options->hex), span.x, span.y,
            MOST_SHEARED_CELLS);
    return PATHSHM_OK;
}

static pathshm_status settle_moves(pathshm_build_options *options, pathshm_error *error) {
    uint32_t moves = options->moves = options->moves ? options->moves : options->hex ? 6 : 8;
    if (moves != 4 && moves != 6 && moves != 8)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "a grid has 4 or 8 moves, or 6 on hexagons, not %u", moves);
    if (options->hex && moves != 6)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "hexagons have 6 moves, not %u", moves);
    if (!options->hex && moves == 6)
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "6 moves need a grid with a layout of hexagons: odd-r, even-r, odd-q or even-q");
    return PATHSHM_OK;
}

static pathshm_status check_diagonals(const pathshm_map *map, const pathshm_build_options *options,
                                      pathshm_error *error) {
    if (options->corners > PATHSHM_CORNERS_SQUEEZE)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "%u is not a rule for corners", options->corners);
    if (options->diagonal != 0 && !(options->diagonal >= 1 && options->diagonal <= 3))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a diagonal's length is 1 to 3, not %g",
                    options->diagonal);
    if ((!options->corners && options->diagonal == 0) || (map->width && options->moves == 8))
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "%s needs a grid with 8 moves, and this %s",
                options->corners ? "a rule for corners" : "a diagonal's length",
                !map->width    ? "is a graph or a mesh"
                : options->hex ? "has hexagons"
                               : "has 4");
}

pathshm_status settle_options(const pathshm_map *map, pathshm_build_options *options,
                              pathshm_error *error) {
    TRY(settle_hex(map, options, error));
    TRY(settle_moves(options, error));
    TRY(check_diagonals(map, options, error));
    TRY(check_profiles(map, options, error));
    if (options->queue_size > PATHSHM_MAX_NODES)
        return FAIL(error, PATHSHM_TOO_LARGE, "the queue size is %u, and the limit is %u",
                    options->queue_size, PATHSHM_MAX_NODES);
    options->region_size = options->region_size ? options->region_size : DEFAULT_REGION_SIZE;
    options->queue_size = options->queue_size ? options->queue_size : DEFAULT_QUEUE_SIZE;
    options->threads = options->threads ? options->threads : usable_cores();
    return PATHSHM_OK;
}
