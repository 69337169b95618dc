"""With this folder on PYTHONPATH, every Python process has the fault that XMIR_PLANTED names. No file changes."""

import importlib.machinery
import os
import sys

from planted_faults import FAULTS, planted

FAULT = os.environ["XMIR_PLANTED"]
MODULE = FAULTS[FAULT][0]


class Planter(importlib.machinery.SourceFileLoader):
    @classmethod
    def find_spec(cls, name, path, target=None):
        if name != MODULE:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def get_code(self, name):
        return compile(planted(FAULT, self.get_source(name)), self.path, "exec")


sys.meta_path.insert(0, Planter)
