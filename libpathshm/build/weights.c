#include "build/weights.h"

#include "matrix/tree.h"

#include <stdlib.h>

enum {
    SAMPLES = 1024,
    OUTLIER_FACTOR = 100,      /* times the weight that nine arcs in ten stay under */
    LAST_RESORT_FACTOR = 1000, /* times the median weight */
    SPARE_DECIMALS = 2
};

/* A further decimal is taken if some tier allows it. The more the weights would be rounded without
 * it, on average, the less room for edits it need leave, and in the end right beats quick. */
static const struct {
    double rounding;  /* is above this */
    double long_path; /* then costs no more than this */
} TIERS[] = {{0, UNREACHED / 8.0}, {1e-5, UNREACHED / 2.0}, {1e-3, INFINITY}};

/* Decimals that no weight needs yet must leave much more room. */
#define SPARE_LONG_PATH (UNREACHED / 64.0)

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct forest {
    const graph *map;
    const double *weights;
    double last_resort; /* a heavier arc is taken only where nothing else leads on */
    double outlier;     /* and none counts for more than this */
    uint32_t *queue, tail;
    float *depth; /* negative until a node is reached */
} forest;

static void sample_weights(forest *walk) {
    double sample[SAMPLES];
    uint32_t count = walk->map->facts.arc_count;
    size_t taken = 0, wanted = MIN(count, SAMPLES);
    for (uint64_t i = 0; i < wanted; i++) {
        sample[taken] = walk->weights[i * count / wanted];
        taken += sample[taken] > 0;
    }
    qsort(sample, taken, sizeof *sample, compare_doubles);
    walk->last_resort = taken ? LAST_RESORT_FACTOR * sample[(taken - 1) / 2] : INFINITY;
    walk->outlier = taken ? OUTLIER_FACTOR * sample[(taken - 1) * 9 / 10] : INFINITY;
}

static void branch(forest *walk, pathshm_node at, double heaviest) {
    for (direction way = FORWARD; way <= BACKWARD; way++) {
        for (arc_span span = graph_arcs(walk->map, at, way); span.next != span.end; span.next++) {
            double weight = walk->weights[span.next->id];
            if (walk->depth[span.next->node] < 0 && weight <= heaviest)
                walk->depth[walk->queue[walk->tail++] = span.next->node] =
                    walk->depth[at] + (float)fmin(weight, walk->outlier);
        }
    }
}

/* The depth of a breadth-first forest, whichever way its arcs point. Huge weights count for little,
 * since paths avoid them or can't be helped. */
static float forest_depth(forest walk) {
    uint32_t nodes = walk.map->facts.node_limit;
    float deepest = 0;
    sample_weights(&walk);
    for (uint32_t node = 0; node < nodes; node++)
        walk.depth[node] = -1;
    for (uint32_t root = 0, head = 0, finished = 0; root < nodes; root++) {
        if (walk.depth[root] >= 0)
            continue;
        walk.depth[walk.queue[walk.tail++] = root] = 0;
        for (; finished < walk.tail; finished++) {
            while (head < walk.tail)
                branch(&walk, walk.queue[head++], walk.last_resort);
            branch(&walk, walk.queue[finished], INFINITY);
            deepest = fmaxf(deepest, walk.depth[walk.queue[finished]]);
        }
    }
    return deepest;
}

/* Negative if memory ran out. */
static double long_path_weight(const graph *map, const double *weights) {
    uint32_t *queue = calloc(map->facts.node_limit, sizeof *queue);
    float *depth = calloc(map->facts.node_limit, sizeof *depth);
    forest walk = {.map = map, .weights = weights, .queue = queue, .depth = depth};
    double weight = queue && depth ? 2 * (double)forest_depth(walk) : -1;
    free(queue);
    free(depth);
    return weight;
}

/* The mean share of a weight that is lost; exactly 0 if all are whole at that scale. */
static double mean_rounding(const double *weights, uint32_t count, double scale) {
    double sum = 0;
    for (uint32_t id = 0; id < count; id++) {
        double scaled = weights[id] * scale;
        double lost = fabs(scaled - (double)fixed_weight(weights[id], scale));
        sum += lost > scaled * 1e-14 ? fmin(lost / scaled, 1) : 0;
    }
    return sum / count;
}

double total_weight(const graph *map, const double *weights) {
    double total = 0;
    for (pathshm_node node = 0; node < map->facts.node_limit; node++) {
        double heaviest = 0;
        for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++)
            heaviest = fmax(heaviest, weights[span.next->id]);
        total += heaviest;
    }
    return total;
}

static bool is_worth_a_decimal(double rounding, double long_path) {
    for (size_t tier = 0; tier < COUNT_OF(TIERS); tier++)
        if (rounding > TIERS[tier].rounding && long_path <= TIERS[tier].long_path)
            return true;
    return false;
}

double choose_weight_scale(const graph *map, const double *weights, double least) {
    uint32_t count = map->facts.arc_count;
    /* An arc costs its weight times the sum of two nodes' costs. */
    double long_path = 2 * long_path_weight(map, weights), heaviest = 0, scale = least;
    if (long_path < 0)
        return 0;
    for (uint32_t id = 0; id < count; id++)
        heaviest = fmax(heaviest, weights[id]);
    double most = fmin(MOST_WEIGHT_SCALE, fmin(MOST_FIXED_WEIGHT / heaviest,
                                               MOST_TOTAL_WEIGHT / total_weight(map, weights)));
    while (10 * scale <= most &&
           is_worth_a_decimal(mean_rounding(weights, count, scale), 10 * scale * long_path))
        scale *= 10;
    for (int spare = 0; spare < SPARE_DECIMALS; spare++)
        if (10 * scale <= most && 10 * scale * long_path <= SPARE_LONG_PATH)
            scale *= 10;
    return scale;
}
