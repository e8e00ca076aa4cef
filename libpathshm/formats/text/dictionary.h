/* Numbers distinct pieces of text in the order in which they are met. */
#ifndef PATHSHM_FORMATS_TEXT_DICTIONARY_H
#define PATHSHM_FORMATS_TEXT_DICTIONARY_H

#include "base/array.h"
#include "formats/text/text.h"

typedef struct term {
    span text; /* not copied */
    size_t first_line;
} term;

/* All zero is an empty one. */
typedef struct dictionary {
    ARRAY(term) terms;
    uint32_t *slots; /* a term's index plus 1, or 0 */
    size_t slot_count;
} dictionary;

#define NO_TERM UINT32_MAX

uint32_t dictionary_find(const dictionary *known, span text);

/* Finds or adds. NO_TERM means that memory ran out. */
uint32_t dictionary_add(dictionary *known, span text, size_t line);

void dictionary_free(dictionary *known);

#endif
