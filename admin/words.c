#include "words.h"

#include "output.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

char *trim_line(char *line) {
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    while (isspace((unsigned char)*line))
        line++;
    for (size_t end = strlen(line); end > 0 && isspace((unsigned char)line[end - 1]); end--)
        line[end - 1] = '\0';
    return line;
}

/* The unquote functions leave the word at `start` and return what follows it, or NULL. */

static char *unquote_json(char *start) {
    json_error_t error;
    json_t *string = json_loads(start, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    if (!string)
        return NULL;
    memcpy(start, json_string_value(string), json_string_length(string) + 1);
    json_decref(string);
    return start + error.position;
}

static char *unquote_literal(char *start) {
    char *close = strchr(start + 1, '\'');
    if (!close)
        return NULL;
    *close = '\0';
    memmove(start, start + 1, close - start);
    return close + 1;
}

char *next_word(word_reader *reader) {
    char *start = reader->rest + strspn(reader->rest, " \t");
    if (*start == '\0' || reader->broken)
        return NULL;
    if (*start == '"' || *start == '\'') {
        char *after = *start == '"' ? unquote_json(start) : unquote_literal(start);
        reader->broken = !after || (*after != '\0' && !isblank((unsigned char)*after));
        if (reader->broken)
            return NULL;
        reader->rest = after;
        return start;
    }
    char *end = start + strcspn(start, reader->tabbed ? "\t" : " \t");
    reader->rest = end + (*end != '\0');
    *end = '\0';
    return trim_line(start);
}

void print_word(FILE *out, const char *word) {
    if (*word != '"' && *word != '\'' && !strchr(word, ' ') && !has_controls(word))
        fputs(word, out);
    else
        print_json_string(out, word);
}
