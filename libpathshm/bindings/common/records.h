/* The words for the library's enums, and the fields of the structs that it fills. */
#ifndef PATHSHM_BINDINGS_RECORDS_H
#define PATHSHM_BINDINGS_RECORDS_H

#include "field.h"

#include <pathshm_live.h>
#include <pathshm_mesh.h>

/* Each is in the order of its enum. "" stands where that has no value. */
static const char *const mode_words[] = {"exact", "bstar", NULL};
static const char *const shape_words[] = {"every_node", "turns", "any_angle", "crossings", NULL};
static const char *const corner_words[] = {"strict", "cut", "squeeze", NULL};
static const char *const hex_words[] = {"", "odd-r", "even-r", "odd-q", "even-q", NULL};
static const char *const action_words[] = {"",      "block",   "unblock", "set_cost",
                                           "cover", "uncover", NULL};
static const char *const arc_action_words[] = {"", "close", "restore", "weigh", "open", NULL};
static const char *const selection_words[] = {"", "under", "box", "circle", "link", NULL};
static const char *const change_words[] = {"", "node", "arc", "steps", "view", "no_view", NULL};
static const char *const relay_words[] = {"none",        "connecting", "publishing", "following",
                                          "catching_up", "refused",    NULL};
/* By bit of pathshm_options.flags. */
static const char *const flag_words[] = {
    "partial",          "leave_blocked_start", "toward_source",   "repeatable", "need_sight",
    "see_blocked_goal", "leave_blocked_area",  "range_from_edge", NULL};

// clang-format off
#define OF pathshm_info
static const field info_fields[] = {
    FIELD_BIT("grid", OF, flags, PATHSHM_MAP_GRID),
    FIELD_BIT("mesh", OF, flags, PATHSHM_MAP_MESH),
    FIELD_BIT("directed", OF, flags, PATHSHM_MAP_DIRECTED),
    FIELD_BIT("has_positions", OF, flags, PATHSHM_MAP_POSITIONS),
    FIELD_BIT("has_heights", OF, flags, PATHSHM_MAP_HEIGHTS),
    FIELD_BIT("has_names", OF, flags, PATHSHM_MAP_NAMES),
    FIELD(COUNT, OF, width), FIELD(COUNT, OF, height), FIELD(COUNT, OF, moves),
    FIELD(COUNT, OF, nodes), FIELD(COUNT, OF, arcs), FIELD(COUNT, OF, regions),
    FIELD(COUNT, OF, islands), FIELD(COUNT, OF, open_nodes), FIELD(COUNT, OF, bytes),
    FIELD(COUNT, OF, profiles), FIELD(ID, OF, generation), FIELD(HASH, OF, map_hash),
    FIELD(REAL, OF, diagonal), FIELD_OF_WORDS(OF, corners, corner_words),
    FIELD_OF_WORDS(OF, hex, hex_words), {0}};
#undef OF

#define OF pathshm_stats
static const field stats_fields[] = {
    FIELD(COUNT, OF, version), FIELD(COUNT, OF, repaired_version), FIELD(COUNT, OF, pending_edits),
    FIELD(COUNT, OF, entries_searched), FIELD(COUNT, OF, regions_refilled),
    FIELD(COUNT, OF, queue_laps), FIELD(COUNT, OF, stale_regions), FIELD(COUNT, OF, queue_size),
    FIELD(FLAG, OF, repairer_alive), FIELD(FLAG, OF, gone), FIELD(TEXT, OF, kernel),
    FIELD(HASH, OF, state_hash), FIELD(COUNT, OF, regions_without_room),
    FIELD(COUNT, OF, named_views), FIELD(COUNT, OF, view_layers),
    FIELD(COUNT, OF, view_layers_without_room), FIELD(COUNT, OF, view_bytes),
    FIELD(COUNT, OF, view_bytes_cap), {0}};
#undef OF

#define OF pathshm_node_state
static const field node_fields[] = {
    FIELD(FLAG, OF, open), FIELD(FLAG, OF, wall), FIELD(FLAG, OF, blocked), FIELD(FLAG, OF, stale),
    FIELD(COUNT, OF, cost), FIELD(COUNT, OF, built_cost), FIELD(COUNT, OF, covers),
    FIELD(COUNT, OF, region), FIELD(REAL, OF, x), FIELD(REAL, OF, y), FIELD(REAL, OF, z), {0}};
#undef OF

#define OF pathshm_frame
static const field frame_fields[] = {
    FIELD(SIGNED, OF, origin_x), FIELD(SIGNED, OF, origin_y), FIELD(REAL, OF, tile_width),
    FIELD(REAL, OF, tile_height), {0}};
#undef OF

/* Without its costs. */
static const field profile_fields[] = {
    FIELD(LABEL, pathshm_profile, name), FIELD(COUNT, pathshm_profile, unit_size),
    FIELD_BIT("by_area", pathshm_profile, flags, PATHSHM_PROFILE_BY_AREA), {0}};

#define OF pathshm_state
static const field state_fields[] = {
    FIELD(ID, OF, generation), FIELD(COUNT, OF, version), FIELD(HASH, OF, hash), {0}};
#undef OF

/* Without its nodes. */
#define OF pathshm_change
static const field change_fields[] = {
    FIELD(COUNT, OF, version), FIELD_OF_WORDS(OF, kind, change_words), FIELD(FLAG, OF, blocked),
    FIELD(FLAG, OF, sets_block), FIELD(COUNT, OF, cost), FIELD(COUNT, OF, covers),
    FIELD(COUNT, OF, fences), FIELD(REAL, OF, weight), FIELD(LABEL, OF, named_view), {0}};
#undef OF

typedef struct relay_record {
    pathshm_relay_report report;
    char source[PATHSHM_SOURCE_MAX];
} relay_record;

#define OF pathshm_relay_report
static const field relay_fields[] = {
    FIELD_OF_WORDS(OF, state, relay_words), FIELD(COUNT, OF, reported_us), FIELD(COUNT, OF, lag_us),
    FIELD(COUNT, OF, version), FIELD(COUNT, OF, snapshots), FIELD(COUNT, OF, errors),
    FIELD(LABEL, relay_record, source), {0}};
#undef OF

#define OF pathshm_mesh_info
static const field mesh_fields[] = {
    FIELD(COUNT, OF, polygons), FIELD(COUNT, OF, links), FIELD(COUNT, OF, loose_links),
    FIELD(COUNT, OF, portals), FIELD(POINT, OF, low), FIELD(POINT, OF, high),
    FIELD(POINT, OF, reach), {0}};
#undef OF

/* Without its vertices. */
#define OF pathshm_polygon
static const field polygon_fields[] = {
    FIELD_BIT("link", OF, flags, PATHSHM_POLYGON_LINK),
    FIELD_BIT("one_way", OF, flags, PATHSHM_POLYGON_ONE_WAY),
    FIELD_BIT("loose", OF, flags, PATHSHM_POLYGON_LOOSE),
    FIELD(COUNT, OF, area), FIELD(COUNT, OF, user_id), {0}};
#undef OF

/* Without its node. */
static const field hit_fields[] = {
    FIELD_AS("at", POINT, pathshm_hit, place.at, 0, NULL), FIELD(REAL, pathshm_hit, fraction),
    FIELD(POINT, pathshm_hit, normal), {0}};

// clang-format on

/* What a handle tells of its cache without further arguments. */
typedef union any_record {
    pathshm_info info;
    pathshm_stats stats;
    pathshm_frame frame;
    pathshm_state state;
    pathshm_mesh_info mesh;
    relay_record relay;
} any_record;

static inline pathshm_status record_fetch(pathshm *cache, const char *name, any_record *record,
                                          const field **fields) {
    static const char *const names[] = {"info",      "stats", "frame", "state",
                                        "mesh_info", "relay", NULL};
    switch (word_index(names, name)) {
    case 0:
        *fields = info_fields;
        return pathshm_get_info(cache, &record->info);
    case 1:
        *fields = stats_fields;
        return pathshm_get_stats(cache, &record->stats);
    case 2:
        *fields = frame_fields;
        return pathshm_get_frame(cache, &record->frame);
    case 3:
        *fields = state_fields;
        return pathshm_get_state(cache, &record->state);
    case 4:
        *fields = mesh_fields;
        return pathshm_mesh_get_info(cache, &record->mesh);
    default:
        *fields = relay_fields;
        return pathshm_get_relay_report(cache, &record->relay.report, record->relay.source);
    }
}

static inline bool change_has_node(const pathshm_change *change) {
    return change->kind <= PATHSHM_CHANGE_STEPS;
}

#endif
