#include "text.h"

#include <string.h>
#include <utf8proc.h>

static int32_t take_character(const char **text) {
    int32_t character;
    const uint8_t *bytes = (const uint8_t *)*text;
    utf8proc_ssize_t length =
        utf8proc_iterate(bytes, (utf8proc_ssize_t)strnlen(*text, 4), &character);
    *text += length > 0 ? length : 1;
    return length > 0 ? character : *bytes;
}

static bool is_control(int32_t character) {
    const utf8proc_property_t *about = utf8proc_get_property(character);
    switch (about->category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return true;
    default: /* Unicode's Bidi_Control, which utf8proc does not list */
        return character == 0x61c || character == 0x200e || character == 0x200f ||
               (character >= 0x202a && character <= 0x202e) ||
               (character >= 0x2066 && character <= 0x2069);
    }
}

static void put_character(FILE *out, int32_t character) {
    uint8_t bytes[4];
    fwrite(bytes, 1, utf8proc_encode_char(character, bytes), out);
}

bool has_controls(const char *text) {
    while (*text)
        if (is_control(take_character(&text)))
            return true;
    return false;
}

void print_plain(FILE *out, const char *text, const char *escaped) {
    while (*text) {
        int32_t character = take_character(&text);
        if (character < 0x80 && strchr(escaped, character))
            fputc('\\', out);
        put_character(out, is_control(character) ? '?' : character);
    }
}

void print_json_string(FILE *out, const char *text) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    fputc('"', out);
    while (*text) {
        int32_t character = take_character(&text);
        const char *found = character < 0x80 ? strchr(special, character) : NULL;
        if (found)
            fprintf(out, "\\%c", letters[found - special]);
        else if (is_control(character))
            fprintf(out, "\\u%04X", (unsigned)character);
        else
            put_character(out, character);
    }
    fputc('"', out);
}
