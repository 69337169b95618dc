"""All that Cargo finds for itself, and so all whose coming, going or changing may change its plan."""

from __future__ import annotations

import contextlib
import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...plumbing.inputs import Inputs, observe
from .packages import read_manifest
from .plan import patches_of

# The flags may hold a `--cfg` that chooses dependencies.
_VARIABLES = ("CARGO_HOME", "RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS")


def _settings(folder: Path) -> dict[Path, dict[str, Any]]:
    """By each file where Cargo's configuration for `folder` may be, the one that prevails first."""
    found: dict[Path, dict[str, Any]] = {}

    def read(file: Path) -> None:
        if file in found:
            return
        found[file] = {}
        # Cargo says what is wrong with a file.
        with contextlib.suppress(OSError, UnicodeError, tomllib.TOMLDecodeError, TypeError, KeyError):
            found[file] = read_manifest(file)
            for included in reversed(found[file].get("include", [])):
                read(file.parent / (included if isinstance(included, str) else included["path"]))

    home = folder / (os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))
    for place in (*(it / ".cargo" for it in (folder, *folder.parents)), home):
        read(place / "config")
        read(place / "config.toml")
    return found


def _configured(folder: Path) -> Iterator[tuple[str, str, bool]]:
    """Each name and value in an `[env]` table, and whether it overrides the environment."""
    for file, settings in reversed(_settings(folder).items()):
        for name, entry in settings.get("env", {}).items():
            table: dict[str, Any] = {"value": entry} if isinstance(entry, str) else entry
            value = file.parent.parent / table["value"] if table.get("relative") else table["value"]
            yield name, str(value), table.get("force", False)


def configured_variables(folder: Path) -> dict[str, str]:
    """What `[env]` sets for rustc and build scripts, if Cargo runs in `folder` and accepts its configuration."""
    return {
        name: value if is_forced else os.environ.get(name, value)
        for name, value, is_forced in _configured(folder)
    }


def configuration(folder: Path) -> Inputs:
    settings = _settings(folder.resolve())
    names = [name for it in settings.values() if isinstance(it.get("env"), dict) for name in it["env"]]
    return observe(files=settings, variables=[*_VARIABLES, *names])


def _package(folder: Path) -> list[Path]:
    return [folder / "Cargo.toml", folder / "build.rs", folder / "src/lib.rs"]


def local_package(folder: Path, *, is_top: bool) -> Inputs:
    """Any manifest above it may be that of its workspace. Only the top package's programs can hold the kernels."""
    files = [*_package(folder), *(parent / "Cargo.toml" for parent in folder.parents)]
    if not is_top:
        return observe(files=files)
    programs = folder / "src/bin"
    files += [folder / "src/main.rs", *(it / "main.rs" for it in sorted(programs.glob("*")))]
    return observe(files=files, folders=[programs])


def workspace(root: Path) -> Inputs:
    """A patch that is unused comes into use when its version changes."""
    patches = [patch for source in patches_of(root).values() for patch in source.values()]
    patched = [Path(patch["path"], "Cargo.toml") for patch in patches if "path" in patch]
    return observe(files=[root / "Cargo.toml", root / "Cargo.lock", *patched])


def other_packages(folders: Sequence[Path], *, is_locked: bool) -> Inputs:
    """Vendored, downloaded or patched in. With no lock file, a newer version that appears beside one is preferred."""
    files = observe(files=[file for folder in folders for file in _package(folder)])
    return (
        files if is_locked else files | observe(folders=[folder.parent for folder in folders]).as_triggers()
    )
