/* pathshm build: a map file or a saved cache in, a cache out. */
#include "session.h"

#include <ctype.h>
#include <grp.h>
#include <pathshm_build.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const option_spec build_options[] = {
    {"replace", NULL, "take over the name; its users move to the new map"},
    {"moves", "4|8", "a grid's moves (8)"},
    {"open-walls", NULL, "make every wall a door that starts shut"},
    {"region-size", "N", "cut the map no finer than pieces of N nodes"},
    {"queue-size", "N", "entries in the invalidation queue (4096)"},
    {"threads", "N", "threads to build with (one for each core)"},
    {"perm", "MODE", "permission bits in octal (600)"},
    {"group", "GROUP", "the group that owns the cache, by name or id"},
    {0}};

static const option_spec read_options[] = {
    {"format", "movingai|dimacs|text|csv|png|tmx|tiled-json|edges", "by default the content tells"},
    {"walls", "VALUES", "the walls: characters, numbers or colours, as 0,-1"},
    {"doors", "VALUES", "likewise, doors that start shut"},
    {"costs", NULL, "a grid's numbers, or a picture's greys, are costs"},
    {"wall-layers", "NAMES", "Tiled: the layers that hold walls"},
    {"door-layers", "NAMES", "Tiled: the layers that hold doors"},
    {"wall-property", "NAME", "Tiled: the tile property that marks a wall"},
    {"door-property", "NAME", "Tiled: the tile property that marks a door"},
    {"cost-property", "NAME", "Tiled: the tile property that holds a cost"},
    {"coords", "FILE", "a graph's coordinates, as DIMACS .co or CSV"},
    {"links", "FILE", "a CSV edge list of links to add to a grid"},
    {0}};

typedef struct progress_bar {
    double next_draw;
    bool drawn;
} progress_bar;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw_progress(const char *stage, double done, void *context) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    progress_bar *bar = context;
    if (seconds_now() < bar->next_draw)
        return;
    *bar = (progress_bar){.next_draw = seconds_now() + 0.1, .drawn = true};
    fprintf(stderr, "\r[%-*.*s] %3.0f%% %s\033[K", width, (int)(done * width), full, done * 100,
            stage);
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

static pathshm_build_options how_to_build(const call *line) {
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = (option_given(line, "replace") ? PATHSHM_BUILD_REPLACE : 0) |
                    (option_given(line, "open-walls") ? PATHSHM_BUILD_OPEN_WALLS : 0);
    if (option_given(line, "moves"))
        options.moves = option_choice(line, "moves") ? 8 : 4;
    options.region_size = option_whole(line, "region-size", 1, UINT32_MAX, 0);
    options.queue_size = option_whole(line, "queue-size", 1, UINT32_MAX, 0);
    options.threads = option_whole(line, "threads", 0, 1024, 0);
    options.permissions = parse_permissions(option_text(line, "perm"));
    options.group = parse_group(option_text(line, "group"));
    return options;
}

static pathshm_read_options how_to_read(const call *line) {
    pathshm_read_options options = PATHSHM_READ_OPTIONS_INIT;
    options.flags = option_given(line, "costs") ? PATHSHM_READ_COSTS : 0;
    options.format = option_text(line, "format");
    options.walls = option_text(line, "walls");
    options.doors = option_text(line, "doors");
    options.wall_layers = option_text(line, "wall-layers");
    options.door_layers = option_text(line, "door-layers");
    options.wall_property = option_text(line, "wall-property");
    options.door_property = option_text(line, "door-property");
    options.cost_property = option_text(line, "cost-property");
    options.coordinates = option_text(line, "coords");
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
    return map;
}

static void print_what_was_built(const char *name, const char *format, const int32_t origin[2]) {
    pathshm *cache = NULL;
    pathshm_info info;
    printf("%s: %s", name, format);
    /* The build stands even if its permissions shut us out, or somebody has destroyed it. */
    if (pathshm_attach(name, PATHSHM_READ, &cache, NULL) == PATHSHM_OK &&
        pathshm_get_info(cache, &info) == PATHSHM_OK) {
        printf(", ");
        print_map_summary(stdout, &info);
    }
    if (origin[0] || origin[1])
        printf("; its cell 0,0 is the file's %d,%d", origin[0], origin[1]);
    printf("\n");
    pathshm_detach(cache);
}

static int run_build(const call *line) {
    const char *name = line->operands[0];
    const char *file = strcmp(line->operands[1], "-") == 0 ? "/dev/stdin" : line->operands[1];
    pathshm_build_options options = how_to_build(line);
    progress_bar bar = {.next_draw = seconds_now() + 0.25};
    if (isatty(STDERR_FILENO)) {
        options.progress = draw_progress;
        options.context = &bar;
    }
    pathshm_map *map = NULL;
    int32_t origin[2] = {0, 0};
    if (pathshm_is_saved(file))
        refuse_read_options(line, file);
    else
        map = read_map(line, file, origin);
    pathshm_error error;
    pathshm_status status = map ? pathshm_build(name, map, &options, &error)
                                : pathshm_load(name, file, &options, &error);
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    if (status < 0)
        fail("%s", error.message);
    print_what_was_built(name, map ? pathshm_map_format(map) : "saved cache", origin);
    pathshm_map_destroy(map);
    return EXIT_DONE;
}

const command build_command = {
    .name = "build",
    .operands = "NAME FILE",
    .fewest = 2,
    .most = 2,
    .summary = "Build a cache from a map file, or load a saved one",
    .details = "FILE is a text or CSV grid, a Tiled map, a PNG mask, a Moving AI map, a DIMACS\n"
               "graph, a CSV edge list, or a file from pathshm save.\n"
               "\"-\" reads a map from standard input.",
    .options = {build_options, read_options},
    .run = run_build};
