/* pathshm-bench relay: edits from a primary to its followers, through a real server. */
#ifndef PATHSHM_BENCH_RELAY_H
#define PATHSHM_BENCH_RELAY_H

/* `words` starts with the command's name. Returns the exit status. */
int relay_command(int count, char **words);

#endif
