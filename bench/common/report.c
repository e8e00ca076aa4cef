#include "report.h"

#include "run.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TEXT_ROOM 256
#define LINE_WIDTH 100

static void put(json_t *report, const char *key, json_t *value) {
    if (json_object_set_new(report, key, value) != 0)
        fail("out of memory for the report");
}

void report_figure(json_t *report, const char *key, double value) {
    put(report, key, isfinite(value) ? json_real(value) : json_null());
}

void report_count(json_t *report, const char *key, uint64_t value) {
    put(report, key, json_integer((json_int_t)value));
}

void report_text(json_t *report, const char *key, const char *value) {
    json_t *text = json_string(value); /* NULL for a file name that is not UTF-8 */
    put(report, key, text ? text : json_null());
}

json_t *report_row(json_t *report, const char *table) {
    if (!json_object_get(report, table))
        put(report, table, json_array());
    json_t *row = json_object();
    if (json_array_append_new(json_object_get(report, table), row) != 0)
        fail("out of memory for the report");
    return row;
}

static const char *as_text(const json_t *value, char text[static TEXT_ROOM]) {
    if (json_is_string(value))
        return json_string_value(value);
    if (!json_is_number(value))
        return "-";
    double number = json_number_value(value);
    int decimals = json_is_integer(value) || number >= 1000 ? 0
                   : number >= 100                          ? 1
                   : number >= 2                            ? 2
                                                            : 3;
    snprintf(text, TEXT_ROOM, "%.*f", decimals, number);
    return text;
}

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

/* The width of the values of `row` or under `key`; the other is NULL. */
static int widest_value(json_t *table, json_t *row, const char *key) {
    char text[TEXT_ROOM];
    int width = 0;
    for (size_t i = 0; key && i < json_array_size(table); i++)
        width = wider(width, as_text(json_object_get(json_array_get(table, i), key), text));
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
        width = wider(width, as_text(json_object_iter_value(at), text));
    return width;
}

static int widest_key(json_t *object) {
    int width = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        width = wider(width, json_object_iter_key(at));
    return width;
}

static int column_width(json_t *table, const char *key) {
    return 2 + wider(widest_value(table, NULL, key), key);
}

/* The headings, if `row` is NULL. */
static void print_row(json_t *table, json_t *row) {
    char text[TEXT_ROOM];
    json_t *first = json_array_get(table, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at)) {
        const char *key = json_object_iter_key(at);
        printf("%*s", column_width(table, key),
               row ? as_text(json_object_get(row, key), text) : key);
    }
    putchar('\n');
}

/* A line for each key, and a column for each row. */
static void print_sideways(json_t *table) {
    char text[TEXT_ROOM];
    json_t *first = json_array_get(table, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at)) {
        const char *key = json_object_iter_key(at);
        printf("  %-*s", widest_key(first), key);
        for (size_t i = 0; i < json_array_size(table); i++) {
            json_t *row = json_array_get(table, i);
            printf("  %*s", widest_value(table, row, NULL),
                   as_text(json_object_get(row, key), text));
        }
        putchar('\n');
    }
}

static void print_table(const char *name, json_t *table) {
    json_t *first = json_array_get(table, 0);
    int width = 0;
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        width += column_width(table, json_object_iter_key(at));
    printf("\n%s\n", name);
    if (width > LINE_WIDTH) {
        print_sideways(table);
        return;
    }
    print_row(table, NULL);
    for (size_t i = 0; i < json_array_size(table); i++)
        print_row(table, json_array_get(table, i));
}

static void print_plain(json_t *report) {
    char text[TEXT_ROOM];
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at))
        if (!json_is_array(json_object_iter_value(at)))
            printf("%-*s  %s\n", widest_key(report), json_object_iter_key(at),
                   as_text(json_object_iter_value(at), text));
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at))
        if (json_is_array(json_object_iter_value(at)))
            print_table(json_object_iter_key(at), json_object_iter_value(at));
}

void report_print(json_t *report, bool as_json) {
    if (as_json) {
        json_dumpf(report, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_plain(report);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("standard output: %s", strerror(errno));
}
