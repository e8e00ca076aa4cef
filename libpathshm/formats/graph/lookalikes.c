#include "formats/graph/lookalikes.h"

#include "formats/text/number.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct keyed_name {
    char *key; /* equal for names that look alike */
    const term *name;
} keyed_name;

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
    if (utf8proc_map((const utf8proc_uint8_t *)name.text, (utf8proc_ssize_t)name.length, &mapped,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | folding) < 0)
        return strndup(name.text, name.length);
    char *key = (char *)mapped;
    size_t length = 0;
    for (const char *c = key; *c; c++)
        if (*c != ' ' || c[1] != ' ')
            key[length++] = *c;
    key[length - (length > 1 && strchr(".,;", key[length - 1]))] = 0;
    return key;
}

static int compare_keys(const void *a, const void *b) {
    const keyed_name *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    return order ? order : (left->name > right->name) - (left->name < right->name);
}

static pathshm_status judge(const keyed_name *sorted, size_t count, const source *in) {
    bool warned = false;
    for (size_t i = 1; i < count; i++) {
        const term *first = sorted[i - 1].name, *second = sorted[i].name;
        if (strcmp(sorted[i - 1].key, sorted[i].key) != 0)
            continue;
        if (same_word(first->text, second->text))
            return BAD_FILE(in, second->first_line,
                            "\"%.*s\" and \"%.*s\" may be one node or two; spell them alike, or "
                            "give --format edges to keep them apart",
                            SHOWN(first->text), SHOWN(second->text));
        if (!warned)
            warn_at(in, second->first_line,
                    "\"%.*s\" and \"%.*s\" look alike, and were kept apart; spell them alike, or "
                    "give --format edges if they are two nodes",
                    SHOWN(first->text), SHOWN(second->text));
        warned = true;
    }
    return PATHSHM_OK;
}

pathshm_status check_lookalikes(const dictionary *names, const source *in) {
    keyed_name *all = calloc(names->terms.count + 1, sizeof *all);
    bool complete = all != NULL;
    size_t count = 0;
    for (size_t i = 0; complete && i < names->terms.count; i++) {
        const term *name = &names->terms.items[i];
        uint64_t id;
        if (parse_whole(name->text, &id))
            continue;
        all[count] = (keyed_name){key_of(name->text), name};
        complete = all[count].key != NULL;
        count += complete;
    }
    if (complete)
        qsort(all, count, sizeof *all, compare_keys);
    pathshm_status status = complete ? judge(all, count, in) : NO_MEMORY(in);
    for (size_t i = 0; i < count; i++)
        free(all[i].key);
    free(all);
    return status;
}
