import math

import pathshm
from pathshm import Answer, Status
from support import Case


class Queries(Case):
    def test_path_and_its_shapes(self):
        cache, ends = self.grid("S#./..G"), ((0, 0), (2, 1))
        path = cache.path(*ends)
        self.assertEqual(list(path), [(0, 0), (0, 1), (1, 1), (2, 1)])
        self.assertEqual((path.status, path.cost, len(path), path[-1]), ("ok", 3, 4, (2, 1)))
        for shape in "turns", "any_angle":
            self.assertEqual(cache.path(*ends, shape=shape).nodes, ((0, 0), (0, 1), (2, 1)))
        self.assertEqual(cache.distance([0, 0], "2,1"), Answer(Status.OK, 3))
        self.assertEqual(cache.next_step(*ends).value, (0, 1))
        self.assertIs(cache.line_of_sight(*ends), False)
        self.assertIs(cache.line_of_sight((0, 1), (2, 1)), True)

    def test_outcomes_are_values(self):
        cache, ends = self.grid("..#."), ((0, 0), (3, 0))
        path = cache.path(*ends)
        self.assertEqual((bool(path), path.status, path.cost), (False, "unreachable", math.inf))
        self.assertEqual(cache.distance((0, 0), (2, 0)), Answer(Status.GOAL_BLOCKED, None))
        self.assertEqual(cache.next_step((2, 0), (0, 0)), Answer(Status.START_BLOCKED, None))
        self.assertTrue(cache.distance((0, 0), (0, 0)))
        self.assertTrue(cache.reachable((0, 0), (1, 0)))
        self.assertFalse(cache.reachable(*ends, partial=True))
        path = cache.path(*ends, partial=True)
        self.assertEqual((path.status, path.nodes), (Status.PARTIAL, ((0, 0), (1, 0))))

    def test_options_reach_the_library(self):
        cache, ends = self.grid("S.#G./..#../....."), ((0, 0), (3, 0))
        self.assertIs(cache.reachable(*ends, max_cost=4), Status.OVER_LIMIT)
        self.assertIs(cache.reachable(*ends, max_cost=None), Status.OK)
        self.assertIs(cache.reachable(*ends, avoid=iter([(2, 2)])), Status.UNREACHABLE)
        self.assertIs(cache.reachable(*ends, mode="bstar", budget=1), Status.OVER_BUDGET)
        self.assertEqual(cache.path(*ends, range=2)[-1], (1, 0))
        memory = pathshm.Memory(4)
        first, second = (cache.path(*ends, mode="bstar", memory=memory) for _ in range(2))
        self.assertEqual(first.source, "bstar")
        self.assertLessEqual(second.cost, first.cost)
        cache.block((0, 0))
        self.assertIs(cache.reachable(*ends), Status.START_BLOCKED)
        self.assertIs(cache.reachable(*ends, leave_blocked_start=True), Status.OK)

    def test_many_targets(self):
        cache, targets = self.grid("....#."), [(5, 0), (3, 0), (0, 0)]
        path = cache.nearest((1, 0), targets)
        self.assertEqual((path.nodes, path.target), (((1, 0), (0, 0)), 2))
        self.assertEqual(cache.nearest((1, 0), []).nodes, ())
        self.assertEqual(cache.distances((1, 0), targets).value, (None, 2, 1))
        self.assertEqual(cache.flood((0, 0), max_cost=2).value,
                         {(0, 0): ((0, 0), 0), (1, 0): ((0, 0), 1), (2, 0): ((1, 0), 2)})
        self.assertEqual(cache.flood((4, 0)), Answer(Status.START_BLOCKED, None))

    def test_long_answers(self):
        cache = self.grid("." * 5000)
        self.assertEqual(cache.path((0, 0), (4999, 0)).nodes, tuple((x, 0) for x in range(5000)))
        self.assertEqual(len(cache.pair_paths([((0, 0), (4999, 0))])[0]), 5000)
        self.assertEqual(len(cache.flood((0, 0)).value), 5000)
        self.assertEqual(len(cache.flood((0, 0), max_cost=4500).value), 4501)

    def test_held_paths(self):
        cache = self.grid(".....")
        path = cache.path((0, 0), (4, 0))
        self.assertIsNone(cache.first_cut(path))
        cache.block((1, 0))
        self.assertEqual([cache.first_cut(path, start) for start in (0, 2, 3, 0, 9)],
                         [1, None, None, 1, None])
        self.assertEqual(cache.first_cut(path, 2, avoid=[(3, 0)]), 3)
        self.assertEqual(cache.first_cut([(0, 0), (1, 0)]), 1)
        corners = cache.path((2, 0), (4, 0), shape="turns")
        cache.unblock((1, 0))
        self.assertIsNone(cache.first_cut(corners))

    def test_a_buffer_holds_what_a_path_does(self):
        buffer = pathshm.Buffer()
        grid = pathshm.build_grid(self.name(), ["." * 5000, "#" * 4999 + "."])
        ids = pathshm.build_graph(self.name(), [(7, 8, 2), (8, 9, 3)])
        for cache, *ends in (grid, (0, 0), (4999, 1)), (ids, 9, 7), (grid, (0, 0), (0, 1)):
            path = cache.path(*ends)
            self.assertEqual((cache.path_into(buffer, *ends), buffer.cost, tuple(buffer)),
                             (path.status, path.cost, path.nodes))
        named = pathshm.build_graph(self.name(), [("gate", "well", 2)])
        self.assertRaisesRegex(pathshm.Error, "names", named.path_into, buffer, "gate", "well")

    def test_held_paths_on_a_mesh(self):
        corners = [(x, 0, z) for x in (0, 4, 8) for z in (0, 4)]
        cache = pathshm.build_mesh(self.name(), corners, [(0, 2, 3, 1), (2, 4, 5, 3)],
                                   polygon_areas=[0, 7], areas="7=2")
        path = cache.path((1, 0, 1), (7, 0, 1), shape="crossings")
        self.assertEqual((len(path), path.cost, cache.first_cut(path)), (3, 9, None))
        cache.block(pathshm.Selection("circle", (7, 0, 2), (1, 1, 0)))
        self.assertEqual([cache.first_cut(path, start) for start in (0, 1, 2)], [1, 1, 2])
        self.assertEqual(cache.mesh_info().high, (8, 0, 4))
        self.assertRaisesRegex(TypeError, "a position is", cache.path, (1, 0), (7, 0, 1))

    def test_graphs_by_name_and_id(self):
        mill = 'Mühle, "top"'
        named = pathshm.build_graph(self.name(), [("gate", "well", 2), ("well", mill, 0.5)],
                                    directed=True)
        path = named.path("gate", mill)
        self.assertEqual((path.nodes, path.cost), (("gate", "well", mill), 2.5))
        self.assertEqual(list(named.flood("gate", toward_source=True).value), ["gate"])
        self.assertEqual(named.arcs("gate"), {"well": 2})
        self.assertRaisesRegex(pathshm.BadNodeError, "moat", named.path, "gate", "moat")
        self.assertRaises(TypeError, named.nearest, "gate", "well")
        numbered = pathshm.build_graph(self.name(), [(5, 6, 7), (6, 7, 1)])
        self.assertEqual(numbered.path(7, 5).nodes, (7, 6, 5))
        self.assertRaisesRegex(pathshm.BadNodeError, "5 to 7", numbered.path, 4, 5)

    def test_mistakes_raise(self):
        cache = self.grid("../..")
        for error, text, goal, options in [
            (pathshm.BadNodeError, "2,0 is off the map", (2, 0), {}),
            (pathshm.BadNodeError, "off the map", (2**32, 0), {}),
            (pathshm.BadNodeError, "not a cell", 3, {}),
            (TypeError, "integer", (0.5, 0), {}),
            (TypeError, "a node is", None, {}),
            (ValueError, "null", "1,1\0", {}),
            (TypeError, "'max_cots' is not an option", (1, 1), {"max_cots": None}),
            (ValueError, "'exact', 'bstar'", (1, 1), {"mode": "fast"}),
            (ValueError, "at least 1", (1, 1), {"budget": 0}),
            (pathshm.BadArgumentError, "below 0", (1, 1), {"max_cost": -1}),
            (TypeError, "pathshm.Memory", (1, 1), {"memory": cache}),
        ]:
            with self.subTest(text), self.assertRaisesRegex(error, text):
                cache.path((0, 0), goal, **options)
