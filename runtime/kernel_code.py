"""What a kernel tells of its code for the GPU. None of it needs a GPU."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

from ..errors import CompileError, Diagnostic
from ..facts import Facts, Specialization
from ..options import Options
from ..signature import KernelSignature
from .arguments.type_table import TypeTable
from .build import Build
from .device import Entry
from .gpu_code import GpuCode
from .occupancy import occupancy
from .variants import Variants


class KernelCode:
    """Each property is of the code that the kernel's latest launch ran, or before any, of the general code."""

    _build: Build
    _types: TypeTable
    _signature: KernelSignature

    @functools.cached_property
    def _entry(self) -> Entry:
        return Entry(self._types, self._signature)

    @property
    def _origin(self) -> tuple[str, Specialization | None]:
        entry: Entry | None = vars(self).get("_entry")
        return (entry and entry.latest) or (self._build.options.arch, None)

    @property
    def _code(self) -> GpuCode:
        return self._build.gpu_code(*self._origin)

    @property
    def _resources(self) -> Sequence[int]:
        return self._code.resources[self._signature.symbol]

    @property
    def ptx(self) -> str:
        """The general code is that of the whole module, and a variant has only its own kernel."""
        return self._code.ptx

    @property
    def sass(self) -> str:
        """The machine code of the same, as nvdisasm prints it."""
        from ..backends.nvidia.nvdisasm import disassemble

        return disassemble(self._code.cubin)

    @property
    def registers(self) -> int:
        """For each thread."""
        return self._resources[0]

    @property
    def shared_bytes(self) -> int:
        """The shared memory that it declares, for each block."""
        return self._resources[1] + self._code.relocated_shared(self._signature.symbol)

    @property
    def local_bytes(self) -> int:
        """Stack memory, for each thread."""
        return self._resources[2]

    @property
    def spill_bytes(self) -> int:
        """What each thread's code stores to the stack for want of registers."""
        if len(self._resources) < 4:
            raise CompileError("the module was saved with no count of its spills; compile it again")
        return self._resources[3]

    def occupancy(self, block: int | tuple[int, ...], shared_bytes: int | None = None) -> float:
        """The share of a multiprocessor's warps, from 0 to 1, that blocks of this shape can fill.

        `shared_bytes` is their dynamic shared memory, as in `configure`.
        """
        geometry = self._entry.geometry
        threads = math.prod(geometry.check_block(block))
        dynamic = (
            geometry.default_shared_bytes if shared_bytes is None else geometry.check_shared(shared_bytes)
        )
        capability = Options(arch=self._code.arch).compute_capability
        return occupancy(capability, threads, self.registers, self.shared_bytes + dynamic)

    @property
    def remarks(self) -> list[Diagnostic]:
        """What the compiler found slow in it, with the warnings."""
        build, symbol = self._build, self._signature.symbol
        arch, variant = self._origin
        alone = Specialization(symbol, Facts())
        code = self._code
        # The general code's remarks are about all the module's kernels.
        is_mixed = variant is None and code.remarks and len(code.interface.kernels) > 1
        if is_mixed and build.specializes("cuda") and build.has_gpu_variant(arch, alone):
            code = build.gpu_code(arch, alone)
        failures = (
            f"some launches run the general kernel, since their variant cannot be compiled: {error}"
            for (_, failed), error in list(build.failures.items())
            if failed.symbol == symbol and failed != alone
        )
        position = self._signature.position
        return [
            *code.remarks,
            *(Diagnostic(text, position, (), "remark") for text in dict.fromkeys(failures)),
        ]

    def _variant_for(self, grid: Any, block: Any, *arguments: Any) -> GpuCode:
        """The code that a first launch on a GPU would run, made with no GPU. An error in a variant is raised.

            code = xmir.compile(path, "cuda", arch="sm_90").name._variant_for(grid, block, *arguments)

        It has `ptx`, `cubin`, `resources` and `remarks`, and the kernel's properties, such as `sass`, then describe it.
        NumPy arrays count as their aligned copies on the GPU.
        """
        from .cuda.staging import as_staged, to_be_staged

        entry, build, arch = self._entry, self._build, self._build.options.arch
        shape = entry.geometry.check((grid, block))
        data, regions, _ = entry.marshaller.marshal(arguments, None)

        def load(variant: Specialization) -> tuple[Specialization | None, str]:
            return variant, build.gpu_code(arch, variant).interface.launch_tests

        variants = Variants[Specialization | None](entry, build.plan("cuda", arch))
        variant = variants.resolve(*shape, as_staged(data, to_be_staged(regions)), load, lambda: None)
        entry.latest = arch, variant
        return build.gpu_code(arch, variant)
