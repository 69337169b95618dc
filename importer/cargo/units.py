"""Builds the units of Cargo's plan, except the root, which the exporter takes."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...plumbing.inputs import Inputs
from ..libraries import compile_for_device, compile_for_host
from ..rustc import Crate, Library
from ..support import Support
from .build_scripts import ScriptOutput, run_script, variable_name
from .packages import Package, crate_name, read_manifest
from .plan import Plan, Unit

_TEXT_FIELDS = (
    "name",
    "description",
    "homepage",
    "repository",
    "license",
    "license-file",
    "rust-version",
    "readme",
)


def _package_table(manifest: Path) -> dict[str, Any]:
    """With the values that it inherits from the workspace around it."""
    package: dict[str, Any] = read_manifest(manifest)["package"]
    inherited = [key for key, value in package.items() if value == {"workspace": True}]
    if not inherited:
        return package
    start = Path(os.path.normpath(manifest.parent / package.get("workspace", "")))
    tables = (read_manifest(file) for it in (start, *start.parents) if (file := it / "Cargo.toml").is_file())
    workspace = next((table["workspace"] for table in tables if "workspace" in table), dict[str, Any]())
    shared: dict[str, Any] = workspace.get("package", {})
    return package | {key: shared.get(key, "") for key in inherited}


def _package_variables(manifest: Path, version: str) -> dict[str, str]:
    package = _package_table(manifest)
    texts: dict[str, object] = {key: package.get(key) for key in _TEXT_FIELDS}
    parts = re.split(r"[.-]", version.partition("+")[0], maxsplit=3)
    texts |= zip(
        ("version-major", "version-minor", "version-patch", "version-pre"), [*parts, ""], strict=False
    )
    texts |= {"version": version, "authors": ":".join(package.get("authors", []))}
    return {
        **{f"CARGO_PKG_{variable_name(key)}": it if isinstance(it, str) else "" for key, it in texts.items()},
        **({"CARGO_MANIFEST_LINKS": package["links"]} if "links" in package else {}),
        "CARGO_MANIFEST_DIR": str(manifest.parent),
        "CARGO_MANIFEST_PATH": str(manifest),
    }


def manifest_of(unit: Unit, packages: Mapping[str, Package]) -> Path:
    """`packages` are the local ones, by the source of each of their targets."""
    source = unit["target"]["src_path"]
    if package := packages.get(source):
        return Path(package["manifest_path"])
    return next(file for it in Path(source).parents if (file := it / "Cargo.toml").exists())


@dataclass
class UnitBuilder:
    support: Support
    plan: Plan
    packages: Mapping[str, Package]
    """The local ones, by the source of each of their targets."""
    with_host_code: Collection[str]
    """By the source of a target."""
    device_flags: tuple[str, ...]
    configured: Mapping[str, str]
    """The variables that Cargo's configuration sets."""
    inputs: Inputs = field(default_factory=Inputs)
    """What build scripts add to the inputs of the crates."""
    _libraries: dict[int, Library] = field(default_factory=dict[int, Library])
    _scripts: dict[int, ScriptOutput] = field(default_factory=dict[int, ScriptOutput])

    def _variables(self, unit: Unit) -> dict[str, str]:
        version = re.split("[#@]", unit["pkg_id"])[-1]
        return {**self.configured, **_package_variables(manifest_of(unit, self.packages), version)}

    def _script(self, index: int) -> ScriptOutput:
        if index not in self._scripts:
            unit = self.plan["units"][index]
            variables = self._variables(unit) | {"CARGO_CFG_FEATURE": ",".join(unit["features"])}
            variables |= {f"CARGO_FEATURE_{variable_name(feature)}": "1" for feature in unit["features"]}
            programs: list[Library] = []
            for edge in unit["dependencies"]:
                other = self.plan["units"][edge["index"]]
                if other["mode"] != "run-custom-build":
                    programs.append(self._library(edge["index"]))
                    continue
                links = self._variables(other).get("CARGO_MANIFEST_LINKS", "")
                for key, value in self._script(edge["index"]).metadata.items():
                    variables[variable_name(f"DEP_{links}_{key}")] = value
            source, for_device = Path(unit["target"]["src_path"]), unit["platform"] is not None
            output = run_script(self.support.toolchain, programs[0], source, variables, for_device=for_device)
            self._scripts[index] = output
            self.inputs |= output.inputs
        return self._scripts[index]

    def _library(self, index: int) -> Library:
        if index not in self._libraries:
            unit, crate = self.plan["units"][index], self.crate(index)
            crate_type = {"custom-build": "bin", "proc-macro": "proc-macro"}.get(
                unit["target"]["kind"][0], "lib"
            )
            self._libraries[index] = (
                compile_for_device(self.support, crate)
                if unit["platform"]
                else compile_for_host(self.support, crate, crate_type)
            )
        return self._libraries[index]

    def crate(self, index: int) -> Crate:
        """The crate of a unit, with all that it depends on built."""
        unit = self.plan["units"][index]
        target, name = unit["target"], crate_name(unit["target"]["name"])
        package = self.packages.get(target["src_path"])
        environment = self._variables(unit) | {"CARGO_CRATE_NAME": name}
        cfgs = [f'feature="{feature}"' for feature in unit["features"]]
        externs: dict[str, Library] = {}
        for edge in unit["dependencies"]:
            if self.plan["units"][edge["index"]]["mode"] == "run-custom-build":
                cfgs += self._script(edge["index"]).cfgs
                environment |= self._script(edge["index"]).environment
            else:
                externs[edge["extern_crate_name"]] = self._library(edge["index"])
        for dependency in package["dependencies"] if package and unit["platform"] else []:
            if ours := self.support.libraries.get(crate_name(dependency["name"])):
                externs[crate_name(dependency["name"])] = ours
                externs[crate_name(dependency["rename"] or dependency["name"])] = ours
        flags = [f"--cfg={cfg}" for cfg in cfgs]
        flags += self.device_flags if unit["platform"] else ["--extern=proc_macro"]
        if index not in self.plan["roots"] or target["src_path"] in self.with_host_code:
            flags.append("--cap-lints=allow")
        return Crate(
            name=name,
            root=Path(target["src_path"]),
            identity=f"{environment['CARGO_PKG_VERSION']} {unit['platform']} {target['kind']} {unit['features']}",
            edition=target["edition"],
            flags=tuple(flags),
            externs=externs,
            environment=environment,
            has_host_code=target["src_path"] in self.with_host_code,
        )
