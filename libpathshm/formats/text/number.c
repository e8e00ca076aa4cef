#include "formats/text/number.h"

#include <locale.h>
#include <math.h>
#include <pathshm_build.h>
#include <stdlib.h>

#define MAX_NUMBER_LENGTH 80

/* A number taken apart. `mark` is the last character between its digits, if there is one. */
typedef struct number_shape {
    bool negative;
    span body, exponent;
    char mark, grouping;
    bool mark_is_decimal, mark_is_grouping; /* both, for "1,234" */
} number_shape;

bool parse_whole(span text, uint64_t *value) {
    *value = 0;
    if (text.length == 0 || text.length > 18)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.text[i]))
            return false;
        *value = *value * 10 + (uint64_t)(text.text[i] - '0');
    }
    return true;
}

static size_t count_digits(span text) {
    size_t count = 0;
    while (count < text.length && is_digit(text.text[count]))
        count++;
    return count;
}

static bool take_sign(span *text) {
    if (text->length >= 3 && memcmp(text->text, "\u2212", 3) == 0) {
        *text = span_from(*text, 3);
        return true;
    }
    bool negative = text->length && *text->text == '-';
    if (negative || (text->length && *text->text == '+'))
        *text = span_from(*text, 1);
    return negative;
}

/* Whether `text` is digits in groups of three, and which character parts them. */
static bool is_grouped(span text, char *grouping) {
    size_t first = count_digits(text);
    if (first == text.length)
        return true;
    *grouping = text.text[first];
    if (first < 1 || first > 3 || *text.text == '0' || !strchr(",.' ", *grouping))
        return false;
    for (text = span_from(text, first); text.length; text = span_from(text, 4))
        if (*text.text != *grouping || count_digits(span_from(text, 1)) != 3)
            return false;
    return true;
}

static bool take_exponent(span *text, span *exponent) {
    size_t start = 0;
    while (start < text->length && lower(text->text[start]) != 'e')
        start++;
    *exponent = span_from(*text, start);
    text->length = start;
    if (!exponent->length)
        return true;
    span digits = span_from(*exponent, 1);
    if (digits.length && (*digits.text == '-' || *digits.text == '+'))
        digits = span_from(digits, 1);
    return digits.length && count_digits(digits) == digits.length;
}

static bool find_shape(span text, number_shape *shape) {
    *shape = (number_shape){.negative = take_sign(&text)};
    if (text.length > MAX_NUMBER_LENGTH || !take_exponent(&text, &shape->exponent))
        return false;
    shape->body = text;
    size_t after = text.length;
    while (after && is_digit(text.text[after - 1]))
        after--;
    if (!after)
        return text.length != 0;
    char unused = 0;
    shape->mark = text.text[after - 1];
    shape->mark_is_grouping = !shape->exponent.length && is_grouped(text, &unused);
    shape->mark_is_decimal = (shape->mark == '.' || shape->mark == ',') && text.length > 1 &&
                             is_grouped((span){text.text, after - 1}, &shape->grouping) &&
                             shape->grouping != shape->mark;
    return shape->mark_is_decimal || shape->mark_is_grouping;
}

bool is_number(span text) {
    number_shape shape;
    return find_shape(text, &shape);
}

void learn_style(number_style *style, span text) {
    number_shape shape;
    if (!find_shape(text, &shape) || shape.mark_is_decimal == shape.mark_is_grouping)
        return;
    style->decimal_comma |= shape.mark_is_decimal && shape.mark == ',';
    style->decimal_point |= shape.mark_is_decimal && shape.mark == '.';
    style->grouping_comma |= shape.grouping == ',';
    style->grouping_point |= shape.grouping == '.';
}

/* Settles the meaning of the mark in "1,234" or "1.234", if the style can. */
static bool settle_mark(number_shape *shape, const number_style *style) {
    bool points = style->decimal_point || style->grouping_comma;
    bool commas = style->decimal_comma || style->grouping_point;
    if (shape->mark == '.') {
        shape->mark_is_decimal = points || !commas;
        return shape->mark_is_decimal || style->grouping_point;
    }
    shape->mark_is_decimal = !points;
    return points ? !commas : commas || style->semicolons;
}

static double value_of(const number_shape *shape) {
    char plain[MAX_NUMBER_LENGTH + 1], *to = plain;
    for (size_t i = 0; i < shape->body.length; i++) {
        char c = shape->body.text[i];
        if (is_digit(c))
            *to++ = c;
        else if (c == shape->mark && shape->mark_is_decimal)
            *to++ = '.';
    }
    *(char *)mempcpy(to, shape->exponent.text, shape->exponent.length) = 0;
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return NAN;
    double value = strtod_l(plain, NULL, c_locale);
    freelocale(c_locale);
    return shape->negative && value != 0 ? -value : value;
}

bool parse_number(span text, const number_style *style, double *value) {
    uint64_t whole;
    bool is_whole = parse_whole(text, &whole);
    *value = (double)whole;
    if (is_whole)
        return true;
    number_shape shape;
    if (!find_shape(text, &shape))
        return false;
    if (shape.mark_is_decimal && shape.mark_is_grouping &&
        !settle_mark(&shape, style ? style : &(number_style){0}))
        return false;
    *value = value_of(&shape);
    return true;
}

pathshm_status read_number(const source *in, size_t line, span text, const number_style *style,
                           const char *what, double *value) {
    if (parse_number(text, style, value))
        return fabs(*value) <= 1e15
                   ? PATHSHM_OK
                   : BAD_FILE(in, line, "the %s %.*s is too large", what, SHOWN(text));
    if (!text.length)
        return BAD_FILE(in, line, "the %s is missing", what);
    if (!is_number(text))
        return BAD_FILE(in, line, "the %s \"%.*s\" is not a number", what, SHOWN(text));
    return BAD_FILE(in, line,
                    "the %s %.*s may have decimals or a thousands separator; write the numbers "
                    "with decimal points and no separators",
                    what, SHOWN(text));
}

pathshm_status read_weight(const source *in, size_t line, span text, const number_style *style,
                           double *value) {
    TRY(read_number(in, line, text, style, "weight", value));
    if (*value < 0 || *value > PATHSHM_MAX_WEIGHT)
        return BAD_FILE(in, line, "the weight %.*s is not between 0 and %.0f", SHOWN(text),
                        PATHSHM_MAX_WEIGHT);
    return PATHSHM_OK;
}

bool parse_range(span item, double *low, double *high) {
    const char *mark = memmem(item.text, item.length, "..", 2);
    size_t mark_length = mark ? 2 : 1;
    if (!mark && item.length > 2)
        mark = memchr(item.text + 1, '-', item.length - 2);
    if (!mark)
        return false;
    span from = {item.text, (size_t)(mark - item.text)};
    span to = span_from(item, from.length + mark_length);
    *low = -INFINITY;
    *high = INFINITY;
    return (from.length || to.length) && (!from.length || parse_number(from, NULL, low)) &&
           (!to.length || parse_number(to, NULL, high));
}
