"""Who will read the text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Flavor:
    triple: str = "nvptx64-nvidia-cuda"
    data_layout: str = ""
    reader: Literal["llvm", "nvvm-opaque", "nvvm-typed"] = "llvm"
    """LLVM 22, or one of libNVVM's two dialects: a recent one, and LLVM 7's with typed pointers."""
    gpu: bool = True
    """Mark kernels and convergence, and keep to the names that PTX allows."""
    fuse: bool = False
    """Allow every multiplication and addition to be fused."""
    lines: bool = False
    """Add a table of the user's source lines."""
    read_back: bool = False
    """The module came from LLVM, so it is printed as it stands: nothing is fused, renamed or marked convergent."""

    @property
    def typed(self) -> bool:
        return self.reader == "nvvm-typed"

    @property
    def libnvvm(self) -> bool:
        return self.reader != "llvm"
