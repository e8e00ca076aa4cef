#include "formats/mesh/fill.h"

/* A baker that sets no flags leaves all 0. That can't mean that nothing is walkable. */
static void open_if_all_are_shut(soup *mesh) {
    for (size_t i = 0; i < mesh->polygons.count; i++)
        if (!mesh->polygons.items[i].shut)
            return;
    for (size_t i = 0; i < mesh->polygons.count; i++)
        mesh->polygons.items[i].shut = false;
    for (size_t i = 0; i < mesh->links.count; i++)
        mesh->links.items[i].shut = false;
}

pathshm_status read_soup(const source *in, soup_filler *fill, pathshm_map **map) {
    soup mesh = {0};
    pathshm_status status = fill(in, &mesh);
    if (status == PATHSHM_OK) {
        open_if_all_are_shut(&mesh);
        status = soup_placed(in, 0, soup_to_map(&mesh, map, in->error));
    }
    soup_free(&mesh);
    return status;
}
