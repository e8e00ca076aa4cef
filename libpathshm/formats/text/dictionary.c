#include "formats/text/dictionary.h"

#include <stdlib.h>

static uint32_t *find_slot(const dictionary *known, span text) {
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (unsigned char)text.text[i]) * 0x100000001b3;
    for (hash ^= hash >> 32;; hash++) {
        uint32_t *slot = &known->slots[hash & (known->slot_count - 1)];
        if (!*slot || span_equal(known->terms.items[*slot - 1].text, text))
            return slot;
    }
}

static bool grow(dictionary *known) {
    size_t count = MAX(64, 2 * known->slot_count);
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(known->slots);
    known->slots = slots;
    known->slot_count = count;
    for (uint32_t i = 0; i < known->terms.count; i++)
        *find_slot(known, known->terms.items[i].text) = i + 1;
    return true;
}

uint32_t dictionary_find(const dictionary *known, span text) {
    return known->slots ? *find_slot(known, text) - 1 : NO_TERM;
}

uint32_t dictionary_add(dictionary *known, span text, size_t line) {
    if (2 * known->terms.count >= known->slot_count && !grow(known))
        return NO_TERM;
    uint32_t *slot = find_slot(known, text);
    if (!*slot && ARRAY_PUSH(known->terms, (term){text, line}))
        *slot = (uint32_t)known->terms.count;
    return *slot - 1;
}

void dictionary_free(dictionary *known) {
    free(known->terms.items);
    free(known->slots);
    *known = (dictionary){0};
}
