"""Threads and processes."""
import contextlib
import multiprocessing
import os
import pickle
import subprocess
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import pathshm
from support import BIN, Case

# With the gap at 20,0 shut, the way leads round the wall's far end.
ROOMS = "/".join(["." * 41] + ["." * 20 + "#" + "." * 20] * 30 + ["." * 41])
ENDS, GAP = ((0, 0), (40, 0)), (20, 0)


def ask(cache):
    return cache.path(*ENDS)


def cover_often(cache):
    for _ in range(50):
        cache.cover(GAP)


@contextlib.contextmanager
def meanwhile(*actions):
    """Repeats each action on a thread, from before the body until after it."""
    stop, started = threading.Event(), threading.Semaphore(0)

    def repeat(action):
        try:
            action()
        finally:
            started.release()
        while not stop.is_set():
            action()

    with ThreadPoolExecutor(len(actions)) as threads:
        runs = [threads.submit(repeat, action) for action in actions]
        try:
            for _ in actions:
                started.acquire()
            yield
        finally:
            stop.set()
        for run in runs:
            run.result()


class Processes(Case):
    def test_pools(self):
        for method in "fork", "spawn":
            cache = self.grid(ROOMS)
            with self.subTest(method), multiprocessing.get_context(method).Pool(2) as pool:
                path = pool.apply(ask, [cache])
                self.assertEqual(path.cost, 40)
                pool.map(cover_often, [cache] * 4)
                self.assertEqual(cache.node(GAP).covers, 200)
                self.assertEqual(cache.first_cut(path), 20)
                self.assertEqual(pool.apply(ask, [cache]).cost, ask(cache).cost)
                self.assertRaises(pathshm.BadNodeError, pool.apply, cache.node, [(99, 0)])

    def test_a_view_does_not_pickle(self):
        self.assertRaisesRegex(TypeError, "private", pickle.dumps, self.grid("..").view())

    @unittest.skipIf("asan" in os.environ.get("LD_PRELOAD", ""),
                     "a fork can leave ASan's allocator locked")
    def test_fork_while_threads_are_in_calls(self):
        cache, memory = self.grid(ROOMS), pathshm.Memory()
        view = cache.view()
        view.block(GAP)

        def child():
            view.unblock(GAP)
            assert view.path(*ENDS, mode="bstar", memory=memory).cost == 40
            cover_often(cache)

        with meanwhile(lambda: view.path(*ENDS, mode="bstar", memory=memory), lambda: ask(view)):
            for _ in range(10):
                process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
                process.start()
                process.join(60)
                self.assertEqual(process.exitcode, 0)
                cache.uncover(*[GAP] * 50)

    def test_with_the_tool_and_the_repairer(self):
        cache = self.grid(ROOMS)
        with subprocess.Popen([f"{BIN}/pathshm-repair", "--quiet", cache.name]) as repairer:
            try:
                subprocess.run([f"{BIN}/pathshm", "block", cache.name, "20,0"], check=True,
                               stdout=subprocess.DEVNULL)
                while repairer.poll() is None and not cache.stats().repairer_alive:
                    time.sleep(0.01)
                cache.sync()
            finally:
                repairer.terminate()
        self.assertEqual((repairer.returncode, ask(cache).source), (0, "matrix"))


class Threads(Case):
    def test_the_gil_is_released(self):
        cache = self.grid(ROOMS)
        cache.repair()
        editor = threading.Timer(0.05, cache.block, [GAP])
        editor.start()
        self.assertTrue(cache.repair_wait(60))
        editor.join()

    def test_a_view_is_edited_while_others_query(self):
        view = self.grid(ROOMS).view()
        view.block(GAP)
        costs = {40, ask(view).cost}
        with meanwhile(*[lambda: self.assertIn(ask(view).cost, costs)] * 3):
            for _ in range(200):
                view.block(GAP, *[(x, 30) for x in range(5)])
                time.sleep(0)
                view.clear()

    def test_closing_in_use(self):
        name = self.grid(ROOMS).name

        def ask_until_closed(cache):
            with self.assertRaisesRegex(pathshm.BadArgumentError, "closed"):
                while True:
                    self.assertEqual(ask(cache).cost, 40)
                    asked.set()

        for _ in range(10):
            asked = threading.Event()
            with ThreadPoolExecutor(3) as threads:
                with pathshm.attach(name) as cache:
                    runs = [threads.submit(ask_until_closed, cache) for _ in range(3)]
                    asked.wait(60)
                for run in runs:
                    run.result()

    def test_no_query_fails_while_the_map_changes_width(self):
        cache = self.grid("../../..")

        def check():
            self.assertEqual(cache.path((1, 0), (1, 2), avoid=iter([(0, 0)])).nodes,
                             ((1, 0), (1, 1), (1, 2)))

        with meanwhile(check, check):
            for width in [9, 2] * 8:
                subprocess.run([f"{BIN}/pathshm", "build", cache.name, "/dev/stdin", "--replace"],
                               input=(b"." * width + b"\n") * 3, check=True, capture_output=True)

    def test_edits_find_their_cell_while_the_map_changes_width(self):
        cache, covers = self.grid("../../.."), []
        with meanwhile(lambda: len(covers) < 30000 and covers.append(cache.cover((1, 2)))):
            for width in [9, 2] * 4:
                pathshm.build_grid(cache.name, ["." * width] * 3, replace=True, keep_edits=True)
        self.assertEqual([(change.node, change.covers) for change in cache.edits()[0]],
                         [((1, 2), len(covers))])
