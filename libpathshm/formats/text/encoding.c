#include "formats/text/encoding.h"

#include "base/array.h"
#include "formats/text/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool begins(const source *in, const char *mark, size_t bytes) {
    return in->bytes >= bytes && memcmp(in->data, mark, bytes) == 0;
}

static bool is_utf8(span text) {
    while (text.length) {
        if ((unsigned char)*text.text < 0x80)
            text = span_from(text, 1);
        else if (take_character(&text).length == 1)
            return false;
    }
    return true;
}

/* UTF-16 without a mark: every other byte of ASCII text is 0. */
static bool has_zeros_at(const source *in, size_t parity) {
    size_t pairs = MIN(in->bytes / 2, 256), matches = 0;
    for (size_t i = 0; i < pairs; i++)
        matches += !in->data[2 * i + parity] && in->data[2 * i + !parity];
    return 2 * matches > pairs;
}

/* NULL if there is nothing to convert. */
static const char *find_encoding(const source *in) {
    if (begins(in, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (begins(in, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (begins(in, "\xff\xfe", 2) || has_zeros_at(in, 1))
        return "UTF-16LE";
    if (begins(in, "\xfe\xff", 2) || has_zeros_at(in, 0))
        return "UTF-16BE";
    if (memchr(in->data, 0, in->bytes) || is_utf8((span){in->data, in->bytes}))
        return NULL;
    return begins(in, "\xef\xbb\xbf", 3) ? "UTF-8" : "WINDOWS-1252";
}

static pathshm_status convert(source *in, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return BAD_FILE(in, 0, "this system can't convert %s; save the file as UTF-8", encoding);
    size_t unread = in->bytes, room = 3 * in->bytes;
    char *text = malloc(room + 1), *from = in->data, *to = text;
    if (text)
        iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (!text)
        return NO_MEMORY(in);
    free(in->data);
    in->data = text;
    in->bytes = (size_t)(to - text);
    *to = 0;
    if (unread)
        return BAD_FILE(in, line_of(text, to), "this is not %s text; save the file as UTF-8",
                        encoding);
    return PATHSHM_OK;
}

/* Byte-order marks go wherever they are, since files get joined. */
static void tidy(source *in) {
    char *to = in->data;
    for (const char *from = in->data; *from;) {
        if (*from == '\r') {
            size_t returns = strspn(from, "\r");
            from += returns;
            if (*from != '\n')
                to = (char *)memset(to, '\n', returns) + returns;
        } else if (*from == '\xef' && strncmp(from, "\xef\xbb\xbf", 3) == 0) {
            from += 3;
        } else if (*from == '\xc2' && from[1] == '\xa0') { /* a no-break space */
            *to++ = ' ';
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    if (to > in->data && to[-1] == '\x1a') /* the end-of-file mark of DOS */
        to--;
    *to = 0;
    in->bytes = (size_t)(to - in->data);
}

pathshm_status source_decode(source *in) {
    const char *encoding = find_encoding(in);
    if (encoding)
        TRY(convert(in, encoding));
    if (strlen(in->data) != in->bytes)
        return BAD_FILE(in, 0, "this is binary data, not text or a PNG picture");
    tidy(in);
    if (!in->data[strspn(in->data, " \t\n")])
        return BAD_FILE(in, 0, "the file is empty");
    return PATHSHM_OK;
}
