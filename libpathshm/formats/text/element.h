/* The elements of a JSON tree, or of XML that was converted to one, with errors that name their
 * place. */
#ifndef PATHSHM_FORMATS_TEXT_ELEMENT_H
#define PATHSHM_FORMATS_TEXT_ELEMENT_H

#include "formats/text/text.h"
#include <jansson.h>

/* Takes decoded text. json_decref(*root) is due whatever the result. */
pathshm_status parse_json(const source *in, json_t **root);

#define LINE_KEY "#line"

/* 0 in JSON, whose parser keeps no lines. */
size_t line_in(const json_t *element);

/* "" if there is no such string. */
const char *get_text(const json_t *element, const char *key);

/* A finite number, or a string that is one. */
bool as_number(const json_t *value, double *number);

/* These two leave `*number` alone if the key is missing. */
pathshm_status get_number(const source *in, const json_t *element, const char *key, double *number);
pathshm_status get_whole(const source *in, const json_t *element, const char *key, int64_t least,
                         int64_t *number);

#endif
