"""Runs a package's build script as Cargo would, and reads its instructions."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import CompileError, Diagnostic, Position
from ...plumbing.cache import cache_directory, digest
from ...plumbing.inputs import Input, Inputs, observe
from ...plumbing.processes import run_tool
from ...plumbing.products import built
from ..rustc import Library
from ..toolchain import Toolchain

_INSTRUCTION = re.compile(r"^cargo::?([\w-]+)=(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class ScriptOutput:
    cfgs: list[str]
    environment: dict[str, str]
    metadata: dict[str, str]
    """For the build scripts of the packages that depend on this one."""
    inputs: Inputs


def variable_name(name: str) -> str:
    return name.upper().replace("-", "_")


def _target_variables(toolchain: Toolchain, for_device: bool) -> dict[str, str]:
    printed = run_tool([toolchain.rustc, "--print=cfg", "-O"]).stdout.decode()
    cfgs: dict[str, list[str]] = {}
    for name, value in re.findall(r'^(\w+)(?:="(.*)")?$', printed, re.MULTILINE):
        cfgs.setdefault(name, []).append(value)
    if for_device:
        cfgs |= {"target_arch": ["unknown"], "target_feature": [], "xmir": []}
    return {
        **{f"CARGO_CFG_{name.upper()}": ",".join(values) for name, values in cfgs.items()},
        "TARGET": f"unknown-{toolchain.host.partition('-')[2]}" if for_device else toolchain.host,
        "HOST": toolchain.host,
        "RUSTC": str(toolchain.rustc),
        "CARGO": str(toolchain.rustc.with_name("cargo")),
        "CARGO_ENCODED_RUSTFLAGS": "",
        "PROFILE": "release",
        "OPT_LEVEL": "3",
        "DEBUG": "false",
        "NUM_JOBS": "1",
    }


def _all_under(paths: Iterable[Path], is_wanted: Callable[[Path], bool]) -> Inputs:
    files: list[Path] = []
    folders: dict[Path, Path] = {}
    """By where they really are, since links may form a cycle."""
    links: list[Path] = []
    pending = list(paths)
    while pending:
        path = pending.pop()
        links += [path] if path.is_symlink() else []
        if not path.is_dir():
            files.append(path)
        elif is_wanted(path) and folders.setdefault(path.resolve(), path) == path:
            pending += sorted(path.glob("*"))
    return observe(files=files, folders=folders.values(), links=links)


def _triggers(package: Path, said: Sequence[tuple[str, str]]) -> Inputs:
    paths = [package / value for key, value in said if key == "rerun-if-changed"]
    names = [value for key, value in said if key == "rerun-if-env-changed"]
    outputs = (package / "target", cache_directory())
    if paths or names:
        return _all_under(paths, lambda folder: folder not in outputs) | observe(variables=names)

    def is_source(folder: Path) -> bool:
        return folder == package or not (folder in outputs or folder.name.startswith("."))

    # A script that does not say what it read may have read any file of its package.
    return _all_under([package], is_source)


def _result_in(folder: Path) -> str:
    """A digest of all that a script has made, which is the same in whichever folder it ran."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    contents = (file.read_bytes().replace(os.fsencode(folder), b"") for file in files)
    return digest([str(file.relative_to(folder)) for file in files], *contents)


def run_script(
    toolchain: Toolchain, script: Library, source: Path, variables: Mapping[str, str], *, for_device: bool
) -> ScriptOutput:
    package = Path(variables["CARGO_MANIFEST_DIR"])

    def run(folder: Path) -> Inputs:
        (folder / "out").mkdir()
        environment = {
            **_target_variables(toolchain, for_device),
            **variables,
            "OUT_DIR": str(folder / "out"),
        }
        started = time.time_ns()
        done = run_tool([script.path], folder=package, variables=environment)
        (folder / "output").write_bytes(done.stdout)
        said: list[tuple[str, str]] = _INSTRUCTION.findall(done.stdout.decode(errors="replace"))
        errors = [value for key, value in said if key == "error"]
        if done.status or errors:
            lines = errors or done.stderr.decode(errors="replace").strip().split("\n")[:4]
            raise CompileError(
                Diagnostic(
                    "the build script failed", Position(str(source)), tuple(map(Diagnostic.note, lines))
                )
            )
        result = Input(
            "build script", f"{source}, for {environment['TARGET']} with [{variables['CARGO_CFG_FEATURE']}]"
        )
        return (
            Inputs({result: _result_in(folder)}) | _triggers(package, said).held_since(started).as_triggers()
        )

    folder, inputs = built("script", (script.path, variables, for_device), run)
    output = ScriptOutput([], {"OUT_DIR": str(folder / "out")}, {}, inputs | script.inputs)
    for key, value in _INSTRUCTION.findall((folder / "output").read_text("utf-8", "replace")):
        name, _, rest = value.partition("=")
        if key == "rustc-cfg":
            output.cfgs.append(value)
        elif key == "rustc-env":
            output.environment[name] = rest
        elif key == "metadata":
            output.metadata[name] = rest
        elif not key.startswith(("rustc-", "rerun-", "warning")):
            output.metadata[key] = value
    return output
