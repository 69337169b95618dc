"""Runs rustc, or the exporter in its place, on one crate."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..dialects.limits import collect_recent_garbage
from ..errors import CompileError, Diagnostic, Position
from ..plumbing.inputs import Inputs, files_read, observe, sum_of
from ..plumbing.processes import quick_allocation, run_tool
from .diagnostics import RustcError, read_errors
from .mir_passes import OPTIMISING
from .toolchain import Toolchain

_TOOL_FEATURE = "-Zcrate-attr=feature(register_tool)"
_NO_UNWINDING = "-Cpanic=abort"
DEVICE_FLAGS = (
    "--crate-type=lib",
    "--emit=metadata",
    # Without it, `fn_abi` has no reference facts, and `debug_assertions` is on.
    "-O",
    _NO_UNWINDING,
    "-Zalways-encode-mir",
    *OPTIMISING,
    _TOOL_FEATURE,
    "-Zcrate-attr=register_tool(xmir)",
    "--cfg=xmir",
)
_FEATURE_ENABLED_TWICE = "E0636"


@dataclass(frozen=True)
class Library:
    """A compiled crate."""

    path: Path
    search: tuple[Path, ...] = ()
    """The folders of the crates that it needs in turn."""
    inputs: Inputs = field(default_factory=Inputs)
    kernel_crates: tuple[str, ...] = ()
    """The names of those, among it and its dependencies, that may define kernels."""


@dataclass(frozen=True, kw_only=True)
class Crate:
    name: str
    root: Path
    identity: str = ""
    """What tells it from other crates of its name."""
    edition: str = "2024"
    flags: tuple[str, ...] = ()
    externs: Mapping[str, Library] = field(default_factory=dict[str, Library])
    environment: Mapping[str, str] = field(default_factory=dict[str, str])
    overlays: Mapping[Path, str] = field(default_factory=dict[Path, str])
    """Text that the exporter reads instead of these files."""
    has_host_code: bool = False
    """Whether what rustc rejects is taken for host code, and left aside."""
    launched: tuple[str, ...] = ()
    """The instances of generic kernels that its host code names."""
    scanned: tuple[Path, ...] = ()
    """The files in which we looked for those. rustc may never read some."""
    read_since: int = field(default_factory=time.time_ns, repr=False, compare=False)
    """A moment before any of its files was read."""

    @property
    def search(self) -> tuple[Path, ...]:
        folders = (folder for it in self.externs.values() for folder in (it.path.parent, *it.search))
        return tuple(dict.fromkeys(folders))

    @property
    def kernel_dependencies(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for it in self.externs.values() for name in it.kernel_crates))

    @property
    def inputs_of_externs(self) -> Inputs:
        return sum_of([library.inputs for library in self.externs.values()])


def _arguments(toolchain: Toolchain, crate: Crate, folder: Path) -> list[str]:
    root = str(crate.root)
    return [
        # rustc takes `-x` for a flag, and `@x` for a file of flags.
        f"./{root}" if root.startswith(("-", "@")) else root,
        f"--crate-name={crate.name}",
        f"--edition={crate.edition}",
        f"--sysroot={toolchain.sysroot}",
        f"--out-dir={folder}",
        "--emit=dep-info",
        "--error-format=json",
        "-Awarnings",
        "-Zunstable-options",
        "-Ztranslate-remapped-path-to-local-path=no",
        *toolchain.linker_arguments,
        *(f"--extern={name}={library.path}" for name, library in crate.externs.items()),
        *(f"-Ldependency={dependencies}" for dependencies in crate.search),
        *crate.flags,
    ]


def _run(command: Sequence[str | Path], crate: Crate) -> None:
    where = Position(str(crate.root))
    for argument in map(str, command):
        if re.search("[\0\ud800-\udfff]", argument):
            raise CompileError(Diagnostic(f"rustc takes only valid Unicode, got {argument!r}", where))
    variables = {**quick_allocation(), **crate.environment, "RUSTC_BOOTSTRAP": "1", "RUSTC_ICE": "0"}
    try:
        # By now, all of an earlier compile is garbage.
        done = run_tool(command, variables=variables, meanwhile=lambda: collect_recent_garbage(1))
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from None
    if errors := read_errors(done.stderr.decode(errors="replace"), done.status, where):
        raise CompileError(*errors)


def _run_yielding(command: Sequence[str | Path], crate: Crate) -> None:
    """Leaves out those of our flags that the crate turns out to clash with."""
    try:
        _run(command, crate)
    except CompileError as error:
        clashing = {_flag_behind(one) for one in error.diagnostics if isinstance(one, RustcError)} & {
            *command
        }
        if not clashing:
            raise
        _run_yielding([argument for argument in command if argument not in clashing], crate)


def _flag_behind(error: RustcError) -> str | None:
    if error.code == _FEATURE_ENABLED_TWICE:
        return _TOOL_FEATURE
    # rustc crashes on custom MIR that says `UnwindContinue()`. The exporter drops unwinding anyway.
    return _NO_UNWINDING if error.is_internal else None


def _rival(file: Path) -> Path:
    """The other place where `mod` looks. A file that appears there makes the module ambiguous."""
    if file.name == "mod.rs":
        return Path(f"{file.parent}.rs")
    return file.with_suffix("") / "mod.rs"


def _inputs_of(crate: Crate, folder: Path, logged: Sequence[Path] = ()) -> Inputs:
    """Of a run that has left its dependency file in `folder`."""
    lines = [line for file in folder.glob("*.d") for line in os.fsdecode(file.read_bytes()).split("\n")]
    files = [
        line[:-1].replace("\\ ", " ") for line in lines if line.endswith(":") and not line.startswith("# ")
    ]
    names = [
        line.removeprefix("# env-dep:").partition("=")[0] for line in lines if line.startswith("# env-dep:")
    ]
    read = [*logged, *crate.scanned, *(Path(file).absolute() for file in files if os.path.exists(file))]
    others = observe(
        files=[_rival(file) for file in read if file.suffix == ".rs"],
        variables=[name for name in names if name not in crate.environment],
    )
    return files_read(read, since=crate.read_since) | others.held_since(crate.read_since)


def run_rustc(toolchain: Toolchain, crate: Crate, folder: Path) -> Inputs:
    """Compiles `crate` into `folder`."""
    _run([toolchain.rustc, *_arguments(toolchain, crate, folder)], crate)
    return _inputs_of(crate, folder)


def run_exporter(toolchain: Toolchain, exporter: Path, crate: Crate, folder: Path, *request: str) -> Inputs:
    """Compiles `crate` for the device. `request` is as `exporter/main.rs` describes."""
    with tempfile.TemporaryDirectory(prefix="xmir-") as scratch:
        log = Path(scratch, "inputs")
        command: list[str | Path] = [exporter, *request, "--inputs", log]
        for index, (path, text) in enumerate(crate.overlays.items()):
            overlay = Path(scratch, str(index))
            try:
                overlay.write_bytes(text.encode(errors="surrogatepass"))
            except OSError as error:
                raise CompileError(f"cannot write {overlay}: {error.strerror}") from None
            command += ["--overlay", path, overlay]
        command += ["--", *DEVICE_FLAGS, *_arguments(toolchain, crate, folder)]
        _run_yielding(command, crate)
        # Unlike rustc's own list, which is written for Make, this one is exact for any name.
        read = tuple(Path(os.fsdecode(name)).absolute() for name in log.read_bytes().split(b"\0")[:-1])
    return _inputs_of(crate, folder, read)
