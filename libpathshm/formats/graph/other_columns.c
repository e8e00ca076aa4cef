#include "formats/graph/other_columns.h"

#include "formats/grid/layer_names.h"

/* How many of the edges have a value in the column, and how many of those pass the test. */
typedef struct tally {
    size_t filled, passed;
} tally;

static tally count_values(const edge_list *list, size_t column, bool (*test)(span)) {
    tally found = {0, 0};
    for (const table_row *row = list->first; row < table_end(&list->rows); row++) {
        span value = table_field(&list->rows, row, column);
        if (value.length && is_data_row(&list->rows, list->header, row)) {
            found.filled++;
            found.passed += test(value);
        }
    }
    return found;
}

static bool any_is(const edge_list *list, size_t column, bool (*test)(span)) {
    return count_values(list, column, test).passed;
}

static bool all_are(const edge_list *list, size_t column, bool (*test)(span)) {
    tally found = count_values(list, column, test);
    return found.filled && found.passed == found.filled;
}

static bool most_are(const edge_list *list, size_t column, bool (*test)(span)) {
    tally found = count_values(list, column, test);
    return 2 * found.passed > found.filled;
}

static bool has_role(const edge_list *list, size_t column) {
    for (size_t role = 0; role < EDGE_ROLES; role++)
        if (list->columns[role] == column)
            return true;
    return false;
}

static span heading_of(const edge_list *list, size_t column) {
    return table_field(&list->rows, list->header, column);
}

static bool has_heading_word(span heading, const char *words) {
    for (span word; (word = take_name_word(&heading)).length;)
        if (is_one_of(word, words))
            return true;
    return false;
}

/* ---- Weights ------------------------------------------------------------------------------- */

/* "5", and also "5th" and "1O". */
static bool starts_as_number(span text) {
    return is_number(text) || (text.length && is_digit(*text.text));
}

bool is_slip(span field) {
    size_t digits = 0, letters = 0;
    for (size_t i = 0; i < field.length; i++) {
        digits += is_digit(field.text[i]);
        letters += is_letter(field.text[i]);
    }
    return !letters || starts_as_number(field) ||
           (digits >= letters && strchr("OolI", *field.text)) ||
           is_one_of(field,
                     "n/a #n/a na nan null none nil inf tbd todo o l zero one two three four "
                     "five six seven eight nine ten");
}

/* "$5", "5 km" and "0:05". */
static bool is_quantity(span text) {
    static const char units[] = "$ \u20ac \u00a3 \u00a5 % m km mi ft yd px s ms sec min mins h hr "
                                "metres meters miles seconds minutes hours";
    size_t start = 0, end = text.length;
    while (start < end && !is_digit(text.text[start]))
        start++;
    while (end > start && !is_digit(text.text[end - 1]))
        end--;
    span number = {text.text + start, end - start};
    span unit = trim(start ? (span){text.text, start} : span_from(text, end));
    if (!unit.length)
        return number.length >= 4 && number.length <= 8 && number.text[number.length - 3] == ':';
    return (!start || end == text.length) && is_number(number) && is_one_of(unit, units);
}

/* "id", "osmid" and "row index", but not "paid" or "width". */
static bool names_an_id(span heading) {
    for (span rest = heading, word; (word = take_name_word(&rest)).length;) {
        span end = span_from(word, word.length - MIN(word.length, 2));
        if (is_one_of(end, "id") && !is_one_of(word, "paid bid"))
            return true;
    }
    return heading_fits(heading, "edge link arc key row|*index") ||
           has_heading_word(heading, "ids idx identifier");
}

static bool holds_weights(const edge_list *list, size_t column, const table_row *last) {
    tally numbers = count_values(list, column, is_number);
    return is_number(table_field(&list->rows, last, column)) ||
           (numbers.passed &&
            (2 * numbers.passed >= numbers.filled || all_are(list, column, is_slip))) ||
           most_are(list, column, is_quantity);
}

static void name_chosen_weights(const edge_list *list) {
    for (size_t column = 0; column < list->header->count; column++) {
        if (!has_role(list, column) &&
            heading_fits(heading_of(list, column), edge_roles[WEIGHT].names)) {
            summarise(list->rows.in, "weights from \"%.*s\"",
                      SHOWN(heading_of(list, list->columns[WEIGHT])));
            return;
        }
    }
}

pathshm_status check_other_weights(const edge_list *list, const table_row *last) {
    if (list->columns[WEIGHT] != NO_COLUMN) {
        name_chosen_weights(list);
        return PATHSHM_OK;
    }
    for (size_t column = 0; column < list->header->count; column++) {
        span heading = heading_of(list, column);
        if (!heading.length || has_role(list, column) || names_an_id(heading))
            continue;
        if (holds_weights(list, column, last))
            return BAD_FILE(list->rows.in, list->header->line,
                            "no column is named \"weight\"; give --weight-column \"%.*s\" if that "
                            "holds the weights, and otherwise --weight-column \"\"",
                            SHOWN(heading));
        if (most_are(list, column, starts_as_number))
            warn_at(list->rows.in, list->header->line,
                    "\"%.*s\" was not read as the weights; if it holds them, write plain numbers "
                    "there and give --weight-column",
                    SHOWN(heading));
    }
    return PATHSHM_OK;
}

/* ---- Directions ---------------------------------------------------------------------------- */

static bool is_from_to_code(span text) {
    return is_one_of(text, "ft tf");
}

static bool is_gis_code(span text) {
    return is_gis_direction(text) || is_one_of(text, "f t n both");
}

static bool is_one_way_letter(span text) {
    return is_one_of(text, "f t");
}

static bool is_f_or_b(span text) {
    return is_one_of(text, "f b");
}

static bool says_one_way(span text) {
    return is_one_of(text, "oneway one-way one_way") || same_word(text, span_of("one way"));
}

/* GIS tools have many headings, so their codes count under any. */
static bool holds_directions(const edge_list *list, size_t column) {
    if (any_is(list, column, is_from_to_code))
        return most_are(list, column, is_gis_code) &&
               !heading_fits(heading_of(list, column), "*unit uom");
    return any_is(list, column, says_one_way) && all_are(list, column, names_direction);
}

static bool may_hold_directions(const edge_list *list, size_t column) {
    if (has_heading_word(heading_of(list, column), "dir direction"))
        return count_values(list, column, is_number).filled;
    return any_is(list, column, says_one_way) ||
           (all_are(list, column, is_gis_code) && any_is(list, column, is_gis_direction) &&
            any_is(list, column, is_one_way_letter));
}

static size_t first_unused(const edge_list *list, bool (*test)(const edge_list *, size_t)) {
    for (size_t column = 0; column < list->header->count; column++)
        if (!has_role(list, column) && test(list, column))
            return column;
    return NO_COLUMN;
}

/* Gephi's "Type" is a direction; another "type" or "direction" may be "road" or "north". */
void find_direction(edge_list *list) {
    size_t *columns = list->columns, named = columns[DIRECTION];
    bool is_type = heading_fits(heading_of(list, named), "type");
    columns[DIRECTION] = NO_COLUMN;
    if (columns[ONE_WAY] != NO_COLUMN || columns[TWO_WAY] != NO_COLUMN)
        return;
    bool understood = is_type
                          ? any_is(list, named, names_direction)
                          : any_is(list, named, is_direction) || all_are(list, named, is_gis_code);
    columns[DIRECTION] = understood ? named : first_unused(list, holds_directions);
    if (columns[DIRECTION] != NO_COLUMN || columns[WEIGHT_BACK] != NO_COLUMN)
        return;
    size_t doubtful = !is_type && count_values(list, named, is_number).filled
                          ? named
                          : first_unused(list, may_hold_directions);
    if (doubtful != NO_COLUMN)
        warn_at(list->rows.in, list->header->line,
                "\"%.*s\" was not understood as directions; for that, head it direction, and write "
                "oneway or both there",
                SHOWN(heading_of(list, doubtful)));
}

void learn_direction_codes(edge_list *list) {
    edge_role role = direction_role(list);
    size_t column = list->columns[role];
    list->gis_codes = any_is(list, column, is_gis_direction) ||
                      (role == DIRECTION && all_are(list, column, is_one_way_letter));
    if (role == DIRECTION && all_are(list, column, is_f_or_b) &&
        any_is(list, column, is_one_way_letter) && any_is(list, column, is_gis_direction))
        warn_at(list->rows.in, 0,
                "the direction B was read as both ways; if it means backward, write TF");
}
