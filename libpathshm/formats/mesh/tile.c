/* A tile is a header and then its arrays, in the order of `tile_part`. Detour's own links and its
 * tree of boxes are passed over. A link has 12 bytes, or 16 in a build with 64-bit references, and
 * only the tile's size tells which. */
#include "formats/mesh/tile.h"

#include <math.h>

enum {
    TILE_VERSION = 7,
    MOST_CORNERS = 6,
    BORDER_BIT = 0x8000,
    AREA_BITS = 0x3f,
    TYPE_SHIFT = 6,
    BOTH_WAYS = 1,
    STEEPEST_DETAIL = 10 /* times a polygon's size; no ground rises so far within it */
};

typedef enum tile_part {
    VERTICES,
    POLYGONS,
    LINKS,
    DETAILS,
    DETAIL_VERTICES,
    DETAIL_TRIANGLES,
    BOXES,
    CONNECTIONS,
    TILE_PARTS
} tile_part;

typedef struct tile_header {
    uint32_t magic, version;
    int32_t x, y, layer;
    uint32_t user_id;
    uint32_t polygons, vertices, links, details, detail_vertices, detail_triangles, boxes;
    uint32_t connections, first_connection;
    float height, radius, climb, low[3], high[3], box_scale;
} tile_header;

typedef struct tile_polygon {
    uint32_t first_link;
    uint16_t vertices[MOST_CORNERS], neighbours[MOST_CORNERS], flags;
    uint8_t count, area_and_type;
} tile_polygon;

typedef struct tile_detail {
    uint32_t first_vertex, first_triangle;
    uint8_t vertices, triangles;
} tile_detail;

typedef struct tile_connection {
    float ends[2][3], radius;
    uint16_t polygon;
    uint8_t flags, side;
    uint32_t user_id;
} tile_connection;

typedef struct tile {
    const char *parts[TILE_PARTS];
    uint32_t counts[TILE_PARTS], sizes[TILE_PARTS];
    uint32_t first_vertex; /* in the soup */
    uint32_t detail_vertices_left, detail_triangles_left;
    soup *mesh;
    pathshm_error *error;
} tile;

/* The file need not be aligned. */
static void copy_item(const tile *from, tile_part part, size_t index, void *item) {
    memcpy(item, from->parts[part] + index * from->sizes[part], from->sizes[part]);
}

static vec position_item(const tile *from, tile_part part, size_t index) {
    float at[3];
    copy_item(from, part, index, at);
    return (vec){at[0], at[1], at[2]};
}

static pathshm_status find_parts(tile *from, const tile_header *header, const char *data,
                                 size_t bytes) {
    const uint32_t counts[] = {header->vertices, header->polygons,        header->links,
                               header->details,  header->detail_vertices, header->detail_triangles,
                               header->boxes,    header->connections};
    const uint32_t sizes[] = {12, sizeof(tile_polygon),   12, sizeof(tile_detail), 12, 4,
                              16, sizeof(tile_connection)};
    memcpy(from->counts, counts, sizeof counts);
    memcpy(from->sizes, sizes, sizeof sizes);
    uint64_t narrow = sizeof *header;
    for (tile_part part = 0; part < TILE_PARTS; part++)
        narrow += (uint64_t)counts[part] * sizes[part];
    uint64_t wide = narrow + 4 * (uint64_t)header->links;
    if (bytes != narrow && bytes != wide)
        return FAIL(
            from->error, PATHSHM_BAD_FILE,
            "it has %zu bytes, but its counts call for %llu, or %llu with 64-bit references", bytes,
            (unsigned long long)narrow, (unsigned long long)wide);
    from->sizes[LINKS] = bytes == wide ? 16 : 12;
    data += sizeof *header;
    for (tile_part part = 0; part < TILE_PARTS; part++) {
        from->parts[part] = data;
        data += (size_t)counts[part] * from->sizes[part];
    }
    return PATHSHM_OK;
}

/* A polygon whose corners lie in one plane needs no triangles to tell its height. */
static bool is_flat(const tile *from, const tile_polygon *polygon) {
    vec at[MOST_CORNERS] = {{0, 0, 0}};
    unsigned widest = 1;
    for (unsigned i = 1; i < polygon->count; i++) {
        at[i] = vec_sub(position_item(from, VERTICES, polygon->vertices[i]),
                        position_item(from, VERTICES, polygon->vertices[0]));
        if (fabs(level_cross(at[i - 1], at[i])) > fabs(level_cross(at[widest - 1], at[widest])))
            widest = i;
    }
    vec b = at[widest - 1], c = at[widest];
    for (unsigned i = 1; i < polygon->count; i++)
        if (level_cross(at[i], c) * b.y + level_cross(b, at[i]) * c.y !=
            level_cross(b, c) * at[i].y)
            return false;
    return true;
}

/* Detour's polygons run the other way round from a soup's. */
static unsigned turned(unsigned corner, unsigned count) {
    return corner < count ? (count - corner) % count : corner;
}

/* Where Recast finds no ground for a vertex, it may leave it 65,535 voxels up. The mesh stores all
 * detail in steps of the furthest, so one such spike would blur every height. */
static vec without_spike(const tile *from, const tile_polygon *polygon, vec at) {
    vec first = position_item(from, VERTICES, polygon->vertices[0]);
    double size = from->mesh->agent_height;
    for (unsigned i = 1; i < polygon->count; i++)
        size = fmax(size, vec_distance(first, position_item(from, VERTICES, polygon->vertices[i])));
    return fabs(at.y - first.y) > STEEPEST_DETAIL * size ? (vec){at.x, first.y, at.z} : at;
}

static pathshm_status add_detail(tile *from, uint32_t number, const tile_polygon *polygon) {
    tile_detail detail;
    copy_item(from, DETAILS, number, &detail);
    if ((uint64_t)detail.first_vertex + detail.vertices > from->counts[DETAIL_VERTICES] ||
        (uint64_t)detail.first_triangle + detail.triangles > from->counts[DETAIL_TRIANGLES] ||
        detail.vertices > from->detail_vertices_left ||
        detail.triangles > from->detail_triangles_left)
        return FAIL(from->error, PATHSHM_BAD_FILE, "the detail of polygon %u runs past the data",
                    number);
    from->detail_vertices_left -= detail.vertices;
    from->detail_triangles_left -= detail.triangles;
    if (detail.vertices == 0 && is_flat(from, polygon))
        return PATHSHM_OK;
    for (unsigned i = 0; i < detail.vertices; i++) {
        vec at = position_item(from, DETAIL_VERTICES, detail.first_vertex + i);
        TRY(soup_add_detail_vertex(from->mesh, without_spike(from, polygon, at), from->error));
    }
    for (unsigned i = 0; i < detail.triangles; i++) {
        uint8_t given[4];
        copy_item(from, DETAIL_TRIANGLES, detail.first_triangle + i, given);
        detail_triangle triangle;
        for (unsigned k = 0; k < 3; k++) {
            if (given[k] >= polygon->count + detail.vertices)
                return FAIL(from->error, PATHSHM_BAD_FILE,
                            "the detail of polygon %u names a vertex that it lacks", number);
            triangle.vertices[k] = (uint8_t)turned(given[k], polygon->count);
        }
        if (!ARRAY_PUSH(from->mesh->detail_triangles, triangle))
            return FAIL_MEMORY(from->error);
    }
    return PATHSHM_OK;
}

static pathshm_status add_polygon(tile *from, uint32_t number) {
    tile_polygon polygon;
    copy_item(from, POLYGONS, number, &polygon);
    if (polygon.area_and_type >> TYPE_SHIFT)
        return PATHSHM_OK;
    unsigned count = polygon.count;
    if (count < 3 || count > MOST_CORNERS)
        return FAIL(from->error, PATHSHM_BAD_FILE, "polygon %u has %u vertices, and needs 3 to %d",
                    number, count, MOST_CORNERS);
    soup_corner corners[MOST_CORNERS];
    for (unsigned i = 0; i < count; i++) {
        uint16_t vertex = polygon.vertices[turned(i, count)],
                 beyond = polygon.neighbours[count - 1 - i];
        if (vertex >= from->counts[VERTICES])
            return FAIL(from->error, PATHSHM_BAD_FILE, "polygon %u names vertex %u of %u", number,
                        vertex, from->counts[VERTICES]);
        corners[i] = (soup_corner){from->first_vertex + vertex, beyond & BORDER_BIT ? EDGE_BORDER
                                                                : beyond            ? EDGE_FREE
                                                                                    : EDGE_WALL};
    }
    soup *mesh = from->mesh;
    TRY(soup_add_corners(mesh, corners, count, polygon.area_and_type & AREA_BITS, from->error));
    /* No filter of Detour's passes a polygon without flags. */
    mesh->polygons.items[mesh->polygons.count - 1].shut = polygon.flags == 0;
    return number < from->counts[DETAILS] ? add_detail(from, number, &polygon) : PATHSHM_OK;
}

static pathshm_status add_connection(const tile *from, uint32_t number) {
    tile_connection given;
    copy_item(from, CONNECTIONS, number, &given);
    if (given.polygon >= from->counts[POLYGONS])
        return FAIL(from->error, PATHSHM_BAD_FILE, "off-mesh connection %u names polygon %u of %u",
                    number, given.polygon, from->counts[POLYGONS]);
    tile_polygon polygon;
    copy_item(from, POLYGONS, given.polygon, &polygon);
    soup_link link = {{.radius = given.radius,
                       .flags = given.flags & BOTH_WAYS ? 0 : PATHSHM_POLYGON_ONE_WAY,
                       .area = polygon.area_and_type & AREA_BITS,
                       .user_id = given.user_id},
                      polygon.flags == 0};
    for (unsigned axis = 0; axis < 3; axis++) {
        link.given.from[axis] = given.ends[0][axis];
        link.given.to[axis] = given.ends[1][axis];
    }
    return soup_add_link(from->mesh, link, from->error);
}

static pathshm_status add_tile(const char *data, size_t bytes, soup *mesh, pathshm_error *error) {
    tile_header header;
    if (bytes < sizeof header || memcmp(data, TILE_MAGIC, 4) != 0)
        return FAIL(error, PATHSHM_BAD_FILE, "it does not start with Detour's header");
    memcpy(&header, data, sizeof header);
    if (header.version != TILE_VERSION)
        return FAIL(error, PATHSHM_BAD_FILE, "its version is %u, and only Detour's %d is read",
                    header.version, TILE_VERSION);
    if (!(header.climb >= 0 && header.climb <= MAX_COORDINATE && header.height <= MAX_COORDINATE))
        return FAIL(error, PATHSHM_BAD_FILE, "its agent has a height of %g and a climb of %g",
                    header.height, header.climb);
    tile from = {.first_vertex = (uint32_t)mesh->vertices.count,
                 .detail_vertices_left = header.detail_vertices,
                 .detail_triangles_left = header.detail_triangles,
                 .mesh = mesh,
                 .error = error};
    TRY(find_parts(&from, &header, data, bytes));
    mesh->climb = fmax(mesh->climb, header.climb);
    mesh->agent_height = fmax(mesh->agent_height, header.height);
    for (uint32_t i = 0; i < header.vertices; i++)
        TRY(soup_add_vertex(mesh, position_item(&from, VERTICES, i), error));
    for (uint32_t i = 0; i < header.polygons; i++)
        TRY(add_polygon(&from, i));
    for (uint32_t i = 0; i < header.connections; i++)
        TRY(add_connection(&from, i));
    return PATHSHM_OK;
}

pathshm_status read_tile(const source *in, size_t offset, size_t bytes, soup *mesh) {
    pathshm_error cause;
    pathshm_status status = add_tile(in->data + offset, bytes, mesh, &cause);
    if (status != PATHSHM_OK)
        describe_place(in, 0, "the tile at byte %zu: %s", offset, cause.message);
    return status == PATHSHM_BAD_ARGUMENT ? PATHSHM_BAD_FILE : status;
}
