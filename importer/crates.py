"""Works out the crate that the user means, and builds its dependencies."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position
from ..options import Options
from ..plumbing.inputs import Inputs, observe
from . import RustSource
from .host_code import has_host_code, may_have_host_code
from .instances import instances_in_host_code, words_in
from .libraries import compile_for_device
from .mir_passes import AS_WRITTEN
from .rustc import Crate, Library
from .scanner.items import SourceTree
from .support import Support

# Paths that start with these are taken for the library's.
_RESERVED_NAMES = {"core", "alloc", "std", "cuda_device", "cuda_macros", "xmir_core"}
_FEATURE = re.compile(r'feature\s*=\s*"(.*)"')


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except OSError as error:
        raise CompileError(
            Diagnostic(f"cannot read the file: {error.strerror}", Position(str(path)))
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        column = error.start - error.object.rfind(b"\n", 0, error.start)
        raise CompileError(Diagnostic("the file is not UTF-8", Position(str(path), line, column))) from None


def _externs(support: Support, options: Options, flags: tuple[str, ...]) -> dict[str, Library]:
    """A library that is given as source may use those before it."""
    externs = {**support.libraries}
    for extern in options.extern:
        name, _, text = extern.partition("=")
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or not text:
            raise CompileError(f"expected an extern library as `name=path`, got {extern!r}")
        path = Path(text).absolute()
        if not path.is_file():
            raise CompileError(Diagnostic(f"no such file, for the library `{name}`", Position(text)))
        if path.suffix.lower() == ".rs":
            externs[name] = compile_for_device(
                support, Crate(name=name, root=path, flags=flags, externs=dict(externs))
            )
        else:
            externs[name] = Library(path, inputs=observe(files=[path]))
    return externs


def _single_file(source: Path | RustSource, flags: tuple[str, ...]) -> Crate:
    started = time.time_ns()
    root, text = (source, _read(source)) if isinstance(source, Path) else (Path(source.name), source.text)
    overlays, launched, scanned, is_mixed = {root: text}, (), (), False
    if may_have_host_code(text) and has_host_code(tree := SourceTree(root, overlays)):
        launched = instances_in_host_code(tree, {})
        scanned = tuple(file.path for file in tree.files.values())
        is_mixed, flags = True, (*flags, "--cap-lints=allow")
    declared = re.search(r'#!\[crate_name\s*=\s*"(\w+)"', text)
    name = declared[1] if declared else re.sub(r"[^A-Za-z0-9_]", "_", root.stem)
    name = name if name[:1].isalpha() else f"crate_{name}"
    return Crate(
        name=name,
        root=root,
        flags=flags,
        overlays=overlays,
        has_host_code=is_mixed,
        launched=launched,
        scanned=scanned,
        read_since=started,
    )


def _manifest_around(source: Path) -> Path | None:
    """Where the manifest would be, if `source` lies where the root of a package does."""
    folders = source.absolute().parents
    depth = 2 if folders[0].name == "bin" else 1 if source.name in ("main.rs", "lib.rs") else len(folders)
    if depth >= len(folders) or folders[depth - 1].name != "src":
        return None
    return folders[depth] / "Cargo.toml"


def _depends_on_cuda_device(manifest: Path) -> bool:
    text = manifest.read_text("utf-8", "replace") if manifest.is_file() else ""
    return bool(re.search(r"^[^#\n]*cuda[-_]device", text, re.MULTILINE))


def load_crate(support: Support, source: Path | RustSource, options: Options) -> tuple[Crate, Inputs]:
    """The crate, and what was read so far."""
    started = time.time_ns()
    manifest, consulted = None, Inputs()
    if isinstance(source, Path) and source.name == "Cargo.toml":
        manifest = source
    elif isinstance(source, Path) and (candidate := _manifest_around(source)):
        manifest = candidate if _depends_on_cuda_device(candidate) else None
        consulted = observe(files=[candidate]).held_since(started)
    features = {cfg: match[1] for cfg in options.cfg if manifest and (match := _FEATURE.fullmatch(cfg))}
    flags = tuple(f"--cfg={cfg}" for cfg in options.cfg if cfg not in features)
    if options.imports_as_written:
        flags += AS_WRITTEN
    wanted = words_in(options.instantiate)

    if manifest and isinstance(source, Path):
        from .cargo.load import load_package

        chosen = None if source == manifest else source
        crate, inputs = load_package(
            support, manifest, source=chosen, features=list(features.values()), flags=flags, wanted=wanted
        )
    else:
        crate, inputs = _single_file(source, flags), Inputs()
    crate = replace(
        crate,
        name=f"{crate.name}_" if crate.name in _RESERVED_NAMES else crate.name,
        # rustc takes the crate for a library, in which nothing calls `main`.
        flags=(*crate.flags, "--force-warn=dead_code"),
        externs={**_externs(support, options, flags), **crate.externs},
    )
    return crate, consulted | inputs | crate.inputs_of_externs
