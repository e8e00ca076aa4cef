#include "formats/tiled/raster.h"

#include <math.h>
#include <stdlib.h>

#define ROUNDING 1e-6 /* so that a line that is meant to lie on the grid counts as lying on it */

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static bool may_work(const raster *target) {
    return target->work <= target->max_work;
}

/* Paints the cells `first` to `last` of a row, as far as they are on the grid. */
static void paint_run(raster *target, double row, double first, double last) {
    target->work++;
    if (row < 0 || row >= target->height || last < 0 || first >= target->width)
        return;
    uint32_t end = (uint32_t)fmin(last + 1, target->width);
    for (uint32_t x = (uint32_t)fmax(first, 0); x < end; x++, target->work++)
        target->paint(target->context, x, (uint32_t)row);
}

static double cell_of(double position) {
    return floor(position + ROUNDING);
}

/* Passing through a corner takes neither of the cells beside it: no diagonal step fits there. */
static void trace(raster *target, point a, point b) {
    point top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
    double first = cell_of(top.y), last = cell_of(bottom.y);
    double slope = first < last ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    int64_t end = (int64_t)clamp(last, -1, target->height - 1);
    for (int64_t row = (int64_t)clamp(first, 0, target->height); row <= end && may_work(target);
         row++) {
        double y = (double)row;
        double enters = y == first ? top.x : top.x + slope * (y - top.y);
        double leaves = y == last ? bottom.x : top.x + slope * (y + 1 - top.y);
        double left = cell_of(fmin(enters, leaves));
        paint_run(target, y, left, fmax(left, ceil(fmax(enters, leaves) - ROUNDING) - 1));
    }
}

/* The point `distance` along the way from `a` to `b`, but no further than halfway. */
static point toward(point a, point b, double distance) {
    double length = hypot(b.x - a.x, b.y - a.y);
    double share = length > 2 * distance ? distance / length : 0.5;
    return (point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

void raster_line(raster *target, const point *points, size_t count) {
    if (count == 1)
        trace(target, *points, *points);
    for (size_t i = 1; i < count; i++) {
        point a = points[i - 1], b = points[i];
        /* A line between cells takes the one to its right or below, but the map's edge needs none.
         */
        bool on_edge = fmax(a.x, b.x) < ROUNDING || fmax(a.y, b.y) < ROUNDING;
        if (!on_edge)
            trace(target, i == 1 ? toward(a, b, target->slack) : a,
                  i + 1 == count ? toward(b, a, target->slack) : b);
    }
}

typedef struct measures {
    point low, high;
    double area; /* positive if the points go clockwise on the screen */
    double length;
} measures;

static measures measure(const point *points, size_t count) {
    measures shape = {.low = *points, .high = *points};
    for (size_t i = 0; i < count; i++) {
        point a = points[i], b = points[(i + 1) % count];
        shape.low = (point){fmin(shape.low.x, a.x), fmin(shape.low.y, a.y)};
        shape.high = (point){fmax(shape.high.x, a.x), fmax(shape.high.y, a.y)};
        shape.area +=
            ((a.x - points->x) * (b.y - points->y) - (b.x - points->x) * (a.y - points->y)) / 2;
        shape.length += hypot(b.x - a.x, b.y - a.y);
    }
    return shape;
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void fill_row(raster *target, const point *points, size_t count, double row,
                     double *crossings) {
    size_t found = 0;
    double y = row + 0.5;
    for (size_t i = 0; i < count; i++) {
        point a = points[i], b = points[(i + 1) % count];
        if ((a.y <= y) != (b.y <= y))
            crossings[found++] = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    target->work += count + 16 * found;
    qsort(crossings, found, sizeof *crossings, compare_doubles);
    for (size_t i = 0; i + 1 < found; i += 2)
        paint_run(target, row, ceil(crossings[i] - 0.5), ceil(crossings[i + 1] - 0.5) - 1);
}

/* Moves a point of an edge inward. The bounds keep it in at a sharp corner. */
static point inset(point p, point inward, const measures *shape, double slack) {
    return (point){clamp(p.x + inward.x, shape->low.x + slack, shape->high.x - slack),
                   clamp(p.y + inward.y, shape->low.y + slack, shape->high.y - slack)};
}

/* The short side of the rectangle with the same area and outline, if there is one. */
static double thickness_of(const measures *shape) {
    double sides = shape->length / 2;
    double side = (sides - sqrt(fmax(sides * sides - 4 * fabs(shape->area), 0))) / 2;
    return fmin(side, fmin(shape->high.x - shape->low.x, shape->high.y - shape->low.y));
}

static void trace_inset(raster *target, const point *points, size_t count, const measures *shape) {
    double slack = fmin(target->slack, thickness_of(shape) / 2);
    for (size_t i = 0; i < count; i++) {
        point a = points[i], b = points[(i + 1) % count];
        double length = hypot(b.x - a.x, b.y - a.y);
        if (length < ROUNDING)
            continue;
        double scale = copysign(slack, shape->area) / length;
        point inward = {(a.y - b.y) * scale, (b.x - a.x) * scale};
        trace(target, inset(toward(a, b, slack), inward, shape, slack),
              inset(toward(b, a, slack), inward, shape, slack));
    }
}

bool raster_polygon(raster *target, const point *points, size_t count) {
    measures shape = measure(points, count);
    if (shape.length < ROUNDING) {
        raster_line(target, points, 1);
        return true;
    }
    double *crossings = calloc(count, sizeof *crossings);
    if (!crossings)
        return false;
    int64_t end = (int64_t)clamp(ceil(shape.high.y), 0, target->height);
    for (int64_t row = (int64_t)clamp(floor(shape.low.y), 0, target->height);
         row < end && may_work(target); row++)
        fill_row(target, points, count, (double)row, crossings);
    free(crossings);
    trace_inset(target, points, count, &shape);
    return true;
}
