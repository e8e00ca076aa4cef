#include "common/run.h"
#include "common/settings.h"
#include "mesh/mesh.h"
#include "relay/relay.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name, *operands, *purpose;
    void (*run)(const settings *chosen, json_t *report);
    unsigned operand_counts; /* a bit for each count that is allowed */
    const char *options;     /* the keys of its own options */
    uint32_t rows;
} command;

typedef struct option_help {
    int key;
    const char *name, *value, *purpose;
} option_help;

#define MAP_OR_NONE (1u << 0 | 1u << 2)
#define COMMON_OPTIONS "jRTh"

static const command commands[] = {
    {"scen", "[MAP SCEN]", "queries, edits and repair in one process", scen_command, MAP_OR_NONE,
     "fbrpcns", 1000},
    {"throughput", "[MAP SCEN]", "worker processes, idle and under edits", throughput_command,
     MAP_OR_NONE, "wetarns", 1000},
    {"dynamic", "SCEN", "a replay of the GPPC's dynamic track", dynamic_command, 1u << 1, "b", 0},
    {"scale", "", "generated maps of growing size", scale_command, 1u << 0, "zrpcs", 200},
    {"bstar", "[MAP SCEN]", "B* beside A* and the exact query", bstar_command, MAP_OR_NONE, "rpns",
     1000},
    {"grounds", "[MAP SCEN]", "costs, hexagons, one-way links and open ground", grounds_command,
     MAP_OR_NONE, "orpcns", 1000},
    {"units", "[MAP SCEN]", "profiles and named views", units_command, MAP_OR_NONE, "vrpcns", 1000},
    {"cliffs", "[MAP SCEN]", "lagging repair, views, other units, crowds and budgets",
     cliffs_command, MAP_OR_NONE, "orns", 200},
    {"editors", "[MAP SCEN]", "processes that edit without a pause", editors_command, MAP_OR_NONE,
     "Etns", 100},
};

/* These read their own words. */
static const struct family {
    const char *name, *operands, *purpose;
    int (*run)(int count, char **words);
} families[] = {
    {"mesh", "[FILE...]", "paths on navigation meshes, beside Detour", mesh_command},
    {"relay", "", "edits through a server to followers", relay_command},
};

static const option_help options[] = {
    {'f', "full", NULL, "also time large batches, the portable kernel and loading"},
    {'b', "baselines", NULL, "also time a tuned A*, and in scen Boost Graph's if it was built in"},
    {'w', "workers", "N,...", "the numbers of worker processes to try (1,2)"},
    {'e', "rate", "N", "single-cell edits a second; 0 leaves those runs out (1000)"},
    {'t', "seconds", "S", "the length of each run (2)"},
    {'a', "attached", "N", "workers in the run that measures memory; 0 leaves it out (64)"},
    {'z', "sizes", "N,...", "nodes in each map (10000,40000,100000,400000,1000000,4000000)"},
    {'o', "side", "N", "cells along the side of the open ground, or the sparse grid (1024)"},
    {'v', "views", "N,...", "the numbers of named views to try (64,1000)"},
    {'E', "editors", "N", "editing processes (4)"},
    {'r', "rows", "N", "the most trips to time (1000; for scale, 200)"},
    {'p', "passes", "N", "timed passes, of which the quickest counts (5)"},
    {'c', "cells", "N", "random cells to block and unblock (300)"},
    {'n', "nodes", "N", "nodes in the map that is generated without MAP and SCEN (50000)"},
    {'s', "seed", "N", "for random cells and generated maps (1)"},
    {'R', "region-size", "N", "as for pathshm build"},
    {'T', "threads", "N", "threads that build the cache (one for each core)"},
    {'j', "json", NULL, "print one line of JSON"},
    {'h', "help", NULL, "print this help"},
};

static bool takes(const command *task, int key) {
    return strchr(task->options, key) || strchr(COMMON_OPTIONS, key);
}

static void print_help(void) {
    puts("usage: pathshm-bench COMMAND [OPTION...]\n\n"
         "Times pathshm on real shared memory, and checks every answer.\n");
    for (const command *task = commands; task < commands + COUNT_OF(commands); task++)
        printf("  %-10s %-10s  %s\n", task->name, task->operands, task->purpose);
    for (const struct family *next = families; next < families + COUNT_OF(families); next++)
        printf("  %-10s %-10s  %s\n", next->name, next->operands, next->purpose);
    puts(
        "\nMAP and SCEN are a Moving AI map and its scenario; without them a map is generated.\n"
        "`pathshm-bench COMMAND --help` lists the options. The exit status is 2 after an error or\n"
        "a wrong answer.");
}

static _Noreturn void print_command_help(const command *task) {
    printf("usage: pathshm-bench %s %s%s[OPTION...]\n\nTimes %s.\n\n", task->name, task->operands,
           *task->operands ? " " : "", task->purpose);
    for (const option_help *option = options; option < options + COUNT_OF(options); option++)
        if (takes(task, option->key))
            printf("  --%s %-*s %s\n", option->name, 14 - (int)strlen(option->name),
                   option->value ? option->value : "", option->purpose);
    exit(0);
}

static double number(const char *name, const char *text, double low, double high, bool whole) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= low && value <= high) || (whole && value != floor(value)))
        fail("--%s takes a %snumber from %.10g to %.10g, not \"%s\"", name, whole ? "whole " : "",
             low, high, text);
    return value;
}

static uint32_t whole(const char *name, const char *text, uint32_t low, uint32_t high) {
    return (uint32_t)number(name, text, low, high, true);
}

static number_list list(const char *name, char *text, uint32_t low, uint32_t high) {
    number_list numbers = {0};
    while (text) {
        if (numbers.count == MOST_LISTED)
            fail("--%s takes at most %d numbers", name, MOST_LISTED);
        numbers.values[numbers.count++] = whole(name, strsep(&text, ","), low, high);
    }
    return numbers;
}

static void set_option(settings *chosen, const option_help *option, char *text) {
    enum {
        MOST_PROCESSES = 1024,
        MOST_REPEATS = 1000000,
        FEWEST_NODES = 100
    };

    const char *name = option->name;
    switch (option->key) { // clang-format off
    case 'f': chosen->full = true; break;
    case 'b': chosen->baselines = true; break;
    case 'j': chosen->json = true; break;
    case 'w': chosen->workers = list(name, text, 1, MOST_PROCESSES); break;
    case 'e': chosen->rate = whole(name, text, 0, MOST_REPEATS); break;
    case 't': chosen->seconds = number(name, text, 0.01, 3600, false); break;
    case 'a': chosen->attached = whole(name, text, 0, MOST_PROCESSES); break;
    case 'z': chosen->sizes = list(name, text, FEWEST_NODES, PATHSHM_MAX_NODES); break;
    case 'o': chosen->side = whole(name, text, 32, 16384); break;
    case 'v': chosen->views = list(name, text, 1, PATHSHM_MAX_NAMED_VIEWS); break;
    case 'E': chosen->editors = whole(name, text, 1, MOST_PROCESSES); break;
    case 'r': chosen->rows = whole(name, text, 1, MOST_REPEATS); break;
    case 'p': chosen->passes = whole(name, text, 1, MOST_REPEATS); break;
    case 'c': chosen->cells = whole(name, text, 1, MOST_REPEATS); break;
    case 'n': chosen->nodes = whole(name, text, FEWEST_NODES, PATHSHM_MAX_NODES); break;
    case 's': chosen->seed = whole(name, text, 0, UINT32_MAX); break;
    case 'R': chosen->build.region_size = whole(name, text, 1, PATHSHM_MAX_NODES); break;
    case 'T': chosen->build.threads = whole(name, text, 1, MOST_PROCESSES); break;
    default: break;
    } // clang-format on
}

static void read_options(const command *task, int count, char **words, settings *chosen) {
    struct option known[COUNT_OF(options) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        known[i] = (struct option){options[i].name, options[i].value != NULL, NULL, options[i].key};
    for (int key, at = 0; (key = getopt_long(count, words, ":h", known, &at)) != -1;) {
        if (key == 'h')
            print_command_help(task);
        if (key == ':')
            fail("%s needs a value", words[optind - 1]);
        if (key == '?')
            fail("%s: unknown option; try `pathshm-bench %s --help`", words[optind - 1],
                 task->name);
        if (!takes(task, key))
            fail("--%s is not an option of %s", options[at].name, task->name);
        set_option(chosen, &options[at], optarg);
    }
}

static settings read_settings(const command *task, int count, char **words) {
    settings chosen = {.rows = task->rows,
                       .passes = 5,
                       .cells = 300,
                       .seed = 1,
                       .nodes = 50000,
                       .rate = 1000,
                       .attached = 64,
                       .seconds = 2,
                       .editors = 4,
                       .side = 1024,
                       .views = {{64, 1000}, 2},
                       .workers = {{1, 2}, 2},
                       .sizes = {{10000, 40000, 100000, 400000, 1000000, 4000000}, 6},
                       .build = PATHSHM_BUILD_OPTIONS_INIT};
    read_options(task, count, words, &chosen);
    int operands = count - optind;
    if (operands > (int)COUNT_OF(chosen.files) || !(task->operand_counts >> operands & 1))
        fail("%s takes %s", task->name, *task->operands ? task->operands : "only options");
    for (int i = 0; i < operands; i++)
        chosen.files[i] = words[optind + i];
    return chosen;
}

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    fail("\"%s\" is not a command; try `pathshm-bench --help`", name);
}

int main(int count, char **words) {
    if (count < 2)
        fail("a command is needed; try `pathshm-bench --help`");
    if (!strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help")) {
        print_help();
        return 0;
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("pathshm-bench %s\n", pathshm_version());
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (strcmp(families[i].name, words[1]) == 0)
            return families[i].run(count - 1, words + 1);
    const command *task = find_command(words[1]);
    settings chosen = read_settings(task, count - 1, words + 1);
    run_begin();
    json_t *report = json_object();
    task->run(&chosen, report);
    report_count(report, "wrong", wrong_answers());
    report_print(report, chosen.json);
    json_decref(report);
    run_end();
    return wrong_answers() ? EXIT_ERROR : 0;
}
