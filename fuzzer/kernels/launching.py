"""Runs a program's launches on a device."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import Deadlock, KernelPanic
from ...runtime.arguments.packet import aligned_bytes
from ...runtime.buffer import Buffer
from ...runtime.kernel import Kernel
from ...runtime.kernels import Kernels, library_of
from ..running.columns import STEP_LIMIT, Column
from .harness import MOST_LINES
from .program import DIVERGENT, FLOATS, INTEGERS, Contents, Extents, Launch, Parameter, Program
from .results import DeviceRun

_MARGIN = 64
"""Each slice has at least this many bytes on either side, in which a stray store shows."""
_FILLER = 0xA5


def run_program(program: Program, kernels: Kernels, name: str, column: Column) -> list[DeviceRun]:
    on_gpu, library = column.device == "cuda", library_of(kernels)
    if not column.specializes:
        return _run_launches(program, kernels[name], "the kernel", on_gpu)
    runs = _run_launches(program, Kernels(library.without_variants())[name], "the general kernel", on_gpu)
    runs += _run_launches(program, kernels[name], "a variant", on_gpu)
    # A user would get the general kernel, and hardly notice.
    for error in library.build.failures.values():
        raise error
    return runs


def _run_launches(program: Program, kernel: Kernel, code: str, on_gpu: bool) -> list[DeviceRun]:
    runs: list[DeviceRun] = []
    for number, launch in enumerate(program.launches):
        memory = _Memory(program.parameters, launch, on_gpu)
        thread, panic = 0, None
        # On `check` this orders the threads. It is of the launch, so it stays while a finding is reduced.
        schedule = sum(launch.block) % 3
        try:
            kernel[launch.grid, launch.block].configure(step_limit=STEP_LIMIT, seed=schedule)(
                *memory.arguments
            )
        except Deadlock:
            if program.kind != DIVERGENT:
                raise
        except KernelPanic as error:
            thread = _rank(error.block, launch.grid) * math.prod(launch.block)
            thread += _rank(error.thread, launch.block)
            panic = (error.position.line % MOST_LINES if error.position else 0, error.message)
        runs.append(DeviceRun(number, code, thread, panic, memory.changes()))
    return runs


def _rank(index: Extents, extents: Extents) -> int:
    return (index[2] * extents[1] + index[1]) * extents[0] + index[0]


class _Slice:
    """Its place among the bytes of a launch, with its margins."""

    def __init__(self, parameter: Parameter, contents: Contents, start: int) -> None:
        self.name = parameter.name
        self.contents = contents
        self.dtype = np.dtype(f"{parameter.type[0]}{(INTEGERS | FLOATS)[parameter.type] // 8}")
        self.start = start
        self.first = start + _MARGIN + contents.offset * self.dtype.itemsize
        self._last = self.first + contents.length * self.dtype.itemsize
        self.end = self._last + -self._last % _MARGIN + _MARGIN

    def elements_in(self, memory: NDArray[np.uint8]) -> NDArray[Any]:
        return memory[self.first : self._last].view(self.dtype)

    def argument_in(self, memory: NDArray[np.uint8]) -> NDArray[Any]:
        if not self.contents.axes:
            return self.elements_in(memory)
        size = self.dtype.itemsize
        shape = [extent for extent, _ in self.contents.axes]
        strides = [stride * size for _, stride in self.contents.axes]
        return np.ndarray(shape, self.dtype, memory, self.first + self.contents.origin * size, strides)

    def fill(self, memory: NDArray[np.uint8]) -> None:
        numbers = self.contents.regular_at(np.arange(self.contents.length, dtype=np.uint64)).astype(np.int64)
        if 0 <= self.contents.odd_one < len(numbers):
            numbers[self.contents.odd_one] = -1
        self.elements_in(memory)[:] = numbers.astype(self.dtype)

    def changes(self, before: NDArray[np.uint8], after: NDArray[np.uint8]) -> dict[str, int]:
        size = self.dtype.itemsize
        old, new = (memory[self.start : self.end].view(f"u{size}") for memory in (before, after))
        ahead = (self.first - self.start) // size
        return {f"{self.name}[{at - ahead}]": int(new[at]) for at in np.flatnonzero(old != new).tolist()}


class _GpuView:
    """An array on the host would be copied to an aligned address, whatever its offset."""

    def __init__(self, buffer: Buffer, part: _Slice, on_host: NDArray[Any]) -> None:
        self.__cuda_array_interface__ = {
            "shape": on_host.shape,
            "strides": on_host.strides if part.contents.axes else None,
            "typestr": part.dtype.str,
            "data": (buffer.address + part.first + part.contents.origin * part.dtype.itemsize, False),
            "version": 3,
        }


class _Memory:
    """All the slices of a launch, in one allocation."""

    def __init__(self, parameters: Sequence[Parameter], launch: Launch, on_gpu: bool) -> None:
        self._slices: list[_Slice] = []
        arguments: list[_Slice | int] = []
        size = _MARGIN
        for parameter, given in zip(parameters, launch.arguments, strict=True):
            if isinstance(given, Contents):
                self._slices.append(given := _Slice(parameter, given, size))
                size = given.end
            arguments.append(given)
        self._on_host = aligned_bytes(size)
        self._on_host[:] = _FILLER
        for part in self._slices:
            part.fill(self._on_host)
        self._before = self._on_host.copy()
        self._on_gpu = Buffer(self._on_host, "cuda") if on_gpu else None
        self.arguments = [self._view(one) if isinstance(one, _Slice) else one for one in arguments]

    def _view(self, part: _Slice) -> object:
        on_host = part.argument_in(self._on_host)
        return on_host if self._on_gpu is None else _GpuView(self._on_gpu, part, on_host)

    def changes(self) -> dict[str, int]:
        after = self._on_host if self._on_gpu is None else self._on_gpu.numpy()
        return {
            name: bits for part in self._slices for name, bits in part.changes(self._before, after).items()
        }
