#include "saved/format.h"

#include "base/checksum.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they are");
_Static_assert(sizeof(saved_header) == 32 && sizeof(saved_entry) == 24 && sizeof(saved_map) == 32 &&
                   sizeof(saved_rules) == 16 && sizeof(saved_profile) == 324 &&
                   sizeof(saved_edit) == 24,
               "records have no padding");

const saved_type SAVED_TYPES[SAVED_SECTIONS] = {[SAVED_MAP] = {"MAP ", sizeof(saved_map)},
                                                [SAVED_RULES] = {"RULE", sizeof(saved_rules)},
                                                [SAVED_FRAME] = {"FRAM", sizeof(saved_frame)},
                                                [SAVED_CELLS] = {"CELL", sizeof(uint32_t)},
                                                [SAVED_COSTS] = {"COST", 1},
                                                [SAVED_DOORS] = {"DOOR", sizeof(uint32_t)},
                                                [SAVED_ARCS] = {"ARCS", sizeof(saved_arc)},
                                                [SAVED_FENCES] = {"FENC", sizeof(saved_fence)},
                                                [SAVED_POSITIONS] = {"XYZ ", 3 * sizeof(double)},
                                                [SAVED_NAMES] = {"NAME", 1},
                                                [SAVED_MESH] = {"MESH", 1},
                                                [SAVED_PROFILES] = {"PROF", sizeof(saved_profile)},
                                                [SAVED_SETTINGS] = {"SETS", sizeof(saved_settings)},
                                                [SAVED_REGIONS] = {"TREE", sizeof(saved_region)},
                                                [SAVED_OWN_NODES] = {"OWN ", sizeof(uint32_t)},
                                                [SAVED_VIEWS] = {"VIEW", sizeof(saved_view)},
                                                [SAVED_EDITS] = {"EDIT", sizeof(saved_edit)}};

uint64_t saved_checksum(const void *data, size_t bytes) {
    return checksum(0, data, bytes);
}
