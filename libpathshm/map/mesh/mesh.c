#include "map/mesh/mesh.h"

const uint8_t MESH_ITEM_BYTES[MESH_PARTS] = {
    [MESH_FACES] = sizeof(mesh_face),
    [MESH_AREAS] = sizeof(uint8_t),
    [MESH_LINKS] = sizeof(mesh_link),
    [MESH_CORNERS] = sizeof(uint32_t),
    [MESH_VERTICES] = sizeof(mesh_vertex),
    [MESH_SIDES] = sizeof(uint32_t),
    [MESH_PORTALS] = sizeof(mesh_portal),
    [MESH_POINTS] = sizeof(mesh_point),
    [MESH_DETAIL_VERTICES] = sizeof(detail_vertex),
    [MESH_DETAIL_TRIANGLES] = sizeof(detail_triangle),
};

uint64_t mesh_lay_out(navmesh *mesh) {
    uint64_t bytes = round_up(sizeof *mesh, 16);
    for (mesh_part part = 0; part < MESH_PARTS; part++) {
        mesh->offsets[part] = bytes;
        bytes += round_up((uint64_t)mesh->counts[part] * MESH_ITEM_BYTES[part], 16);
    }
    return bytes;
}
