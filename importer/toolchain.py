"""Finds a rustc that the exporter supports. Once a toolchain has been seen, this starts no process."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import CompileError
from ..plumbing.cache import digest
from ..plumbing.processes import run_tool
from ..plumbing.products import PRODUCTS

RELEASES = ("1.95.0", "1.96.0")
"""The exporter leans on the ABI of `librustc_driver`, which any release may change."""


@dataclass(frozen=True)
class Toolchain:
    sysroot: Path
    driver: Path
    release: str
    host: str

    @property
    def rustc(self) -> Path:
        return self.sysroot / "bin" / "rustc"

    @property
    def core_source(self) -> Path:
        """Present with the `rust-src` component."""
        return self.sysroot / "lib/rustlib/src/rust/library/core/src/lib.rs"

    @property
    def rust_src_command(self) -> str:
        if (self.sysroot / "conda-meta").is_dir():
            return f"conda install -c conda-forge rust-src={self.release}"
        return f"rustup component add rust-src --toolchain {self.sysroot.name}"

    @property
    def linker_arguments(self) -> list[str]:
        """conda-forge brings its own C compiler, under another name than the one that rustc looks for."""
        own = [] if shutil.which("cc") else sorted(self.sysroot.glob("bin/*-conda-linux-gnu-cc"))
        return [f"-Clinker={linker}" for linker in own[:1]]


def _ask(rustc: Path, *arguments: str) -> str:
    try:
        # Away from any `rust-toolchain.toml`, in case a wrapper leads to rustup.
        return os.fsdecode(run_tool([rustc, *arguments], folder="/").stdout)
    except OSError:
        return ""


def _field(version: str, name: str) -> str:
    found = re.search(rf"^{name}: (\S+)", version, re.MULTILINE) or re.match(r"rustc (\S+)", version)
    return found[1] if found else ""


def _at(sysroot: Path) -> Toolchain | None:
    driver = next(sysroot.glob("lib*/librustc_driver-*.so"), None)
    if driver is None:
        return None
    status = driver.stat()
    entry = f"version-{digest(str(driver), status.st_size, status.st_mtime_ns)}"
    version = os.fsdecode(PRODUCTS.read(entry) or b"")
    if not version:
        version = _ask(sysroot / "bin" / "rustc", "-vV")
        PRODUCTS.write(entry, os.fsencode(version))
    return (
        Toolchain(sysroot, driver, _field(version, "release"), _field(version, "host")) if version else None
    )


def _rustup_sysroots() -> list[Path]:
    """The chosen one first. `rust-toolchain.toml` has no say: it names the rustc of the host's code."""
    home = Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup").absolute()
    settings = home / "settings.toml"
    default = re.search(
        r'^default_toolchain = "(.*)"', settings.read_text() if settings.exists() else "", re.M
    )
    chosen = os.environ.get("RUSTUP_TOOLCHAIN") or (default[1] if default else "")
    return sorted(home.glob("toolchains/*"), key=lambda path: (not path.name.startswith(chosen), path.name))


def _behind(rustc: Path) -> Iterator[Toolchain | str]:
    """The toolchains that the program `rustc` stands for, or just the release that it claims."""
    rustup = rustc.with_name("rustup")
    if rustup.exists() and rustup.samefile(rustc):
        yield from filter(None, map(_at, _rustup_sysroots()))
    elif toolchain := _at(rustc.resolve().parent.parent):
        yield toolchain
    else:
        sysroot = _ask(rustc, "--print", "sysroot").strip()
        yield (os.path.isabs(sysroot) and _at(Path(sysroot))) or _field(_ask(rustc, "-vV"), "release")


def _candidates() -> Iterator[Toolchain | str]:
    chosen = os.environ.get("XMIR_RUSTC")
    if rustc := shutil.which(chosen or "rustc"):
        yield from _behind(Path(rustc).absolute())
    if not chosen and shutil.which("rustup"):
        yield from filter(None, map(_at, _rustup_sysroots()))


def find_toolchain() -> Toolchain:
    if sys.platform != "linux":
        raise CompileError("compiling Rust needs Linux")
    found = ""
    for candidate in _candidates():
        if isinstance(candidate, Toolchain) and candidate.release in RELEASES:
            return candidate
        found = found or (candidate if isinstance(candidate, str) else candidate.release)
    problem = f"found rustc {found}" if found else "found no rustc"
    if chosen := os.environ.get("XMIR_RUSTC"):
        problem += f" at XMIR_RUSTC={chosen}"
    remedy = f"`rustup toolchain install {RELEASES[-1]}`"
    if not shutil.which("rustup"):
        remedy += f" (see rustup.rs) or `conda install -c conda-forge rust={RELEASES[-1]}`"
    raise CompileError(f"compiling Rust needs rustc {' or '.join(RELEASES)}, but {problem}; run {remedy}")
