/* The files of the 9th DIMACS challenge. A graph has "p sp NODES ARCS" and "a FROM TO WEIGHT"
 * lines; its coordinates have "p aux sp co NODES" and "v NODE X Y". "c" starts a comment. */
#include "formats/graph/dimacs_lines.h"
#include "formats/graph/places.h"
#include "formats/graph/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Nodes without arcs are allowed, but a tiny file must not make us allocate for millions. */
#define FREE_NODES 100000

typedef ARRAY(pathshm_arc) arc_array;

bool looks_like_dimacs(const source *in, const pathshm_read_options *options) {
    (void)options;
    return is_dimacs(in);
}

static pathshm_status read_problem(const dimacs_file *file, uint64_t *nodes, uint64_t *arcs) {
    const source *in = file->in;
    const span *words = file->problem.items;
    size_t line = file->problem_line;
    if (!line)
        return BAD_FILE(in, 0, "there is no \"p sp NODES ARCS\" line");
    if (is_one_of(words[1], "aux"))
        return BAD_FILE(in, line, "this file only goes with a graph; build from the .gr file");
    if (!is_one_of(words[1], "sp"))
        return BAD_FILE(in, line, "this is a DIMACS \"%.*s\" problem, and only \"sp\" is read",
                        SHOWN(words[1]));
    if (file->problem.count != 4 || !parse_whole(words[2], nodes) || !parse_whole(words[3], arcs))
        return BAD_FILE(in, line, "expected \"p sp NODES ARCS\", with two whole numbers");
    if (*nodes == 0)
        return BAD_FILE(in, line, "the graph has no nodes");
    if (*nodes > PATHSHM_MAX_NODES || *arcs > PATHSHM_MAX_ARCS)
        return TOO_LARGE(in, line, "%.*s nodes and %.*s arcs, and the limits are %u and %u",
                         SHOWN(words[2]), SHOWN(words[3]), PATHSHM_MAX_NODES, PATHSHM_MAX_ARCS);
    if (*nodes > in->bytes + FREE_NODES)
        return BAD_FILE(in, line, "%.*s nodes are far more than a file of %s can describe",
                        SHOWN(words[2]), describe_bytes(in->bytes).text);
    return PATHSHM_OK;
}

static pathshm_status read_arcs(dimacs_file *file, node_set *nodes, arc_array *arcs) {
    const source *in = file->in;
    const span *words = file->words.items;
    TRY(dimacs_next(file));
    while (file->words.count) {
        pathshm_arc arc;
        size_t line = file->lines.number;
        TRY(node_set_find(nodes, in, line, words[1], &arc.from));
        TRY(node_set_find(nodes, in, line, words[2], &arc.to));
        TRY(read_weight(in, line, words[3], &file->style, &arc.weight));
        if (!ARRAY_PUSH(*arcs, arc))
            return NO_MEMORY(in);
        TRY(dimacs_next(file));
    }
    return PATHSHM_OK;
}

/* Whether town.co lies beside town.gr. */
static bool find_sibling(const source *in, char *path, size_t capacity) {
    const char *dot = strrchr(in->name, '.');
    if (!dot || !is_one_of(span_of(dot), ".gr"))
        return false;
    static const char *const endings[] = {"co", "CO"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        int length =
            snprintf(path, capacity, "%.*s.%s", (int)(dot - in->name), in->name, endings[i]);
        if ((size_t)length < capacity && access(path, F_OK) == 0)
            return true;
    }
    return false;
}

static pathshm_status read_coordinates(const source *in, const char *named, node_set *nodes) {
    char sibling[4096];
    if (named && *named)
        TRY(source_open(&nodes->places_file, named, in->error));
    else if (!named && find_sibling(in, sibling, sizeof sibling))
        TRY(source_open_beside(&nodes->places_file, in, basename(sibling)));
    else
        return PATHSHM_OK;
    TRY(node_set_read_places(nodes));
    return node_set_check_places(nodes, in);
}

static pathshm_status read_graph(const source *in, node_set *nodes, arc_array *arcs) {
    dimacs_file file = {.in = in, .keyword = "a", .form = "a FROM TO WEIGHT"};
    dimacs_survey(&file);
    uint64_t node_count, arc_count;
    TRY(read_problem(&file, &node_count, &arc_count));
    nodes->numbered = (uint32_t)node_count;
    TRY(read_arcs(&file, nodes, arcs));
    if (arcs->count != arc_count)
        return BAD_FILE(in, file.problem_line, "this line promises %llu arcs, but the file has %zu",
                        (unsigned long long)arc_count, arcs->count);
    return PATHSHM_OK;
}

pathshm_status read_dimacs(const source *in, const pathshm_read_options *options,
                           pathshm_map **map) {
    node_set nodes = {0};
    arc_array arcs = {0};
    pathshm_status status = read_graph(in, &nodes, &arcs);
    if (status == PATHSHM_OK)
        status = read_coordinates(in, options->coordinates, &nodes);
    if (status == PATHSHM_OK)
        status = node_set_to_map(&nodes, in, arcs.items, arcs.count, map);
    free(arcs.items);
    node_set_free(&nodes);
    return status;
}
