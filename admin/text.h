/* Users' text stays text: nothing in a name can move a terminal's cursor, reorder its line, or
 * break out of a JSON string or a metric's label. A byte that is not UTF-8 is read as Latin-1. */
#ifndef PATHSHM_ADMIN_TEXT_H
#define PATHSHM_ADMIN_TEXT_H

#include <stdbool.h>
#include <stdio.h>

bool has_controls(const char *text);

/* Writes '?' for each control character, and a backslash before each of `escaped`. */
void print_plain(FILE *out, const char *text, const char *escaped);

/* In quotes, with control characters escaped. */
void print_json_string(FILE *out, const char *text);

#endif
