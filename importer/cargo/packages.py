"""Asks Cargo about the packages on the user's disk."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from ...errors import CompileError, Diagnostic, Position
from ...plumbing.processes import run_tool
from ..toolchain import Toolchain


class Target(TypedDict):
    kind: list[str]
    name: str
    src_path: str
    edition: str


class Dependency(TypedDict):
    name: str
    rename: str | None
    source: str | None
    req: str
    kind: str | None
    optional: bool
    uses_default_features: bool
    features: list[str]
    target: str | None
    registry: str | None
    path: NotRequired[str]


class Package(TypedDict):
    name: str
    version: str
    edition: str
    manifest_path: str
    links: str | None
    default_run: str | None
    features: dict[str, list[str]]
    targets: list[Target]
    dependencies: list[Dependency]
    workspace_root: str
    """Cargo gives this beside the packages."""


def read_manifest(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text("utf-8-sig"))


def crate_name(name: str) -> str:
    return name.replace("-", "_")


def key_of(dependency: Dependency) -> str:
    return dependency["rename"] or dependency["name"]


def target_of_kind(package: Package, *kinds: str) -> Target | None:
    return next((target for target in package["targets"] if not set(kinds).isdisjoint(target["kind"])), None)


def library_of(package: Package) -> Target | None:
    return target_of_kind(package, "lib", "rlib", "cdylib", "dylib", "staticlib", "proc-macro")


def _failure(stderr: str, manifest: Path) -> CompileError:
    # The folder in a package's description may be that of a temporary copy.
    lines = [re.sub(r"(?<=\d) \(/.*?\)(?=`)", "", line.strip()) for line in stderr.split("\n")]
    first = next((index for index, line in enumerate(lines) if line.startswith("error")), 0)
    message, where = lines[first].removeprefix("error: "), Position(str(manifest))
    if place := re.search(r"--> (.*):(\d+):(\d+)", stderr):
        file = manifest.parent / place[1]
        return CompileError(Diagnostic(message, Position(str(file), int(place[2]), int(place[3]))))
    causes = [
        line for line in lines[first + 1 :] if line and not line.startswith(("Caused by:", "As a reminder"))
    ]
    return CompileError(Diagnostic(message, where, tuple(map(Diagnostic.note, causes[:6]))))


@dataclass(frozen=True)
class Cargo:
    toolchain: Toolchain

    def run(self, about: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> str:
        """Runs beside the manifest `about`, so that its `.cargo/config.toml` applies."""
        # The toolchain's own programs, so that `rust-toolchain.toml` has no say.
        cargo = self.toolchain.rustc.with_name("cargo")
        variables = {
            "RUSTC": str(self.toolchain.rustc),
            "RUSTC_BOOTSTRAP": "1",
            **(environment or {}),
        }
        try:
            done = run_tool([cargo, *arguments, "--color=never"], folder=about.parent, variables=variables)
        except OSError as error:
            raise CompileError(
                Diagnostic(f"cannot run {cargo}: {error.strerror}", Position(str(about)))
            ) from None
        if done.status:
            raise _failure(done.stderr.decode(errors="replace"), about)
        return done.stdout.decode()

    def package(self, manifest: Path) -> Package:
        """This resolves nothing and writes nothing."""
        where = Position(str(manifest))
        if not manifest.is_file():
            raise CompileError(Diagnostic("cannot find this manifest", where))
        metadata = json.loads(self.run(manifest, "metadata", "--no-deps", "--format-version=1", "--offline"))
        packages: list[Package] = metadata["packages"]
        for package in packages:
            if manifest.samefile(package["manifest_path"]):
                package["workspace_root"] = metadata["workspace_root"]
                return package
        members = tuple(Diagnostic.note("here is one", Position(it["manifest_path"])) for it in packages)
        raise CompileError(
            Diagnostic("expected the manifest of a package, got that of a workspace", where, members)
        )
