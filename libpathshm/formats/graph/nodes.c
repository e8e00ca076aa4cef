#include "formats/graph/nodes.h"

#include "formats/graph/spelling.h"

#include <math.h>
#include <stdlib.h>

static span before_point(span name) {
    const char *point = memchr(name.text, '.', name.length);
    return point ? (span){name.text, (size_t)(point - name.text)} : name;
}

bool is_whole_id(span name) {
    uint64_t value;
    span whole = before_point(name);
    return parse_whole(whole, &value) && (whole.length == name.length ||
                                          span_equal(span_from(name, whole.length), span_of(".0")));
}

static size_t node_count(const node_set *nodes) {
    return nodes->numbered ? nodes->numbered : nodes->names.terms.count;
}

static pathshm_status check_name(const source *in, size_t line, span name) {
    if (name.length >= PATHSHM_NAME_MAX)
        return BAD_FILE(in, line, "the name \"%.*s...\" has %zu bytes, and the limit is %d",
                        SHOWN(name), name.length, PATHSHM_NAME_MAX - 1);
    if (memchr(name.text, '\n', name.length))
        return BAD_FILE(in, line, "the name \"%.*s\" runs over a line end; is a quote missing?",
                        SHOWN(name));
    return PATHSHM_OK;
}

static pathshm_status add_name(node_set *nodes, const source *in, size_t line, span name,
                               pathshm_node *node) {
    if (nodes->whole_ids && is_whole_id(name))
        name = before_point(name);
    *node = dictionary_add(&nodes->names, name, line);
    if (*node == NO_TERM)
        return NO_MEMORY(in);
    if (*node >= PATHSHM_MAX_NODES)
        return TOO_LARGE(in, line, "the graph passes the limit of %u nodes", PATHSHM_MAX_NODES);
    return PATHSHM_OK;
}

static pathshm_status add_spelling(node_set *nodes, const source *in, size_t line, span name,
                                   pathshm_node *node) {
    uint32_t index = dictionary_add(&nodes->spellings, name, line);
    if (index < nodes->spelled.count) {
        *node = nodes->spelled.items[index].node;
        return PATHSHM_OK;
    }
    char *plain = index == NO_TERM ? NULL : plain_spelling(name);
    if (!plain || !ARRAY_PUSH(nodes->spelled, (spelling){plain, PATHSHM_NO_NODE})) {
        free(plain);
        return NO_MEMORY(in);
    }
    size_t known = nodes->names.terms.count;
    TRY(add_name(nodes, in, line, span_of(plain), node));
    nodes->spelled.items[index].node = *node;
    if (*node < known && !nodes->warned_of_spelling) {
        nodes->warned_of_spelling = true;
        warn_at(in, line,
                "\"%.*s\" looks like a name on line %zu but has other characters; they were "
                "taken for one node",
                SHOWN(name), nodes->names.terms.items[*node].first_line);
    }
    return PATHSHM_OK;
}

pathshm_status node_set_find(node_set *nodes, const source *in, size_t line, span name,
                             pathshm_node *node) {
    uint64_t id;
    if (!name.length)
        return BAD_FILE(in, line, "a node is missing");
    if (nodes->numbered) {
        if (!parse_whole(name, &id) || id < 1 || id > nodes->numbered)
            return BAD_FILE(in, line, "there is no node %.*s; the ids are 1 to %u", SHOWN(name),
                            nodes->numbered);
        *node = (pathshm_node)(id - 1);
        return PATHSHM_OK;
    }
    TRY(check_name(in, line, name));
    return (is_ascii(name) ? add_name : add_spelling)(nodes, in, line, name, node);
}

pathshm_status node_set_place(node_set *nodes, const source *in, size_t line, pathshm_node node,
                              const span numbers[3], const number_style *style) {
    place given = {{0}};
    nodes->heights |= numbers[2].length != 0;
    for (size_t i = 0; i < (numbers[2].length ? 3 : 2); i++)
        TRY(read_number(in, line, numbers[i], style, "coordinate", &given.axis[i]));
    while (nodes->places.count <= node)
        if (!ARRAY_PUSH(nodes->places, (place){{NAN}}))
            return NO_MEMORY(in);
    place *known = &nodes->places.items[node];
    for (size_t i = 0; i < 3; i++)
        if (!isnan(known->axis[0]) && known->axis[i] != given.axis[i])
            return BAD_FILE(in, line, "this node already has other coordinates");
    *known = given;
    return PATHSHM_OK;
}

pathshm_status node_set_check_places(const node_set *nodes, const source *in) {
    if (nodes->places_file.name)
        in = &nodes->places_file;
    else if (!nodes->places.count)
        return PATHSHM_OK;
    for (size_t node = 0; node < node_count(nodes); node++) {
        if (node < nodes->places.count && !isnan(nodes->places.items[node].axis[0]))
            continue;
        if (nodes->numbered)
            return BAD_FILE(in, 0, "node %zu has no coordinates", node + 1);
        return BAD_FILE(in, 0, "node \"%.*s\" has no coordinates",
                        SHOWN(nodes->names.terms.items[node].text));
    }
    return PATHSHM_OK;
}

/* Ids without gaps need no names, and programs can then work out a node from its id. */
static bool has_dense_ids(const node_set *nodes, uint64_t *first) {
    uint64_t id, last = 0;
    *first = nodes->numbered ? 1 : UINT64_MAX;
    for (size_t i = 0; i < nodes->names.terms.count; i++) {
        span name = nodes->names.terms.items[i].text;
        if (!parse_whole(name, &id) || (name.length > 1 && *name.text == '0'))
            return false;
        *first = MIN(*first, id);
        last = MAX(last, id);
    }
    return nodes->numbered || (last < INT32_MAX && last - *first + 1 == node_count(nodes));
}

static pathshm_node final_node(const node_set *nodes, const pathshm_map *map, pathshm_node node) {
    uint64_t id;
    if (nodes->numbered || map->names || !parse_whole(nodes->names.terms.items[node].text, &id))
        return node;
    return (pathshm_node)(id - map->first_id);
}

/* A node is named as it was first spelled, unless that was ASCII but for odd spaces and the like.
 */
static void find_given_names(const node_set *nodes, span *given) {
    for (size_t i = 0; i < nodes->names.terms.count; i++)
        given[i] = nodes->names.terms.items[i].text;
    for (size_t i = 0; i < nodes->spelled.count; i++) {
        const spelling *first = &nodes->spelled.items[i];
        if (given[first->node].text == first->plain && !is_ascii(given[first->node]))
            given[first->node] = nodes->spellings.terms.items[i].text;
    }
}

static pathshm_status set_names(const source *in, const span *given, size_t count,
                                pathshm_map *map) {
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += given[i].length + 1;
    const char **names = (const char **)calloc(count + 1, sizeof *names);
    char *text = calloc(bytes, 1), *next = text;
    for (size_t i = 0; names && text && i < count; i++) {
        names[i] = memcpy(next, given[i].text, given[i].length);
        next += given[i].length + 1;
    }
    pathshm_status status =
        names && text ? placed(in, 0, pathshm_map_set_names(map, names, in->error)) : NO_MEMORY(in);
    free((void *)names);
    free(text);
    return status;
}

static pathshm_status give_names(const node_set *nodes, const source *in, pathshm_map *map) {
    span *given = calloc(map->node_limit, sizeof *given);
    if (!given)
        return NO_MEMORY(in);
    find_given_names(nodes, given);
    pathshm_status status = set_names(in, given, nodes->names.terms.count, map);
    free(given);
    return status;
}

static pathshm_status give_places(const node_set *nodes, const source *in, pathshm_map *map) {
    size_t axes = nodes->heights ? 3 : 2;
    double *all = calloc(map->node_limit, axes * sizeof *all);
    if (!all)
        return NO_MEMORY(in);
    for (pathshm_node node = 0; node < nodes->places.count; node++)
        memcpy(&all[axes * final_node(nodes, map, node)], nodes->places.items[node].axis,
               axes * sizeof *all);
    pathshm_status status = (nodes->heights ? pathshm_map_set_positions_3d
                                            : pathshm_map_set_positions)(map, all, in->error);
    free(all);
    return placed(in, 0, status);
}

pathshm_status node_set_to_map(const node_set *nodes, const source *in, pathshm_arc *arcs,
                               size_t count, pathshm_map **map) {
    uint64_t first;
    bool dense = has_dense_ids(nodes, &first);
    TRY(placed(in, 0, pathshm_map_graph(node_count(nodes), dense ? first : 0, map, in->error)));
    if (!dense)
        TRY(give_names(nodes, in, *map));
    if (nodes->places.count)
        TRY(give_places(nodes, in, *map));
    for (size_t i = 0; i < count; i++) {
        arcs[i].from = final_node(nodes, *map, arcs[i].from);
        arcs[i].to = final_node(nodes, *map, arcs[i].to);
    }
    return placed(in, 0, pathshm_map_add_arcs(*map, arcs, count, in->error));
}

void node_set_free(node_set *nodes) {
    dictionary_free(&nodes->names);
    dictionary_free(&nodes->spellings);
    for (size_t i = 0; i < nodes->spelled.count; i++)
        free(nodes->spelled.items[i].plain);
    free(nodes->spelled.items);
    free(nodes->places.items);
    source_close(&nodes->places_file);
    table_free(&nodes->places_table);
}
