/* A seam is a chain of cells from one side of a piece's box to the other, which no step can cross.
 * Walls are free, so the cheapest seam is straight over open ground and hops from wall to wall
 * elsewhere. It is found row by row; a horizontal seam is a vertical one with x and y exchanged.
 * On hexagons it is sewn through their axial points, where a straight seam is a shortest path. */
#include "build/partition/cut.h"

#include <string.h>

enum {
    OUTSIDE,
    IN_PIECE,
    WALL
};

enum {
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_ABOVE_RIGHT,
    FROM_LEFT,
    FROM_RIGHT
};

#define LEAST_SHARE 0.2f /* of the piece, on either side of the columns that a seam may use */

typedef struct sewing {
    cutter *job;
    bool vertical;
    point corner;
    size_t rows, columns;
    size_t first, band; /* the columns that the seam may use */
    uint32_t *in_column;
    float *price, *above, *here; /* for each column of the band */
    uint8_t *kinds, *came;       /* for each cell of the band */

    struct span {
        size_t left, right;
    } * spans; /* of the seam in each row */
} sewing;

/* As {column, row}. */
static point oriented(bool vertical, point at) {
    return vertical ? at : (point){at.y, at.x};
}

/* A cell costs more the less evenly its column would divide the piece. */
static void price_columns(sewing *seam) {
    const cutter *job = seam->job;
    memset(seam->in_column, 0, seam->columns * sizeof *seam->in_column);
    for (uint32_t i = 0; i < job->count; i++)
        seam->in_column[oriented(seam->vertical, job->cells[i]).x - seam->corner.x]++;
    uint32_t before = 0;
    for (size_t column = 0; column < seam->columns; before += seam->in_column[column++]) {
        float share = ((float)before + (float)seam->in_column[column] / 2) / (float)job->count;
        if (share < LEAST_SHARE)
            seam->first = column + 1;
        else if (share <= 1 - LEAST_SHARE)
            seam->price[seam->band++] = 0.25f / (share * (1 - share));
    }
}

static void classify_cells(const sewing *seam) {
    const graph *map = &seam->job->plan->map;
    for (size_t row = 0; row < seam->rows; row++)
        for (size_t column = 0; column < seam->band; column++) {
            point at =
                oriented(seam->vertical, (point){seam->corner.x + (int32_t)(seam->first + column),
                                                 seam->corner.y + (int32_t)row});
            pathshm_node node = grid_node(map, at);
            seam->kinds[row * seam->band + column] = map->rules.hex && !grid_holds(map, at) ? WALL
                                                     : seam->job->local[node] ? IN_PIECE
                                                     : graph_has(map, node)   ? OUTSIDE
                                                                              : WALL;
        }
}

/* Free cells cost a little, to keep the seam short and central. */
static float cell_price(const sewing *seam, const uint8_t *kinds, size_t column) {
    return seam->price[column] * (kinds[column] == IN_PIECE ? 1 : 0.01f);
}

static void offer(const sewing *seam, uint8_t *came, size_t column, float cost, uint8_t from) {
    if (cost < seam->here[column]) {
        seam->here[column] = cost;
        came[column] = from;
    }
}

/* How many of a diagonal's two cells must be walls, so that the other diagonal between them, whose
 * heading is `crossed`, is no step. 3 is never. */
static int walls_to_cross(const grid_rules *rules, unsigned crossed) {
    return rules_allow(rules, crossed) ? 3 - rules->open_sides : 0;
}

/* The seam may go diagonally only where the other diagonal is no step. */
static void sew_row(const sewing *seam, size_t row) {
    const uint8_t *kinds = seam->kinds + row * seam->band,
                  *kinds_above = row ? kinds - seam->band : kinds;
    uint8_t *came = seam->came + row * seam->band;
    const grid_rules *rules = &seam->job->plan->map.rules;
    int falling = walls_to_cross(rules, NORTH_EAST), rising = walls_to_cross(rules, SOUTH_EAST);
    for (size_t column = 0; column < seam->band; column++) {
        float price = cell_price(seam, kinds, column);
        int walls = kinds[column] == WALL;
        seam->here[column] = seam->above[column] + price;
        came[column] = FROM_ABOVE;
        if (column > 0 && walls + (kinds_above[column - 1] == WALL) >= falling)
            offer(seam, came, column, seam->above[column - 1] + price, FROM_ABOVE_LEFT);
        if (column + 1 < seam->band && walls + (kinds_above[column + 1] == WALL) >= rising)
            offer(seam, came, column, seam->above[column + 1] + price, FROM_ABOVE_RIGHT);
        if (column > 0)
            offer(seam, came, column, seam->here[column - 1] + price, FROM_LEFT);
    }
    for (size_t column = seam->band - 1; column--;)
        offer(seam, came, column, seam->here[column + 1] + cell_price(seam, kinds, column),
              FROM_RIGHT);
    memcpy(seam->above, seam->here, seam->band * sizeof *seam->here);
}

static void trace_seam(const sewing *seam) {
    size_t column = 0;
    for (size_t other = 1; other < seam->band; other++)
        column = seam->above[other] < seam->above[column] ? other : column;
    for (size_t row = seam->rows; row--;) {
        const uint8_t *came = seam->came + row * seam->band;
        size_t entry = column;
        while (came[column] == FROM_LEFT || came[column] == FROM_RIGHT)
            column = came[column] == FROM_LEFT ? column - 1 : column + 1;
        seam->spans[row] =
            (struct span){seam->first + MIN(entry, column), seam->first + MAX(entry, column)};
        column = column + (came[column] == FROM_ABOVE_RIGHT) - (came[column] == FROM_ABOVE_LEFT);
    }
}

cut_result cut_by_seam(cutter *job, bool vertical, uint8_t *sides) {
    point size = oriented(vertical, job->size);
    sewing seam = {.job = job,
                   .vertical = vertical,
                   .corner = oriented(vertical, job->corner),
                   .rows = (size_t)size.y,
                   .columns = (size_t)size.x};
    do {
        ARENA_TAKE(&job->scratch, seam.in_column, seam.columns);
        ARENA_TAKE(&job->scratch, seam.price, seam.columns);
        ARENA_TAKE(&job->scratch, seam.above, seam.columns);
        ARENA_TAKE(&job->scratch, seam.here, seam.columns);
        ARENA_TAKE(&job->scratch, seam.kinds, seam.rows * seam.columns);
        ARENA_TAKE(&job->scratch, seam.came, seam.rows * seam.columns);
        ARENA_TAKE(&job->scratch, seam.spans, seam.rows);
    } while (arena_grew(&job->scratch));
    if (job->scratch.failed)
        return CUT_NO_MEMORY;
    price_columns(&seam);
    if (seam.band == 0)
        return CUT_UNSUITED;
    classify_cells(&seam);
    memset(seam.above, 0, seam.band * sizeof *seam.above);
    for (size_t row = 0; row < seam.rows; row++)
        sew_row(&seam, row);
    trace_seam(&seam);
    for (uint32_t i = 0; i < job->count; i++) {
        point at = oriented(vertical, job->cells[i]);
        struct span span = seam.spans[at.y - seam.corner.y];
        size_t column = (size_t)(at.x - seam.corner.x);
        sides[i] = column < span.left ? LEFT : column > span.right ? RIGHT : SEPARATOR;
    }
    return CUT_MADE;
}
