import pathshm

with pathshm.build_grid("yard-python", ["S.#G.", "..#..", "....."], replace=True) as cache:
    path = cache.path((1, 0), (3, 0), shape="turns")
    print(path.status, f"{path.cost:g}", len(path))  # ok 6 4

    run = cache.view()  # one dungeon run's doors
    run.block((2, 2))
    print(run.reachable((1, 0), (3, 0)))  # unreachable

    cache.cover(pathshm.Rect(3, 1, 2, 2))  # a building, which every process sees
    print(cache.first_cut(path))  # 2
pathshm.destroy("yard-python")
