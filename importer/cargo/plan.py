"""Has Cargo plan a build with only the dependencies that device code needs.

Cargo reads copies of the manifests, without the host's crates. So those need not exist, and nothing is written
among the user's files.
"""

from __future__ import annotations

import json
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import parse_qsl

import tomli_w

from ...errors import CompileError
from .packages import Cargo, Dependency, Package, Target, key_of, library_of, read_manifest, target_of_kind

# Cargo asks rustc for the target's `cfg`s. Give it those that the exporter leaves.
_PORTABLE_RUSTC = """\
#!/bin/sh
case " $* " in
  *" --target "*) "$@" | grep -v -e '^target_arch=' -e '^target_feature=' ;;
  *) exec "$@" ;;
esac
"""


class Edge(TypedDict):
    index: int
    extern_crate_name: str


class Unit(TypedDict):
    pkg_id: str
    target: Target
    platform: str | None
    """`None` for what runs while compiling."""
    mode: str
    features: list[str]
    dependencies: list[Edge]


class Plan(TypedDict):
    units: list[Unit]
    roots: list[int]


@dataclass
class LocalPackage:
    package: Package
    needed: list[Dependency]


def _given(table: Mapping[str, object]) -> dict[str, Any]:
    """TOML has no null."""
    return {key: value for key, value in table.items() if value is not None}


def _dependency(dependency: Dependency, copies: Mapping[Path, Path]) -> dict[str, object]:
    entry: dict[str, object] = {
        "package": dependency["name"] if dependency["rename"] else None,
        "optional": dependency["optional"],
        "default-features": dependency["uses_default_features"],
        "features": dependency["features"],
    }
    if "path" in dependency:
        return {**entry, "path": str(copies[Path(dependency["path"]).resolve()])}
    if git := re.fullmatch(r"git\+([^?#]*)\??([^#]*).*", dependency["source"] or ""):
        return {**entry, "git": git[1], **dict(parse_qsl(git[2]))}
    return {**entry, "version": dependency["req"], "registry-index": dependency["registry"]}


def _target(target: Target) -> dict[str, object]:
    is_macro = "proc-macro" in target["kind"]
    return _given({"name": target["name"], "path": target["src_path"], "proc-macro": is_macro or None})


def _manifest(local: LocalPackage, copies: Mapping[Path, Path]) -> dict[str, Any]:
    package = local.package
    script, library = target_of_kind(package, "custom-build"), library_of(package)
    left_out = set(map(key_of, package["dependencies"])) - set(map(key_of, local.needed))

    def remains(value: str) -> bool:
        return (
            value in package["features"] or re.split(r"\??/", value.removeprefix("dep:"))[0] not in left_out
        )

    manifest: dict[str, Any] = {
        "package": _given({key: package[key] for key in ("name", "version", "edition", "links")}),
        "lib": library and _target(library),
        "features": {name: list(filter(remains, values)) for name, values in package["features"].items()},
    }
    manifest["package"]["build"] = script["src_path"] if script else False
    for dependency in local.needed:
        platform = dependency["target"]
        table = manifest.setdefault("target", {}).setdefault(platform, {}) if platform else manifest
        section = table.setdefault("build-dependencies" if dependency["kind"] else "dependencies", {})
        section[key_of(dependency)] = _given(_dependency(dependency, copies))
    return _given(manifest)


def patches_of(workspace: Path) -> dict[str, Any]:
    manifest = read_manifest(workspace / "Cargo.toml")
    patches: dict[str, dict[str, Any]] = manifest.get("patch", {})
    for patch in (patch for source in patches.values() for patch in source.values()):
        if "path" in patch:
            patch["path"] = str(workspace / patch["path"])
    return patches


def plan_build(
    cargo: Cargo, manifest: Path, packages: Mapping[Path, LocalPackage], root: Target, features: Sequence[str]
) -> Plan:
    """`packages` are by folder, and the first is that of `manifest` and `root`."""
    with tempfile.TemporaryDirectory(prefix="xmir-") as scratch:
        copies = {folder: Path(scratch, str(index)) for index, folder in enumerate(packages)}
        top, first = next(iter(packages.items()))
        workspace = Path(first.package["workspace_root"])
        for folder, local in packages.items():
            tables = _manifest(local, copies)
            if folder == top:
                tables |= {"workspace": {"resolver": "2"}, "patch": patches_of(workspace)}
            if folder == top and root["kind"] == ["bin"]:
                tables["bin"] = [_target(root)]
            copies[folder].mkdir()
            (copies[folder] / "Cargo.toml").write_text(tomli_w.dumps(tables), "utf-8")
        if (workspace / "Cargo.lock").exists():
            shutil.copyfile(workspace / "Cargo.lock", copies[top] / "Cargo.lock")
        wrapper = Path(scratch, "portable-rustc")
        wrapper.write_text(_PORTABLE_RUSTC)
        wrapper.chmod(0o700)

        def plan(*more: str) -> Plan:
            arguments = [
                "check",
                "--unit-graph",
                "-Zunstable-options",
                f"--target={cargo.toolchain.host}",
                *more,
            ]
            arguments += [f"--manifest-path={copies[top] / 'Cargo.toml'}", f"--features={','.join(features)}"]
            environment = {"RUSTC_WRAPPER": str(wrapper), "CARGO_TARGET_DIR": scratch}
            return json.loads(cargo.run(manifest, *arguments, environment=environment))

        try:
            return plan("--offline")
        except CompileError:
            return plan()
