#include "areas.h"

#include "entry.h"

#include <math.h>
#include <pathshm_mesh.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool accept_status(area_reader *areas, pathshm_status status) {
    return status >= 0 ||
           set_problem(areas->trouble, FATAL, "%s", pathshm_last_error(areas->cache));
}

bool read_node(area_reader *areas, const char *word, pathshm_node *node) {
    return accept_status(areas, pathshm_node_parse(areas->cache, word, node));
}

static bool add_edit(area_reader *areas, pathshm_edit edit) {
    areas->nodes += MAX((uint64_t)edit.width * edit.height, 1);
    if (areas->nodes > MOST_CHANGES)
        return set_problem(areas->trouble, FATAL, "a request may name %zu nodes", MOST_CHANGES);
    if (areas->count == areas->capacity) {
        pathshm_edit *larger = reallocarray(areas->edits, 2 * areas->count + 8, sizeof *larger);
        if (!larger)
            return set_problem(areas->trouble, FATAL, "out of memory");
        areas->edits = larger;
        areas->capacity = 2 * areas->count + 8;
    }
    areas->edits[areas->count++] = edit;
    return true;
}

static bool read_rectangle(area_reader *areas, const char *word, pathshm_edit edit) {
    char first[PATHSHM_NAME_MAX];
    size_t split = strcspn(word, ":");
    snprintf(first, sizeof first, "%.*s", (int)split, word);
    pathshm_node one, other;
    if (!read_node(areas, first, &one) || !read_node(areas, word + split + 1, &other))
        return false;
    uint32_t width = areas->info.width, left = MIN(one % width, other % width);
    edit.node = MIN(one, other) / width * width + left;
    edit.width = MAX(one % width, other % width) - left + 1;
    edit.height = MAX(one, other) / width - edit.node / width + 1;
    return add_edit(areas, edit);
}

static bool skip(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

/* Returns how many there were, or 0 if one is missing after a comma. */
static size_t scan_numbers(const char **text, size_t most, double *numbers) {
    size_t count = 0;
    do {
        char *end;
        numbers[count] = strtod(*text, &end);
        if (end == *text || !isfinite(numbers[count]))
            return 0;
        *text = end;
    } while (++count < most && skip(text, ","));
    return count;
}

/* Returns a PATHSHM_SELECT_ value, or 0. `extent` starts as the mesh's reach. */
static unsigned scan_shape(const char *text, double at[5], double extent[3]) {
    if (skip(&text, "circle:")) {
        at[4] = extent[1] / 2;
        bool whole = scan_numbers(&text, 5, at) >= 4 && !*text;
        extent[0] = extent[2] = at[3];
        extent[1] = at[4];
        return whole ? PATHSHM_SELECT_CIRCLE : 0;
    }
    bool link = skip(&text, "link:");
    if (scan_numbers(&text, 3, at) != 3)
        return 0;
    if (!*text)
        return link ? PATHSHM_SELECT_LINK : PATHSHM_SELECT_UNDER;
    double other[3];
    if (link || !skip(&text, ":") || scan_numbers(&text, 3, other) != 3 || *text)
        return 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        extent[axis] = fabs(at[axis] - other[axis]) / 2;
        at[axis] = (at[axis] + other[axis]) / 2;
    }
    return PATHSHM_SELECT_BOX;
}

static bool read_shape(area_reader *areas, const char *word, pathshm_edit edit) {
    pathshm_mesh_info mesh;
    if (!accept_status(areas, pathshm_mesh_get_info(areas->cache, &mesh)))
        return false;
    double at[5] = {0};
    unsigned what = scan_shape(word, at, mesh.reach);
    if (!what)
        return set_problem(areas->trouble, FATAL,
                           "\"%.100s\" is not X,Y,Z, X,Y,Z:X,Y,Z, circle:X,Y,Z,RADIUS[,HEIGHT] or "
                           "link:X,Y,Z",
                           word);
    size_t count = 0, most = (size_t)mesh.polygons + mesh.links;
    pathshm_node *nodes = reallocarray(NULL, most, sizeof *nodes);
    bool read = nodes ? accept_status(areas, pathshm_mesh_select(areas->cache, what, at, mesh.reach,
                                                                 nodes, most, &count))
                      : set_problem(areas->trouble, FATAL, "out of memory");
    if (read && count == 0 && (what == PATHSHM_SELECT_UNDER || what == PATHSHM_SELECT_LINK))
        read = set_problem(areas->trouble, FATAL, "nothing is within reach of %.100s", word);
    for (size_t i = 0; read && i < MIN(count, most); i++) {
        edit.node = nodes[i];
        read = add_edit(areas, edit);
    }
    free(nodes);
    return read;
}

bool read_area(area_reader *areas, const char *word, pathshm_edit edit) {
    if (areas->info.flags & PATHSHM_MAP_MESH && word[strspn(word, "0123456789")])
        return read_shape(areas, word, edit);
    if (areas->info.flags & PATHSHM_MAP_GRID && strchr(word, ':'))
        return read_rectangle(areas, word, edit);
    return read_node(areas, word, &edit.node) && add_edit(areas, edit);
}
