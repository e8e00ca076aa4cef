"""Prints the cost and length of a path in the cache that client.c built."""
import sys

import pathshm

with pathshm.attach(sys.argv[1]) as cache:
    path = cache.path((0, 0), (2, 0), max_cost=9)
    print(f"{path.cost:g}", len(path))

with pathshm.build_grid(sys.argv[1] + "-rows", ["S.G"]) as cache:
    pathshm.destroy(cache.name)
    assert cache.distance((0, 0), (2, 0)).value == 2
