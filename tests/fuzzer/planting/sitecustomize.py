"""With this folder on PYTHONPATH, every Python process has the fault that XMIR_PLANTED names. No file changes."""

import importlib.machinery
import os
import sys

from planted_faults import FAULTS, LIBRARY_FAULTS, planted

FAULT = os.environ["XMIR_PLANTED"]
MODULE = "xmir.importer.support" if FAULT in LIBRARY_FAULTS else FAULTS[FAULT][0]


class Planter(importlib.machinery.SourceFileLoader):
    @classmethod
    def find_spec(cls, name, path, target=None):
        if name != MODULE:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def get_code(self, name):
        source = self.get_source(name)
        if FAULT in LIBRARY_FAULTS:
            source += f"_CUDA_DEVICE = Path({os.environ['XMIR_PLANTED_LIBRARY']!r})\n"
        else:
            source = planted(FAULT, source)
        return compile(source, self.path, "exec")


sys.meta_path.insert(0, Planter)
