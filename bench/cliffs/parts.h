/* The tables of `cliffs`. Each leaves the map as it found it, and repaired. */
#ifndef PATHSHM_BENCH_CLIFFS_PARTS_H
#define PATHSHM_BENCH_CLIFFS_PARTS_H

#include "survey.h"

void report_paths(survey *run);
void report_crowds(survey *run);
void report_budgets(survey *run);
void report_scratch(survey *run);

/* Replaces the run's cache with one of its own. */
void report_sparse(const settings *chosen, json_t *report);

#endif
