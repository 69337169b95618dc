"""The processor that code is made for."""

from __future__ import annotations

import functools
import sys
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ...errors import DeviceError
from .scheduler.primitives import MACHINES

llvm: Any = import_module("llvmlite.binding")
"""It has no type annotations."""


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: str = ""
    features: str = ""

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    def target_machine(self, opt_level: int) -> Any:
        _initialize_llvm()
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(
            self.cpu, self.features, opt_level, reloc="pic", codemodel="small"
        )


@functools.cache
def _initialize_llvm() -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()


@functools.cache
def this_machine() -> Machine:
    triple = llvm.get_process_triple()
    if sys.platform != "linux" or Machine(triple).architecture not in MACHINES:
        raise DeviceError(f"the cpu device needs Linux on {' or '.join(MACHINES)}, but this is {triple}")
    features = llvm.get_host_cpu_features().flatten()
    if triple.startswith("x86_64"):
        # LLVM would use these for conversions to bfloat, though they flush subnormal numbers to zero.
        features += ",-avx512bf16,-avxneconvert"
    else:
        # The `llvm` dialect has no scalable vectors, so code that used them could not be read back.
        features += ",-sve,-sme"
    return Machine(triple, llvm.get_host_cpu_name(), features)
