#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 64,
    OPERAND = 1,       /* what getopt_long() returns for one */
    FIRST_OPTION = 256 /* and for the first entry of the table */
};

const option_spec json_option[] = {{"json", NULL, "answer in JSON"}, {0}};

/* The command's options in turn, then NULL. */
static const option_spec *option_at(const command *chosen, size_t index) {
    for (size_t i = 0; chosen->options[i]; i++)
        for (const option_spec *spec = chosen->options[i]; spec->name; spec++)
            if (index-- == 0)
                return spec;
    return NULL;
}

void print_command_help(const command *chosen) {
    printf("Usage: pathshm %s%s%s%s\n\n%s.\n", chosen->name, *chosen->operands ? " " : "",
           chosen->operands, chosen->options[0] ? " [OPTION]..." : "", chosen->summary);
    if (chosen->details)
        printf("%s\n", chosen->details);
    printf("\nOptions:\n");
    const option_spec *spec;
    for (size_t i = 0; (spec = option_at(chosen, i)); i++) {
        int column = printf("  --%s %s", spec->name, spec->value ? spec->value : "");
        if (column > 25)
            printf("\n%26s%s\n", "", spec->help);
        else
            printf("%*s%s\n", 26 - column, "", spec->help);
    }
    printf("  %-24s%s\n", "--help", "show this text");
}

void fail_usage(const call *line) {
    const command *chosen = line->command;
    fail("usage: pathshm %s %s (see pathshm %s --help)", chosen->name, chosen->operands,
         chosen->name);
}

static void fill_getopt_table(const command *chosen, struct option *table) {
    const option_spec *spec;
    int count = 0;
    for (; count < MOST_OPTIONS && (spec = option_at(chosen, count)); count++)
        table[count] = (struct option){spec->name, spec->value ? required_argument : no_argument,
                                       NULL, FIRST_OPTION + count};
    table[count] = (struct option){"help", no_argument, NULL, 'h'};
    table[count + 1] = (struct option){0};
}

/* Returns false if help was asked for. */
static bool parse_words(call *line, int count, char **words) {
    struct option table[MOST_OPTIONS + 2];
    fill_getopt_table(line->command, table);
    while (optind < count) {
        const char *word = words[optind];
        /* "-1,0" is a node, if a bad one, and not a row of short options. */
        if (word[0] == '-' && isdigit((unsigned char)word[1])) {
            line->operands[line->operand_count++] = words[optind++];
            continue;
        }
        int found = getopt_long(count, words, "-:h", table, NULL);
        if (found == -1)
            break;
        if (found == 'h')
            return false;
        if (found == ':')
            fail("%s needs a value", word);
        if (found == '?')
            fail("%s has no option %s (see pathshm %s --help)", words[0], word, words[0]);
        if (found == OPERAND)
            line->operands[line->operand_count++] = word;
        else
            line->options[line->option_count++] =
                (given_option){table[found - FIRST_OPTION].name, optarg ? optarg : ""};
    }
    while (optind < count)
        line->operands[line->operand_count++] = words[optind++];
    return true;
}

int run_command(const command *chosen, int count, char **words) {
    call line = {.command = chosen,
                 .operands = allocate(count, sizeof(char *)),
                 .options = allocate(count, sizeof(given_option))};
    int status = EXIT_DONE;
    if (!parse_words(&line, count, words))
        print_command_help(chosen);
    else if (line.operand_count < chosen->fewest || line.operand_count > chosen->most)
        fail_usage(&line);
    else
        status = chosen->run(&line);
    free(line.operands);
    free(line.options);
    return status;
}

const char *option_text(const call *line, const char *name) {
    for (size_t i = line->option_count; i-- > 0;)
        if (strcmp(line->options[i].name, name) == 0)
            return line->options[i].value;
    return NULL;
}

bool option_given(const call *line, const char *name) {
    return option_text(line, name) != NULL;
}

uint64_t parse_whole(const char *text, const char *what, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        fail("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", what, least,
             most, text);
    return value;
}

uint64_t option_whole(const call *line, const char *name, uint64_t least, uint64_t most,
                      uint64_t absent) {
    const char *text = option_text(line, name);
    char what[64];
    snprintf(what, sizeof what, "--%s", name);
    return text ? parse_whole(text, what, least, most) : absent;
}

bool parse_amount(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value) && *value >= 0;
}

double option_amount(const call *line, const char *name, double absent) {
    const char *text = option_text(line, name);
    double value = absent;
    if (text && !parse_amount(text, &value))
        fail("--%s must be a number, 0 or more, not \"%s\"", name, text);
    return value;
}

static const char *alternatives_of(const command *chosen, const char *name) {
    const option_spec *spec;
    for (size_t i = 0; (spec = option_at(chosen, i)); i++)
        if (strcmp(spec->name, name) == 0)
            return spec->value;
    return "";
}

unsigned option_choice(const call *line, const char *name) {
    const char *text = option_text(line, name);
    if (!text)
        return 0;
    const char *alternatives = alternatives_of(line->command, name), *at = alternatives;
    for (unsigned place = 0; *at; place++) {
        size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0)
            return place;
        at += length + (at[length] == '|');
    }
    fail("--%s must be one of %s, not \"%s\"", name, alternatives, text);
}

void options_exclusive(const call *line, const char *const *names) {
    const char *earlier = NULL;
    for (; *names; names++) {
        if (!option_given(line, *names))
            continue;
        if (earlier)
            fail("--%s and --%s can't be used together", earlier, *names);
        earlier = *names;
    }
}
