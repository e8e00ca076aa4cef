/* What the commands that read a map share: the query options, and the form of an answer. */
#ifndef PATHSHM_ADMIN_REQUEST_H
#define PATHSHM_ADMIN_REQUEST_H

#include "areas.h"

extern const option_spec trip_options[], range_options[], shape_option[], limit_options[],
    obstacle_options[], layer_options[];

typedef struct request request;

/* Writes to tool.out, notes problems in the session, and returns the exit status. */
typedef int answerer(request *asked);

struct request {
    session tool;
    pathshm_options options;
    answerer *answer;
    void *context; /* the answerer's own */
    /* These belong to the map `generation`, and are made again when that is replaced. */
    uint64_t generation;
    pathshm_view *view;
    node_list avoid;
    pathshm_node *path; /* room for any path */
};

/* Attaches and reads the options, or fails. */
void request_open(request *asked, const call *line, answerer *answer);
void request_close(request *asked);

/* Gives one answer, as session_answer() does. */
int request_answer(request *asked);

/* Opens, answers once and closes. A problem is fatal. */
int run_request(const call *line, answerer *answer, void *context);

bool is_found(pathshm_status status);

/* An answer is its status, then fields, on one line: as a JSON object or as "found, cost 2".
 * begin_field() is followed by the value. end_answer() returns the exit status. */
void begin_answer(session *tool, const char *status);
void begin_field(session *tool, const char *name);
int end_answer(session *tool, pathshm_status status);

/* "found" for PATHSHM_OK, and otherwise the library's word. */
const char *outcome_name(pathshm_status status);

/* A whole answer for the path in asked->path. With `targeted`, it names the target reached. */
int print_path_answer(request *asked, pathshm_status status, const pathshm_result *result,
                      bool targeted);

#endif
