"""Lets a GPU machine that has no Rust run tests and benchmarks. `scripts/gpu-bundle` puts it on the path.

With XMIR_RECORDING=record, what rustc exports is kept in the folder XMIR_RECORDED, and `cpu` stands in for `cuda`.
With XMIR_RECORDING=replay, exports are read from there. Every later stage runs afresh.
"""

import gzip
import hashlib
import json
import os
import uuid
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

MODE = os.environ.get("XMIR_RECORDING")
HERE = "<source folder>"


def record_of(source, options, *flags):
    is_file = isinstance(source, Path)
    path = source if is_file else Path(source.name)
    text = path.read_bytes().hex() if is_file else source.text
    key = (path.name, text, options.imports_as_written, options.instantiate, options.cfg, len(options.extern))
    digest = hashlib.sha256(repr(key + flags).encode()).hexdigest()
    return Path(os.environ["XMIR_RECORDED"], f"export-{digest}.json.gz"), f'"{path.parent}/'


def install():
    import xmir.importer
    from xmir.importer import export
    from xmir.outline import Roots
    from xmir.plumbing.inputs import observe

    real_export = export.export_program

    def record(source, options, *flags, roots=Roots.ALL):
        exported = real_export(source, options, *flags, roots=roots)
        file, folder = record_of(source, options, *flags, roots.name)
        file.write_bytes(gzip.compress(json.dumps(exported.program).replace(folder, HERE).encode(), 3))
        return exported

    def replay(source, options, *flags, roots=Roots.ALL):
        file, folder = record_of(source, options, *flags, roots.name)
        if not file.exists():
            raise FileNotFoundError(f"no export was recorded for {getattr(source, 'name', source)}")
        program = json.loads(gzip.decompress(file.read_bytes()).decode().replace(HERE, folder))
        files = (source,) if isinstance(source, Path) else ()
        return SimpleNamespace(program=program, inputs=observe(files=files))

    if MODE == "replay":
        export.export_program = replay
        xmir.importer.toolchain_key = lambda: "recorded"
        return

    from xmir.runtime import api

    real_resolve = api.resolve_device
    export.export_program = record
    # A hit on what an earlier run has cached would hide an export.
    key = os.environ.setdefault("XMIR_RECORDING_KEY", uuid.uuid4().hex)
    xmir.importer.toolchain_key = lambda: key
    api.resolve_device = lambda name, **rest: real_resolve("cpu" if name.startswith("cuda") else name, **rest)


if MODE and find_spec("xmir"):
    install()
