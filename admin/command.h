/* Commands describe themselves in tables, which drive both the parsing and the help. */
#ifndef PATHSHM_ADMIN_COMMAND_H
#define PATHSHM_ADMIN_COMMAND_H

#include "output.h"

/* A table of these ends with {0}. */
typedef struct option_spec {
    const char *name;
    const char *value; /* what the help calls it; NULL for a flag */
    const char *help;
} option_spec;

typedef struct given_option {
    const char *name;
    const char *value; /* "" for a flag */
} given_option;

/* A parsed command line. Options are in the order given, and may repeat. */
typedef struct call {
    const struct command *command;
    const char **operands;
    size_t operand_count;
    given_option *options;
    size_t option_count;
} call;

#define ANY_NUMBER SIZE_MAX

typedef struct command {
    const char *name;
    const char *operands;
    size_t fewest, most; /* operands */
    const char *summary;
    const char *details;
    const option_spec *options[10]; /* tables, up to the first NULL */
    int (*run)(const call *line);   /* returns the exit status */
} command;

extern const command build_command, query_command, nearest_command, distances_command,
    flood_command, random_command, would_cut_command, sight_command, check_path_command,
    block_command, unblock_command, cost_command, cover_command, uncover_command, arc_command,
    edit_command, view_command, watch_command, node_command, blocks_command, render_command,
    stat_command, sync_command, check_command, save_command, list_command, destroy_command;

extern const option_spec json_option[];

/* `words` starts with the command's name. Returns the exit status. */
int run_command(const command *chosen, int count, char **words);
void print_command_help(const command *chosen);
void fail_usage(const call *line) __attribute__((noreturn));

/* The last value given, or NULL. */
const char *option_text(const call *line, const char *name);
bool option_given(const call *line, const char *name);

/* These fail on a bad value, and return `absent` if the option was not given. */
uint64_t option_whole(const call *line, const char *name, uint64_t least, uint64_t most,
                      uint64_t absent);
double option_amount(const call *line, const char *name, double absent);

/* The value's place among the alternatives that the help shows, as in "a|b"; 0 if not given. */
unsigned option_choice(const call *line, const char *name);

/* Fails if more than one of `names`, which ends with NULL, was given. */
void options_exclusive(const call *line, const char *const *names);

/* Fails unless `text` is a whole number in the range; `what` names it in the message. */
uint64_t parse_whole(const char *text, const char *what, uint64_t least, uint64_t most);

/* Whether `text` is a finite number, 0 or more. */
bool parse_amount(const char *text, double *value);

#endif
