/* A mesh from above, with x to the right and z down. Where floors overlap, the highest shows, and
 * higher ground is lighter. The terminal's picture is the same one, with a character for a colour.
 */
#include "mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SKETCH_COLUMNS = 100
};

typedef struct ink {
    colour hue;
    char mark;
} ink;

static const ink OFF_MESH = {0x353b48, ' '}, OPEN = {0xf6f3ea, '.'}, COSTLY = {0x55743c, '+'},
                 BLOCKED = {0xd93636, 'X'}, COVERED = {0x9a6a3f, 'C'}, STALE = {0xf5b700, '~'},
                 LINK = {0x9b4fd1, '@'}, ROUTE = {0x1565e0, '*'}, START = {0x15a04a, 'S'},
                 GOAL = {0xd6219c, 'G'};

typedef struct mesh_picture {
    request *asked;
    bool sketch; /* each pixel's colour is then its character */
    double low[3], high[3];
    point scale;
    double margin;
    canvas image;
    float *heights; /* by pixel */
} mesh_picture;

static point project(const mesh_picture *picture, const double at[3]) {
    double down = option_given(picture->asked->tool.line, "y-up") ? picture->high[2] - at[2]
                                                                  : at[2] - picture->low[2];
    return (point){picture->margin + (at[0] - picture->low[0]) * picture->scale.x,
                   picture->margin + down * picture->scale.y};
}

static void draw_line(mesh_picture *picture, const double from[3], const double to[3],
                      double thickness, ink pen) {
    point a = project(picture, from), b = project(picture, to);
    if (!picture->sketch) {
        canvas_line(&picture->image, a, b, thickness, pen.hue);
        return;
    }
    unsigned steps = (unsigned)fmin(fmax(fabs(b.x - a.x), fabs(b.y - a.y)) + 1, 1e5);
    for (unsigned i = 0; i <= steps; i++) {
        double x = a.x + (b.x - a.x) * i / steps, y = a.y + (b.y - a.y) * i / steps;
        if (x >= 0 && y >= 0 && x < picture->image.width && y < picture->image.height)
            canvas_set(&picture->image, (uint32_t)x, (uint32_t)y, (colour)pen.mark);
    }
}

static ink face_ink(const mesh_picture *picture, const pathshm_node_state *state) {
    if (!state->open)
        return state->covers && !state->blocked ? COVERED : BLOCKED;
    double span = picture->high[1] - picture->low[1];
    double depth = span > 0 ? fmin(fmax((picture->high[1] - state->y) / span, 0), 1) : 0;
    ink pen = {blend(OPEN.hue, OFF_MESH.hue, 0.45 * depth), OPEN.mark};
    if (option_given(picture->asked->tool.line, "regions"))
        pen.hue = blend(pen.hue, state->region * 0x9e3779b1u >> 8, 0.35);
    if (state->cost > 1)
        pen = (ink){blend(pen.hue, COSTLY.hue, 0.15 + 0.8 * sqrt(log2(state->cost) / 8)),
                    (char)(state->cost < 10 ? '0' + state->cost : COSTLY.mark)};
    else if (state->stale)
        pen.mark = STALE.mark;
    if (state->stale)
        pen.hue = blend(pen.hue, STALE.hue, 0.4);
    return pen;
}

/* Row by row. The pixels next to its outline are darker. */
static void fill_polygon(mesh_picture *picture, const pathshm_polygon *polygon, float height,
                         ink pen) {
    point corners[PATHSHM_MAX_POLYGON_VERTICES];
    double top = INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < polygon->vertex_count; i++) {
        corners[i] = project(picture, polygon->vertices[i]);
        top = fmin(top, corners[i].y);
        bottom = fmax(bottom, corners[i].y);
    }
    long first_row = lround(fmin(fmax(top, 0), picture->image.height));
    long end_row = lround(fmax(fmin(bottom, picture->image.height), 0));
    long above[2] = {0, 0};
    colour outline = blend(pen.hue, OFF_MESH.hue, bottom - top > 5 ? 0.25 : 0.05);
    for (long row = first_row; row < end_row; row++) {
        double y = (double)row + 0.5, left = picture->image.width, right = 0;
        for (uint32_t i = 0; i < polygon->vertex_count; i++) {
            point a = corners[i], b = corners[(i + 1) % polygon->vertex_count];
            if ((a.y < y) == (b.y < y))
                continue;
            double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            left = fmin(left, x);
            right = fmax(right, x);
        }
        long first = lround(fmax(left, 0)), end = lround(fmin(right, picture->image.width));
        for (long column = first; column < end; column++) {
            float *seen = &picture->heights[row * picture->image.width + column];
            bool edge = column == first || column < above[0] || column >= above[1];
            if (height < *seen)
                continue;
            *seen = height;
            canvas_set(&picture->image, (uint32_t)column, (uint32_t)row,
                       picture->sketch ? (colour)pen.mark
                       : edge          ? outline
                                       : pen.hue);
        }
        above[0] = first;
        above[1] = end;
    }
}

static void draw_faces(mesh_picture *picture) {
    session *tool = &picture->asked->tool;
    bool cropped = option_given(tool->line, "crop");
    for (pathshm_node node = 0; node < tool->info.node_limit; node++) {
        pathshm_polygon polygon;
        pathshm_node_state state;
        if (!session_accept(tool, pathshm_mesh_get_polygon(tool->cache, node, &polygon)) ||
            !session_accept(
                tool, pathshm_get_node_as(tool->cache, &picture->asked->options, node, &state)))
            return;
        if (cropped && (state.y < picture->low[1] || state.y > picture->high[1]))
            continue;
        if (!(polygon.flags & PATHSHM_POLYGON_LINK)) {
            fill_polygon(picture, &polygon, (float)state.y, face_ink(picture, &state));
            continue;
        }
        ink pen = state.open && !(polygon.flags & PATHSHM_POLYGON_LOOSE) ? LINK : BLOCKED;
        draw_line(picture, polygon.vertices[picture->sketch], polygon.vertices[1], 1.5, pen);
        for (unsigned end = polygon.flags & PATHSHM_POLYGON_ONE_WAY ? 1 : 0; end < 2; end++)
            draw_line(picture, polygon.vertices[end], polygon.vertices[end], 6, pen);
    }
}

static void draw_trip(mesh_picture *picture, bool captioned) {
    session *tool = &picture->asked->tool;
    double from[3], to[3];
    if (!parse_position(tool, option_text(tool->line, "from"), from) ||
        !parse_position(tool, option_text(tool->line, "to"), to))
        return;
    mesh_path found = find_mesh_path(picture->asked, from, to, 1, false);
    for (size_t i = 1; is_found(found.status) && i < found.result.length; i++)
        draw_line(picture, found.corners[i - 1].at, found.corners[i].at,
                  found.corners[i].flags & PATHSHM_LINK_END ? 1.5 : 3, ROUTE);
    draw_line(picture, from, from, 11, START);
    draw_line(picture, to, to, 11, GOAL);
    free(found.corners);
    if (!captioned)
        return;
    begin_answer(tool, outcome_name(found.status));
    if (is_found(found.status)) {
        begin_field(tool, "cost");
        print_cost(tool, found.result.cost);
    }
    end_answer(tool, found.status);
}

/* The whole mesh, or the box X,Y,Z:X,Y,Z of --crop, which also picks a floor. */
static bool frame(mesh_picture *picture) {
    session *tool = &picture->asked->tool;
    const char *crop = option_text(tool->line, "crop");
    pathshm_mesh_info info = {0};
    session_accept(tool, pathshm_mesh_get_info(tool->cache, &info));
    if (crop) {
        size_t split = strcspn(crop, ":");
        char *first = memcpy(allocate(split + 1, 1), crop, split);
        if (parse_position(tool, first, info.low))
            parse_position(tool, crop + split + (crop[split] != 0), info.high);
        free(first);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        picture->low[axis] = fmin(info.low[axis], info.high[axis]);
        picture->high[axis] = fmax(info.low[axis], info.high[axis]);
    }
    return !session_failed(tool);
}

static void print_sketch(FILE *out, const canvas *image) {
    for (uint32_t y = 0; y < image->height; y++) {
        const uint8_t *row = image->pixels + 3 * (size_t)y * image->width + 2;
        size_t end = image->width;
        while (end && row[3 * (end - 1)] == (uint8_t)OFF_MESH.mark)
            end--;
        for (size_t x = 0; x < end; x++)
            fputc(row[3 * x], out);
        fputc('\n', out);
    }
}

int answer_mesh_render(request *asked, canvas *image, uint32_t size, bool captioned) {
    mesh_picture picture = {
        .asked = asked, .sketch = !image, .margin = image ? fmin(20, size / 4.0) : 0};
    if (option_given(asked->tool.line, "compare"))
        return session_refuse(&asked->tool, "a mesh has no B* to compare with");
    if (!frame(&picture))
        return EXIT_ERROR;
    point extent = {picture.high[0] - picture.low[0], picture.high[2] - picture.low[2]};
    double scale = ((image ? size : SKETCH_COLUMNS) - 2 * picture.margin) /
                   fmax(fmax(extent.x, extent.y), 1e-30);
    /* A character is twice as high as it is wide. */
    picture.scale = (point){scale, image ? scale : scale / 2};
    uint32_t width = (uint32_t)fmax(round(extent.x * picture.scale.x + 2 * picture.margin), 1);
    uint32_t height = (uint32_t)fmax(round(extent.y * picture.scale.y + 2 * picture.margin), 1);
    picture.image = canvas_create(width, height, image ? OFF_MESH.hue : (colour)OFF_MESH.mark);
    picture.heights = allocate((size_t)width * height, sizeof *picture.heights);
    for (size_t i = 0; i < (size_t)width * height; i++)
        picture.heights[i] = -INFINITY;
    draw_faces(&picture);
    if (option_given(asked->tool.line, "from"))
        draw_trip(&picture, captioned);
    free(picture.heights);
    if (image) {
        *image = picture.image;
        return EXIT_DONE;
    }
    print_sketch(asked->tool.out, &picture.image);
    free(picture.image.pixels);
    return EXIT_DONE;
}
