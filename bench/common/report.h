/* A command's figures are a JSON object of values and of tables, which are arrays of flat objects.
 */
#ifndef PATHSHM_BENCH_REPORT_H
#define PATHSHM_BENCH_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A figure that is not finite, such as the mean of nothing, becomes null. */
void report_figure(json_t *report, const char *key, double value);
void report_count(json_t *report, const char *key, uint64_t value);
void report_text(json_t *report, const char *key, const char *value);

/* Adds a row to `table`, and returns it to be filled. */
json_t *report_row(json_t *report, const char *table);

void report_print(json_t *report, bool as_json);

#endif
