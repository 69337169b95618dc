"""A column is one way to run a program, such as `cpu-O3`. Stored files name columns, so the names are fixed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ...errors import CompileError

if TYPE_CHECKING:
    from ..profiles import AnyProfile

CHECK, MIRI, NATIVE = "check", "miri", "rustc-O0"
DEVICES = {
    "rustc": (NATIVE, "rustc-O3"),
    "check": (CHECK,),
    "cpu": ("cpu-O0", "cpu-O3"),
    "cuda": ("cuda-llvm", "cuda-libnvvm"),
    "passes": (),
    "miri": (MIRI,),
}
"""The columns of each, unless a profile has others."""
STEP_LIMIT = 1_000_000
"""Of a launch on `check`."""
MIR_PASSES = ("canonicalize", "cse", "mir-inline", "mir-mem2reg", "symbol-dce")
_SEEDS_PER_ORDER = 5
"""Seeds with the same order of passes are compiled together."""
_NAME = re.compile(
    r"(check|miri|rustc-O[03]|cpu-O[03]|cuda-llvm|cuda-libnvvm|(cpu|cuda)-variants)(\+[-\w]+)*"
)


class Column(NamedTuple):
    device: str
    opt_level: int
    backend: str
    passes: tuple[str, ...]
    specializes: bool
    """Whether it runs both the general kernel and the variants, after the GPU's passes."""

    @staticmethod
    def named(name: str) -> Column:
        if not _NAME.fullmatch(name):
            raise CompileError(f"expected a column such as cpu-O3 or check+cse, got {name!r}")
        base, *passes = name.split("+")
        device, _, variant = base.partition("-")
        opt_level = 3 if device == "cuda" or variant in ("O3", "variants") else 0
        backend = "libnvvm" if variant == "libnvvm" else "llvm"
        return Column(device, opt_level, backend, tuple(passes), variant == "variants")


def columns_for(devices: Iterable[str], seed: int, profile: AnyProfile | None = None) -> list[str]:
    """The profile's baseline is always among them."""
    names = [profile.baseline if profile else CHECK]
    for device in devices:
        names += profile.columns_of(device, seed) if profile else DEVICES[device]
    if "passes" in devices:
        chance = Random(seed // _SEEDS_PER_ORDER)
        order = chance.choices(MIR_PASSES, [3, 3, 2, 3, 1], k=chance.randint(2, 6))
        names.append("+".join([chance.choice([CHECK, "cpu-O0"]), *order]))
    return [*dict.fromkeys(names)]


def device_of(column: str) -> str:
    """What `--devices` calls it."""
    return "passes" if "+" in column else Column.named(column).device
