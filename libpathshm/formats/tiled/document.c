#include "formats/tiled/document.h"

#include "formats/reader.h"
#include "formats/text/number.h"

#include <math.h>

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\n");
}

/* A drawing may begin with a bracket too. */
bool looks_like_xml(const source *in, const pathshm_read_options *options) {
    (void)options;
    const char *start = skip_space(in->data);
    return start[0] == '<' && (start[1] == '?' || start[1] == '!' || is_letter(start[1]));
}

bool looks_like_json(const source *in, const pathshm_read_options *options) {
    (void)options;
    const char *start = skip_space(in->data);
    if (*start != '{' && *start != '[')
        return strstr(start, "\"tilewidth\":") != NULL; /* so that the error is about the JSON */
    char next = *skip_space(start + 1);
    return next && strchr("\"{[}/", next);
}

pathshm_status parse_tiled_json(const source *in, json_t **root) {
    json_error_t problem;
    *root = json_loadb(in->data, in->bytes, JSON_DECODE_INT_AS_REAL, &problem);
    if (!*root && json_error_code(&problem) == json_error_out_of_memory)
        return NO_MEMORY(in);
    if (!*root)
        return BAD_FILE(in, MAX(problem.line, 0), "this is not valid JSON: %s", problem.text);
    return PATHSHM_OK;
}

pathshm_status tiled_document_open(tiled_document *document, const source *referrer,
                                   const char *file, const char *kind) {
    source *in = &document->file;
    document->root = NULL;
    TRY(source_open_beside(in, referrer, file));
    TRY(source_decode(in));
    TRY((looks_like_xml(in, NULL) ? parse_tiled_xml : parse_tiled_json)(in, &document->root));
    const char *type = get_text(document->root, "type");
    if (!json_is_object(document->root) || (*type && strcmp(type, kind) != 0))
        return BAD_FILE(in, 0, "this is not a Tiled %s", kind);
    return PATHSHM_OK;
}

void tiled_document_close(tiled_document *document) {
    json_decref(document->root);
    document->root = NULL;
    source_close(&document->file);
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
