#include "formats/graph/lookalikes.h"

#include "base/array.h"
#include "formats/graph/spelling.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct keyed_name {
    char *key;
    const term *name;
} keyed_name;

/* Names that look alike have one key. Most names are their own, so only the others are listed. */
typedef struct name_keys {
    const source *in;
    const dictionary *names;
    dictionary keys;
    ARRAY(keyed_name) owners; /* of each key, the first */
    bool warned;
} name_keys;

/* "a1" and "A1" may well be two nodes, and so may "a" and "A". */
static bool is_wordlike(span name) {
    for (size_t i = 0; i < name.length; i++)
        if (is_digit(name.text[i]))
            return false;
    return name.length >= 3;
}

/* Without wide letters and ligatures, doubled spaces, a closing full stop or a word's capitals. */
static char *key_of(span name) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_option_t folding = is_wordlike(name) ? UTF8PROC_CASEFOLD : 0;
    bool unmapped =
        is_ascii(name) ||
        utf8proc_map((const utf8proc_uint8_t *)name.text, (utf8proc_ssize_t)name.length, &mapped,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | folding) < 0;
    char *key = unmapped ? strndup(name.text, name.length) : (char *)mapped;
    if (!key)
        return NULL;
    size_t length = 0;
    for (const char *c = key; *c; c++)
        if (*c != ' ' || c[1] != ' ')
            key[length++] = folding ? lower(*c) : *c;
    key[length - (length > 1 && strchr(".,;", key[length - 1]))] = 0;
    return key;
}

static pathshm_status judge(name_keys *all, const term *one, const term *other) {
    const term *first = MIN(one, other), *second = MAX(one, other);
    if (same_word(first->text, second->text))
        return BAD_FILE(all->in, second->first_line,
                        "\"%.*s\" and \"%.*s\" may be one node or two; spell them alike, or give "
                        "--format edges to keep them apart",
                        SHOWN(first->text), SHOWN(second->text));
    if (!all->warned)
        warn_at(all->in, second->first_line,
                "\"%.*s\" and \"%.*s\" look alike, and were kept apart; spell them alike, or give "
                "--format edges if they are two nodes",
                SHOWN(first->text), SHOWN(second->text));
    all->warned = true;
    return PATHSHM_OK;
}

static pathshm_status check_name(name_keys *all, const term *name) {
    char *key = key_of(name->text);
    if (!key)
        return NO_MEMORY(all->in);
    uint32_t twin = dictionary_find(all->names, span_of(key));
    uint32_t known = dictionary_find(&all->keys, span_of(key));
    const term *other = twin != NO_TERM             ? &all->names->terms.items[twin]
                        : known < all->owners.count ? all->owners.items[known].name
                                                    : NULL;
    if (other) {
        free(key);
        return other == name ? PATHSHM_OK : judge(all, other, name);
    }
    if (!ARRAY_PUSH(all->owners, (keyed_name){key, name})) {
        free(key);
        return NO_MEMORY(all->in);
    }
    return dictionary_add(&all->keys, span_of(key), 0) == NO_TERM ? NO_MEMORY(all->in) : PATHSHM_OK;
}

pathshm_status check_lookalikes(const dictionary *names, const source *in) {
    name_keys all = {.in = in, .names = names};
    pathshm_status status = PATHSHM_OK;
    for (size_t i = 0; status == PATHSHM_OK && i < names->terms.count; i++)
        status = check_name(&all, &names->terms.items[i]);
    for (size_t i = 0; i < all.owners.count; i++)
        free(all.owners.items[i].key);
    free(all.owners.items);
    dictionary_free(&all.keys);
    return status;
}
