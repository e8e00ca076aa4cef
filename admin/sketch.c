/* A scene in characters, coloured on a terminal. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    WIDEST = 1024, /* where there is no terminal to ask */
    TALLEST = 1024,
    GRAPH_COLUMNS = 78,
    GRAPH_ROWS = 30
};

typedef struct sheet {
    const scene *shown;
    bool grid;
    uint32_t columns, rows;
    point scale;
    char *marks;
} sheet;

static char spot_mark(const sheet *page, spot at) {
    if (at.kind != SPOT_OPEN)
        return "# XCA-"[at.kind];
    if (at.cost > 1)
        return at.cost > 9 ? '+' : (char)('0' + at.cost);
    if (at.stale)
        return '~';
    if (page->shown->regions && !at.separator)
        return (char)('a' + at.region % 26);
    return page->grid ? '.' : 'o';
}

/* Terminal attributes for a mark. */
static const char *mark_style(char mark) {
    static const struct {
        const char *marks, *style;
    } styles[] = {{"*", "1;34"}, {"%", "1;33"}, {"S", "1;7;32"},    {"G", "1;7;35"},
                  {"X", "1;31"}, {"CA-", "36"}, {"|", "1"},         {"@", "35"},
                  {"~", "33"},   {".", "2"},    {"23456789+", "32"}};

    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (strchr(styles[i].marks, mark))
            return styles[i].style;
    return "";
}

static point character_at(const sheet *page, point place) {
    /* A hexagon is two characters wide or high, and its centre is where they meet. */
    double nudge = page->grid ? 0.25 : 0;
    return (point){floor(place.x * page->scale.x - nudge), floor(place.y * page->scale.y - nudge)};
}

static void put_line(sheet *page, point from, point to, char mark) {
    point first = character_at(page, from), last = character_at(page, to);
    size_t steps = (size_t)fmax(fabs(last.x - first.x), fabs(last.y - first.y));
    for (size_t step = 0; step <= steps; step++) {
        double along = steps ? (double)step / (double)steps : 0;
        double x = round(first.x + (last.x - first.x) * along);
        double y = round(first.y + (last.y - first.y) * along);
        if (x >= 0 && y >= 0 && x < page->columns && y < page->rows)
            page->marks[(size_t)y * page->columns + (size_t)x] = mark;
    }
}

static void put_arc(void *surface, spot from, spot to) {
    sheet *page = surface;
    if (!page->grid)
        put_line(page, from.place, to.place, '.');
    else if (from.kind == SPOT_OPEN)
        put_line(page, from.place, from.place, '@');
}

static void put_fence(void *surface, spot from, spot to, bool both_ways) {
    (void)both_ways;
    const sheet *page = surface;
    bool straight = from.place.x == to.place.x || from.place.y == to.place.y;
    if (from.kind == SPOT_OPEN && (straight || page->shown->asked->tool.info.hex))
        put_line(surface, from.place, from.place, '|');
}

static void put_route(sheet *page, route way, char mark) {
    for (size_t i = 1; i < way.length; i++) {
        pathshm_node from = way.nodes[i - 1], to = way.nodes[i];
        /* Between hexagons lie characters that are no cell. */
        if (page->shown->asked->tool.info.hex || scene_has_link(page->shown, from, to))
            from = to;
        point a = scene_spot(page->shown, from).place, b = scene_spot(page->shown, to).place;
        put_line(page, a, b, mark);
    }
}

static void put_node(sheet *page, pathshm_node node, char mark) {
    if (node == PATHSHM_NO_NODE)
        return;
    spot at = scene_spot(page->shown, node);
    put_line(page, at.place, at.place, mark ? mark : spot_mark(page, at));
}

static uint32_t terminal_columns(void) {
    struct winsize window;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : WIDEST;
}

static sheet fit_to_terminal(const scene *shown) {
    sheet page = {.shown = shown, .grid = is_grid(&shown->asked->tool.info), .scale = {1, 1}};
    if (page.grid) {
        page.scale =
            (point){1 + (shown->asked->tool.info.hex != 0), 1 + scene_shifts_columns(shown)};
    } else {
        /* A character is about twice as tall as it is wide. */
        double columns = fmin(GRAPH_COLUMNS, terminal_columns()) - 1;
        double per_column = fmax(shown->extent.x / columns, shown->extent.y / (2 * GRAPH_ROWS));
        page.scale.x = per_column > 1e-300 ? 1 / per_column : 0;
        page.scale.y = page.scale.x / 2;
    }
    page.columns = (uint32_t)(shown->extent.x * page.scale.x) + !page.grid;
    page.rows = (uint32_t)(shown->extent.y * page.scale.y) + !page.grid;
    return page;
}

static void print_sheet(const sheet *page, FILE *out) {
    const char *no_colour = getenv("NO_COLOR");
    bool coloured = isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
    for (size_t y = 0; y < page->rows; y++) {
        const char *row = page->marks + y * page->columns;
        for (size_t x = 0; x < page->columns; x++) {
            if (coloured && (x == 0 || row[x] != row[x - 1]))
                fprintf(out, "\033[0;%sm", mark_style(row[x]));
            fputc(row[x], out);
        }
        fputs(coloured ? "\033[0m\n" : "\n", out);
    }
}

void sketch_scene(const scene *shown) {
    session *tool = &shown->asked->tool;
    sheet page = fit_to_terminal(shown);
    if (page.columns > terminal_columns() || page.rows > TALLEST) {
        session_refuse(tool, "%ux%u cells don't fit the terminal; name a PNG file, or use --crop",
                       page.columns, page.rows);
        return;
    }
    size_t cells = (size_t)page.columns * page.rows;
    page.marks = memset(allocate(cells, 1), ' ', cells);
    for (size_t i = 0; i < (size_t)shown->columns * shown->rows; i++)
        put_node(&page, scene_cell(shown, i % shown->columns, i / shown->columns), 0);
    scene_visit_fences(shown, put_fence, &page);
    scene_visit_arcs(shown, put_arc, &page);
    put_route(&page, shown->bstar, '%');
    put_route(&page, shown->exact, '*');
    for (pathshm_node node = 0; !page.grid && node < tool->info.node_limit; node++)
        put_node(&page, node, 0);
    put_node(&page, shown->start, 'S');
    put_node(&page, shown->goal, 'G');
    print_sheet(&page, tool->out);
    free(page.marks);
}
