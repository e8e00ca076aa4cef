/* Turns the rows of an edge list into arcs. */
#include "formats/graph/edge_list.h"

#include "formats/grid/layer_names.h"

#include <math.h>
#include <stdlib.h>

const column_role edge_roles[EDGE_ROLES] = {
    [FROM] = {"from", "from|source src|start origin tail u node1 nodea id1 first parent|"
                      "fnode fjnct initnode"},
    [FROM_X] = {"from_x", "fromx xfrom|x1 sourcex srcx startx xstart ax sx"},
    [FROM_Y] = {"from_y", "fromy yfrom|y1 sourcey srcy starty ystart ay sy"},
    [FROM_Z] = {"from_z", "fromz zfrom|z1 sourcez srcz startz zstart az sz"},
    [TO] = {"to", "to|target destination dest dst tgt|end goal head v node2 nodeb id2 second "
                  "child neighbor neighbour|tnode tjnct termnode"},
    [TO_X] = {"to_x", "tox xto|x2 targetx destx dstx endx xend goalx bx tx gx"},
    [TO_Y] = {"to_y", "toy yto|y2 targety desty dsty endy yend goaly by ty gy"},
    [TO_Z] = {"to_z", "toz zto|z2 targetz destz dstz endz zend goalz bz tz gz"},
    [ONE_WAY] = {"oneway", "oneway|directed isdirected unidirectional directional 1way|*oneway"},
    [TWO_WAY] = {"twoway", "twoway|undirected both symmetric reversible 2way|"
                           "*twoway bidi bothway bothdir"},
    [DIRECTION] = {"direction", "direction|dir|dirtravel traveldirection traveldir "
                                "trafficdirection trafficdir trafdir|type"},
    [WEIGHT_BACK] = {"reverse_cost", "reversecost reverseweight costback weightback backcost|"
                                     "rcost revcost costreverse weightreverse tfcost tfminutes"},
    [WEIGHT] = {"weight", "weight|cost ftcost ftminutes|length len distance dist time duration w|"
                          "*weight cost length dist time duration"},
};

enum {
    FORWARD = 1,
    BACKWARD = 2,
    BOTH_WAYS = FORWARD | BACKWARD,
    NEITHER_WAY = 4
};

/* With the words that spreadsheets in other languages save for true and false. */
#define YES "1 1.0 yes y true t x ja oui si wahr vrai verdadero"
#define NO "0 0.0 no n false f - nein non falsch faux falso"

static unsigned named_ways(span text) {
    if (is_one_of(text, "oneway one-way one_way one directed forward fwd ft -> >") ||
        same_word(text, span_of("one way")))
        return FORWARD;
    if (is_one_of(text, "twoway two-way two_way two both undirected bidirectional mutual two-ways "
                        "2way <-> <>") ||
        same_word(text, span_of("two way")))
        return BOTH_WAYS;
    return is_one_of(text, "reverse reversed backward bwd rev tf <- <") ? BACKWARD : 0;
}

/* 0 if the value does not say. */
static unsigned ways_of(span text, edge_role role) {
    if (!text.length)
        return role == TWO_WAY ? 0 : BOTH_WAYS;
    if (role != DIRECTION && is_one_of(text, YES))
        return role == ONE_WAY ? FORWARD : BOTH_WAYS;
    if (role != DIRECTION && is_one_of(text, NO))
        return role == ONE_WAY ? BOTH_WAYS : FORWARD;
    if (role == ONE_WAY && is_one_of(text, "-1")) /* as in OpenStreetMap */
        return BACKWARD;
    return named_ways(text);
}

bool names_direction(span text) {
    return named_ways(text) != 0;
}

bool is_direction(span text) {
    return ways_of(text, ONE_WAY) != 0;
}

bool is_gis_direction(span text) {
    return is_one_of(text, "ft tf b ab ba");
}

/* "From-to", "to-from", "both" and "no travel", as in Esri's and HERE's street data. */
static unsigned gis_ways(span text) {
    return is_one_of(text, "f ab")                ? FORWARD
           : is_one_of(text, "t ba")              ? BACKWARD
           : is_one_of(text, "b") || !text.length ? BOTH_WAYS
           : is_one_of(text, "n")                 ? NEITHER_WAY
                                                  : named_ways(text);
}

edge_role direction_role(const edge_list *list) {
    edge_role role = ONE_WAY;
    while (role < DIRECTION && list->columns[role] == NO_COLUMN)
        role++;
    return role;
}

static pathshm_status read_ways(const edge_list *list, const table_row *row, unsigned *ways) {
    edge_role role = direction_role(list);
    span text = edge_field(list, row, role);
    *ways = list->gis_codes ? gis_ways(text) : ways_of(text, role);
    if (list->directed && !text.length)
        *ways = FORWARD;
    if (*ways)
        return PATHSHM_OK;
    return BAD_FILE(list->rows.in, row->line,
                    "\"%.*s\" does not say whether this is one-way; write %s", SHOWN(text),
                    list->gis_codes     ? "FT, TF, B or N"
                    : role == DIRECTION ? "oneway or both"
                                        : "yes or no");
}

/* With a weight for the way back, an empty or negative one shuts that way, as in pgRouting. */
static pathshm_status add_arc(edge_list *list, const table_row *row, edge_role role,
                              pathshm_arc arc) {
    const source *in = list->rows.in;
    span text = edge_field(list, row, role);
    if (list->columns[WEIGHT_BACK] != NO_COLUMN &&
        (text.length ? parse_number(text, &list->style, &arc.weight) && arc.weight < 0
                     : role == WEIGHT_BACK))
        return PATHSHM_OK;
    if (list->columns[role] != NO_COLUMN && !text.length && list->header)
        return BAD_FILE(in, row->line, "the weight is missing in the column \"%.*s\"",
                        SHOWN(edge_field(list, list->header, role)));
    if (list->columns[role] != NO_COLUMN)
        TRY(read_weight(in, row->line, text, &list->style, &arc.weight));
    return ARRAY_PUSH(list->arcs, arc) ? PATHSHM_OK : NO_MEMORY(in);
}

static int compare_ends(const void *a, const void *b) {
    const pathshm_arc *left = a, *right = b;
    int order = compare_u32(&left->from, &right->from);
    return order ? order : compare_u32(&left->to, &right->to);
}

/* A list that never says "one-way" but has most edges in both directions is probably a list of
 * arcs. That matters if some arc has no equal arc back. */
static pathshm_status check_two_way(const edge_list *list) {
    size_t count = list->edges, mirrored = 0, equal = 0;
    pathshm_arc *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return NO_MEMORY(list->rows.in);
    for (size_t i = 0; i < count; i++)
        sorted[i] = list->arcs.items[2 * i];
    qsort(sorted, count, sizeof *sorted, compare_ends);
    for (size_t i = 0; i < count; i++) {
        const pathshm_arc *way_back = &list->arcs.items[2 * i + 1];
        const pathshm_arc *found = bsearch(way_back, sorted, count, sizeof *sorted, compare_ends);
        bool loop = way_back->from == way_back->to;
        mirrored += found && !loop;
        equal += found && (loop || !islessgreater(found->weight, way_back->weight));
    }
    free(sorted);
    if (2 * mirrored <= count || equal == count)
        return PATHSHM_OK;
    return BAD_FILE(list->rows.in, 0,
                    "most edges are listed in both directions, but not all alike, so the rows may "
                    "be one-way; give --directed, or add a column \"oneway\" of yes or no");
}

/* As SNAP, KONECT and Matrix Market head their files. */
static void warn_if_called_directed(const edge_list *list) {
    for (const table_row *row = list->rows.rows.items; row < list->first; row++) {
        bool matrix = has_word(table_field(&list->rows, row, 0), "MatrixMarket");
        for (size_t column = 0; column < row->count; column++) {
            span words = table_field(&list->rows, row, column);
            for (span word; (word = take_name_word(&words)).length;) {
                if (!is_one_of(word, matrix ? "general" : "directed asym"))
                    continue;
                warn_at(list->rows.in, row->line,
                        "this calls the graph directed, but every edge was read as going both "
                        "ways; give --directed, or add a column \"oneway\"");
                return;
            }
        }
    }
}

pathshm_status edge_list_read(edge_list *list, end_reader *read_end, void *context) {
    bool says_ways = list->columns[WEIGHT_BACK] != NO_COLUMN;
    edge_role back = says_ways ? WEIGHT_BACK : WEIGHT;
    for (const table_row *row = list->first; row < table_end(&list->rows); row++) {
        if (!is_data_row(&list->rows, list->header, row))
            continue;
        pathshm_node from, to;
        unsigned ways;
        TRY(check_row_width(&list->rows, row, list->width));
        TRY(read_end(context, list, row, FROM, &from));
        TRY(read_end(context, list, row, TO, &to));
        TRY(read_ways(list, row, &ways));
        if (ways & FORWARD)
            TRY(add_arc(list, row, WEIGHT, (pathshm_arc){from, to, NAN}));
        if (ways & BACKWARD)
            TRY(add_arc(list, row, back, (pathshm_arc){to, from, NAN}));
        list->edges++;
        says_ways |= ways != BOTH_WAYS;
        for (edge_role role = ONE_WAY; role <= DIRECTION; role++)
            says_ways |= edge_field(list, list->header ? list->header : row, role).length != 0;
    }
    if (says_ways)
        return PATHSHM_OK;
    warn_if_called_directed(list);
    return check_two_way(list);
}
