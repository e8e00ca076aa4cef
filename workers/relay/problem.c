#include "problem.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

atomic_bool ending;

bool set_problem(problem *trouble, severity level, const char *format, ...) {
    problem made = {.severity = level};
    va_list values;
    va_start(values, format);
    vsnprintf(made.message, sizeof made.message, format, values);
    va_end(values);
    for (char *at = made.message; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    *trouble = made;
    return false;
}
