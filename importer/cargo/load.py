"""From a `Cargo.toml` to the crate that holds its kernels."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import CompileError, Diagnostic, Position
from ...plumbing.inputs import Inputs, observe, sum_of
from ..host_code import HOST_CRATES, has_host_code, own_words
from ..instances import instances_in_host_code, words_in
from ..rustc import Crate
from ..scanner.items import SourceTree
from ..support import Support
from . import surroundings
from .device_words import device_words, trait_methods
from .packages import Cargo, Dependency, Package, Target, crate_name, key_of, library_of
from .plan import LocalPackage, Plan, plan_build
from .units import UnitBuilder, manifest_of

_NEVER_RESOLVED = HOST_CRATES | {"cuda_device", "cuda_macros"}


def _choose_target(
    package: Package, manifest: Path, source: Path | None, scan: Callable[[Target], SourceTree]
) -> Target:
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
        it for it in targets if any(item.has_attribute("kernel") for item in scan(it).root.walk())
    )
    return next(with_kernels, targets[0])


def _depends_on(package: Package, crates: frozenset[str]) -> bool:
    return any(crate_name(it["name"]) in crates and not it["kind"] for it in package["dependencies"])


def _is_on_disk(dependency: Dependency) -> bool:
    return "path" in dependency and Path(dependency["path"], "Cargo.toml").exists()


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


class _Loader:
    def __init__(self, support: Support, manifest: Path, source: Path | None) -> None:
        self._support, self._manifest, self._cargo = support, manifest, Cargo(support.toolchain)
        self._started = time.time_ns()
        self._seen = [surroundings.configuration(manifest.parent), observe(links=[manifest.parent])]
        """What the plan rests on. Each part is looked at before its use, so that a file that goes is noticed."""
        self._known: dict[Path, Package] = {}
        self._top = manifest.parent.resolve()
        self._root = _choose_target(self._read(manifest), manifest, source, self._scan)
        self._trees: dict[str, SourceTree] = {}
        """Of the targets that have host code, by their sources."""
        self._mixed: list[Package] = []
        """The packages of those targets."""
        self._device_names: set[str] = set()

    def _read(self, manifest: Path) -> Package:
        folder = manifest.parent.resolve()
        self._seen.append(surroundings.local_package(folder, is_top=folder == self._top))
        package = self._known[folder] = self._cargo.package(manifest)
        paths = [Path(it["path"]) for it in package["dependencies"] if "path" in it and it["kind"] != "dev"]
        self._seen.append(surroundings.workspace(Path(package["workspace_root"])))
        self._seen.append(observe(files=[path / "Cargo.toml" for path in paths], links=paths))
        return package

    def _scan(self, target: Target) -> SourceTree:
        tree = SourceTree(Path(target["src_path"]), {})
        self._seen.append(observe(files=[target["src_path"], *(file.path for file in tree.files.values())]))
        return tree

    def _local_packages(self, is_needed: Callable[[Package, Dependency], bool]) -> dict[Path, LocalPackage]:
        packages: dict[Path, LocalPackage] = {}
        pending = [self._top]
        while pending:
            if (folder := pending.pop().resolve()) in packages:
                continue
            package = self._known.get(folder) or self._read(folder / "Cargo.toml")
            wanted = (it for it in package["dependencies"] if it["kind"] != "dev" and is_needed(package, it))
            needed = [it for it in wanted if crate_name(it["name"]) not in _NEVER_RESOLVED]
            packages[folder] = LocalPackage(package, needed)
            pending += [Path(dependency["path"]) for dependency in needed if "path" in dependency]
        return packages

    def _is_needed(self, package: Package, dependency: Dependency) -> bool:
        if package not in self._mixed or dependency["kind"] == "build":
            return True
        is_mixed = "path" in dependency and self._known.get(Path(dependency["path"]).resolve()) in self._mixed
        return is_mixed or crate_name(key_of(dependency)) in self._device_names

    def find_host_code(self, wanted: set[str]) -> tuple[str, ...]:
        """It may be in the root, and in any library written for cuda-oxide. Returns the instances it names."""
        libraries: dict[str, SourceTree] = {}
        for folder, local in self._local_packages(lambda _, it: _is_on_disk(it)).items():
            package, library, is_top = local.package, library_of(local.package), folder == self._top
            if not is_top and not _depends_on(package, _NEVER_RESOLVED):
                continue
            own = {it["src_path"]: self._scan(it) for it in (self._root if is_top else None, library) if it}
            if _depends_on(package, HOST_CRATES) or any(map(has_host_code, own.values())):
                self._trees |= own
                self._mixed.append(package)
            if library and library != self._root:
                libraries[crate_name(library["name"])] = own[library["src_path"]]
        root = self._trees.get(self._root["src_path"])
        launched = instances_in_host_code(root, libraries) if root else ()
        self._device_names = device_words(
            list(self._trees.values()), wanted | words_in(launched), whole=not root
        )
        self._device_names |= self._crates_of_called_traits()
        return launched

    def _crates_of_called_traits(self) -> set[str]:
        """A trait's method is called without naming its crate. Only a crate on a path can be looked into."""
        trees = self._trees.values()
        imported = {
            word for tree in trees for it in tree.root.walk() if it.kind == "use" for word in own_words(it)
        }
        found: set[str] = set()
        for dependency in (it for package in self._mixed for it in package["dependencies"]):
            name = crate_name(key_of(dependency))
            package = self._known.get(Path(dependency["path"]).resolve()) if "path" in dependency else None
            library = library_of(package) if package and name in imported - self._device_names else None
            if library and trait_methods(self._scan(library)) & self._device_names:
                found.add(name)
        return found

    def build(self, features: Sequence[str], flags: tuple[str, ...]) -> tuple[Crate, Inputs]:
        packages, top = self._local_packages(self._is_needed), self._known[self._top]
        if packages[self._top].needed or features or top["features"] or len(top["targets"]) > 1:
            plan = plan_build(self._cargo, self._manifest, packages, self._root, features)
        else:
            plan = _plan_without_cargo(top, self._root, self._support.toolchain.host)
        sources = {index: plan["units"][index]["target"]["src_path"] for index in plan["roots"]}
        plan["roots"] = [index for index, source in sources.items() if source == self._root["src_path"]]
        by_source = {
            it["src_path"]: local.package for local in packages.values() for it in local.package["targets"]
        }
        others = {manifest_of(unit, by_source).parent for unit in plan["units"]} - packages.keys()
        is_locked = Path(top["workspace_root"], "Cargo.lock").exists()
        self._seen.append(surroundings.other_packages(sorted(others), is_locked=is_locked))
        seen = sum_of(self._seen).held_since(self._started)
        variables = surroundings.configured_variables(self._top)
        builder = UnitBuilder(self._support, plan, by_source, self._trees.keys(), flags, variables)
        crate = builder.crate(plan["roots"][0])
        return crate, seen | builder.inputs


def load_package(
    support: Support,
    manifest: Path,
    *,
    source: Path | None,
    features: Sequence[str],
    flags: tuple[str, ...],
    wanted: set[str],
) -> tuple[Crate, Inputs]:
    """The root is `source`, or else the target with kernels. Items with `wanted` names get their dependencies."""
    loader = _Loader(support, manifest, source)
    launched = loader.find_host_code(wanted)
    crate, inputs = loader.build(features, flags)
    return replace(crate, launched=launched), inputs
