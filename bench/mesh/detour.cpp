#include "detour.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iterator>
#include <memory>
#include <queue>
#include <unordered_map>
#include <vector>

namespace {

constexpr int MOST_NODES = 65535, LONGEST_PATH = 16384, SAMPLES = 17;
constexpr float REACH[3] = {2, 4, 2};

using position = std::array<float, 3>;

struct spot {
    dtPolyRef polygon = 0;
    position at{};
};

/* One way through a portal. */
struct passage {
    dtPolyRef into;
    position ends[2];

    position sample(int number) const {
        position at;
        dtVlerp(at.data(), ends[0].data(), ends[1].data(), float(number) / (SAMPLES - 1));
        return at;
    }
};

double apart(const position &a, const position &b) {
    return dtVdist(a.data(), b.data());
}

} // namespace

struct detour {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> corridor = std::vector<dtPolyRef>(LONGEST_PATH);
    std::vector<float> corners = std::vector<float>(3 * LONGEST_PATH);
    std::vector<passage> passages;
    std::unordered_map<dtPolyRef, std::pair<size_t, size_t>> exits; /* ranges of those */

    spot snap(const double at[3]) {
        const float centre[3] = {float(at[0]), float(at[1]), float(at[2])};
        spot found;
        query.findNearestPoly(centre, REACH, &filter, &found.polygon, found.at.data());
        return found;
    }

    double taut_length(const spot &start, const spot &goal, int polygons) {
        int count = 0;
        query.findStraightPath(start.at.data(), goal.at.data(), corridor.data(), polygons,
                               corners.data(), nullptr, nullptr, &count, LONGEST_PATH);
        double length = 0;
        for (int i = 1; i < count; i++)
            length += dtVdist(&corners[3 * i - 3], &corners[3 * i]);
        return length;
    }

    passage passage_of(dtPolyRef from, const dtMeshTile *tile, const dtPoly *polygon,
                       const dtLink &link) const {
        const dtMeshTile *next_tile;
        const dtPoly *next;
        mesh.getTileAndPolyByRefUnsafe(link.ref, &next_tile, &next);
        passage way{link.ref, {}};
        if (next->getType() == DT_POLYTYPE_OFFMESH_CONNECTION) {
            mesh.getOffMeshConnectionPolyEndPoints(from, link.ref, way.ends[0].data(),
                                                   way.ends[1].data());
            way.ends[1] = way.ends[0];
            return way;
        }
        bool jumps = polygon->getType() == DT_POLYTYPE_OFFMESH_CONNECTION;
        const float *a = &tile->verts[3 * polygon->verts[link.edge]];
        const float *b =
            jumps ? a : &tile->verts[3 * polygon->verts[(link.edge + 1) % polygon->vertCount]];
        bool partly = !jumps && link.side != 0xff;
        dtVlerp(way.ends[0].data(), a, b, partly ? float(link.bmin) / 255 : 0);
        dtVlerp(way.ends[1].data(), a, b, partly ? float(link.bmax) / 255 : 1);
        return way;
    }

    std::pair<size_t, size_t> exits_of(dtPolyRef from) {
        auto [known, is_new] = exits.try_emplace(from, passages.size(), 0);
        if (is_new) {
            const dtMeshTile *tile;
            const dtPoly *polygon;
            mesh.getTileAndPolyByRefUnsafe(from, &tile, &polygon);
            for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next)
                passages.push_back(passage_of(from, tile, polygon, tile->links[i]));
            known->second.second = passages.size();
        }
        return known->second;
    }

    /* A* over the samples. Returns how many polygons it put in the corridor. */
    int search_samples(const spot &start, const spot &goal) {
        constexpr size_t NONE = SIZE_MAX;
        std::vector<std::pair<double, size_t>> labels; /* cost and parent, by passage and sample */
        std::vector<bool> settled;
        using waiting = std::pair<double, size_t>;
        std::priority_queue<waiting, std::vector<waiting>, std::greater<>> open;
        auto expand = [&](dtPolyRef polygon, const position &at, double cost, size_t parent) {
            auto [first, end] = exits_of(polygon);
            labels.resize(passages.size() * SAMPLES, {INFINITY, NONE});
            settled.resize(labels.size());
            for (size_t node = first * SAMPLES; node < end * SAMPLES; node++) {
                position next = passages[node / SAMPLES].sample(int(node % SAMPLES));
                double total = cost + apart(at, next) + 1e-4;
                if (total < labels[node].first && !settled[node]) {
                    labels[node] = {total, parent};
                    open.emplace(total + apart(next, goal.at), node);
                }
            }
        };
        size_t node = NONE;
        if (start.polygon != goal.polygon)
            expand(start.polygon, start.at, 0, NONE);
        while (start.polygon != goal.polygon) {
            if (open.empty())
                return 0;
            node = open.top().second;
            open.pop();
            passage way = passages[node / SAMPLES];
            if (way.into == goal.polygon)
                break;
            if (!settled[node]) {
                settled[node] = true;
                expand(way.into, way.sample(int(node % SAMPLES)), labels[node].first, node);
            }
        }
        int count = 0;
        for (; node != NONE && count < LONGEST_PATH - 1; node = labels[node].second)
            corridor[count++] = passages[node / SAMPLES].into;
        corridor[count++] = start.polygon;
        std::reverse(corridor.begin(), corridor.begin() + count);
        return count;
    }
};

detour *detour_load(const char *file) {
    std::ifstream in(file, std::ios::binary);
    std::vector<char> data{std::istreambuf_iterator<char>(in), {}};
    size_t at = data.size() >= 4 && std::memcmp(data.data(), "TESM", 4) == 0 ? 4 : 0;
    auto take = [&](void *into, size_t bytes) {
        return bytes <= data.size() - at && (std::memcpy(into, &data[at], bytes), at += bytes);
    };
    auto peer = std::make_unique<detour>();
    int head[2];
    dtNavMeshParams parameters;
    if (!take(head, sizeof head) || head[0] != 1 || !take(&parameters, sizeof parameters) ||
        dtStatusFailed(peer->mesh.init(&parameters)))
        return nullptr;
    for (int i = 0; i < head[1]; i++) {
        unsigned label[2];
        if (!take(label, sizeof label) || label[1] > data.size())
            return nullptr;
        auto *tile = static_cast<unsigned char *>(dtAlloc(label[1], DT_ALLOC_PERM));
        if (!take(tile, label[1]) || dtStatusFailed(peer->mesh.addTile(
                                         tile, int(label[1]), DT_TILE_FREE_DATA, 0, nullptr))) {
            dtFree(tile);
            return nullptr;
        }
    }
    return dtStatusFailed(peer->query.init(&peer->mesh, MOST_NODES)) ? nullptr : peer.release();
}

void detour_free(detour *peer) {
    delete peer;
}

double detour_length(detour *peer, const double from[3], const double to[3]) {
    spot start = peer->snap(from), goal = peer->snap(to);
    int count = 0;
    peer->query.findPath(start.polygon, goal.polygon, start.at.data(), goal.at.data(),
                         &peer->filter, peer->corridor.data(), &count, LONGEST_PATH);
    return count && peer->corridor[count - 1] == goal.polygon
               ? peer->taut_length(start, goal, count)
               : -1;
}

double detour_best_length(detour *peer, const double from[3], const double to[3]) {
    spot start = peer->snap(from), goal = peer->snap(to);
    int count = start.polygon && goal.polygon ? peer->search_samples(start, goal) : 0;
    return count ? peer->taut_length(start, goal, count) : -1;
}

bool detour_snap(detour *peer, double at[3]) {
    spot found = peer->snap(at);
    std::copy(found.at.begin(), found.at.end(), at);
    return found.polygon != 0;
}

double detour_ray(detour *peer, const double from[3], const double to[3]) {
    spot start = peer->snap(from);
    const float end[3] = {float(to[0]), float(to[1]), float(to[2])};
    float share = 0, normal[3];
    int count;
    peer->query.raycast(start.polygon, start.at.data(), end, &peer->filter, &share, normal,
                        peer->corridor.data(), &count, LONGEST_PATH);
    return std::min(share, 1.0f);
}
