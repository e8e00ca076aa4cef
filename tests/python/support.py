"""What the tests share. `make test-python` puts the package on the path."""
import contextlib
import os
import unittest
import uuid

import pathshm

BIN = os.environ.get("PATHSHM_BIN", "build/bin")


def _destroy(name):
    with contextlib.suppress(pathshm.NoCacheError):
        pathshm.destroy(name)


class Case(unittest.TestCase):
    def name(self):
        name = f"python-test-{uuid.uuid4().hex}"
        self.addCleanup(_destroy, name)
        return name

    def grid(self, rows, **options):
        """A cache of a drawing whose rows are split by "/"."""
        cache = pathshm.build_grid(self.name(), rows.split("/"), **options)
        self.addCleanup(cache.close)
        return cache
