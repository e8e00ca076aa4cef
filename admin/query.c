/* pathshm query: from one node to another, once or for each line of input. */
#include "mesh.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int answer_trip(request *asked, const char *from_text, const char *to_text) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_trip(asked, from_text, to_text);
    pathshm_node from = parse_node(tool, from_text), to = parse_node(tool, to_text), next = from;
    if (session_failed(tool))
        return EXIT_ERROR;
    bool wants_cost = option_given(tool->line, "distance");
    bool wants_next = option_given(tool->line, "next");
    pathshm_result result = {0};
    pathshm_status status;
    if (wants_cost) {
        status = pathshm_distance(tool->cache, from, to, &asked->options, &result.cost);
    } else if (wants_next) {
        status = pathshm_next_step(tool->cache, from, to, &asked->options, &next);
    } else if (option_given(tool->line, "reachable")) {
        status = pathshm_reachable(tool->cache, from, to, &asked->options);
    } else {
        status = pathshm_path(tool->cache, from, to, &asked->options, asked->path, tool->info.nodes,
                              &result);
        return print_path_answer(asked, status, &result, false);
    }
    session_accept(tool, status);
    begin_answer(tool, outcome_name(status));
    if (is_found(status) && wants_cost) {
        begin_field(tool, "cost");
        print_cost(tool, result.cost);
    } else if (is_found(status) && wants_next) {
        begin_field(tool, "next");
        print_node(tool, next);
    }
    return end_answer(tool, status);
}

static int answer_operands(request *asked) {
    const char **operands = asked->tool.line->operands;
    return answer_trip(asked, operands[1], operands[2]);
}

typedef struct input_line {
    char *text;
    ssize_t length;
} input_line;

static int answer_line(request *asked) {
    session *tool = &asked->tool;
    const input_line *input = asked->context;
    if (memchr(input->text, '\0', input->length))
        return session_refuse(tool, "the line holds a NUL byte");
    /* Words are cut in place, and the line is needed again if the map is replaced. */
    char *copy = memcpy(allocate(input->length + 1, 1), input->text, input->length);
    word_reader reader = read_words(tool, trim_line(copy));
    const char *from = next_word(&reader), *to = next_word(&reader), *more = next_word(&reader);
    int status;
    if (reader.broken)
        status = session_refuse(tool, BROKEN_QUOTES);
    else if (!from || !to || more)
        status = session_refuse(tool, "a line must be two nodes, FROM TO%s",
                                is_grid(&tool->info)   ? ", as in 0,0 3,1"
                                : is_mesh(&tool->info) ? ", as in 0,0,0 3,0,1"
                                                       : "; quote a name that has spaces");
    else
        status = answer_trip(asked, from, to);
    free(copy);
    return status;
}

static int run_batch(const call *line) {
    request asked;
    input_line input = {0};
    size_t capacity = 0;
    request_open(&asked, line, answer_line);
    asked.tool.json = true;
    asked.context = &input;
    while ((input.length = getline(&input.text, &capacity, stdin)) >= 0) {
        if (request_answer(&asked) != EXIT_ERROR)
            continue;
        printf("{\"status\":\"error\",\"message\":");
        print_json_string(stdout, asked.tool.problem);
        printf("}\n");
        flush_output();
    }
    if (!feof(stdin))
        fail("can't read standard input: %s", strerror(errno));
    free(input.text);
    request_close(&asked);
    return EXIT_DONE;
}

static int run_query(const call *line) {
    bool batch = option_given(line, "batch");
    if (line->operand_count != (batch ? 1 : 3))
        fail_usage(line);
    options_exclusive(line, (const char *[]){"distance", "next", "reachable", NULL});
    return batch ? run_batch(line) : run_request(line, answer_operands, NULL);
}

static const option_spec query_options[] = {
    {"batch", NULL, "answer each FROM TO line of input with a line of JSON"},
    {"distance", NULL, "give only the cost"},
    {"next", NULL, "give only the next step"},
    {"reachable", NULL, "give only the status"},
    {"learn", "TRIPS", "let B* remember this many trips of a batch"},
    {0}};

const command query_command = {
    .name = "query",
    .operands = "NAME {FROM TO | --batch}",
    .fewest = 1,
    .most = 3,
    .summary = "Find a path",
    .details = "In a batch, quote a name that has spaces, or put a tab between FROM and TO.",
    .options = {json_option, query_options, trip_options, range_options, shape_option,
                limit_options, reach_option, layer_options, obstacle_options},
    .run = run_query};
