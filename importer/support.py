"""Builds our own Rust for the user's toolchain, once: the exporter, `cuda_device` and `xmir_core`."""

from __future__ import annotations

import functools
import json
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import LIBRARY_PREFIX, CompileError
from ..plumbing.cache import digest
from ..plumbing.inputs import Inputs
from ..plumbing.processes import describe_status, run_tool
from ..plumbing.products import built
from .rustc import DEVICE_FLAGS, Crate, Library, run_exporter, run_rustc
from .schema import VERSION, Program
from .toolchain import Toolchain, find_toolchain

_HERE = Path(__file__).parent
_EXPORTER = _HERE / "exporter"
_MACROS = _HERE.parent / "device" / "macros"
_CUDA_DEVICE = _HERE.parent / "device" / "src"
_XMIR_CORE = _HERE / "xmir_core"


@dataclass(frozen=True)
class Support:
    toolchain: Toolchain
    exporter: Path
    libraries: Mapping[str, Library]
    """What every crate may use, by its `--extern` name."""

    def export(self, crate: Crate, *request: str) -> tuple[Program, Inputs]:
        with tempfile.TemporaryDirectory(prefix="xmir-") as scratch:
            output = Path(scratch, "program.json")
            inputs = run_exporter(
                self.toolchain, self.exporter, crate, output.parent, "--output", str(output), *request
            )
            program: Program = json.loads(output.read_bytes())
        if program["version"] != VERSION:
            raise CompileError(f"expected version {VERSION} from {self.exporter}, got {program['version']}")
        return program, inputs

    def rebuilt_core(self) -> Library:
        """`core` with all its MIR. It needs the `rust-src` component."""
        source = self.toolchain.core_source

        def build(folder: Path) -> None:
            _announce("core", self.toolchain, folder)
            flags = ("-Zforce-unstable-if-unmarked", *_library_flags(source.parents[2], "library"))
            run_exporter(self.toolchain, self.exporter, Crate(name="core", root=source, flags=flags), folder)

        return Library(built("core", _key(self.toolchain), build).folder / "libcore.rmeta")


@functools.cache
def _source_key(folder: Path) -> str:
    files = sorted(folder.rglob("*.rs"))
    return digest(*(part for file in files for part in (file.name, file.read_bytes())))


def _key(toolchain: Toolchain, *folders: Path) -> str:
    return digest(str(toolchain.driver), toolchain.release, DEVICE_FLAGS, *map(_source_key, folders))


def support_key() -> str:
    toolchain = find_toolchain()
    sources = _key(toolchain, _EXPORTER, _MACROS, _CUDA_DEVICE, _XMIR_CORE)
    return digest(sources, toolchain.core_source.exists())


def _library_flags(folder: Path, name: str) -> tuple[str, ...]:
    return (f"--remap-path-prefix={folder}={LIBRARY_PREFIX}{name}", "--cap-lints=allow")


def exporter_crate(toolchain: Toolchain) -> Crate:
    from .symbols import resolve_symbols

    flags = (
        f'--cfg=release="{toolchain.release}"',
        "--emit=link",
        "-Copt-level=1",
        "-Cstrip=debuginfo",
        f"-L{toolchain.driver.parent}",
        f"-Clink-arg={toolchain.driver}",
        *(f"-Clink-arg={part}" for part in ("-Xlinker", "-rpath", "-Xlinker", toolchain.driver.parent)),
    )
    symbols = resolve_symbols((_EXPORTER / "rustc_public").glob("*.rs"), toolchain.driver)
    return Crate(name="exporter", root=_EXPORTER / "main.rs", flags=flags, environment=symbols)


def _build_exporter(toolchain: Toolchain, folder: Path) -> None:
    from .self_test import self_test

    run_rustc(toolchain, exporter_crate(toolchain), folder)
    self_test(Support(toolchain, folder / "exporter", {}))


def _build_macros(toolchain: Toolchain, folder: Path) -> None:
    flags = ("--crate-type=proc-macro", "--emit=link", "--extern=proc_macro", "-Cstrip=symbols")
    crate = Crate(
        name="cuda_macros", root=_MACROS / "lib.rs", flags=flags + _library_flags(_MACROS, "cuda_macros")
    )
    run_rustc(toolchain, crate, folder)


def _build_library(toolchain: Toolchain, crate: Crate, folder: Path) -> None:
    flags = DEVICE_FLAGS + _library_flags(crate.root.parent, crate.name)
    run_rustc(toolchain, replace(crate, flags=flags), folder)


def _build_xmir_core(toolchain: Toolchain, folder: Path) -> None:
    flags = ("--emit=link", "-Copt-level=1")
    run_rustc(toolchain, Crate(name="write_tables", root=_XMIR_CORE / "write_tables.rs", flags=flags), folder)
    writer, tables = folder / "write_tables", folder / "tables.rs"
    written = run_tool([writer])
    if written.status:
        raise CompileError(f"cannot make the Unicode tables: {describe_status(written.status)}")
    tables.write_bytes(written.stdout)
    writer.unlink()
    crate = Crate(
        name="xmir_core", root=_XMIR_CORE / "lib.rs", environment={"XMIR_UNICODE_TABLES": str(tables)}
    )
    _build_library(toolchain, crate, folder)


def _announce(what: str, toolchain: Toolchain, folder: Path) -> None:
    print(f"xmir: building {what} for rustc {toolchain.release}, once, in {folder.parent}", file=sys.stderr)


def load_support() -> Support:
    toolchain = find_toolchain()
    announced = False

    def entry(name: str, sources: Path, build: Callable[[Path], None], *needed: Path) -> Path:
        def announce_and_build(folder: Path) -> None:
            nonlocal announced
            if not announced:
                _announce(
                    "the MIR exporter and cuda_device" if name == "exporter" else name, toolchain, folder
                )
            announced = True
            build(folder)

        # rustc accepts only the very build of a crate that another was compiled against.
        recipe = _key(toolchain, sources), [folder.name for folder in needed]
        return built(name, recipe, announce_and_build).folder

    exporter = entry("exporter", _EXPORTER, functools.partial(_build_exporter, toolchain))
    macros = entry("cuda_macros", _MACROS, functools.partial(_build_macros, toolchain))
    libraries = {"cuda_macros": Library(macros / "libcuda_macros.so")}
    crate = Crate(name="cuda_device", root=_CUDA_DEVICE / "lib.rs", externs=dict(libraries))
    device = entry("cuda_device", _CUDA_DEVICE, functools.partial(_build_library, toolchain, crate), macros)
    libraries["cuda_device"] = Library(device / "libcuda_device.rmeta", crate.search)
    # Of cuda-oxide's `cuda_host`, device code needs only `#[cuda_module]`.
    libraries["cuda_host"] = libraries["cuda_macros"]
    core = entry("xmir_core", _XMIR_CORE, functools.partial(_build_xmir_core, toolchain))
    # No source names it, so rustc must be told to load it.
    libraries["force,noprelude:xmir_core"] = Library(core / "libxmir_core.rmeta")
    return Support(toolchain, exporter / "exporter", libraries)
