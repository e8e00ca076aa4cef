#include "session.h"

#include <stdarg.h>
#include <stdlib.h>

void session_open(session *tool, const call *line, unsigned access) {
    *tool = (session){.line = line, .json = option_given(line, "json")};
    pathshm_error error;
    if (pathshm_attach(line->operands[0], access, &tool->cache, &error) < 0)
        fail("%s", error.message);
    session_require(tool, pathshm_get_info(tool->cache, &tool->info));
    tool->out = open_memstream(&tool->answer, &tool->answer_bytes);
    if (!tool->out)
        fail("out of memory");
}

void session_close(session *tool) {
    pathshm_detach(tool->cache);
    fclose(tool->out);
    free(tool->answer);
    free(tool->input);
}

bool session_moved(session *tool) {
    pathshm_info now;
    if (pathshm_get_info(tool->cache, &now) < 0 || now.generation == tool->info.generation)
        return false;
    tool->info = now;
    tool->ids = IDS_UNKNOWN;
    tool->problem[0] = '\0';
    return true;
}

bool session_failed(const session *tool) {
    return tool->problem[0] != '\0';
}

int session_refuse(session *tool, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!session_failed(tool))
        vsnprintf(tool->problem, sizeof tool->problem, format, values);
    va_end(values);
    return EXIT_ERROR;
}

bool session_accept(session *tool, pathshm_status status) {
    if (status < 0) {
        const char *message = pathshm_last_error(tool->cache);
        session_refuse(tool, "%s", *message ? message : pathshm_status_name(status));
    }
    return !session_failed(tool);
}

void session_require(session *tool, pathshm_status status) {
    if (!session_accept(tool, status))
        fail("%s", tool->problem);
}

int session_answer(session *tool, int (*answer)(void *context), void *context) {
    int status;
    tool->problem[0] = '\0';
    session_moved(tool);
    do {
        rewind(tool->out);
        status = answer(context);
    } while (session_moved(tool));
    if (fflush(tool->out) != 0 || ferror(tool->out))
        session_refuse(tool, "out of memory");
    if (session_failed(tool))
        return EXIT_ERROR;
    fwrite(tool->answer, 1, tool->answer_bytes, stdout);
    flush_output();
    return status;
}

bool is_grid(const pathshm_info *info) {
    return info->flags & PATHSHM_MAP_GRID;
}

const char *map_kind(const pathshm_info *info) {
    return is_grid(info) ? "grid" : info->flags & PATHSHM_MAP_MESH ? "mesh" : "graph";
}

static void print_part(FILE *out, uint64_t count, const char *noun) {
    print_count(out, count, noun);
    fputs(", ", out);
}

void print_map_summary(FILE *out, const pathshm_info *info) {
    bool is_mesh = info->flags & PATHSHM_MAP_MESH, positioned = info->flags & PATHSHM_MAP_POSITIONS;
    if (is_grid(info))
        fprintf(out, "%ux%u %sgrid, %u moves, ", info->width, info->height, info->hex ? "hex " : "",
                info->moves);
    else
        fprintf(out, "%s%s%s, ", info->flags & PATHSHM_MAP_DIRECTED ? "directed " : "",
                map_kind(info), positioned && !is_mesh ? " with coordinates" : "");
    print_part(out, info->open_nodes, "open node");
    if (info->nodes > info->open_nodes)
        print_part(out, info->nodes - info->open_nodes, "door");
    if (info->arcs > 0 || !(is_grid(info) || is_mesh))
        print_part(out, info->arcs, is_grid(info) ? "link" : "arc");
    print_part(out, info->islands, "island");
    print_bytes(out, info->bytes);
}
