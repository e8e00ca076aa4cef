/* Positions on a mesh. Y is up, so "level" means as seen from above, in x and z. */
#ifndef PATHSHM_MAP_MESH_VEC_H
#define PATHSHM_MAP_MESH_VEC_H

typedef struct vec {
    double x, y, z;
} vec;

static inline vec vec_of(const double at[3]) {
    return (vec){at[0], at[1], at[2]};
}

static inline void vec_store(vec a, double at[3]) {
    at[0] = a.x;
    at[1] = a.y;
    at[2] = a.z;
}

static inline vec vec_add(vec a, vec b) {
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec vec_sub(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec vec_scale(vec a, double factor) {
    return (vec){a.x * factor, a.y * factor, a.z * factor};
}

static inline vec vec_between(vec a, vec b, double share) {
    return vec_add(a, vec_scale(vec_sub(b, a), share));
}

static inline double vec_distance(vec a, vec b) {
    vec d = vec_sub(a, b);
    return __builtin_sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
}

static inline double level_dot(vec a, vec b) {
    return a.x * b.x + a.z * b.z;
}

/* Above 0 if `b` points to the left of `a`. */
static inline double level_cross(vec a, vec b) {
    return a.x * b.z - a.z * b.x;
}

static inline double level_distance_squared(vec a, vec b) {
    return level_dot(vec_sub(a, b), vec_sub(a, b));
}

static inline double level_distance(vec a, vec b) {
    return __builtin_sqrt(level_distance_squared(a, b));
}

/* `part` over `whole`, kept between 0 and 1; 0 if it is no number. */
static inline double share_of(double part, double whole) {
    double share = whole != 0 ? part / whole : 0;
    return share > 0 ? share < 1 ? share : 1 : 0;
}

/* The point between `a` and `b` that is nearest to `at`, as seen from above. */
static inline vec level_nearest(vec a, vec b, vec at) {
    vec along = vec_sub(b, a);
    return vec_between(a, b, share_of(level_dot(vec_sub(at, a), along), level_dot(along, along)));
}

#endif
