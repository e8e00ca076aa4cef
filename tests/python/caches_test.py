import subprocess
import sys
import tempfile
from pathlib import Path

import pathshm
from pathshm import Edit, Rect
from support import Case


class Building(Case):
    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def test_rows_of_numbers(self):
        rows = [[0, 1, 2], [1, 2, 3], [2, 3, 0]]
        self.assertRaisesRegex(pathshm.BadFileError, "walls", pathshm.build_grid, self.name(), rows)
        for options, walls in [({"walls": [1, 3]}, {1, 3}), ({"walls": 2}, {2}),
                               ({"costs": True}, {0})]:
            cache = pathshm.build_grid(self.name(), rows, **options)
            self.assertEqual([[cache.node((x, y)).wall for x in range(3)] for y in range(3)],
                             [[value in walls for value in row] for row in rows])
        self.assertEqual(cache.node((2, 1)).cost, 3)

    def test_rows_are_taken_as_they_are(self):
        for rows, wall in [([[1, 2, 3, 4, 5], [1, 1, 1, 1, 1], [1, 1, 0, 1, 1]], 0),
                           ([[1], [0]], 0), (["# #", "   ", "# #"], "#"),
                           (["   ", " # ", "   "], "#"), (["  ", " #"], "#")]:
            with self.subTest(rows):
                cache = pathshm.build_grid(self.name(), rows, walls=wall)
                info = cache.info()
                self.assertEqual([[cache.node((x, y)).wall for x in range(info.width)]
                                  for y in range(info.height)],
                                 [[cell == wall for cell in row] for row in rows])

    def test_names_that_look_like_comments(self):
        cache = pathshm.build_graph(self.name(), [("a", "b", 1), ("# 2", "b", 1), ("//x", "c", 1)])
        self.assertEqual((cache.info().nodes, cache.info().arcs), (5, 6))

    def test_options(self):
        cache = self.grid("#D./...", doors="D", moves=4, open_walls=True, queue_size=64)
        info = cache.info()
        self.assertEqual((info.grid, info.width, info.height, info.moves), (True, 3, 2, 4))
        self.assertEqual((info.nodes, info.open_nodes, cache.stats().queue_size), (6, 4, 64))
        self.assertIn(cache.name, pathshm.caches())

    def test_closed_steps(self):
        cache = self.grid("../..", closed_steps=[((0, 0), (1, 0))], moves=4)
        self.assertEqual([cache.distance(*ends).value for ends in [("0,0", "1,0"), ("1,0", "0,0")]],
                         [3, 1])
        self.assertRaises(pathshm.BadNodeError, self.grid, "../..", closed_steps=[((2, 0), (0, 0))])

    def test_a_dropped_edit_is_a_warning(self):
        cache = self.grid("...")
        cache.block((2, 0))
        with self.assertWarnsRegex(pathshm.MapWarning, "2,0"):
            pathshm.build_grid(cache.name, [".."], replace=True, keep_edits=True)

    def test_file_save_and_load(self):
        folder = self.folder()
        (folder / "hall.txt").write_text("S.G\n")
        cache = pathshm.build(self.name(), folder / "hall.txt")
        cache.block((1, 0))
        cache.save(folder / "hall.saved")
        loaded = pathshm.build(self.name(), folder / "hall.saved")
        self.assertEqual(loaded.reachable((0, 0), (2, 0)), "unreachable")
        with self.assertRaisesRegex(pathshm.BadArgumentError, "saved cache"):
            pathshm.build(self.name(), folder / "hall.saved", walls="#")

    def test_errors(self):
        name = self.name()
        self.assertRaises(pathshm.NoCacheError, pathshm.attach, name)
        self.assertRaisesRegex(pathshm.BadFileError, "none", pathshm.build, name,
                               self.folder() / "none")
        self.assertRaisesRegex(ValueError, "row 1 has 1", pathshm.build_grid, name, ["..", "."])
        self.assertRaisesRegex(TypeError, "colour", pathshm.build_grid, name, [".."], colour=1)
        self.assertRaises(ValueError, pathshm.build_grid, name, [".."], moves=2**32 + 4)
        cache = pathshm.build_grid(name, [".."])
        self.assertRaises(pathshm.ExistsError, pathshm.build_grid, name, [".."])
        self.assertRaises(pathshm.DeniedError, pathshm.attach(name).block, (0, 0))
        pathshm.destroy(name)
        self.assertRaises(pathshm.GoneError, cache.block, (0, 0))

    def test_a_worker_does_not_load_the_builder(self):
        code = "import pathshm; print('metis' in open('/proc/self/maps').read())"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", code]), b"False\n")


class Editing(Case):
    def test_batches_are_whole_or_absent(self):
        cache = self.grid(".../...")
        cache.cover(Rect(0, 0, 2, 2), Rect(1, 0, 2, 1))
        cache.apply([Edit("uncover", Rect(0, 0, 2, 2)), Edit("set_cost", (0, 0), 9)])
        self.assertEqual([cache.node((x, 0)).covers for x in range(3)], [0, 1, 1])
        self.assertEqual(cache.node((0, 0)).cost, 9)
        for bad in (Edit("uncover", (0, 1)), Edit("melt", (0, 1)), Edit("block", Rect(0, 1, 0, 0)),
                    Edit("set_cost", (0, 1), 65537)):
            self.assertRaises(ValueError, cache.apply, [Edit("block", (0, 1)), bad])
        self.assertTrue(cache.node((0, 1)).open)

    def test_views_are_private(self):
        cache, ends = self.grid("S.G"), ((0, 0), (2, 0))
        view = pathshm.attach(cache.name).view()
        view.block((1, 0))
        self.assertEqual((view.reachable(*ends), cache.reachable(*ends)), ("unreachable", "ok"))
        self.assertTrue(view.node((1, 0)).blocked)
        view.clear()
        cache.set_cost(2, (1, 0))
        self.assertEqual(view.distance(*ends).value, 3)

    def test_repair_and_sync(self):
        cache = self.grid("..../....")
        version = cache.block((1, 0))
        self.assertRaisesRegex(TimeoutError, "in 0 s", cache.sync, version, timeout=0)
        self.assertRaises(pathshm.NoRepairerError, cache.sync)
        cache.repair()
        cache.sync(version, timeout=0)
        self.assertEqual((cache.check(), cache.stats().pending_edits), (0, 0))
        other = pathshm.attach(cache.name, write=True)
        self.assertRaises(pathshm.BusyError, other.repair)
        self.assertFalse(cache.repair_wait(0))
        other.unblock((1, 0))
        self.assertTrue(cache.repair_wait(60))
        cache.resign()
        other.repair()
        other.close()
        self.assertFalse(cache.stats().repairer_alive)

    def test_an_edit_reaches_the_cell_that_it_names(self):
        cache = self.grid("...../.....")
        before = cache.info().generation

        class Replacing:
            def __index__(self):
                if cache.info().width == 5:
                    pathshm.build_grid(cache.name, [".."] * 4, replace=True)
                return 1

        cache.block((Replacing(), 1))
        self.assertEqual([change.node for change in cache.edits()[0]], [(1, 1)])
        self.assertRaises(pathshm.GoneError, cache.apply, [], generation=before)

    def test_the_feed(self):
        cache = self.grid("." * 200, queue_size=64)
        since = cache.state()
        self.assertFalse(cache.wait(since, 0))
        cache.block(Rect(0, 0, 40, 1))
        self.assertTrue(cache.wait(since, 60))
        changes, after = cache.changes(since)
        self.assertEqual((len(changes), after.hash), (40, cache.stats().state_hash))
        cache.block(Rect(40, 0, 160, 1))
        self.assertRaises(pathshm.BehindError, cache.changes, after)
        self.assertEqual((len(cache.edits()[0]), cache.relay().state), (200, "none"))

    def test_a_replaced_map_has_its_own_cells(self):
        cache = self.grid("...../.....")
        path, view = cache.path((0, 0), (4, 1)), cache.view()
        view.block((1, 1))
        pathshm.build_grid(cache.name, ["..", "#.", ".."], replace=True)
        self.assertEqual(cache.path((0, 0), (0, 2)).nodes, ((0, 0), (1, 0), (1, 1), (1, 2), (0, 2)))
        self.assertEqual(cache.first_cut(path), 0)
        self.assertRaises(pathshm.GoneError, view.path, (0, 0), (1, 0))
        self.assertNotRegex(Path("/proc/self/maps").read_text(), f"{cache.name} .deleted")
