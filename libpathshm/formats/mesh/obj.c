/* A Wavefront OBJ of walkable polygons. Only "v" and "f" matter. A vertex may have a weight or a
 * colour after its position, and a face's vertex a texture and a normal after slashes. */
#include "formats/mesh/fill.h"
#include "formats/mesh/readers.h"
#include "formats/text/number.h"

#include <stdlib.h>

#define KEYWORDS "v vt vn vp f l p o g s mtllib usemtl"
/* A mesh that was baked in tiles has seams, where the two sides differ in height by a voxel or so.
 */
#define HIGHEST_SEAM 0.5

typedef struct obj_reader {
    const source *in;
    line_reader lines;
    span rest; /* of the line */
    u32_array face;
} obj_reader;

/* Empty at the end of the statement, which a backslash continues on the next line. */
static span take_word(obj_reader *from) {
    span *rest = &from->rest;
    while (span_equal(*rest = trim(*rest), span_of("\\")))
        *rest = next_line(&from->lines) ? from->lines.line : span_of("");
    span word = {rest->text, 0};
    while (word.length < rest->length && !is_blank(rest->text[word.length]) &&
           rest->text[word.length] != '#')
        word.length++;
    *rest = span_from(*rest, word.length);
    return word;
}

static bool next_statement(obj_reader *from, span *keyword) {
    while (next_line(&from->lines)) {
        from->rest = from->lines.line;
        if ((*keyword = take_word(from)).length)
            return true;
    }
    return false;
}

/* DIMACS coordinates have "v" lines too, but after a "p" or "c" line. */
bool looks_like_obj(const source *in, const pathshm_read_options *options) {
    (void)options;
    obj_reader from = {.in = in, .lines = lines_of(in)};
    span keyword;
    for (size_t seen = 0; next_statement(&from, &keyword) && seen < HEADER_LINES; seen++) {
        if (!is_one_of(keyword, KEYWORDS) || same_word(keyword, span_of("p")))
            return false;
        if (span_equal(keyword, span_of("v")))
            return is_number(take_word(&from)) && strstr(from.lines.rest.text, "f");
    }
    return false;
}

static pathshm_status read_vertex(obj_reader *from, soup *mesh) {
    double at[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        span word = take_word(from);
        /* Some exporters write the decimal mark of their locale. None groups digits. */
        bool comma = memchr(word.text, ',', word.length);
        number_style style = {.decimal_comma = comma, .decimal_point = !comma};
        if (!word.length)
            return BAD_FILE(from->in, from->lines.number, "a vertex needs x, y and z");
        TRY(read_number(from->in, from->lines.number, word, &style, "coordinate", &at[axis]));
    }
    return soup_placed(from->in, from->lines.number,
                       soup_add_vertex(mesh, vec_of(at), from->in->error));
}

static pathshm_status read_face(obj_reader *from, soup *mesh) {
    from->face.count = 0;
    for (span word; (word = take_word(from)).length;) {
        const char *slash = memchr(word.text, '/', word.length);
        bool back = word.text[0] == '-';
        span digits =
            span_from((span){word.text, slash ? (size_t)(slash - word.text) : word.length}, back);
        uint64_t number;
        if (!parse_whole(digits, &number) || number == 0 || number > mesh->vertices.count)
            return BAD_FILE(from->in, from->lines.number,
                            "\"%.*s\" is none of the %zu vertices so far, which count from 1",
                            SHOWN(word), mesh->vertices.count);
        if (!ARRAY_PUSH(from->face, (uint32_t)(back ? mesh->vertices.count - number : number - 1)))
            return NO_MEMORY(from->in);
    }
    return soup_placed(
        from->in, from->lines.number,
        soup_add_polygon(mesh, from->face.items, from->face.count, 0, true, from->in->error));
}

static pathshm_status fill_from_obj(const source *in, soup *mesh) {
    obj_reader from = {.in = in, .lines = lines_of(in)};
    pathshm_status status = PATHSHM_OK;
    mesh->climb = HIGHEST_SEAM;
    for (span keyword; status == PATHSHM_OK && next_statement(&from, &keyword);)
        if (same_word(keyword, span_of("v")))
            status = read_vertex(&from, mesh);
        else if (same_word(keyword, span_of("f")))
            status = read_face(&from, mesh);
    free(from.face.items);
    return status;
}

pathshm_status read_obj(const source *in, const pathshm_read_options *options, pathshm_map **map) {
    (void)options;
    return read_soup(in, fill_from_obj, map);
}
