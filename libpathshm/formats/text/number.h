/* Numbers as people and spreadsheets write them, whatever the locale of the process. */
#ifndef PATHSHM_FORMATS_TEXT_NUMBER_H
#define PATHSHM_FORMATS_TEXT_NUMBER_H

#include "formats/text/text.h"

/* What a file's other numbers show about its marks, which settles what "1,234" means. */
typedef struct number_style {
    bool decimal_comma, decimal_point, grouping_comma, grouping_point;
    bool semicolons; /* between fields, as is usual beside decimal commas */
} number_style;

void learn_style(number_style *style, span text);

/* In any style. */
bool is_number(span text);

/* Only digits, and below 10^18. */
bool parse_whole(span text, uint64_t *value);

/* False if it is no number, or is ambiguous. `style` may be NULL. */
bool parse_number(span text, const number_style *style, double *value);

/* "1..5", "1-5", "1.." or "..0". */
bool parse_range(span item, double *low, double *high);

/* parse_number() with an error, in which `what` names the number. */
pathshm_status read_number(const source *in, size_t line, span text, const number_style *style,
                           const char *what, double *value);

/* A number from 0 to PATHSHM_MAX_WEIGHT. */
pathshm_status read_weight(const source *in, size_t line, span text, const number_style *style,
                           double *value);

#endif
