#include "formats/graph/spelling.h"

#include <pathshm_read.h>
#include <stdlib.h>
#include <utf8proc.h>

bool is_ascii(span text) {
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.text[i] >= 0x80)
            return false;
    return true;
}

static utf8proc_int32_t plain_space(utf8proc_int32_t character, void *unused) {
    (void)unused;
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS ? ' ' : character;
}

char *plain_spelling(span name) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t length = utf8proc_map_custom(
        (const utf8proc_uint8_t *)name.text, (utf8proc_ssize_t)name.length, &mapped,
        UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_IGNORE, plain_space, NULL);
    if (length == UTF8PROC_ERROR_NOMEM)
        return NULL;
    span plain = trim(length < 0 ? name : (span){(const char *)mapped, (size_t)length});
    char *copy = plain.length ? strndup(plain.text, plain.length) : strndup(name.text, name.length);
    free(mapped);
    return copy;
}

int pathshm_same_name(const char *one, const char *other) {
    if (!one || !other)
        return 0;
    if (is_ascii(span_of(one)) && is_ascii(span_of(other)))
        return span_equal(trim(span_of(one)), trim(span_of(other)));
    char *left = plain_spelling(span_of(one)), *right = plain_spelling(span_of(other));
    bool same = left && right && strcmp(left, right) == 0;
    free(left);
    free(right);
    return same;
}
