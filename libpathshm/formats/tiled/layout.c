#include "formats/tiled/layout.h"

#include <math.h>

void enclose(box *bounds, spot corner, int64_t width, int64_t height) {
    *bounds = (box){MIN(bounds->left, corner.x), MIN(bounds->top, corner.y),
                    MAX(bounds->right, corner.x + width), MAX(bounds->bottom, corner.y + height)};
}

/* Tiled works these out in whole pixels. */
static pathshm_status read_stagger(const source *in, const json_t *root, layout *out) {
    int64_t side = 0;
    if (out->kind == HEXAGONAL)
        TRY(get_whole(in, root, "hexsidelength", 0, &side));
    out->by_columns = is_one_of(span_of(get_text(root, "staggeraxis")), "x");
    out->even = is_one_of(span_of(get_text(root, "staggerindex")), "even");
    point flat = {out->by_columns ? (double)side : 0, out->by_columns ? 0 : (double)side};
    point slope = {trunc((out->tile_size.x - flat.x) / 2), trunc((out->tile_size.y - flat.y) / 2)};
    out->pitch = (point){fmax(slope.x + flat.x, 0.5), fmax(slope.y + flat.y, 0.5)};
    out->centre = (point){slope.x + flat.x / 2, slope.y + flat.y / 2};
    return PATHSHM_OK;
}

pathshm_status read_layout(const source *in, const json_t *root, layout *out) {
    static const char *const names[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    span name = span_of(get_text(root, "orientation"));
    *out = (layout){0};
    while (name.length && out->kind < HEXAGONAL && !is_one_of(name, names[out->kind]))
        out->kind++;
    if (name.length && !is_one_of(name, names[out->kind]))
        return BAD_FILE(in, line_in(root),
                        "%.*s maps are not supported, only orthogonal, isometric, staggered and "
                        "hexagonal ones",
                        SHOWN(name));
    int64_t width = 0, height = 0;
    TRY(get_whole(in, root, "tilewidth", 1, &width));
    TRY(get_whole(in, root, "tileheight", 1, &height));
    out->tile_size = (point){(double)width, (double)height};
    out->centre = (point){out->tile_size.x / 2, out->tile_size.y / 2};
    return out->kind >= STAGGERED ? read_stagger(in, root, out) : PATHSHM_OK;
}

static int tile_shift(const layout *shape, spot tile) {
    return (int)((shape->by_columns ? tile.x : tile.y) & 1) ^ shape->even;
}

/* A shifted layout's tile, counted in pitches. The sum of the two is odd if `even` is set. */
static spot in_pitches(const layout *shape, spot tile) {
    int shift = tile_shift(shape, tile);
    return shape->by_columns ? (spot){tile.x, 2 * tile.y + shift}
                             : (spot){2 * tile.x + shift, tile.y};
}

spot tile_to_cell(const layout *shape, spot tile) {
    if (shape->kind == STAGGERED) {
        spot at = in_pitches(shape, tile);
        tile = (spot){(at.y + at.x - shape->even) / 2, (at.y - at.x + shape->even) / 2};
    }
    return (spot){tile.x - shape->origin.x, tile.y - shape->origin.y};
}

spot cell_to_tile(const layout *shape, spot cell) {
    spot at = {cell.x + shape->origin.x, cell.y + shape->origin.y};
    if (shape->kind != STAGGERED)
        return at;
    at = (spot){at.x - at.y + shape->even, at.x + at.y};
    int shift = tile_shift(shape, at);
    return shape->by_columns ? (spot){at.x, (at.y - shift) / 2} : (spot){(at.x - shift) / 2, at.y};
}

spot place_grid(layout *shape, box extent) {
    box cells = {MIN(extent.left, 0), MIN(extent.top, 0), extent.right, extent.bottom};
    if (shape->kind == STAGGERED && extent.right > extent.left && extent.bottom > extent.top) {
        cells = EMPTY_BOX;
        for (int corner = 0; corner < 4; corner++)
            enclose(&cells,
                    tile_to_cell(shape, (spot){corner & 1 ? extent.right - 1 : extent.left,
                                               corner & 2 ? extent.bottom - 1 : extent.top}),
                    1, 1);
    }
    shape->origin = (spot){cells.left, cells.top};
    return (spot){cells.right - cells.left, cells.bottom - cells.top};
}

point tile_corner(const layout *shape, spot tile) {
    if (shape->kind == ORTHOGONAL)
        return (point){(double)tile.x * shape->tile_size.x, (double)tile.y * shape->tile_size.y};
    if (shape->kind == ISOMETRIC)
        return (point){(double)(tile.x - tile.y - 1) * shape->centre.x,
                       (double)(tile.x + tile.y) * shape->centre.y};
    spot at = in_pitches(shape, tile);
    return (point){(double)at.x * shape->pitch.x, (double)at.y * shape->pitch.y};
}

point object_to_screen(const layout *shape, point position) {
    if (shape->kind != ISOMETRIC)
        return position;
    return (point){(position.x - position.y) * shape->centre.x / shape->tile_size.y,
                   (position.x + position.y) / 2};
}

point screen_to_plane(const layout *shape, point pixels) {
    point at = {pixels.x / shape->tile_size.x, pixels.y / shape->tile_size.y};
    if (shape->kind == ISOMETRIC)
        at = (point){at.y + at.x, at.y - at.x};
    if (shape->kind >= STAGGERED) {
        at = (point){(pixels.x - shape->centre.x) / shape->pitch.x,
                     (pixels.y - shape->centre.y) / shape->pitch.y};
        if (shape->kind == STAGGERED)
            at = (point){(at.y + at.x - shape->even) / 2, (at.y - at.x + shape->even) / 2};
        else
            at = shape->by_columns ? (point){at.x, at.y / 2} : (point){at.x / 2, at.y};
        at = (point){at.x + 0.5, at.y + 0.5};
    }
    return (point){at.x - (double)shape->origin.x, at.y - (double)shape->origin.y};
}

int cell_shift(const layout *shape, spot cell) {
    return shape->kind == HEXAGONAL && tile_shift(shape, cell_to_tile(shape, cell));
}

point cell_centre(const layout *shape, spot cell) {
    double shift = cell_shift(shape, cell) / 2.0;
    return (point){(double)cell.x + 0.5 + (shape->by_columns ? 0 : shift),
                   (double)cell.y + 0.5 + (shape->by_columns ? shift : 0)};
}

/* How many cells on from the one with the centre `from` the point `to` lies. */
static int64_t whole_cells(double from, double to) {
    return (int64_t)copysign(ceil(fmin(fabs(to - from), INT32_MAX) - 0.5 - 1e-6), to - from);
}

spot shifted_tile(const layout *shape, spot tile, point pixels) {
    if (pixels.x == 0 && pixels.y == 0)
        return tile;
    point at = tile_corner(shape, tile);
    at = screen_to_plane(
        shape, (point){at.x + shape->centre.x + pixels.x, at.y + shape->centre.y + pixels.y});
    spot cell = tile_to_cell(shape, tile);
    /* A hexagon's row or column comes first, because its shift follows from that. */
    if (shape->by_columns)
        cell.x += whole_cells(cell_centre(shape, cell).x, at.x);
    cell.y += whole_cells(cell_centre(shape, cell).y, at.y);
    if (!shape->by_columns)
        cell.x += whole_cells(cell_centre(shape, cell).x, at.x);
    return cell_to_tile(shape, cell);
}

unsigned hex_layout(const layout *shape) {
    if (shape->kind != HEXAGONAL)
        return 0;
    bool even = cell_shift(shape, (spot){0, 0});
    if (shape->by_columns)
        return even ? PATHSHM_HEX_EVEN_Q : PATHSHM_HEX_ODD_Q;
    return even ? PATHSHM_HEX_EVEN_R : PATHSHM_HEX_ODD_R;
}

void summarise_layout(const source *in, const layout *shape) {
    static const char *const formulas[2][2][2] = {
        {{"x+(y+1)/2", "y/2-x"}, {"x+y/2", "(y+1)/2-x"}},
        {{"y+(x+1)/2", "y-x/2"}, {"y+x/2", "y+1-(x+1)/2"}}};
    const char *const *formula = formulas[shape->by_columns][shape->even];
    if (shape->kind == STAGGERED)
        summarise(in, "turned square, so the tile x,y is the cell %s%+lld,%s%+lld, rounding down",
                  formula[0], (long long)-shape->origin.x, formula[1], (long long)-shape->origin.y);
}
