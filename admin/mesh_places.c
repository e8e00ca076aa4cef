/* Positions, and the areas of a mesh, to and from text. */
#include "mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CIRCLE "circle:"
#define LINK "link:"

/* Brackets are allowed, so that an answer's [x,y,z] can be given back. */
static size_t scan_numbers(const char *text, size_t most, double *numbers) {
    const char *closing = *text == '[' ? "]" : *text == '(' ? ")" : "";
    text += strlen(closing);
    for (size_t count = 0; count < most; text++) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count++]))
            return 0;
        text = end + strspn(end, " ");
        if (*text != ',')
            return strcmp(text, closing) == 0 ? count : 0;
    }
    return 0;
}

bool parse_numbers(session *tool, const char *text, size_t fewest, size_t most, const char *form,
                   double *numbers) {
    if (scan_numbers(text, most, numbers) < fewest)
        session_refuse(tool, "\"%.100s\" is not %s", text, form);
    return !session_failed(tool);
}

bool parse_position(session *tool, const char *text, double at[3]) {
    return parse_numbers(tool, text, 3, 3, "a place on a mesh; write X,Y,Z, with y up", at);
}

/* A mesh holds floats, so a number that is one is given as briefly as will read back as it. */
static void print_coordinate(FILE *out, double value) {
    char text[32];
    for (int digits = 6; digits <= 9 && (float)value == value; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value && fabs(value) < 0x1p13) {
            value = strtod(text, NULL);
            break;
        }
    }
    print_number(out, value + 0);
}

const option_spec reach_option[] = {
    {"reach", "X,Y,Z", "how far to look round a position (on a mesh, 2,4,2)"}, {0}};

void read_reach(const call *line, double reach[3]) {
    const char *text = option_text(line, "reach");
    size_t count = text ? scan_numbers(text, 3, reach) : 3;
    if (count == 1)
        reach[1] = reach[0];
    if (count < 3)
        reach[2] = reach[0];
    if (!count || reach[0] < 0 || reach[1] < 0 || reach[2] < 0)
        fail("--reach must be one distance or X,Y,Z, with none below 0, not \"%s\"", text);
}

/* Returns a PATHSHM_SELECT_ value. `extent` starts as the reach. */
static unsigned parse_shape(session *tool, const char *text, double at[5], double extent[3]) {
    if (strncmp(text, LINK, strlen(LINK)) == 0) {
        parse_position(tool, text + strlen(LINK), at);
        return PATHSHM_SELECT_LINK;
    }
    if (strncmp(text, CIRCLE, strlen(CIRCLE)) == 0) {
        /* Half the default height of the reach: more would take in the floor above. */
        pathshm_mesh_info info = {0};
        session_accept(tool, pathshm_mesh_get_info(tool->cache, &info));
        at[4] = info.reach[1] / 2;
        parse_numbers(tool, text + strlen(CIRCLE), 4, 5, "a circle; write X,Y,Z,RADIUS[,HEIGHT]",
                      at);
        extent[0] = extent[2] = at[3];
        extent[1] = at[4];
        return PATHSHM_SELECT_CIRCLE;
    }
    size_t split = strcspn(text, ":");
    char *first = memcpy(allocate(split + 1, 1), text, split);
    double other[3] = {0};
    bool is_box = parse_position(tool, first, at) && text[split] &&
                  parse_position(tool, text + split + 1, other);
    free(first);
    for (unsigned axis = 0; is_box && axis < 3; axis++) {
        extent[axis] = fabs(at[axis] - other[axis]) / 2;
        at[axis] = (at[axis] + other[axis]) / 2;
    }
    return is_box ? PATHSHM_SELECT_BOX : PATHSHM_SELECT_UNDER;
}

static node_list select_nodes(session *tool, const char *text) {
    node_list nodes = {0};
    double at[5] = {0}, extent[3] = {0};
    read_reach(tool->line, extent);
    unsigned what = parse_shape(tool, text, at, extent);
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    while (session_accept(tool, status) && status == PATHSHM_SHORT_BUFFER) {
        nodes.items = make_room(nodes.items, &nodes.capacity, nodes.count, sizeof *nodes.items);
        status = pathshm_mesh_select(tool->cache, what, at, extent, nodes.items, nodes.capacity,
                                     &nodes.count);
    }
    if (!nodes.count && (what == PATHSHM_SELECT_UNDER || what == PATHSHM_SELECT_LINK))
        session_refuse(tool, "no %s is within reach of %.100s",
                       what == PATHSHM_SELECT_LINK ? "end of a link" : "polygon", text);
    return nodes;
}

void add_mesh_area(session *tool, area_list *areas, const char *text) {
    bool numbered = *text && !text[strspn(text, "0123456789")];
    pathshm_node one = numbered ? parse_node(tool, text) : 0;
    node_list nodes = numbered ? (node_list){0} : select_nodes(tool, text);
    for (size_t i = 0; i < nodes.count + numbered && !session_failed(tool); i++) {
        areas->items =
            make_room(areas->items, &areas->capacity, areas->count + 1, sizeof *areas->items);
        areas->items[areas->count++] = (pathshm_edit){.action = areas->action,
                                                      .value = areas->value,
                                                      .node = numbered ? one : nodes.items[i]};
    }
    free(nodes.items);
}

static void print_triple(FILE *out, const char *before, const double at[3]) {
    for (unsigned axis = 0; axis < 3; axis++) {
        fputs(axis ? "," : before, out);
        print_coordinate(out, at[axis]);
    }
}

void print_position(session *tool, const double at[3]) {
    print_triple(tool->out, tool->json ? "[" : "", at);
    fputs(tool->json ? "]" : "", tool->out);
}

void print_polygon(session *tool, pathshm_node node) {
    pathshm_polygon polygon;
    if (!session_accept(tool, pathshm_mesh_get_polygon(tool->cache, node, &polygon)))
        return;
    begin_field(tool, "area");
    fprintf(tool->out, "%u", polygon.area);
    if (polygon.flags & PATHSHM_POLYGON_LINK) {
        begin_field(tool, "link");
        fprintf(tool->out, tool->json ? "\"%s\"" : "%s",
                polygon.flags & PATHSHM_POLYGON_LOOSE     ? "loose"
                : polygon.flags & PATHSHM_POLYGON_ONE_WAY ? "one_way"
                                                          : "both_ways");
        begin_field(tool, "user_id");
        fprintf(tool->out, "%u", polygon.user_id);
    }
    begin_field(tool, "vertices");
    for (uint32_t i = 0; i < polygon.vertex_count; i++) {
        fputs(tool->json ? i ? "," : "[" : i ? " " : "", tool->out);
        print_position(tool, polygon.vertices[i]);
    }
    fputs(tool->json ? "]" : "", tool->out);
}

void print_mesh_facts(FILE *out, const pathshm_mesh_info *info, bool json) {
    if (!info->polygons)
        return;
    fprintf(out,
            json ? ",\"mesh\":{\"polygons\":%u,\"portals\":%u,\"links\":%u,\"loose_links\":%u"
                 : "  mesh      polygons %u, portals %u, links %u (loose %u)",
            info->polygons, info->portals, info->links, info->loose_links);
    print_triple(out, json ? ",\"low\":[" : "\n  bounds    ", info->low);
    print_triple(out, json ? "],\"high\":[" : ":", info->high);
    print_triple(out, json ? "],\"reach\":[" : ", reach ", info->reach);
    fputs(json ? "]}" : "\n", out);
}
