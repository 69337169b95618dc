"""From a `Cargo.toml` to the crate that holds its kernels."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import CompileError, Diagnostic, Position
from ..host_code import HOST_CRATES, DeviceCode, has_host_code
from ..rustc import Crate, Inputs
from ..scanner.items import SourceTree
from ..support import Support
from .packages import Cargo, Dependency, Package, Target, crate_name, key_of, library_of
from .plan import LocalPackage, Plan, plan_build
from .units import UnitBuilder

_NEVER_RESOLVED = HOST_CRATES | {"cuda_device", "cuda_macros"}


def package_around(source: Path) -> Path | None:
    """The manifest, if `source` is the root of a package that depends on `cuda-device`."""
    folders = source.absolute().parents
    depth = 2 if folders[0].name == "bin" else 1 if source.name in ("main.rs", "lib.rs") else len(folders)
    if depth >= len(folders) or folders[depth - 1].name != "src":
        return None
    manifest = folders[depth] / "Cargo.toml"
    text = manifest.read_text("utf-8", "replace") if manifest.is_file() else ""
    return manifest if re.search(r"^[^#\n]*cuda[-_]device", text, re.MULTILINE) else None


def _tree(target: Target) -> SourceTree:
    return SourceTree(Path(target["src_path"]), {})


def _choose_target(package: Package, manifest: Path, source: Path | None) -> Target:
    programs = [target for target in package["targets"] if target["kind"] == ["bin"]]
    programs.sort(key=lambda target: target["name"] != (package["default_run"] or package["name"]))
    library = library_of(package)
    targets = [*programs, library] if library else programs
    if source:
        targets = [target for target in targets if Path(target["src_path"]).resolve() == source.resolve()]
    if not targets:
        raise CompileError(
            Diagnostic("the package has no such library or program", Position(str(source or manifest)))
        )
    if len(targets) == 1:
        return targets[0]
    with_kernels = (
        it for it in targets if any(item.has_attribute("kernel") for item in _tree(it).root.walk())
    )
    return next(with_kernels, targets[0])


def _has_host_dependencies(package: Package) -> bool:
    return any(crate_name(it["name"]) in HOST_CRATES and not it["kind"] for it in package["dependencies"])


def _local_packages(
    read: Callable[[Path], Package], top: Path, is_needed: Callable[[Package, Dependency], bool]
) -> dict[Path, LocalPackage]:
    packages: dict[Path, LocalPackage] = {}
    pending = [top]
    while pending:
        if (folder := pending.pop().resolve()) not in packages:
            package = read(folder)
            wanted = (it for it in package["dependencies"] if it["kind"] != "dev" and is_needed(package, it))
            needed = [it for it in wanted if crate_name(it["name"]) not in _NEVER_RESOLVED]
            packages[folder] = LocalPackage(package, needed)
            pending += [Path(dependency["path"]) for dependency in needed if "path" in dependency]
    return packages


def _plan_without_cargo(package: Package, root: Target, host: str) -> Plan:
    identifier = f"{package['name']}@{package['version']}"
    return {
        "units": [
            {
                "pkg_id": identifier,
                "target": root,
                "platform": host,
                "mode": "check",
                "features": [],
                "dependencies": [],
            }
        ],
        "roots": [0],
    }


def _configuration(package: Package) -> Iterable[Path]:
    workspace = Path(package["workspace_root"])
    settings = (folder / ".cargo/config.toml" for folder in Path(package["manifest_path"]).parents)
    return filter(Path.exists, [workspace / "Cargo.toml", workspace / "Cargo.lock", *settings])


def load_package(
    support: Support,
    manifest: Path,
    *,
    source: Path | None,
    features: Sequence[str],
    flags: tuple[str, ...],
    wanted: set[str],
) -> tuple[Crate, Inputs]:
    """The root is `source`, or else the target with kernels. Items with `wanted` names count as device code."""
    cargo = Cargo(support.toolchain)
    top = manifest.parent.resolve()
    known = {top: cargo.package(manifest)}
    root = _choose_target(known[top], manifest, source)

    def read(folder: Path) -> Package:
        if folder not in known:
            known[folder] = cargo.package(folder / "Cargo.toml")
        return known[folder]

    def may_be_device_code(package: Package, dependency: Dependency) -> bool:
        path = dependency.get("path")
        return path is not None and Path(path, "Cargo.toml").exists()

    # Host code may be in the root, and in any library on the way to it that is written for cuda-oxide.
    trees: dict[str, SourceTree] = {}
    mixed: list[Package] = []
    for folder, local in _local_packages(read, top, may_be_device_code).items():
        package = local.package
        uses_cuda = folder == top or any(
            crate_name(it["name"]) in _NEVER_RESOLVED for it in package["dependencies"]
        )
        targets = [it for it in (root if folder == top else None, library_of(package)) if it and uses_cuda]
        own = {target["src_path"]: _tree(target) for target in targets}
        if _has_host_dependencies(package) or any(map(has_host_code, own.values())):
            trees |= own
            mixed.append(package)
    device_code = DeviceCode(list(trees.values()), wanted, whole=root["src_path"] not in trees)

    def is_needed(package: Package, dependency: Dependency) -> bool:
        if package not in mixed or dependency["kind"] == "build":
            return True
        holds_kernels = "path" in dependency and known.get(Path(dependency["path"]).resolve()) in mixed
        return holds_kernels or crate_name(key_of(dependency)) in device_code.names

    absent = (key_of(it) for package in mixed for it in package["dependencies"] if not is_needed(package, it))
    device_code.blank_the_rest({crate_name(name) for name in absent} - set(support.libraries))
    packages = _local_packages(read, top, is_needed)
    if packages[top].needed or features or known[top]["features"] or len(known[top]["targets"]) > 1:
        plan = plan_build(cargo, manifest, packages, root, features)
    else:
        plan = _plan_without_cargo(known[top], root, support.toolchain.host)

    by_source = {
        it["src_path"]: local.package for local in packages.values() for it in local.package["targets"]
    }
    builder = UnitBuilder(
        support, plan, by_source, {path: tree.overlays() for path, tree in trees.items()}, flags
    )
    plan["roots"] = [
        it for it in plan["roots"] if plan["units"][it]["target"]["src_path"] == root["src_path"]
    ]
    crate = builder.crate(plan["roots"][0])
    if crate.overlays:
        crate = replace(crate, flags=(*crate.flags, "--cap-lints=allow"))
    return crate, builder.inputs | Inputs(tuple(_configuration(known[top])))
