// Boost Graph's A*, set up as its manual advises for speed: a compressed graph, and property maps
// that are allocated once.
extern "C" {
#include "../common/finder.h"
}

#include <algorithm>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <vector>

namespace {

// Whole multiples of 2^-20 add exactly, so rounding never reopens a closed vertex.
const double diagonal = std::round(M_SQRT2 * (1 << 20)) / (1 << 20);

struct Arc {
    double weight;
};

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
                                                 boost::no_property, uint32_t, uint32_t>;

struct Search {
    const grid *map;
    Graph graph;
    std::vector<uint32_t> vertex_of;
    std::vector<int> x, y;
    std::vector<uint32_t> parents;
    std::vector<double> costs, estimates;
    std::vector<boost::default_color_type> colours;
    std::vector<pathshm_node> path;
};

// An exception is Boost's only way to end a search.
struct Arrived {};

struct StopAtGoal : boost::default_astar_visitor {
    uint32_t goal;

    void examine_vertex(uint32_t vertex, const Graph &) const {
        if (vertex == goal)
            throw Arrived{};
    }
};

answer trace(Search &search, uint32_t start, uint32_t goal) {
    search.path.clear();
    for (uint32_t vertex = goal;; vertex = search.parents[vertex]) {
        search.path.push_back(grid_node(search.map, search.x[vertex], search.y[vertex]));
        if (vertex == start)
            break;
    }
    std::reverse(search.path.begin(), search.path.end());
    return {search.costs[goal], search.path.data(), search.path.size(), PATHSHM_SOURCE_NONE};
}

answer find(void *state, pathshm_node from, pathshm_node to) {
    Search &search = *static_cast<Search *>(state);
    uint32_t start = search.vertex_of[from], goal = search.vertex_of[to];
    auto octile = [&](uint32_t vertex) {
        int across = std::abs(search.x[vertex] - search.x[goal]);
        int down = std::abs(search.y[vertex] - search.y[goal]);
        return std::max(across, down) + (diagonal - 1) * std::min(across, down);
    };
    try {
        if (start != PATHSHM_NO_NODE && goal != PATHSHM_NO_NODE)
            boost::astar_search(search.graph, start, octile,
                                boost::weight_map(get(&Arc::weight, search.graph))
                                    .predecessor_map(search.parents.data())
                                    .distance_map(search.costs.data())
                                    .rank_map(search.estimates.data())
                                    .color_map(search.colours.data())
                                    .visitor(StopAtGoal{{}, goal}));
    } catch (const Arrived &) {
        return trace(search, start, goal);
    }
    return {NO_PATH, nullptr, 0, PATHSHM_SOURCE_NONE};
}

void number_vertices(Search &search) {
    const grid *map = search.map;
    search.vertex_of.assign(grid_size(map), PATHSHM_NO_NODE);
    for (pathshm_node node = 0; node < grid_size(map); node++)
        if (map->cells[node] == CELL_OPEN) {
            search.vertex_of[node] = search.x.size();
            search.x.push_back(grid_x(map, node));
            search.y.push_back(grid_y(map, node));
        }
}

Graph join_vertices(const Search &search) {
    std::vector<std::pair<uint32_t, uint32_t>> ends;
    std::vector<Arc> arcs;
    for (uint32_t vertex = 0; vertex < search.x.size(); vertex++) {
        int x = search.x[vertex], y = search.y[vertex];
        for (int d = 0; d < DIRECTIONS; d++)
            if (search.map->moves[grid_node(search.map, x, y)] >> d & 1) {
                pathshm_node next = grid_node(search.map, x + direction_x[d], y + direction_y[d]);
                ends.emplace_back(vertex, search.vertex_of[next]);
                arcs.push_back({d < FIRST_DIAGONAL ? 1 : diagonal});
            }
    }
    return Graph(boost::edges_are_sorted, ends.begin(), ends.end(), arcs.begin(), search.x.size());
}

void destroy(void *state) {
    delete static_cast<Search *>(state);
}

} // namespace

finder boost_astar(const grid *map) {
    auto *search = new Search{};
    search->map = map;
    number_vertices(*search);
    search->graph = join_vertices(*search);
    size_t vertices = search->x.size();
    search->parents.resize(vertices);
    search->costs.resize(vertices);
    search->estimates.resize(vertices);
    search->colours.resize(vertices);
    return {"Boost A*", find, destroy, search, false, nullptr};
}
