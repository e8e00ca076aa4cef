"""The Python side of run."""
import math
import sys
import time

import pathshm

name, seconds, *profile = sys.argv[1:]
cache, buffer = pathshm.attach(name), pathshm.Buffer()
options: pathshm.Options = {"profile": profile[0]} if profile else {}
width = cache.info().width
pairs = [[(int(node) % width, int(node) // width) for node in line.split()] for line in sys.stdin]
best, nodes, end = math.inf, 0, time.perf_counter() + float(seconds)
while (began := time.perf_counter()) < end:
    nodes = 0
    for start, goal in pairs:
        cache.path_into(buffer, start, goal, **options)
        nodes += len(buffer)
    best = min(best, time.perf_counter() - began)
print(best, nodes, -1)
