"""Loading an image into this process."""

from __future__ import annotations

import ctypes
import functools
import math
import mmap
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

from ...errors import CompileError, DeviceError, LaunchError
from ...passes.host.conventions import SHARED_END, SHARED_START, MappedStatic
from .image import Image, Kernel
from .launching import RunningLaunch, Work
from .machine import llvm, this_machine
from .scheduler import threads
from .scheduler.primitives import LIBC_ROUTINES, SLOT_SHIFT
from .scheduler.records import MAX_WARPS, SLOT_OVERHEAD, WARP, Launch
from .scheduler.translator import symbol_of

Dimensions = tuple[int, int, int]

DEFAULT_STACK_BYTES = 1 << 20
MAX_STACK_BYTES = 1 << 32
MAX_RESIDENT_THREADS = 1 << 19
"""More than any GPU holds at once."""

# A child must not inherit llvmlite's own lock in the middle of a link.
_linking = threading.RLock()
os.register_at_fork(
    before=_linking.acquire, after_in_parent=_linking.release, after_in_child=_linking.release
)


class HostProgram:
    """Kernels ready to run, with statics of their own. `stack_bytes` is each thread's stack."""

    def __init__(self, image: bytes, stack_bytes: int | None = None) -> None:
        self._stack_bytes = DEFAULT_STACK_BYTES if stack_bytes is None else stack_bytes
        if not 0 < self._stack_bytes <= MAX_STACK_BYTES:
            raise LaunchError(f"expected a stack size from 1 to {MAX_STACK_BYTES} bytes, got {stack_bytes}")
        self._slot_shift = ctypes.c_int64((self._stack_bytes + SLOT_OVERHEAD - 1).bit_length())
        loaded = Image.from_bytes(image)
        self._kernels, self._statics, self._refused = loaded.kernels, loaded.statics, loaded.refused
        self._mapped = {symbol: _map(static) for symbol, static in loaded.mapped.items()}
        imports = {symbol: address for symbol, (_, address) in self._mapped.items()}
        jit, library = _link(loaded, {**imports, SLOT_SHIFT: ctypes.addressof(self._slot_shift)})
        weakref.finalize(self, _unload, jit, library).atexit = False
        self._library = library
        self._work = Work(library[symbol_of(threads.work)])

    def has_static(self, symbol: str) -> bool:
        return symbol in self._statics

    def address_of(self, symbol: str) -> int:
        """Where a static in global or constant memory is."""
        if symbol not in self._statics:
            raise LaunchError(f"there is no static {symbol!r} that the host can reach")
        linked_as = self._statics[symbol]
        return self._mapped[linked_as][1] if linked_as in self._mapped else self._library[linked_as]

    def shared_bytes(self, symbol: str) -> int:
        """A kernel's static shared memory."""
        return self._kernel(symbol).shared_bytes

    def launch(
        self,
        symbol: str,
        grid: Dimensions,
        block: Dimensions,
        shared_bytes: int,
        parameters: int,
        *,
        cluster: Dimensions = (1, 1, 1),
        cooperative: bool = False,
        panic_record: int = 0,
        check_for_stop: Callable[[], None] = lambda: None,
    ) -> None:
        """Run a kernel to its end. `parameters` is the address of an array of pointers, one for each.

        Once the word at `panic_record` is set, threads that cannot finish are dropped without an error.
        `check_for_stop` is called many times a second, and what it raises ends the launch.
        However this returns, no thread of the launch is still running.
        """
        kernel = self._kernel(symbol)
        block_threads, cluster_blocks, blocks = math.prod(block), math.prod(cluster), math.prod(grid)
        if min(*grid, *block, *cluster) < 1 or block_threads > MAX_WARPS * WARP or blocks >> 63:
            raise LaunchError(f"cannot launch a grid of {grid} with blocks of {block}")
        if grid[0] % cluster[0] or grid[1] % cluster[1] or grid[2] % cluster[2]:
            raise LaunchError(f"expected the grid {grid} to be a multiple of the cluster {cluster}")
        if not 0 <= shared_bytes <= SHARED_END - kernel.dynamic_start:
            wanted = kernel.shared_bytes + shared_bytes
            raise LaunchError(
                f"expected at most {SHARED_END - SHARED_START} bytes of shared memory, got {wanted}"
            )
        resident_blocks = blocks if cooperative else cluster_blocks
        if resident_blocks * max(block_threads, WARP) > MAX_RESIDENT_THREADS:
            raise LaunchError(
                f"{resident_blocks} blocks of {block_threads} threads cannot be resident together"
            )
        record = Launch(
            entry=self._library[kernel.entry],
            parameters=parameters,
            grid=tuple(grid),
            block=tuple(block),
            cluster=tuple(cluster),
            block_threads=block_threads,
            cluster_blocks=cluster_blocks,
            clusters=blocks // cluster_blocks,
            resident_clusters=resident_blocks // cluster_blocks,
            cooperative=cooperative,
            dynamic_start=kernel.dynamic_start,
            dynamic_bytes=shared_bytes,
            stack_bytes=self._stack_bytes,
        )
        RunningLaunch(symbol, record, self._work, self._slot_shift.value, panic_record, check_for_stop).run()

    def _kernel(self, symbol: str) -> Kernel:
        if symbol in self._refused:
            raise CompileError(*self._refused[symbol])
        if symbol not in self._kernels:
            raise LaunchError(f"there is no kernel {symbol!r}")
        return self._kernels[symbol]


def _map(static: MappedStatic) -> tuple[mmap.mmap, int]:
    """Its pages, which must be kept, and its address."""
    pages = mmap.mmap(-1, static.size + static.align, flags=mmap.MAP_PRIVATE)
    base = ctypes.addressof(ctypes.c_char.from_buffer(pages))
    start = -base % static.align
    for offset, digits in static.pieces:
        pages.seek(start + offset)
        pages.write(bytes.fromhex(digits))
    return pages, base + start


@functools.cache
def _load_system_libraries() -> None:
    """LLVM's code calls libm, and libgcc for 128-bit arithmetic."""
    for name in ("libm.so.6", "libgcc_s.so.1"):
        ctypes.CDLL(name, ctypes.RTLD_GLOBAL)


def _link(image: Image, imports: dict[str, int]) -> tuple[Any, Any]:
    builder = llvm.JITLibraryBuilder().add_object_img(image.scheduler).add_object_img(image.code)
    builder.add_current_process()
    for symbol, address in imports.items():
        builder.import_symbol(symbol, address)
    for name, symbol in LIBC_ROUTINES.items():
        builder.import_symbol(symbol, ctypes.cast(ctypes.CDLL(None)[name], ctypes.c_void_p).value)
    entries = [kernel.entry for kernel in image.kernels.values()]
    statics = [symbol for symbol in image.statics.values() if symbol not in imports]
    for symbol in (symbol_of(threads.work), *entries, *statics):
        builder.export_symbol(symbol)
    with _linking:
        _load_system_libraries()
        try:
            target = this_machine().target_machine(0)
            jit = llvm.create_lljit_compiler(target, use_jit_link=True, suppress_errors=True)
            return jit, builder.link(jit, "kernels")
        except RuntimeError as error:
            raise DeviceError(f"cannot load the cpu code: {error}") from None


def _unload(jit: Any, library: Any) -> None:
    with _linking:
        library.close()
        jit.close()
