"""The architectures, and what each needs."""

from __future__ import annotations

from ...errors import CompileError
from ...options import Options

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

# The oldest version that knows the architecture, but at least CUDA 12.8's, which has all of Hopper.
_PTX_VERSIONS = {
    **dict.fromkeys(
        ("70", "72", "75", "80", "86", "87", "89", "90", "90a", "100", "100a", "120", "120a"), 87
    ),
    **dict.fromkeys(("100f", "103", "103a", "103f", "120f", "121", "121a", "121f"), 88),
    **dict.fromkeys(("88", "110", "110a", "110f"), 90),
}


def ptx_version(options: Options) -> int:
    """87 for PTX 8.7."""
    if (version := _PTX_VERSIONS.get(options.arch.removeprefix("sm_"))) is None:
        known = ", ".join(f"sm_{arch}" for arch in sorted(filter(str.isdigit, _PTX_VERSIONS), key=int))
        raise CompileError(f"expected an architecture among {known}, got {options.arch!r}")
    return version
