"""A kernel with its grid, block and settings, and the three ways of calling it."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..errors import LaunchError
from ..signature import Dim3
from . import jobs
from .arguments.marshaller import Marshalled
from .device import Entry, Packet, Program, Settings
from .geometry import dim3
from .handle import Handle
from .pending import Pending
from .repeats.memo import Lesson
from .repeats.recall import OTHER_FORM
from .stream import stream_handle

_UNSET: Any = object()
_pack_shape = struct.Struct("<6IQ?").pack


class Launch(Handle):
    """A kernel with its grid and block. It never changes, so it may be kept and used from any thread."""

    __slots__ = ("_block", "_entry", "_grid", "_memo", "_program", "_settings", "_shape", "_stream")

    def __init__(self, program: Program, entry: Entry, grid: Dim3, block: Dim3, settings: Settings) -> None:
        self._program = program
        self._entry = entry
        self._grid = grid
        self._block = block
        self._settings = settings
        self._memo = entry.memo
        self._stream = settings.stream
        self._shape = _pack_shape(
            *grid, *block, settings.shared_bytes, bool(settings.epilogue or settings.background)
        )
        """Stands for it in the kernel's memo. Bytes, unlike a tuple, keep their hash."""

    def configure(
        self,
        *,
        stream: object = None,
        shared_bytes: int | None = None,
        epilogue: Callable[..., Any] | None = None,
        background: Callable[[], Any] | None = None,
        seed: int | None = None,
        blocks: Iterable[int | tuple[int, ...]] | None = None,
        step_limit: int | None = _UNSET,
    ) -> Launch:
        """A launch like this one, with more settings.

        `background()` runs on another thread beside the kernel. `epilogue()` runs after both, and is given
        the background's result if there is one. `seed`, `blocks` and `step_limit` matter only on `check`.
        """
        size, handle, owner, old_epilogue, old_background, schedule = self._settings
        if stream is not None:
            handle, owner = stream_handle(stream), stream
        if shared_bytes is not None:
            size = self._entry.geometry.check_shared(shared_bytes)
        epilogue = old_epilogue if epilogue is None else _function("epilogue", epilogue)
        background = old_background if background is None else _function("background", background)
        if seed is not None:
            schedule += (("seed", _count("seed", seed)),)
        if blocks is not None:
            schedule += (("blocks", self._chosen_blocks(blocks)),)
        if step_limit is not _UNSET:
            schedule += (("step_limit", None if step_limit is None else _count("step_limit", step_limit)),)
        settings = Settings(size, handle, owner, epilogue, background, schedule)
        return Launch(self._program, self._entry, self._grid, self._block, settings)

    def _chosen_blocks(self, blocks: Any) -> tuple[Dim3, ...]:
        chosen = [dim3(index, "a block's index", 0) for index in blocks] if np.iterable(blocks) else []
        if not chosen:
            raise LaunchError(f"expected blocks to list at least one block's index, got {blocks!r}")
        for index in chosen:
            if not all(0 <= at < extent for at, extent in zip(index, self._grid, strict=True)):
                raise LaunchError(f"block {index} is outside the grid {self._grid}")
        return tuple(dict.fromkeys(chosen))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Start, then finalize."""
        return self._start(arguments, keywords, True).finalize()

    def start(self, /, *arguments: Any, **keywords: Any) -> Pending:
        """Set the launch going, and return. This waits only if too much is pending already."""
        return self._start(arguments, keywords, False)

    def enqueue(self, /, *arguments: Any, **keywords: Any) -> None:
        """Set the launch going with no handle. `xmir.synchronize` waits for it, and raises its error."""
        if keywords:
            arguments = self._entry.binder.values(arguments, keywords)
        if (recalled := self._memo.recall(self._shape, self._stream, arguments, False)) is not True:
            self._enqueue_afresh(arguments, recalled)

    def _enqueue_afresh(self, arguments: tuple[Any, ...], recalled: object) -> None:
        if recalled is OTHER_FORM:
            recalled = self._memo.recall_any(self._shape, self._stream, arguments, False)
            if recalled is True:
                return
        entry, settings = self._entry, self._settings
        data, regions, written = marshalled = self._marshal(arguments, recalled)
        if not self._program.enqueue_untracked(entry, self._grid, self._block, settings, data, regions):
            packet = Packet(
                entry, self._grid, self._block, settings, data, regions, written, has_handle=False
            )
            self._submit(packet, arguments, False)
        elif written:
            entry.marshaller.mark_written(written)
        self._remember(arguments, recalled, marshalled)

    def _start(self, arguments: tuple[Any, ...], keywords: dict[str, Any], blocking: bool) -> Pending:
        program, entry, settings = self._program, self._entry, self._settings
        if keywords:
            arguments = entry.binder.values(arguments, keywords)
        has_room = blocking or jobs.has_room()
        recalled = entry.memo.recall(self._shape, self._stream, arguments, True) if has_room else None
        if recalled is OTHER_FORM:
            recalled = entry.memo.recall_any(self._shape, self._stream, arguments, True)
        if recalled and recalled is not OTHER_FORM:
            return Pending(jobs.follow(recalled, (program, arguments)))
        data, regions, written = marshalled = self._marshal(arguments, recalled)
        if has_room and (
            work := program.start_plain(entry, self._grid, self._block, settings, data, regions)
        ):
            if written:
                entry.marshaller.mark_written(written)
            pending = Pending(jobs.follow(work, (program, arguments)))
        else:
            packet = Packet(entry, self._grid, self._block, settings, data, regions, written)
            pending = self._submit(packet, arguments, blocking)
        self._remember(arguments, recalled, marshalled)
        return pending

    def _marshal(self, arguments: tuple[Any, ...], recalled: object) -> Marshalled:
        marshaller = self._entry.marshaller
        if recalled is OTHER_FORM or type(recalled) is Lesson:
            return marshaller.marshal_in_full(arguments, self._stream)
        return marshaller.marshal(arguments, self._stream)

    def _remember(self, arguments: tuple[Any, ...], recalled: object, marshalled: Marshalled) -> None:
        entry, settings = self._entry, self._settings
        if (
            not (recalled is OTHER_FORM or type(recalled) is Lesson)
            or settings.epilogue
            or settings.background
        ):
            return
        data, regions, _ = marshalled
        if repeat := self._program.repeat(entry, self._grid, self._block, settings, regions):
            if type(recalled) is Lesson:
                entry.memo.learn(recalled, repeat, data, regions)
            else:
                entry.memo.add_form(arguments, data, regions)

    def _submit(self, packet: Packet, arguments: tuple[Any, ...], blocking: bool) -> Pending:
        job = jobs.Job((self._program, packet, arguments))
        pending = Pending(job)
        job.start(self._program, packet, blocking)
        return pending


def grid_of(launch: Launch) -> Dim3:
    return launch._grid  # pyright: ignore[reportPrivateUsage]


def _function(name: str, value: Any) -> Callable[..., Any]:
    if not callable(value):
        raise LaunchError(f"expected {name} to be a function, got {value!r}")
    return value


def _count(name: str, value: Any) -> int:
    if not hasattr(value, "__index__") or value < 0:
        raise LaunchError(f"expected {name} to be a whole number, got {value!r}")
    return int(value)
