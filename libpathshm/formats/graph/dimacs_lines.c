#include "formats/graph/dimacs_lines.h"

static bool is_problem_line(const word_list *words) {
    return is_one_of(words->items[0], "p") &&
           is_one_of(words->items[1], "sp aux edge edges col max min asn");
}

static bool is_data_line(const word_list *words, const char *keyword) {
    return is_one_of(words->items[0], keyword) && is_number(words->items[1]);
}

static bool is_comment(const word_list *words) {
    return !words->count || strchr("c#%/", lower(*words->items[0].text));
}

bool is_dimacs(const source *in) {
    size_t others = 0, arcs = 0;
    for (line_reader lines = lines_of(in); others < HEADER_LINES && next_line(&lines);) {
        word_list words = split_words(lines.line);
        if (is_problem_line(&words) && words.count >= 3)
            return true;
        if (words.count == 4 && is_data_line(&words, "a v") && is_number(words.items[2]) &&
            !memchr(lines.line.text, ',', lines.line.length))
            arcs++;
        else
            others += !is_comment(&words);
    }
    return arcs > others + 1;
}

/* The problem line may be anywhere. Without commas the style is known, so the search can stop. */
void dimacs_survey(dimacs_file *file) {
    file->lines = lines_of(file->in);
    bool has_commas = strchr(file->in->data, ',');
    for (line_reader lines = file->lines; next_line(&lines);) {
        word_list words = split_words(lines.line);
        if (!file->problem_line && is_problem_line(&words)) {
            file->problem = words;
            file->problem_line = lines.number;
        } else if (is_one_of(words.items[0], file->keyword)) {
            learn_style(&file->style, words.items[2]);
            learn_style(&file->style, words.items[3]);
        }
        if (file->problem_line && !has_commas)
            break;
    }
}

pathshm_status dimacs_next(dimacs_file *file) {
    while (next_line(&file->lines)) {
        const word_list *words = &file->words;
        size_t line = file->lines.number;
        file->words = split_words(file->lines.line);
        bool has_data = is_data_line(words, file->keyword);
        if (has_data && (words->count == 4 || (words->count > 4 && *words->items[4].text == '#')))
            return PATHSHM_OK;
        /* Above the problem line, other text is a title. */
        if (!is_comment(words) && (has_data || line > file->problem_line))
            return BAD_FILE(file->in, line, "expected \"%s\", not \"%.*s\"", file->form,
                            SHOWN(file->lines.line));
    }
    file->words.count = 0;
    return PATHSHM_OK;
}
