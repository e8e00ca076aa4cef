/* pathshm: shortest paths from a cache in POSIX shared memory. This header is the workers' library
 * (-lpathshm), with pathshm_live.h for following and copying edits; pathshm_build.h makes caches.
 *
 * Threads. A handle is used by one thread at a time. pathshm_clone() gives another thread its own
 * handle on the same mapping. The library has no global state, and never prints, exits or aborts.
 *
 * Fork. A handle that is not in a call at the time of a fork works in both processes afterwards.
 * The repairer's role stays with the parent.
 *
 * Kills. Any process may be killed or stopped at any instruction. Queries never wait for it, no
 * acknowledged edit is lost, and there is nothing to clean up.
 *
 * Replacement. When a cache is built again under its name, every handle moves to the new map at its
 * next call, and pathshm_info.generation changes. When it is destroyed, queries go on reading the
 * last map; edits, sync and repair fail with PATHSHM_GONE.
 *
 * Growth. Option structs start with their size: begin from the _INIT macro or the _init
 * function, or pass NULL for the defaults.
 * Structs that the library fills end in reserved room. Enums only gain values.
 */
#ifndef PATHSHM_H
#define PATHSHM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PATHSHM_API __attribute__((visibility("default")))
#else
#define PATHSHM_API
#endif

#define PATHSHM_VERSION "0.2.0"

/* The release of the library that is loaded, which may be later than PATHSHM_VERSION. */
PATHSHM_API const char *pathshm_version(void);

/* ---- Results ------------------------------------------------------------------------------- */

/* Zero is success, positive values are answers that a game acts on, negative values are errors. */
typedef enum pathshm_status {
    PATHSHM_OK = 0,            /* done; for a query, found */
    PATHSHM_PARTIAL = 1,       /* a path to the reachable node nearest the goal */
    PATHSHM_UNREACHABLE = 2,   /* there is no path */
    PATHSHM_START_BLOCKED = 3, /* judged before the goal; a wall counts as blocked */
    PATHSHM_GOAL_BLOCKED = 4,
    PATHSHM_OVER_LIMIT = 5,   /* no path within max_cost; a dearer one may exist */
    PATHSHM_OVER_BUDGET = 6,  /* the work budget ran out; nothing is known */
    PATHSHM_SHORT_BUFFER = 7, /* the answer exists, and the length it needs is reported */
    PATHSHM_CUT = 8,          /* a held path or a line of sight is obstructed */
    PATHSHM_BEHIND = 9,       /* the change feed no longer reaches back that far */

    PATHSHM_BAD_ARGUMENT = -1,
    PATHSHM_BAD_NODE = -2,    /* off the map, an unknown name, or a wall that can't be unblocked */
    PATHSHM_NO_CACHE = -3,    /* no cache has that name */
    PATHSHM_EXISTS = -4,      /* the name is taken */
    PATHSHM_DENIED = -5,      /* no permission, or the handle is read-only */
    PATHSHM_BUSY = -6,        /* another editor kept the lock too long, or another repairer runs */
    PATHSHM_TIMEOUT = -7,     /* the time ran out */
    PATHSHM_NO_REPAIRER = -8, /* nobody is repairing the cache */
    PATHSHM_NO_MEMORY = -9,   /* private memory ran out */
    PATHSHM_NO_SPACE = -10,   /* shared memory or the disk is too small */
    PATHSHM_TOO_LARGE = -11,  /* past one of the documented limits */
    PATHSHM_BAD_FILE = -12,   /* a map file is unreadable, malformed or ambiguous */
    PATHSHM_DAMAGED = -13,    /* a cache or saved file is cut off, altered or of another version */
    PATHSHM_GONE = -14,       /* the cache was destroyed, or its map was replaced under this call */
    PATHSHM_SYSTEM = -15,     /* some other system call failed */
    PATHSHM_CONFLICT = -16    /* the cache is not in the state that a batch requires */
} pathshm_status;

/* A fixed lower-case word, such as "unreachable" or "bad_node". PATHSHM_OK is "ok". */
PATHSHM_API const char *pathshm_status_name(pathshm_status status);

/* Calls without a handle describe an error here, in one line. The pointer may be NULL. */
typedef struct pathshm_error {
    char message[1024];
} pathshm_error;

/* ---- Handles ------------------------------------------------------------------------------- */

typedef struct pathshm pathshm;

enum {
    PATHSHM_READ = 0, /* query only; the mapping is read-only */
    PATHSHM_WRITE = 1 /* also edit and repair */
};

/* Maps the cache `name`. A name is 1 to 200 letters, digits, '_', '-' and '.', and does not start
 * with '.' or '-'. Takes no lock. */
PATHSHM_API pathshm_status pathshm_attach(const char *name, unsigned access, pathshm **cache,
                                          pathshm_error *error);

/* A further handle on the same mapping, for another thread. It may outlive `cache`. */
PATHSHM_API pathshm_status pathshm_clone(pathshm *cache, pathshm **clone);

/* Frees the handle, and gives up the repairer's role if it has it. NULL is allowed. */
PATHSHM_API void pathshm_detach(pathshm *cache);

/* One line on the handle's last negative status. It is valid until the handle's next call. */
PATHSHM_API const char *pathshm_last_error(const pathshm *cache);

/* ---- The map ------------------------------------------------------------------------------- */

/* On a grid, y * width + x. On a graph, the node's index from 0: see pathshm_node_parse(). */
typedef uint32_t pathshm_node;
#define PATHSHM_NO_NODE ((pathshm_node)0xffffffffu)

enum {
    PATHSHM_MAP_GRID = 1,
    PATHSHM_MAP_DIRECTED = 2,  /* some arc has no equal arc back, or may be edited so */
    PATHSHM_MAP_POSITIONS = 4, /* nodes have coordinates; a grid's always do */
    PATHSHM_MAP_NAMES = 8,     /* nodes have names rather than numbers */
    PATHSHM_MAP_HEIGHTS = 16,  /* the coordinates have a z */
    PATHSHM_MAP_MESH = 32      /* a navigation mesh: see pathshm_mesh.h */
};

enum {                          /* How many of the two cells beside a diagonal step must be open. */
    PATHSHM_CORNERS_STRICT = 0, /* both */
    PATHSHM_CORNERS_CUT = 1,    /* one */
    PATHSHM_CORNERS_SQUEEZE = 2 /* neither */
};

enum { /* Which rows of hexagons are shifted right, or which columns down. 0 is square cells. */
    PATHSHM_HEX_ODD_R = 1,
    PATHSHM_HEX_EVEN_R = 2,
    PATHSHM_HEX_ODD_Q = 3,
    PATHSHM_HEX_EVEN_Q = 4
};

typedef struct pathshm_info {
    uint32_t flags;         /* PATHSHM_MAP_ bits */
    uint32_t width, height; /* 0 on a graph */
    uint32_t moves;         /* 4, 6 or 8; 0 on a graph */
    uint32_t node_limit;    /* every node is below this */
    uint32_t nodes;         /* walls not counted */
    uint32_t arcs;          /* a graph's arcs, or a grid's links, each way counted */
    uint32_t regions;
    uint32_t islands;    /* parts that nothing joins, even with every door open */
    uint32_t open_nodes; /* nodes that were open when the cache was built */
    uint64_t bytes;      /* of shared memory; it grows when edits need more room */
    uint64_t generation; /* differs between maps that have had this name */
    uint64_t map_hash;   /* equal for caches that were built from one map under the same rules */
    double diagonal;     /* the length of a diagonal step; 0 without any */
    uint16_t corners;    /* a PATHSHM_CORNERS_ value */
    uint16_t hex;        /* a PATHSHM_HEX_ value, or 0 */
    uint32_t profiles;
    uint64_t reserved[5];
} pathshm_info;

/* What does not change while this map lives, but for `bytes`. Makes no system call. */
PATHSHM_API pathshm_status pathshm_get_info(pathshm *cache, pathshm_info *info);

/* Where a grid lies in its level. The cell x,y is the level's tile x + origin_x, y + origin_y, and
 * on an orthogonal map that tile's top left pixel is those numbers times the tile's size. */
typedef struct pathshm_frame {
    int32_t origin_x, origin_y;
    double tile_width, tile_height; /* 0 if the map came without them */
    uint64_t reserved[4];
} pathshm_frame;

PATHSHM_API pathshm_status pathshm_get_frame(pathshm *cache, pathshm_frame *frame);

#define PATHSHM_MAX_PROFILES 16
#define PATHSHM_MAX_UNIT_SIZE 32
/* Bytes that hold the name of a profile or a named view, with its NUL. Such a name has letters,
 * digits, '_', '-' and '.', and does not start with '.' or '-'. */
#define PATHSHM_LABEL_MAX 64

enum { /* pathshm_profile.flags */
    /* For a mesh: `costs` goes by area, from 0, and multiplies a node's value, up to 255. */
    PATHSHM_PROFILE_BY_AREA = 1
};

/* A kind of unit. A node's value is its cost in the shared map, as built or edited. A unit stands
 * at the top left cell of its square, which must be wholly open to it, and pays for the dearest
 * cell there. Blocks and covers hold for every profile. */
typedef struct pathshm_profile {
    char name[PATHSHM_LABEL_MAX];
    uint32_t unit_size; /* the side of its square, in cells; 1 on a graph or a mesh */
    uint32_t flags;
    uint8_t costs[256]; /* its cost for each value; 0 is a wall. costs[0] is 0 */
    uint64_t reserved[4];
} pathshm_profile;

/* `index` is below pathshm_info.profiles. */
PATHSHM_API pathshm_status pathshm_get_profile(pathshm *cache, uint32_t index,
                                               pathshm_profile *profile);

/* Finds the node that `text` names: "x,y" on a grid, and on a graph the id or name in its file. */
PATHSHM_API pathshm_status pathshm_node_parse(pathshm *cache, const char *text, pathshm_node *node);

#define PATHSHM_NAME_MAX 256 /* bytes that hold any node's name, with its NUL */

/* The reverse of pathshm_node_parse(). */
PATHSHM_API pathshm_status pathshm_node_name(pathshm *cache, pathshm_node node, char *text,
                                             size_t capacity);

typedef struct pathshm_view pathshm_view;

typedef struct pathshm_node_state {
    uint8_t open;       /* not a wall, not blocked and not covered */
    uint8_t wall;       /* not in the graph; the fields below are then 0, but for x and y */
    uint8_t blocked;    /* by PATHSHM_BLOCK, or a door that is still shut */
    uint8_t stale;      /* its region waits for repair */
    uint8_t cost;       /* 1 to 255 */
    uint8_t built_cost; /* the cost that the map came with */
    uint16_t covers;
    uint32_t region; /* below pathshm_info.regions */
    uint32_t depth;  /* of that region; the root's is 0 */
    double x, y;     /* 0 on a graph without coordinates */
    double z;        /* 0 without PATHSHM_MAP_HEIGHTS */
    uint64_t reserved[3];
} pathshm_node_state;

/* Reads a node back, as `view` sees it if that is not NULL. */
PATHSHM_API pathshm_status pathshm_get_node(pathshm *cache, const pathshm_view *view,
                                            pathshm_node node, pathshm_node_state *state);

/* The same, in the view, named view and profile of `options`. With a profile, `open` and `cost` are
 * those of a unit that stands there. */
struct pathshm_options;
PATHSHM_API pathshm_status pathshm_get_node_as(pathshm *cache,
                                               const struct pathshm_options *options,
                                               pathshm_node node, pathshm_node_state *state);

/* The weight of an arc that an edit has closed. */
#define PATHSHM_CLOSED (-1.0)

typedef struct pathshm_arc {
    pathshm_node from, to;
    double weight;
} pathshm_arc;

/* The arcs that leave `node` in a graph, or its links in a grid, with their weights now. Of
 * parallel arcs only the cheapest is kept, and no loop. `*count` is how many there are, also with
 * PATHSHM_SHORT_BUFFER. */
PATHSHM_API pathshm_status pathshm_get_arcs(pathshm *cache, pathshm_node node, pathshm_arc *arcs,
                                            size_t capacity, size_t *count);

/* The neighbouring cells that a fence keeps a unit from stepping to from `node`: 8 at most. */
PATHSHM_API pathshm_status pathshm_get_fences(pathshm *cache, pathshm_node node,
                                              pathshm_node fenced[8], size_t *count);

/* ---- Queries -------------------------------------------------------------------------------
 * A query honours every edit acknowledged before it began, whether or not repair has caught up. It
 * takes no lock and writes no shared memory. When the matrices answer a query between two nodes, it
 * makes no system call and no allocation; a search grows scratch memory that the handle keeps.
 *
 * Costs are in the map's units. A grid step costs its length times the mean of its cells' costs,
 * and pathshm_info has the rules for steps. A graph's arc costs its weight times the mean of its
 * nodes' costs. A grid's link costs its weight. */

typedef struct pathshm_memory pathshm_memory;

enum { /* pathshm_options.mode */
    PATHSHM_EXACT = 0,
    /* Grids only: quick, not shortest. Ignores cell costs and links when it picks a way, and
     * falls back on the exact query where its failure proves nothing (with links, fences, hexagons
     * or squeezed corners), where its path is over max_cost, and for a range or a partial path. */
    PATHSHM_BSTAR = 1
};

enum { /* pathshm_options.shape; on a graph, every shape is PATHSHM_EVERY_NODE */
    PATHSHM_EVERY_NODE = 0,
    PATHSHM_TURNS = 1, /* the ends, the cells where the direction changes, and links' ends */
    /* Waypoints joined by straight lines that clip no corner and cross no dearer ground than
     * the path they replace. The cost reported is still that of the path by cells. */
    PATHSHM_ANY_ANGLE = 2,
    PATHSHM_CROSSINGS = 3 /* meshes only: see pathshm_mesh.h */
};

enum { /* pathshm_options.flags */
    /* If the goal is blocked or cut off, go to the reachable node nearest to it in a straight
     * line, the cheapest of equals, and return PATHSHM_PARTIAL. Needs coordinates. max_cost judges
     * that path, and does not move its end. */
    PATHSHM_ALLOW_PARTIAL = 1,
    /* Treat a blocked or covered start as open, so that a unit can step off it. */
    PATHSHM_LEAVE_BLOCKED_START = 2,
    /* For a flood: costs are of walking to the source rather than from it. For
     * pathshm_would_cut(): only the ways to the first place count. */
    PATHSHM_TOWARD_SOURCE = 4,
    /* The answer, ties and the budget used included, depends only on the map, its state and the
     * query: not on repair, the kernel or the host. It reads no matrix, and so is slower, and B*
     * uses no memory. */
    PATHSHM_REPEATABLE = 8,
    /* Grids only: a node is within `range` only if it also sees the goal, as with
     * PATHSHM_SEE_BLOCKED_GOAL. Sight is between single cells, whatever the profile, and nodes to
     * avoid don't obstruct it. */
    PATHSHM_NEED_SIGHT = 16,
    /* For a line of sight: the goal does not hide itself, and nor does the rest of its building.
     * That is the run of cells, closed in the same way as the goal, that the line ends in. So a
     * wall, a shut door or a block hides a covered goal. */
    PATHSHM_SEE_BLOCKED_GOAL = 32,
    /* Like PATHSHM_LEAVE_BLOCKED_START, from the middle of a building: the nodes that are closed in
     * the same way as the start, and are fewer straight steps away than the nearest open one, count
     * as open too. If there are over 4,096 of them, only the start does. */
    PATHSHM_LEAVE_BLOCKED_AREA = 64,
    /* For a large unit: `range`, and sight with it, count from the cell of its square that is
     * nearest to the goal, and not from the top left one. */
    PATHSHM_RANGE_FROM_EDGE = 128
};

#define PATHSHM_NO_LIMIT 1e300

typedef struct pathshm_options {
    uint32_t size; /* sizeof(pathshm_options) */
    uint32_t flags;
    uint32_t mode;
    uint32_t shape;
    const pathshm_view *view;  /* private edits to honour as well as the shared ones */
    const pathshm_node *avoid; /* blocked for this query only; the start is exempt */
    size_t avoid_count;
    double max_cost; /* a dearer path, or none, is PATHSHM_OVER_LIMIT or PATHSHM_UNREACHABLE */
    /* The nodes that a search may expand, or the cells that B* may visit; 0 is no limit. An answer
     * from the matrices uses none. */
    uint64_t budget;
    /* If above 0, end at the cheapest open node within this straight-line distance of the goal,
     * which may then be blocked. Needs coordinates. */
    double range;
    pathshm_memory *memory; /* lets B* learn from earlier trips */
    const char *profile;    /* the kind of unit; NULL is one cell wide, at the map's own costs */
    const char *named_view; /* shared edits to honour under `view`; may be NULL */
    /* For queries by position: how far one may be moved along each axis. All 0 is the default. */
    double reach[3];
} pathshm_options;

#define PATHSHM_OPTIONS_INIT                                                                   \
    {                                                                                          \
        sizeof(pathshm_options), 0, 0, 0, NULL, NULL, 0, PATHSHM_NO_LIMIT, 0, 0.0, NULL, NULL, \
            NULL, {                                                                            \
            0, 0, 0                                                                            \
        }                                                                                      \
    }

/* Like the macro, for languages that can't use it. `size` is that of the caller's struct. */
PATHSHM_API void pathshm_options_init(pathshm_options *options, size_t size);

typedef enum pathshm_source {
    PATHSHM_SOURCE_NONE = 0,
    PATHSHM_SOURCE_LINE = 1, /* the direct route's steps, or start is goal */
    PATHSHM_SOURCE_MATRIX = 2,
    PATHSHM_SOURCE_SEARCH = 3, /* the matrix-expanding A*, or any other search */
    PATHSHM_SOURCE_BSTAR = 4
} pathshm_source;

/* "none", "line", "matrix", "search" or "bstar". */
PATHSHM_API const char *pathshm_source_name(pathshm_source source);

typedef struct pathshm_result {
    double cost;
    size_t length;    /* nodes in the path, both ends included; with a short buffer, nodes needed */
    pathshm_node end; /* where the path ends */
    uint32_t source;  /* a pathshm_source */
    size_t target;    /* pathshm_nearest(): the index of the target reached */
    uint64_t stamp;   /* for pathshm_check_path() */
    uint64_t expanded; /* the part of the budget used */
    uint64_t reserved[4];
} pathshm_result;

/* Writes the path to `path`, which has room for `capacity` nodes; pathshm_info.nodes is always
 * enough. With PATHSHM_SHORT_BUFFER, `result` is complete and `path` holds nothing of use. */
PATHSHM_API pathshm_status pathshm_path(pathshm *cache, pathshm_node from, pathshm_node to,
                                        const pathshm_options *options, pathshm_node *path,
                                        size_t capacity, pathshm_result *result);

/* The cost alone. `*cost` is set with PATHSHM_OK and PATHSHM_PARTIAL. */
PATHSHM_API pathshm_status pathshm_distance(pathshm *cache, pathshm_node from, pathshm_node to,
                                            const pathshm_options *options, double *cost);

/* The node after `from` on the path, or `from` itself on arrival. In exact mode on a map that does
 * not change, following next steps always arrives. */
PATHSHM_API pathshm_status pathshm_next_step(pathshm *cache, pathshm_node from, pathshm_node to,
                                             const pathshm_options *options, pathshm_node *next);

/* The status that pathshm_distance() would return. */
PATHSHM_API pathshm_status pathshm_reachable(pathshm *cache, pathshm_node from, pathshm_node to,
                                             const pathshm_options *options);

/* The path to the cheapest of `targets`, the first of equals. Blocked targets are passed over; if
 * all are, the status is PATHSHM_GOAL_BLOCKED. Exact mode only, without partial paths or a range.
 */
PATHSHM_API pathshm_status pathshm_nearest(pathshm *cache, pathshm_node from,
                                           const pathshm_node *targets, size_t count,
                                           const pathshm_options *options, pathshm_node *path,
                                           size_t capacity, pathshm_result *result);

#define PATHSHM_NO_COST (-1.0)

/* The cost from `from` to each target, or PATHSHM_NO_COST where it is blocked, unreachable or over
 * max_cost. Exact mode only, without partial paths or a range. */
PATHSHM_API pathshm_status pathshm_distances(pathshm *cache, pathshm_node from,
                                             const pathshm_node *targets, size_t count,
                                             const pathshm_options *options, double *costs);

typedef struct pathshm_reached {
    pathshm_node node;
    pathshm_node next; /* its neighbour on the source's side of the path; the source's is itself */
    double cost;
} pathshm_reached;

/* Every node within options->max_cost of `source`, cheapest first: a movement range or, with
 * PATHSHM_TOWARD_SOURCE, a flow field. `*count` is how many there are, also with
 * PATHSHM_SHORT_BUFFER, which fills `reached` with the cheapest. */
PATHSHM_API pathshm_status pathshm_flood(pathshm *cache, pathshm_node source,
                                         const pathshm_options *options, pathshm_reached *reached,
                                         size_t capacity, size_t *count);

/* The same from the cheapest of `sources` for each node; following `next` tells which that is.
 * Each is a start, as far as the options go. Blocked ones are passed over; if all are, the status
 * is PATHSHM_START_BLOCKED. */
PATHSHM_API pathshm_status pathshm_flood_many(pathshm *cache, const pathshm_node *sources,
                                              size_t source_count, const pathshm_options *options,
                                              pathshm_reached *reached, size_t capacity,
                                              size_t *count);

/* Draws evenly among the nodes that pathshm_flood() would give, `from` included. The draw depends
 * only on the query, with its `seed`, and on the map's state. `cost` may be NULL. */
PATHSHM_API pathshm_status pathshm_random_reachable(pathshm *cache, pathshm_node from,
                                                    const pathshm_options *options, uint64_t seed,
                                                    pathshm_node *node, double *cost);

/* Checks that a held path of options->shape can still be walked. With PATHSHM_CUT, `*cut` is the
 * index of the first node that can't be entered. `*stamp` starts as pathshm_result.stamp, or 0; it
 * is renewed on success, and makes the next check free while neither the map nor the view changes.
 * It serves that path, or what is left of it. `stamp` may be NULL. A stamp from a map that was
 * since replaced gives PATHSHM_CUT at 0. On success `*cut` is `length`. */
PATHSHM_API pathshm_status pathshm_check_path(pathshm *cache, const pathshm_node *path,
                                              size_t length, const pathshm_options *options,
                                              uint64_t *stamp, size_t *cut);

/* Grids only. PATHSHM_OK if every cell that the line between the two cells' centres crosses is
 * open, and it passes no corner or fence that a step could not; otherwise PATHSHM_CUT. Honours the
 * views and the nodes to avoid. */
PATHSHM_API pathshm_status pathshm_line_of_sight(pathshm *cache, pathshm_node from, pathshm_node to,
                                                 const pathshm_options *options);

/* What B* remembers of about `trips` trips. It never grows, and serves one thread at a time.
 * Returns NULL if memory ran out or `trips` is 0. */
PATHSHM_API pathshm_memory *pathshm_memory_create(size_t trips);

/* NULL is allowed. */
PATHSHM_API void pathshm_memory_destroy(pathshm_memory *memory);

/* ---- Edits --------------------------------------------------------------------------------- */

/* A node's block flag, cover count and cost are independent. */
enum {
    PATHSHM_BLOCK = 1,
    PATHSHM_UNBLOCK = 2,
    PATHSHM_SET_COST = 3, /* to `value`, 1 to 255 */
    PATHSHM_COVER = 4,    /* counted, up to 32,767 */
    PATHSHM_UNCOVER = 5   /* an error at zero */
};

/* Walls ignore edits, but to unblock one on its own is an error. */
typedef struct pathshm_edit {
    uint16_t action;
    uint16_t value;
    pathshm_node node;
    uint32_t width,
        height; /* 0 for one node; else a grid's rectangle with `node` at its top left */
} pathshm_edit;

/* Applies a batch of any size, in order, whole or not at all. Waits for other editors, at most for
 * the handle's patience, then returns PATHSHM_BUSY; never waits for repair. `*version`, if not
 * NULL, is for pathshm_sync(). */
PATHSHM_API pathshm_status pathshm_apply(pathshm *cache, const pathshm_edit *edits, size_t count,
                                         uint64_t *version);

enum { /* pathshm_arc_edit.action */
    PATHSHM_ARC_CLOSE = 1,
    PATHSHM_ARC_RESTORE = 2, /* as it was built */
    PATHSHM_ARC_WEIGH = 3,   /* open, at `weight`; a step between cells has no weight of its own */
    PATHSHM_ARC_OPEN = 4     /* like PATHSHM_ARC_RESTORE, but also lifts a fence that was built */
};

enum {                  /* pathshm_arc_edit.flags */
    PATHSHM_ONE_WAY = 1 /* leave the way back alone; needs PATHSHM_MAP_DIRECTED */
};

/* Edits a graph's arc or a grid's link, or the step between two neighbouring cells, and the same
 * the other way if there is one. */
typedef struct pathshm_arc_edit {
    uint16_t action;
    uint16_t flags;
    pathshm_node from, to;
    uint32_t reserved; /* 0 */
    double weight;
} pathshm_arc_edit;

#define PATHSHM_LATEST UINT64_MAX

enum { /* pathshm_batch.flags */
    /* PATHSHM_CONFLICT unless `mark` is above the cache's, by its first number and then its second.
     * So a request that is sent twice is applied once. */
    PATHSHM_BATCH_ONCE = 1
};

typedef struct pathshm_batch {
    uint32_t size; /* sizeof(pathshm_batch) */
    uint32_t flags;
    const pathshm_edit *edits;
    size_t edit_count;
    const pathshm_arc_edit *arc_edits;
    size_t arc_edit_count;
    const char *named_view; /* edit this view, which takes no arc edits, and not the shared map */
    /* Node numbers mean other places on another map. Unless this is 0, the batch is refused with
     * PATHSHM_GONE if it is not pathshm_info.generation. */
    uint64_t generation;
    /* Unless this is PATHSHM_LATEST, it is refused with PATHSHM_CONFLICT at any other version. */
    uint64_t version;
    /* Unless both are 0, they become pathshm_state.mark as the batch commits, even an empty one.
     * A sender that may die can tell from that whether its request was applied. */
    uint64_t mark[2];
} pathshm_batch;

#define PATHSHM_BATCH_INIT                                                     \
    {                                                                          \
        sizeof(pathshm_batch), 0, NULL, 0, NULL, 0, NULL, 0, PATHSHM_LATEST, { \
            0, 0                                                               \
        }                                                                      \
    }

PATHSHM_API void pathshm_batch_init(pathshm_batch *batch, size_t size);

/* pathshm_apply(), with all that a batch can hold. */
PATHSHM_API pathshm_status pathshm_apply_batch(pathshm *cache, const pathshm_batch *batch,
                                               uint64_t *version);

/* How long this handle waits for the editors' lock. The default is 2 seconds; 0 never waits. */
PATHSHM_API void pathshm_set_patience(pathshm *cache, double seconds);

/* Waits until the matrices reflect `version`, or with PATHSHM_LATEST every edit so far. A version
 * that has not been made is PATHSHM_BAD_ARGUMENT. Fails with
 * PATHSHM_TIMEOUT, or with PATHSHM_NO_REPAIRER if work is left and there has been no repairer for
 * 2 seconds. Needs only read access. Queries are exact without it. */
PATHSHM_API pathshm_status pathshm_sync(pathshm *cache, uint64_t version, double seconds);

/* ---- Views ---------------------------------------------------------------------------------
 * A view is a private set of edits over the shared map. Its block flag or cost for a node, once
 * set, hides the shared one, and its covers add to the shared ones. Its memory follows its edits.
 * Any handle on the same map may query with it, from many threads while nobody edits the view.
 * After the map is replaced it gives PATHSHM_GONE until it is cleared. */

PATHSHM_API pathshm_status pathshm_view_create(pathshm *cache, pathshm_view **view);

/* Whole or not at all, like pathshm_apply(). Needs only read access, and never waits. */
PATHSHM_API pathshm_status pathshm_view_apply(pathshm *cache, pathshm_view *view,
                                              const pathshm_edit *edits, size_t count);

/* Replaces the view's own list of nodes to avoid, which is like pathshm_options.avoid and adds to
 * it. Set a tick's units once, and no query pays for the length of the list. */
PATHSHM_API pathshm_status pathshm_view_avoid(pathshm *cache, pathshm_view *view,
                                              const pathshm_node *nodes, size_t count);

/* Asks, and changes nothing: would pathshm_apply() of `edits` cut some of `places` off from the
 * first of them? With PATHSHM_CUT, `*cut` is the index of the first place that has a path to or
 * from places[0] and would lose it, or have none within max_cost. With PATHSHM_OK it is
 * `place_count`. `cut` may be NULL. With a range, only the ways to places[0] count. Needs only read
 * access. Exact mode only, without partial paths. A budget is for each way. */
PATHSHM_API pathshm_status pathshm_would_cut(pathshm *cache, const pathshm_edit *edits,
                                             size_t edit_count, const pathshm_node *places,
                                             size_t place_count, const pathshm_options *options,
                                             size_t *cut);

/* The same for pathshm_apply_batch(): arcs and fences too, or a named view's edits. The batch's
 * version and mark are not looked at. */
PATHSHM_API pathshm_status pathshm_batch_would_cut(pathshm *cache, const pathshm_batch *batch,
                                                   const pathshm_node *places, size_t place_count,
                                                   const pathshm_options *options, size_t *cut);

/* The first forgets the view's edits and nodes to avoid, and the second frees it. Both allow NULL.
 */
PATHSHM_API void pathshm_view_clear(pathshm_view *view);
PATHSHM_API void pathshm_view_destroy(pathshm_view *view);

/* A named view is the same in shared memory: every process sees it, pathshm_apply_batch() edits it,
 * and the repairer keeps matrices for it. Making or dropping one is an edit. */
#define PATHSHM_MAX_NAMED_VIEWS 4096

/* PATHSHM_EXISTS if the name is taken. Elsewhere, an unknown name is PATHSHM_BAD_ARGUMENT. */
PATHSHM_API pathshm_status pathshm_named_view_create(pathshm *cache, const char *name);
PATHSHM_API pathshm_status pathshm_named_view_destroy(pathshm *cache, const char *name);

/* Calls `visit` with each one's name, in alphabetical order. Needs only read access. */
PATHSHM_API pathshm_status pathshm_named_view_list(pathshm *cache,
                                                   void (*visit)(const char *name, void *context),
                                                   void *context);

/* ---- Repair -------------------------------------------------------------------------------- */

/* Brings the matrices up to date with the edits so far. The first call takes the repairer's role,
 * which the handle keeps until it resigns or detaches, or its process dies. PATHSHM_BUSY means that
 * another handle has the role; calling again later takes over from one that is gone. */
PATHSHM_API pathshm_status pathshm_repair(pathshm *cache);

/* Sleeps until there may be something to repair (PATHSHM_OK, also after a signal handler ran), or
 * for `seconds` (PATHSHM_TIMEOUT). Call pathshm_repair() after either: it also finishes the batch
 * of an editor that died. A handle without the role sleeps the whole time. */
PATHSHM_API pathshm_status pathshm_repair_wait(pathshm *cache, double seconds);

/* Gives up the role and the repairer's private memory. */
PATHSHM_API void pathshm_repair_resign(pathshm *cache);

/* ---- Administration ------------------------------------------------------------------------ */

typedef struct pathshm_stats {
    uint64_t version;          /* of the last batch */
    uint64_t repaired_version; /* the matrices reflect this one */
    uint64_t pending_edits;    /* changed nodes that repair has not reached */
    uint64_t entries_searched; /* entries that repair has recomputed by search */
    uint64_t regions_refilled; /* matrices that repair has recomputed by Floyd-Warshall */
    uint64_t queue_laps;       /* times that repair fell a whole queue behind; nothing is lost */
    uint32_t stale_regions;
    uint32_t queue_size;
    uint32_t repairer_alive;
    uint32_t gone; /* the cache was destroyed or unlinked, and this handle has its last map */
    /* "avx512", "avx2", "neon" or "portable", which PATHSHM_KERNEL at attach can force. */
    const char *kernel;
    uint64_t state_hash;           /* see pathshm_state */
    uint32_t regions_without_room; /* stale because shared memory is full */
    uint32_t named_views;
    /* Pairs of a named view and a profile, or none, that have matrices; and those that lack them,
     * and so are slower, because of the cap on their memory or because shared memory is full. */
    uint32_t view_layers, view_layers_without_room;
    uint64_t view_bytes, view_bytes_cap;
    uint64_t reserved[3];
} pathshm_stats;

PATHSHM_API pathshm_status pathshm_get_stats(pathshm *cache, pathshm_stats *stats);

enum {
    PATHSHM_CHECK_FIX = 1 /* mend what is wrong; needs write access */
};

typedef struct pathshm_check_report {
    uint32_t regions_checked;
    uint32_t regions_skipped; /* stale, or edited during the check */
    uint32_t regions_wrong;
    uint32_t regions_fixed;
    uint64_t reserved[4];
} pathshm_check_report;

/* Compares every valid matrix with a rebuild, while the cache is in use. PATHSHM_DAMAGED names the
 * first wrong entry, unless all were mended. `report` may be NULL. */
PATHSHM_API pathshm_status pathshm_check(pathshm *cache, unsigned flags,
                                         pathshm_check_report *report);

/* Writes the map, its regions and its edits to `file`, atomically, while the cache is in use. Needs
 * only read access. pathshm_load() in pathshm_build.h reads it. */
PATHSHM_API pathshm_status pathshm_save(pathshm *cache, const char *file);

/* Calls `visit` with the name of each cache on this machine, in alphabetical order. */
PATHSHM_API pathshm_status pathshm_list(void (*visit)(const char *name, void *context),
                                        void *context, pathshm_error *error);

/* Removes the name, even of a damaged cache. The memory goes with its last user. */
PATHSHM_API pathshm_status pathshm_destroy(const char *name, pathshm_error *error);

#ifdef __cplusplus
}
#endif

#endif
