/* pathshm build: a map file or a saved cache in, a cache out. */
#include "session.h"

#include <ctype.h>
#include <grp.h>
#include <pathshm_build.h>
#include <pathshm_mesh_build.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const option_spec build_options[] = {
    {"replace", NULL, "take over the name; its users move to the new map"},
    {"keep-edits", NULL, "with --replace, carry the edits and views over"},
    {"moves", "4|6|8", "a grid's moves (8, or 6 on hexagons)"},
    {"hex", "odd-r|even-r|odd-q|even-q", "hexagons, with these rows or columns shifted"},
    {"corners", "strict|cut|squeeze", "a diagonal needs both, one or no side cell open"},
    {"diagonal", "LENGTH", "a diagonal step's length, 1 to 3 (the root of 2)"},
    {"profile", "NAME:RULE,...", "a kind of unit; may be repeated"},
    {"one-way", NULL, "allow edits that close an arc one way only"},
    {"open-walls", NULL, "make every wall a door that starts shut"},
    {"view-memory", "MB", "the most for the matrices of named views"},
    {"region-size", "N", "cut the map no finer than pieces of N nodes"},
    {"queue-size", "N", "entries in the invalidation queue (4096)"},
    {"threads", "N", "threads to build with (one for each core)"},
    {"perm", "MODE", "permission bits in octal (600)"},
    {"group", "GROUP", "the group that owns the cache, by name or id"},
    {0}};

static const option_spec read_options[] = {
    {"format", "FORMAT", "one of those above; by default the content tells"},
    {"walls", "VALUES", "the walls: characters, numbers or colours, as 0,-1"},
    {"doors", "VALUES", "likewise, doors that start shut"},
    {"costs", NULL, "a grid's numbers, or a picture's greys, are costs"},
    {"bare", NULL, "a text or CSV grid has no titles, labels or margins"},
    {"wall-layers", "NAMES", "Tiled, LDtk: the layers that hold walls"},
    {"door-layers", "NAMES", "Tiled: the layers that hold doors"},
    {"wall-tiles", "NUMBERS", "Tiled: the tiles that are walls, as 3,10..19,none"},
    {"wall-property", "NAME", "Tiled: the tile property that marks a wall"},
    {"door-property", "NAME", "Tiled: the tile property that marks a door"},
    {"cost-property", "NAME", "Tiled: the tile property that holds a cost"},
    {"enter-property", "NAME", "Tiled: the one that lists the sides to enter from"},
    {"exit-property", "NAME", "Tiled: the one that lists the sides to leave by"},
    {"side-property", "NAME*", "Tiled: those that bar entry from the side *"},
    {"tile-shapes", NULL, "Tiled: the collision shapes of tiles are walls"},
    {"big-tiles", "cell|picture", "Tiled: what a tile larger than a cell takes"},
    {"fences", NULL, "Tiled: a line closes the steps across it"},
    {"levels", "NAMES", "LDtk: the levels to join, or * for all"},
    {"weight-column", "NAME", "an edge list's heading for the weights"},
    {"directed", NULL, "an edge list's rows go one way, unless they say"},
    {"areas", "RULES", "a mesh's cost for each area, as 1=10,3=wall"},
    {"coords", "FILE", "a graph's coordinates, as DIMACS .co or CSV"},
    {"links", "FILE", "a CSV edge list of links to add to a grid"},
    {"closed", "FILE", "likewise, of arcs or steps that start closed"},
    {0}};

/* What the build tells us as it goes. */
typedef struct observer {
    double next_draw;
    bool drawn; /* the progress bar */
    uint64_t dropped;
    FILE *dropped_lines;
} observer;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw_progress(const char *stage, double done, void *context) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    observer *seen = context;
    if (seconds_now() < seen->next_draw)
        return;
    seen->next_draw = seconds_now() + 0.1;
    seen->drawn = true;
    fprintf(stderr, "\r[%-*.*s] %3.0f%% %s\033[K", width, (int)(done * width), full, done * 100,
            stage);
    fflush(stderr);
}

static void note_dropped(const char *description, void *context) {
    observer *seen = context;
    seen->dropped++;
    fputs("  ", seen->dropped_lines);
    print_plain(seen->dropped_lines, description, "");
    fputc('\n', seen->dropped_lines);
}

static uint32_t parse_permissions(const char *text) {
    if (!text)
        return PATHSHM_DEFAULT;
    char *end;
    unsigned long bits = strtoul(text, &end, 8);
    if (!isdigit((unsigned char)*text) || *end || bits > 0777)
        fail("--perm must be permission bits in octal, such as 640, not \"%s\"", text);
    return bits;
}

static uint32_t parse_group(const char *text) {
    if (!text)
        return PATHSHM_DEFAULT;
    const struct group *found = getgrnam(text);
    if (!found && !isdigit((unsigned char)*text))
        fail("there is no group \"%s\"", text);
    return found ? found->gr_gid : parse_whole(text, "a group id", 0, PATHSHM_DEFAULT - 1);
}

/* The caller frees them. */
static pathshm_profile *parse_profiles(const call *line, size_t *count) {
    pathshm_profile *profiles = allocate(line->option_count, sizeof *profiles);
    pathshm_error error;
    for (size_t i = 0; i < line->option_count; i++)
        if (strcmp(line->options[i].name, "profile") == 0 &&
            pathshm_profile_parse(line->options[i].value, &profiles[(*count)++], &error) < 0)
            fail("%s", error.message);
    return profiles;
}

static pathshm_build_options how_to_build(const call *line) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = (option_given(line, "replace") ? PATHSHM_BUILD_REPLACE : 0) |
                    (option_given(line, "keep-edits") ? PATHSHM_BUILD_KEEP_EDITS : 0) |
                    (option_given(line, "one-way") ? PATHSHM_BUILD_ONE_WAY : 0) |
                    (option_given(line, "open-walls") ? PATHSHM_BUILD_OPEN_WALLS : 0);
    if (option_given(line, "keep-edits") && !option_given(line, "replace"))
        fail("--keep-edits needs --replace");
    /* The alternatives are in the order of the library's values. */
    options.moves = option_given(line, "moves") ? 4 + 2 * option_choice(line, "moves") : 0;
    options.hex = option_given(line, "hex") ? PATHSHM_HEX_ODD_R + option_choice(line, "hex") : 0;
    options.corners = option_choice(line, "corners");
    options.diagonal = option_amount(line, "diagonal", 0);
    if (option_given(line, "diagonal") && options.diagonal == 0)
        fail("--diagonal must be from 1 to 3");
    options.view_bytes_cap = option_whole(line, "view-memory", 1, 1 << 30, 0) << 20;
    options.region_size = option_whole(line, "region-size", 1, UINT32_MAX, 0);
    options.queue_size = option_whole(line, "queue-size", 1, UINT32_MAX, 0);
    options.threads = option_whole(line, "threads", 0, 1024, 0);
    options.permissions = parse_permissions(option_text(line, "perm"));
    options.group = parse_group(option_text(line, "group"));
    return options;
}

static pathshm_read_options how_to_read(const call *line) {
    pathshm_read_options options = PATHSHM_READ_OPTIONS_INIT;
    options.flags = (option_given(line, "costs") ? PATHSHM_READ_COSTS : 0) |
                    (option_given(line, "bare") ? PATHSHM_READ_BARE : 0) |
                    (option_given(line, "directed") ? PATHSHM_READ_DIRECTED : 0) |
                    (option_given(line, "fences") ? PATHSHM_READ_FENCES : 0) |
                    (option_given(line, "tile-shapes") ? PATHSHM_READ_TILE_SHAPES : 0);
    options.format = option_text(line, "format");
    options.walls = option_text(line, "walls");
    options.doors = option_text(line, "doors");
    options.wall_layers = option_text(line, "wall-layers");
    options.door_layers = option_text(line, "door-layers");
    options.wall_property = option_text(line, "wall-property");
    options.door_property = option_text(line, "door-property");
    options.cost_property = option_text(line, "cost-property");
    options.wall_tiles = option_text(line, "wall-tiles");
    options.big_tiles = option_text(line, "big-tiles");
    options.enter_property = option_text(line, "enter-property");
    options.exit_property = option_text(line, "exit-property");
    options.side_property = option_text(line, "side-property");
    options.levels = option_text(line, "levels");
    options.weight_column = option_text(line, "weight-column");
    options.coordinates = option_text(line, "coords");
    options.closed = option_text(line, "closed");
    options.links = option_text(line, "links");
    return options;
}

static void refuse_read_options(const call *line, const char *saved_file) {
    for (const option_spec *spec = read_options; spec->name; spec++)
        if (option_given(line, spec->name))
            fail("%s is a saved cache, so --%s does not apply", saved_file, spec->name);
}

static pathshm_map *read_map(const call *line, const char *file, int32_t origin[2]) {
    pathshm_read_options options = how_to_read(line);
    options.origin = origin;
    pathshm_error error;
    pathshm_map *map;
    if (pathshm_map_read(file, &options, &map, &error) < 0)
        fail("%s", error.message);
    const char *areas = option_text(line, "areas");
    if (areas && pathshm_map_set_areas(map, areas, &error) < 0)
        fail("--areas: %s", error.message);
    for (const char *warning = pathshm_map_warnings(map); *warning;) {
        int length = (int)strcspn(warning, "\n");
        complain("warning: %.*s", length, warning);
        warning += length + 1;
    }
    return map;
}

static void print_what_was_built(const char *name, const pathshm_map *map,
                                 const int32_t origin[2]) {
    pathshm *cache = NULL;
    pathshm_info info;
    printf("%s: %s", name, map ? pathshm_map_format(map) : "saved cache");
    /* The build stands even if its permissions shut us out, or somebody has destroyed it. */
    if (pathshm_attach(name, PATHSHM_READ, &cache, NULL) == PATHSHM_OK &&
        pathshm_get_info(cache, &info) == PATHSHM_OK) {
        printf(", ");
        print_map_summary(stdout, &info);
    }
    if (origin[0] || origin[1])
        printf("; its cell 0,0 is the file's %d,%d", origin[0], origin[1]);
    if (*pathshm_map_summary(map))
        printf("; %s", pathshm_map_summary(map));
    printf("\n");
    pathshm_detach(cache);
}

static int run_build(const call *line) {
    const char *name = line->operands[0];
    const char *file = strcmp(line->operands[1], "-") == 0 ? "/dev/stdin" : line->operands[1];
    pathshm_build_options options = how_to_build(line);
    pathshm_profile *profiles = parse_profiles(line, &options.profile_count);
    options.profiles = options.profile_count ? profiles : NULL;
    char *dropped = NULL;
    size_t dropped_bytes;
    observer seen = {.next_draw = seconds_now() + 0.25,
                     .dropped_lines = open_memstream(&dropped, &dropped_bytes)};
    if (!seen.dropped_lines)
        fail("out of memory");
    options.progress = isatty(STDERR_FILENO) ? draw_progress : NULL;
    options.dropped = note_dropped;
    options.context = &seen;
    pathshm_map *map = NULL;
    int32_t origin[2] = {0, 0};
    if (pathshm_is_saved(file))
        refuse_read_options(line, file);
    else
        map = read_map(line, file, origin);
    pathshm_error error;
    pathshm_status status = map ? pathshm_build(name, map, &options, &error)
                                : pathshm_load(name, file, &options, &error);
    if (seen.drawn)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    fclose(seen.dropped_lines);
    if (status < 0)
        fail("%s", error.message);
    print_what_was_built(name, map, origin);
    if (options.flags & PATHSHM_BUILD_KEEP_EDITS) {
        print_count(stdout, seen.dropped, "edit");
        printf(" dropped%s\n%s", seen.dropped ? ":" : "", dropped);
    }
    free(dropped);
    free(profiles);
    pathshm_map_destroy(map);
    return EXIT_DONE;
}

const command build_command = {
    .name = "build",
    .operands = "NAME FILE",
    .fewest = 2,
    .most = 2,
    .summary = "Build a cache from a map file, or load a saved one",
    .details =
        "FILE is a map, or a file from pathshm save. \"-\" reads a map from standard input.\n"
        "Formats: text csv movingai png tmx tiled-json ldtk edges dimacs\n"
        "         detour mmap godot obj\n"
        "A profile's RULE is size=N, VALUE=COST, VALUE=wall, *=COST or *=wall.\n"
        "On a mesh the rules may go by area instead: area1=10,area3=wall,area*=2.",
    .options = {build_options, read_options},
    .run = run_build};
