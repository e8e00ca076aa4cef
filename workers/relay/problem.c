#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

atomic_bool ending;

/* A terminal would obey these, or show nothing. */
static bool is_unseen(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

bool set_problem(problem *trouble, severity level, const char *format, ...) {
    char raw[sizeof trouble->message], *out = trouble->message;
    va_list values;
    va_start(values, format);
    vsnprintf(raw, sizeof raw, format, values);
    va_end(values);
    for (const char *at = raw, *end = raw + strlen(raw); at < end;) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)at, end - at, &character);
        if (length < 0 || is_unseen(character))
            *out++ = '?';
        else
            out = mempcpy(out, at, length);
        at += length < 0 ? 1 : length;
    }
    *out = '\0';
    trouble->severity = level;
    return false;
}
