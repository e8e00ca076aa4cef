#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the character that `text` starts with. One that is not UTF-8 stands for itself. */
static size_t decode(const unsigned char *text, uint32_t *character) {
    size_t length = *text < 0xc2 || *text > 0xf4 ? 1 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t decoded = *text & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            length = 1;
        decoded = decoded << 6 | (text[i] & 0x3f);
    }
    *character = length > 1 ? decoded : *text;
    return length;
}

/* C0, DEL and C1, the separators of lines and paragraphs, and Unicode's Bidi_Control. */
static bool is_control(uint32_t c) {
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* Messages quote the user's input, which must not end the line, reorder it or drive a terminal. */
static void hide_controls(char *message) {
    char *to = message;
    for (const char *from = message; *from;) {
        uint32_t character;
        size_t length = decode((const unsigned char *)from, &character);
        if (is_control(character))
            *to++ = '?';
        else
            to = (char *)memmove(to, from, length) + length;
        from += length;
    }
    *to = 0;
}

void describe_error(pathshm_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    hide_controls(error->message);
}

static pathshm_status status_of_errno(int cause) {
    switch (cause) {
    case EACCES:
    case EPERM:
    case EROFS:
        return PATHSHM_DENIED;
    case ENOMEM:
        return PATHSHM_NO_MEMORY;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return PATHSHM_NO_SPACE;
    default:
        return PATHSHM_SYSTEM;
    }
}

pathshm_status fail_system(pathshm_error *error, int cause, const char *format, ...) {
    char what[768], why[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return FAIL(error, status_of_errno(cause), "%s: %s", what, strerror_r(cause, why, sizeof why));
}

pathshm_status adopt_options(void *defaults, size_t size, size_t first_size, const void *given,
                             pathshm_error *error) {
    if (!given)
        return PATHSHM_OK;
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < first_size || given_size > 4096)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the options' size field is %u; start from the _INIT macro", given_size);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return FAIL(error, PATHSHM_BAD_ARGUMENT,
                        "the options use a field that pathshm " PATHSHM_VERSION " does not have");
    memcpy(defaults, given, given_size < size ? given_size : size);
    return PATHSHM_OK;
}

void init_options(void *options, size_t size, const void *defaults, size_t defaults_size) {
    uint32_t stated = (uint32_t)size;
    if (!options || size < sizeof stated)
        return;
    memset(options, 0, size);
    memcpy(options, defaults, size < defaults_size ? size : defaults_size);
    memcpy(options, &stated, sizeof stated);
}

byte_text describe_bytes(uint64_t bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    byte_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit && amount < 9.95, amount, units[unit]);
    return out;
}
