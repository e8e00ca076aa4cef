#include "formats/text/text.h"

#include "base/array.h"

#include <stdio.h>

static bool continues_character(char c) {
    return (c & 0xc0) == 0x80;
}

int shown_length(span text) {
    size_t length = MIN(text.length, 60);
    while (length && length < text.length && continues_character(text.text[length]))
        length--;
    return (int)length;
}

span trim_end(span text) {
    while (text.length && is_blank(text.text[text.length - 1]))
        text.length--;
    return text;
}

span trim(span text) {
    while (text.length && is_blank(*text.text))
        text = span_from(text, 1);
    return trim_end(text);
}

bool same_word(span a, span b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (lower(a.text[i]) != lower(b.text[i]))
            return false;
    return true;
}

bool is_one_of(span text, const char *words) {
    while (*words) {
        span word = {words, strcspn(words, " ")};
        if (same_word(text, word))
            return true;
        words += word.length + (words[word.length] == ' ');
    }
    return false;
}

bool has_word(span text, const char *word) {
    span wanted = span_of(word);
    for (size_t i = 0; i + wanted.length <= text.length; i++)
        if (same_word((span){text.text + i, wanted.length}, wanted))
            return true;
    return false;
}

static size_t character_length(span text) {
    unsigned char first = (unsigned char)text.text[0];
    size_t length = first < 0xc2 || first > 0xf4 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (length == 1 || length > text.length)
        return 1;
    for (size_t i = 1; i < length; i++)
        if (!continues_character(text.text[i]))
            return 1;
    unsigned char second = (unsigned char)text.text[1];
    bool overlong = (first == 0xe0 && second < 0xa0) || (first == 0xf0 && second < 0x90);
    bool unassignable = (first == 0xed && second >= 0xa0) || (first == 0xf4 && second >= 0x90);
    return overlong || unassignable ? 1 : length;
}

span take_character(span *text) {
    span character = {text->text, character_length(*text)};
    *text = span_from(*text, character.length);
    return character;
}

span list_of(const char *values, bool *inverted) {
    *inverted = values && strncmp(values, "not:", 4) == 0;
    return values && *values ? span_of(values + (*inverted ? 4 : 0)) : (span){0};
}

bool take_item(span *list, span *item) {
    if (!list->text)
        return false;
    const char *comma = memchr(list->text, ',', list->length);
    *item = (span){list->text, comma ? (size_t)(comma - list->text) : list->length};
    *list = comma ? span_from(*list, item->length + 1) : (span){0};
    return true;
}

size_t line_of(const char *start, const char *place) {
    size_t line = 1;
    for (; start < place; start++)
        line += *start == '\n';
    return line;
}

bool next_line(line_reader *lines) {
    if (!lines->rest.length)
        return false;
    const char *start = lines->rest.text, *end = memchr(start, '\n', lines->rest.length);
    lines->line = (span){start, end ? (size_t)(end - start) : lines->rest.length};
    lines->rest = span_from(lines->rest, lines->line.length + (end != NULL));
    lines->number++;
    return true;
}

static bool parts_words(char c) {
    return is_blank(c) || c == ';' || c == ':' || c == '=' || c == '"';
}

word_list split_words(span line) {
    word_list words = {0};
    for (size_t i = 0; i < MAX_WORDS; i++)
        words.items[i].text = "";
    const char *c = line.text, *end = c + line.length;
    /* A comma inside a number is a decimal mark, unless one also follows the keyword. */
    bool commas_part = false, quoted = false;
    while (c < end) {
        commas_part |= *c == ',' && words.count < 2;
        if (parts_words(*c) || *c == ',') {
            quoted ^= *c++ == '"';
            continue;
        }
        const char *start = c;
        for (; c < end && !parts_words(*c); c++)
            if (*c == ',' &&
                (!words.count || (commas_part && !quoted) || c + 1 == end || !is_digit(c[1])))
                break;
        if (words.count < MAX_WORDS)
            words.items[words.count] = (span){start, (size_t)(c - start)};
        words.count++;
    }
    return words;
}

void list_name(name_list *list, span name) {
    size_t used = strlen(list->text), room = sizeof list->text - used;
    if (used >= 3 && strcmp(list->text + used - 3, "...") == 0)
        return;
    if (room < (size_t)shown_length(name) + sizeof ", \"\", ...")
        snprintf(list->text + used, room, ", ...");
    else
        snprintf(list->text + used, room, "%s\"%.*s\"", used ? ", " : "", SHOWN(name));
}
