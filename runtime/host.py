"""The two devices that work in host memory: `cpu` and `check`."""

from __future__ import annotations

import abc
import ctypes
import dataclasses
import functools
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from ..facts import Specialization
from ..signature import PANIC_RECORD_SIZE, ModuleInterface
from . import addresses, jobs
from .arguments.arrays import HOST
from .arguments.known_valid import validated
from .arguments.packet import ALLOCATION_ALIGNMENT, Region, address_of, aligned_bytes, redirect
from .arguments.validity import host_bytes
from .buffer import Buffer
from .build import Build
from .copies import copied_bytes, copy_in, packed_footprint
from .device import Entry, Packet, Program, Work, place_of
from .geometry import max_shared_bytes, require_shared_fits
from .host_queue import QUEUE, HostWork, Run
from .panics import decode_panic
from .variants import Variants

if TYPE_CHECKING:
    from ..backends.host import HostProgram
    from ..checker import Coverage, HostBuffer, Machine
    from ..checker.mistakes import Mistake

_CpuCode: TypeAlias = "tuple[Specialization | None, HostProgram]"
_NO_CLUSTER = (1, 1, 1)


class _HostMemoryProgram(Program):
    def __init__(self, interface: ModuleInterface, compute_capability: int) -> None:
        self.interface = interface
        self._shared_limit = max_shared_bytes(compute_capability)

    def submit(self, packet: Packet, blocking: bool) -> Work:
        signature = packet.entry.signature
        for region in packet.regions:
            if region.gpu != HOST:
                reason = f"the array is on {place_of(region)}, and the kernel runs on device {self.name!r}"
                raise packet.entry.marshaller.refuse(region.role.argument, reason)
        static = self._static_shared_bytes(signature.symbol)
        require_shared_fits(signature.name, packet.settings.shared_bytes, static, self._shared_limit)
        with validated(packet.regions, _validate):
            work = self._start(packet, blocking)
            for region in packet.regions:
                if region.known and region.role.writable:
                    region.known.note_write()
        return work

    def _start(self, packet: Packet, blocking: bool) -> Work:
        in_use = jobs.order_after_pending(packet.regions, QUEUE)
        data = bytearray(packet.data)
        regions = [
            _snapshot(region, data) if not blocking and _is_input(region, packet, in_use) else region
            for region in packet.regions
        ]
        work = HostWork(self._prepare(dataclasses.replace(packet, data=bytes(data), regions=regions)))
        work.host_regions = regions
        work.submit(blocking=blocking)
        return work

    @abc.abstractmethod
    def _static_shared_bytes(self, symbol: str) -> int: ...

    @abc.abstractmethod
    def _prepare(self, packet: Packet) -> Run:
        """On the thread that launches."""


def _validate(region: Region) -> None:
    assert region.validate
    jobs.wait_for_users_of(region.owner)
    jobs.order_after_pending([region], None)
    region.validate(host_bytes(region.start, region.end - region.start))


def _is_input(region: Region, packet: Packet, in_use: list[Region]) -> bool:
    """Whether it is a NumPy array whose contents are final: no launch, this one included, may write it."""
    if not region.copied or region.role.writable or region.role.raw or region.start == region.end:
        return False
    return not any(other is region for other in in_use) and not any(
        map(region.conflicts_with, packet.regions)
    )


def _snapshot(region: Region, data: bytearray) -> Region:
    """The caller may change an input once `start` has returned, as it may on a GPU."""
    packed, size = packed_footprint(region), copied_bytes(region)
    copy = aligned_bytes(size, max(region.role.align, ALLOCATION_ALIGNMENT))
    start = address_of(copy)
    copy_in(region, start, packed)
    redirect(data, region, start, packed)
    return Region(region.role, copy, start, start + size, HOST, None, footprint=packed or region.footprint)


class CpuProgram(_HostMemoryProgram):
    name = "cpu"

    def __init__(self, build: Build, stack_bytes: int | None) -> None:
        from ..backends.host import HostProgram

        image, interface = build.cpu_code()
        super().__init__(interface, build.options.compute_capability)
        self._build = build
        self._load = functools.partial(HostProgram, stack_bytes=stack_bytes)
        self._general = self._load(image)
        self._plan = build.plan("cpu", build.options.arch)
        self._variants: dict[Entry, Variants[_CpuCode]] = {}
        self._loaded: dict[Specialization, HostProgram] = {}
        self._launch_tests: dict[Specialization, str] = {}
        self._statics: dict[str, bytes] = {}
        self._writing = threading.Lock()

    def _static_shared_bytes(self, symbol: str) -> int:
        return self._general.shared_bytes(symbol)

    def _prepare(self, packet: Packet) -> Run:
        entry = packet.entry
        if entry.signature.symbol not in self._plan.kernels:
            return functools.partial(self._run, self._general, packet)
        variants = self._variants.get(entry) or self._variants.setdefault(entry, Variants(entry, self._plan))
        variant, code = variants.resolve(
            packet.grid, packet.block, packet.data, self._load_variant, lambda: (None, self._general)
        )
        entry.latest = self._build.options.arch, variant
        return functools.partial(self._run, code, packet)

    def _load_variant(self, variant: Specialization) -> tuple[_CpuCode, str] | None:
        if variant not in self._loaded and ("cpu", variant) not in self._build.failures:
            with self._build.noting_failure("cpu", variant):
                image, interface = self._build.cpu_code(variant)
                code, self._launch_tests[variant] = self._load(image), interface.launch_tests
                with self._writing:
                    for static, data in self._statics.items():
                        _write_copy(code, static, data)
                    self._loaded[variant] = code
        return (
            ((variant, self._loaded[variant]), self._launch_tests[variant])
            if variant in self._loaded
            else None
        )

    def _run(self, code: HostProgram, packet: Packet, check_for_stop: Callable[[], None]) -> None:
        signature = packet.entry.signature
        # `check` cannot tell what this launch initialises, so it forgets what it knew.
        written = [region.owner for region in packet.regions if region.role.writable]
        for owner in (*written, *addresses.exposed_buffers()):
            if isinstance(owner, Buffer):
                Buffer.initialised_bytes(owner).clear()
        record = (ctypes.c_uint64 * (PANIC_RECORD_SIZE // 8))()
        frame = packet.entry.marshaller.new_frame()
        frame.data[:] = packet.data
        frame.panic_record.value = ctypes.addressof(record)
        code.launch(
            signature.symbol,
            packet.grid,
            packet.block,
            packet.settings.shared_bytes,
            frame.table,
            cluster=signature.contract.cluster or _NO_CLUSTER,
            cooperative=signature.contract.cooperative,
            panic_record=ctypes.addressof(record),
            check_for_stop=check_for_stop,
        )
        if panic := decode_panic(bytes(record), self.interface.panic_sites, ctypes.string_at):
            raise panic

    def write_static(self, symbol: str, data: bytes) -> None:
        ctypes.memmove(self._general.address_of(symbol), data, len(data))
        if self._plan.kernels:
            with self._writing:
                self._statics[symbol] = data
                for code in self._loaded.values():
                    _write_copy(code, symbol, data)


def _write_copy(code: HostProgram, symbol: str, data: bytes) -> None:
    if code.has_static(symbol):
        ctypes.memmove(code.address_of(symbol), data, len(data))


class CheckProgram(_HostMemoryProgram):
    name = "check"

    def __init__(
        self, new_machine: Callable[[], Machine], interface: ModuleInterface, capability: int
    ) -> None:
        super().__init__(interface, capability)
        self._new_machine = new_machine
        self.forgive: Callable[[Mistake], None] | None = None
        """As in `Schedule`, for the fuzzer."""

    @functools.cached_property
    def _machine(self) -> Machine:
        return self._new_machine()

    def _static_shared_bytes(self, symbol: str) -> int:
        # This makes the machine, which imports modules. On the queue's thread, a fork could catch their locks held.
        return self._machine.shared_array_bytes(symbol)

    def _prepare(self, packet: Packet) -> Run:
        return functools.partial(self._run, packet)

    def _run(self, packet: Packet, check_for_stop: Callable[[], None]) -> Coverage | None:
        from ..checker import Schedule

        signature = packet.entry.signature
        schedule: dict[str, Any] = {"progress": _PROGRESS.show, **dict(packet.settings.schedule)}
        reachable = _reachable(packet.regions, addresses.exposed_buffers())
        try:
            coverage = self._machine.launch(
                signature.symbol,
                packet.grid,
                packet.block,
                packet.settings.shared_bytes,
                [packet.data[span] for span in packet.entry.marshaller.spans],
                [memory for memory, _ in reachable],
                cluster=signature.contract.cluster or _NO_CLUSTER,
                schedule=Schedule(check_for_stop=check_for_stop, forgive=self.forgive, **schedule),
                may_be_valid=addresses.may_be_valid,
            )
        finally:
            _PROGRESS.clear()
            for memory, owner in reachable:
                if isinstance(owner, Buffer):
                    _keep_facts(owner, memory)
        return coverage if "blocks" in schedule else None

    def write_static(self, symbol: str, data: bytes) -> None:
        self._machine.write_static(symbol, data)


def _reachable(regions: list[Region], exposed: list[Buffer]) -> list[tuple[HostBuffer, object]]:
    """The arguments, and every buffer whose address the kernel may have been given as a number, with their owners."""
    from ..checker import HostBuffer

    reachable: list[tuple[HostBuffer, object]] = []
    for region in regions:
        owner, role = region.owner, region.role
        writable = role.writable or any(owner is buffer for buffer in exposed)
        given = HostBuffer(region.start, region.end - region.start, writable, role.argument)
        reachable.append((_with_facts_of(owner, given) if isinstance(owner, Buffer) else given, owner))
    for buffer in exposed:
        if not any(one.owner is buffer and one.end - one.start == buffer.nbytes for one in regions):
            reachable.append((_with_facts_of(buffer, HostBuffer(buffer.address, buffer.nbytes)), buffer))
    return reachable


def _with_facts_of(buffer: Buffer, memory: HostBuffer) -> HostBuffer:
    number_size = buffer.dtype.alignment if buffer.dtype.kind in "iufc" else 0
    initialised = Buffer.initialised_bytes(buffer)[_span_in(buffer, memory)]
    return memory._replace(number_size=number_size, initialised=initialised)


def _keep_facts(buffer: Buffer, memory: HostBuffer) -> None:
    if memory.initialised:
        initialised = Buffer.initialised_bytes(buffer)
        if not initialised:
            initialised += b"\1" * buffer.nbytes
        initialised[_span_in(buffer, memory)] = memory.initialised


def _span_in(buffer: Buffer, memory: HostBuffer) -> slice:
    start = memory.address - Buffer.array_of(buffer).address
    return slice(start, start + memory.size)


class _ProgressLine:
    _shown = False

    def show(self, coverage: Coverage) -> None:
        if sys.stderr.isatty():
            self._shown = True
            done = f"{coverage.blocks_run} of {coverage.blocks_total} blocks, {coverage.steps:,} steps"
            print(f"\r\x1b[Kchecking: {done}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            self._shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


_PROGRESS = _ProgressLine()
