/* The pathshm tool: picks the command. */
#include "command.h"
#include "mesh.h"

#include <pathshm.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {&build_command,
                                          &list_command,
                                          &save_command,
                                          &destroy_command,
                                          &query_command,
                                          &nearest_command,
                                          &distances_command,
                                          &flood_command,
                                          &random_command,
                                          &sight_command,
                                          &check_path_command,
                                          &would_cut_command,
                                          &locate_command,
                                          &block_command,
                                          &unblock_command,
                                          &cost_command,
                                          &cover_command,
                                          &uncover_command,
                                          &arc_command,
                                          &edit_command,
                                          &view_command,
                                          &sync_command,
                                          &node_command,
                                          &blocks_command,
                                          &watch_command,
                                          &render_command,
                                          &stat_command,
                                          &check_command,
                                          NULL};

static void print_help(void) {
    printf("Usage: pathshm COMMAND [NAME] ...\n\n"
           "Builds, queries and edits path caches in shared memory.\n\nCommands:\n");
    for (size_t i = 0; commands[i]; i++)
        printf("  %-12s%s\n", commands[i]->name, commands[i]->summary);
    printf("\nA grid's node is X,Y from 0,0 at the top left; a graph's is its id or name.\n"
           "A place on a navigation mesh is X,Y,Z, with y up.\n"
           "Exit status: 0 done, 1 no path, 2 an error.\n"
           "pathshm COMMAND --help describes a command; pathshm --version gives the release.\n");
}

static const command *find_command(const char *name) {
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    fail("there is no command \"%s\" (see pathshm --help)", name);
}

/* A reader that has left, such as head(1), is a failed write that needs no message. */
static void leave_quietly(int signal_number) {
    (void)signal_number;
    _exit(EXIT_ERROR);
}

int main(int count, char **words) {
    setvbuf(stderr, NULL, _IOLBF, 0);
    signal(SIGPIPE, leave_quietly);
    signal(SIGXFSZ, SIG_IGN);
    if (count < 2)
        fail("a command is needed (see pathshm --help)");
    const char *first = words[1];
    bool help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    int status = EXIT_DONE;
    if (help && count > 2)
        print_command_help(find_command(words[2]));
    else if (help)
        print_help();
    else if (strcmp(first, "--version") == 0)
        printf("pathshm %s\n", pathshm_version());
    else
        status = run_command(find_command(first), count - 1, words + 1);
    flush_output();
    return status;
}
