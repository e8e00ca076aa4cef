/* An attached cache, and answers that belong to one map even if it is replaced meanwhile.
 *
 * Nodes mean nothing on another map, and the handle may move to one at any call. So an answer is
 * written aside, and its first problem is noted rather than fatal; if the map turns out to have
 * changed, both are dropped and the answer is made again. */
#ifndef PATHSHM_ADMIN_SESSION_H
#define PATHSHM_ADMIN_SESSION_H

#include "command.h"

#include <pathshm.h>

typedef struct session {
    const call *line;
    bool json;
    pathshm *cache;
    pathshm_info info;

    enum {
        IDS_UNKNOWN,
        IDS_NUMBERS,
        IDS_NAMES
    } ids; /* how a graph's nodes are written in JSON; found out when first needed */

    char problem[1280];
    FILE *out; /* where an answer is written */
    char *answer;
    size_t answer_bytes;
    char *input; /* all of standard input, once an operand "-" has asked for it */
} session;

/* Attaches to the cache that the first operand names, or fails. */
void session_open(session *tool, const call *line, unsigned access);
void session_close(session *tool);

/* Whether the map has been replaced. If so, `info` is renewed and the problem is forgotten. */
bool session_moved(session *tool);

/* Notes a problem, unless there is one already. Returns EXIT_ERROR. */
int session_refuse(session *tool, const char *format, ...) PRINTF_LIKE(2);

/* Notes the library's error if `status` is one. Returns whether there is no problem so far. */
bool session_accept(session *tool, pathshm_status status);
bool session_failed(const session *tool);

/* Fails if `status` is an error, or if there is a problem. */
void session_require(session *tool, pathshm_status status);

/* Calls `answer` until the map stays the same throughout, and returns its exit status. What it
 * wrote goes to standard output; with a problem, nothing does, and the status is EXIT_ERROR. */
int session_answer(session *tool, int (*answer)(void *context), void *context);

bool is_grid(const pathshm_info *info);

/* "grid", "graph" or "mesh". */
const char *map_kind(const pathshm_info *info);

/* Such as "40x14 grid, 8 moves, 402 open nodes, 1 island, 84 KB". */
void print_map_summary(FILE *out, const pathshm_info *info);

#endif
