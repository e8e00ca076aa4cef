/* A generated town, baked by Recast. Its columns go straight into the heightfield. */
#include "detour.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <cmath>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr float LOT = 16, CELL = 0.5f, CELL_HEIGHT = 0.2f, DECK = 4.5f;
constexpr int TILE_CELLS = 64, BORDER = 4, HEIGHT = 10, CLIMB = 4, RADIUS = 1; /* in cells */
constexpr unsigned char POND_AREA = 1, LINK_AREA = 5;

enum class use {
    lawn,
    house,
    courtyard,
    pond,
    deck
};

struct lot {
    use kind;
    float half_x, half_z, sine, cosine;
};

struct town {
    town_plan plan;
    std::vector<lot> lots;

    explicit town(town_plan given) : plan(given) {
        std::mt19937 dice(plan.seed);
        auto share = [&] { return float(dice() % 1000) / 1000; };
        for (unsigned i = 0; i < plan.lots * plan.lots; i++) {
            float pick = share(), turn = share() * 1.57f;
            use kind = pick < 0.62f   ? use::house
                       : pick < 0.68f ? use::courtyard
                       : pick < 0.75f ? use::pond
                       : pick < 0.83f ? use::deck
                                      : use::lawn;
            float half_x = 3 + 4 * share(), half_z = 3 + 4 * share();
            lots.push_back({kind, half_x, half_z, std::sin(turn), std::cos(turn)});
        }
    }

    static float ground(float x, float z) {
        return 12 + 6 * std::sin(x / 41) * std::cos(z / 53) + 1.2f * std::sin(x / 7 + z / 9);
    }

    /* `x` and `z` are within the town. */
    void add_column(rcContext &context, rcHeightfield &field, int column, int row, float x,
                    float z) const {
        auto add = [&](float height, unsigned char area) {
            auto top = static_cast<unsigned short>(height / CELL_HEIGHT);
            rcAddSpan(&context, field, column, row, top - 1, top, area, CLIMB);
        };
        const lot &here = lots[unsigned(z / LOT) * plan.lots + unsigned(x / LOT)];
        float dx = std::fmod(x, LOT) - LOT / 2, dz = std::fmod(z, LOT) - LOT / 2;
        bool within = std::fabs(dx * here.cosine + dz * here.sine) < here.half_x &&
                      std::fabs(dz * here.cosine - dx * here.sine) < here.half_z;
        float out = std::fmax(std::fabs(dx), std::fabs(dz));
        if ((here.kind == use::house && within) ||
            (here.kind == use::courtyard && out > 5 && out < 6))
            return;
        add(ground(x, z), here.kind == use::pond && within ? POND_AREA : RC_WALKABLE_AREA);
        if (here.kind == use::deck && std::fabs(dx) < 7 && std::fabs(dz) < (dx < 1 ? 2 : 5))
            add(ground(x, z) + std::fmin(DECK, (dx + 7) * 0.6f), RC_WALKABLE_AREA);
    }

    /* The ends of every link, and for each whether it goes both ways. */
    void list_links(std::vector<float> &ends, std::vector<unsigned char> &both_ways) const {
        for (unsigned i = 0; plan.links && i < lots.size(); i++) {
            bool jump = lots[i].kind == use::deck, ladder = lots[i].kind == use::courtyard && i % 2;
            if (!jump && !ladder)
                continue;
            float x = (float(i % plan.lots) + 0.5f) * LOT + 3,
                  z = (float(i / plan.lots) + 0.5f) * LOT;
            for (float step : {3.5f, 7.25f})
                ends.insert(ends.end(),
                            {x + plan.offset, ground(x, z + step) + (jump && step < 5 ? DECK : 0),
                             z + step + plan.offset});
            both_ways.push_back(ladder);
        }
    }
};

template <class made>
std::unique_ptr<made, void (*)(made *)> owned(made *one, void (*release)(made *)) {
    return {one, release};
}

/* Detour's bytes for one tile; none if nothing in it is walkable. */
std::string bake_tile(const town &place, int tile_x, int tile_z, dtNavMeshCreateParams made) {
    rcContext context(false);
    const int side = TILE_CELLS + 2 * BORDER;
    float left = float(tile_x * TILE_CELLS - BORDER) * CELL,
          top = float(tile_z * TILE_CELLS - BORDER) * CELL;
    float low[3] = {left + place.plan.offset, 0, top + place.plan.offset};
    float high[3] = {low[0] + side * CELL, 40, low[2] + side * CELL};
    auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
    rcCreateHeightfield(&context, *field, side, side, low, high, CELL, CELL_HEIGHT);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            float x = left + (float(column) + 0.5f) * CELL, z = top + (float(row) + 0.5f) * CELL;
            if (std::fmin(x, z) > 0 && std::fmax(x, z) < float(place.plan.lots) * LOT)
                place.add_column(context, *field, column, row, x, z);
        }
    rcFilterWalkableLowHeightSpans(&context, HEIGHT, *field);
    auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!rcBuildCompactHeightfield(&context, HEIGHT, CLIMB, *field, *compact) ||
        !rcErodeWalkableArea(&context, RADIUS, *compact) ||
        !rcBuildDistanceField(&context, *compact) ||
        !rcBuildRegions(&context, *compact, BORDER, 8, 400) ||
        !rcBuildContours(&context, *compact, 1.3f, 24, *contours) ||
        !rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) ||
        !rcBuildPolyMeshDetail(&context, *polygons, *compact, 6 * CELL, CELL_HEIGHT, *detail))
        return "";
    for (int i = 0; i < polygons->npolys; i++) {
        polygons->flags[i] = 1;
        polygons->areas[i] = polygons->areas[i] == POND_AREA ? POND_AREA : 0;
    }
    made.verts = polygons->verts;
    made.vertCount = polygons->nverts;
    made.polys = polygons->polys;
    made.polyAreas = polygons->areas;
    made.polyFlags = polygons->flags;
    made.polyCount = polygons->npolys;
    made.nvp = polygons->nvp;
    made.detailMeshes = detail->meshes;
    made.detailVerts = detail->verts;
    made.detailVertsCount = detail->nverts;
    made.detailTris = detail->tris;
    made.detailTriCount = detail->ntris;
    made.tileX = tile_x;
    made.tileY = tile_z;
    rcVcopy(made.bmin, polygons->bmin);
    rcVcopy(made.bmax, polygons->bmax);
    unsigned char *data;
    int bytes;
    if (!dtCreateNavMeshData(&made, &data, &bytes))
        return "";
    std::string tile(reinterpret_cast<char *>(data), size_t(bytes));
    dtFree(data);
    return tile;
}

template <class plain> void append(std::string &bytes, const plain &value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
}

} // namespace

bool bake_town(town_plan plan, const char *file) {
    town place(plan);
    std::vector<float> ends;
    std::vector<unsigned char> both_ways;
    place.list_links(ends, both_ways);
    std::vector<float> radii(both_ways.size(), 0.6f);
    std::vector<unsigned short> flags(both_ways.size(), 1);
    std::vector<unsigned char> areas(both_ways.size(), LINK_AREA);
    dtNavMeshCreateParams common{};
    common.offMeshConVerts = ends.data();
    common.offMeshConRad = radii.data();
    common.offMeshConFlags = flags.data();
    common.offMeshConAreas = areas.data();
    common.offMeshConDir = both_ways.data();
    common.offMeshConCount = int(both_ways.size());
    common.walkableHeight = HEIGHT * CELL_HEIGHT;
    common.walkableRadius = RADIUS * CELL;
    common.walkableClimb = CLIMB * CELL_HEIGHT;
    common.cs = CELL;
    common.ch = CELL_HEIGHT;
    common.buildBvTree = true;
    const float width = TILE_CELLS * CELL;
    int across = int(std::ceil(float(plan.lots) * LOT / width)), count = 0;
    std::string tiles, head = "TESM";
    for (int i = 0; i < across * across; i++) {
        std::string tile = bake_tile(place, i % across, i / across, common);
        if (tile.empty())
            continue;
        /* Any reference but 0 does for a loader that lets Detour choose. */
        append(tiles, ++count);
        append(tiles, int(tile.size()));
        tiles += tile;
    }
    append(head, 1);
    append(head, count);
    append(head,
           dtNavMeshParams{{plan.offset, 0, plan.offset}, width, width, across * across, 256});
    std::ofstream out(file, std::ios::binary);
    return count && (out << head << tiles).flush();
}
