/* Small inputs for pathshm-bench, and a command line for each of its commands. */
#ifndef PATHSHM_TESTS_BENCH_INPUTS_H
#define PATHSHM_TESTS_BENCH_INPUTS_H

#include "support/program.h"

#define HALL_MAP "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n"
#define TRACK_HEADER "version 2\nheight 3\nwidth 5\ncost 1 octile\npatch walls\ncommands\n"

static inline void write_text(const char *file, const char *text) {
    test_file(file, text, strlen(text));
}

/* In the track, a wall cuts the map in two, and then gets a gap. */
static inline void write_inputs(void) {
    write_text("hall.map", HALL_MAP);
    write_text("hall.scen", "version 1\r\n0\thall.map\t5\t3\t0\t1\t4\t1\t6\r\n\r\n"
                            "0 a hall.map 5 3 0 0 4 0 4.00\n0 hall.map 5 3 0 0 1 1 0\n");
    write_text("walls", "type patch\npatches 2\npatch 0\nheight 3\nwidth 1\nmap\n@\n@\n@\n"
                        "patch 1\nheight 1\nwidth 1\nmap\n.\n");
    write_text("track", TRACK_HEADER "Q 0 0 1 4 1 4\nP 1 0 2 0\nQ 1 0 1 4 1 -1\n"
                                     "P 2 1 2 0\nQ 2 0 1 4 1 4.828427\n");
}

static const char *const quick_commands[] = {
    "scen --nodes 1000 --rows 50 --cells 12 --passes 1 --full --baselines",
    "throughput --nodes 300 --rows 50 --seconds 0.2 --workers 2 --attached 3 --rate 200",
    "dynamic track --baselines",
    "scale --sizes 100,1000 --rows 20 --cells 30 --passes 1",
    "cliffs --nodes 600 --rows 6 --side 64",
    "bstar --nodes 1000 --rows 20 --passes 1",
};

#define QUICK_COMMANDS ((int)(sizeof quick_commands / sizeof *quick_commands))

#endif
