"""The architectures, and what each needs.

ptxas may know a GPU that LLVM does not. PTX for an older GPU is valid for it too, so LLVM compiles for the nearest
that it knows, and only the header is changed.
"""

from __future__ import annotations

from dataclasses import replace

from ...dialects.ptx import Directive, Program
from ...errors import CompileError
from ...options import Options
from . import ptxas

TRIPLE = "nvptx64-nvidia-cuda"
LLVM_DATA_LAYOUT = (
    "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
)
LIBNVVM_DATA_LAYOUT = (
    "e-p:64:64:64-p3:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64"
    "-f128:128:128-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
)
FIRST_WITH_OPAQUE_POINTERS = 100
"""libNVVM reads typed pointers below this compute capability."""

# LLVM's architectures, each with the oldest PTX that knows it, but at least CUDA 12.8's, which has all of Hopper.
_PTX_VERSIONS = {
    **dict.fromkeys(
        ("70", "72", "75", "80", "86", "87", "89", "90", "90a", "100", "100a", "120", "120a"), 87
    ),
    **dict.fromkeys(("100f", "103", "103a", "103f", "120f", "121", "121a", "121f"), 88),
    **dict.fromkeys(("88", "110", "110a", "110f"), 90),
}


_CAPABILITIES = sorted(int(arch) for arch in _PTX_VERSIONS if arch.isdigit())


def _llvm_knows(arch: str) -> bool:
    return arch.removeprefix("sm_") in _PTX_VERSIONS


def require_known(options: Options) -> None:
    if _llvm_knows(options.arch):
        return
    if options.compute_capability < _CAPABILITIES[0] or not ptxas.version_for(options.arch):
        known = ", ".join(f"sm_{capability}" for capability in _CAPABILITIES)
        raise CompileError(
            f"expected an architecture among {known}, or a later one that ptxas knows, got {options.arch!r}"
        )


def every_ptxas_knows(options: Options) -> bool:
    """CUDA 13 dropped the architectures before sm_75, and CUDA 12.8 lacks those that need a later PTX."""
    return options.compute_capability >= 75 and _PTX_VERSIONS.get(options.arch.removeprefix("sm_")) == 87


def llvm_arch(options: Options) -> str:
    """What LLVM compiles for."""
    if _llvm_knows(options.arch):
        return options.arch
    older = max(capability for capability in _CAPABILITIES if capability <= options.compute_capability)
    # A family's own instructions hold for its later members. Those of an `a` form hold for no other GPU.
    is_in_family = options.arch.endswith(("a", "f")) and older // 10 == options.compute_capability // 10
    return f"sm_{older}f" if is_in_family and _llvm_knows(f"sm_{older}f") else f"sm_{older}"


def ptx_version(options: Options) -> int:
    """What LLVM writes: 87 for PTX 8.7."""
    return _PTX_VERSIONS[llvm_arch(options).removeprefix("sm_")]


def name_target(program: Program, options: Options) -> None:
    """If LLVM compiled for a stand-in, this names the real GPU, so that inline PTX may use all that it has."""
    if options.backend != "llvm" or _llvm_knows(options.arch):
        return
    header = {".version": ptxas.version_for(options.arch), ".target": options.arch}
    for index, old in enumerate(program.statements):
        if isinstance(old, Directive) and (value := header.get(old.name)):
            arguments = (value, *old.arguments[1:])
            text = f"{old.name} {' '.join(arguments)}"
            program.statements[index] = replace(old, text=text, arguments=arguments)
