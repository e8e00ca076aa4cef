/* The command line, and the commands. */
#ifndef PATHSHM_BENCH_SETTINGS_H
#define PATHSHM_BENCH_SETTINGS_H

#include "report.h"

#include <pathshm_build.h>

#define MOST_LISTED 16

typedef struct number_list {
    uint32_t values[MOST_LISTED];
    size_t count;
} number_list;

typedef struct settings {
    const char *files[2]; /* the operands, or NULL */
    bool json, full, baselines;
    uint32_t rows, passes, cells, seed, nodes, rate, attached, editors, side;
    double seconds;
    number_list workers, sizes, views;
    pathshm_build_options build;
} settings;

void scen_command(const settings *chosen, json_t *report);
void throughput_command(const settings *chosen, json_t *report);
void dynamic_command(const settings *chosen, json_t *report);
void scale_command(const settings *chosen, json_t *report);
void bstar_command(const settings *chosen, json_t *report);
void grounds_command(const settings *chosen, json_t *report);
void units_command(const settings *chosen, json_t *report);
void cliffs_command(const settings *chosen, json_t *report);
void editors_command(const settings *chosen, json_t *report);

#endif
