// Prints the cost and length of a path in the cache that client.c built.
#include <pathshm.h>

#include <array>
#include <iostream>
#include <memory>

int main(int count, char **arguments) {
    pathshm *attached = nullptr;
    if (count != 2 || pathshm_attach(arguments[1], PATHSHM_READ, &attached, nullptr) != PATHSHM_OK)
        return 1;
    std::unique_ptr<pathshm, decltype(&pathshm_detach)> cache(attached, pathshm_detach);
    std::array<pathshm_node, 9> path{};
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_result result;
    if (pathshm_path(cache.get(), 0, 2, &options, path.data(), path.size(), &result) != PATHSHM_OK)
        return 1;
    std::cout << result.cost << ' ' << result.length << '\n';
}
