#include "formats/text/element.h"

#include "base/array.h"
#include "formats/text/number.h"

#include <math.h>

pathshm_status parse_json(const source *in, json_t **root) {
    json_error_t problem;
    *root = json_loadb(in->data, in->bytes, JSON_DECODE_INT_AS_REAL, &problem);
    if (!*root && json_error_code(&problem) == json_error_out_of_memory)
        return NO_MEMORY(in);
    if (!*root)
        return BAD_FILE(in, MAX(problem.line, 0), "this is not valid JSON: %s", problem.text);
    return PATHSHM_OK;
}

size_t line_in(const json_t *element) {
    return (size_t)json_integer_value(json_object_get(element, LINE_KEY));
}

const char *get_text(const json_t *element, const char *key) {
    const char *text = json_string_value(json_object_get(element, key));
    return text ? text : "";
}

bool as_number(const json_t *value, double *number) {
    *number = json_number_value(value);
    if (json_is_string(value) &&
        !parse_number(trim(span_of(json_string_value(value))), NULL, number))
        return false;
    return (json_is_number(value) || json_is_string(value)) && fabs(*number) <= 1e15;
}

pathshm_status get_number(const source *in, const json_t *element, const char *key,
                          double *number) {
    const json_t *value = json_object_get(element, key);
    if (value && !as_number(value, number))
        return BAD_FILE(in, line_in(element), "a \"%s\" is not a number, or is too large", key);
    return PATHSHM_OK;
}

pathshm_status get_whole(const source *in, const json_t *element, const char *key, int64_t least,
                         int64_t *number) {
    double value = (double)*number;
    TRY(get_number(in, element, key, &value));
    if (value != floor(value) || value < (double)least || value > UINT32_MAX)
        return BAD_FILE(in, line_in(element),
                        "a \"%s\" is missing, or is not a whole number from %lld to %u", key,
                        (long long)least, UINT32_MAX);
    *number = (int64_t)value;
    return PATHSHM_OK;
}
