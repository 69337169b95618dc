"""The one object that holds every choice that changes compiled code."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .errors import CompileError

BACKENDS = ("llvm", "libnvvm")
FP_CONTRACTS = ("off", "fast")
_ARCH = re.compile(r"sm_([1-9][0-9]{1,2})[af]?")


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to compile. Equal options and equal sources give equal code."""

    opt_level: int = 3
    arch: str = "sm_90"
    backend: str = "llvm"
    fp_contract: str = "off"
    line_info: bool = True
    """Keep the user's source lines in GPU code, for profilers. The instructions are the same without."""
    link: tuple[str, ...] = ()
    """Files of GPU code, such as CUDA C++ compiled to LTO-IR, that define the functions we only declare."""
    instantiate: tuple[str, ...] = ()
    """Instances of generic kernels, such as `f::<f32, 256>`."""
    cfg: tuple[str, ...] = ()
    """rustc's `--cfg` values."""
    extern: tuple[str, ...] = ()
    """Libraries, each as `name=path`."""
    as_written: bool | None = None
    """Import Rust with no optimisation by rustc, and with all that `check` needs. By default, only at level 0."""
    specialize: bool | None = None
    """Compile variants of a kernel for the facts of its launches. By default on `cuda`, and not on `cpu`."""
    approximate_math: bool = False
    """On a GPU, use its approximate instructions for `f32` functions and quotients. Other devices stay exact."""

    def __post_init__(self) -> None:
        for name, allowed in (("opt_level", range(4)), ("backend", BACKENDS), ("fp_contract", FP_CONTRACTS)):
            value = getattr(self, name)
            if value not in allowed or isinstance(value, bool | float):
                choices = ", ".join(map(repr, allowed))
                raise CompileError(f"expected {name} to be one of {choices}, got {value!r}")
        for name in ("as_written", "specialize"):
            if type(value := getattr(self, name)) not in (bool, type(None)):
                raise CompileError(f"expected {name} to be True, False or None, got {value!r}")
        if type(self.approximate_math) is not bool:
            raise CompileError(
                f"expected approximate_math to be True or False, got {self.approximate_math!r}"
            )
        if not _ARCH.fullmatch(self.arch):
            raise CompileError(f"expected an architecture such as 'sm_90', got {self.arch!r}")

    @property
    def imports_as_written(self) -> bool:
        return self.opt_level == 0 if self.as_written is None else self.as_written

    @property
    def compute_capability(self) -> int:
        """90 for `sm_90` and `sm_90a`."""
        return int(self.arch.removeprefix("sm_").rstrip("af"))
