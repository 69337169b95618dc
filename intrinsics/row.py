"""Everything about one intrinsic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from xdsl.dialects.builtin import FunctionType

from ..dialects import mir
from ..options import Options
from .signatures import matches

ParamKind = type | Sequence[object]
"""A Python type, such as `int` or `str`, or the values that are allowed."""


@dataclass(frozen=True)
class Intrinsic:
    """A row of the table."""

    name: str
    signature: str | Callable[[mir.IntrinsicOp, mir.Layouts], str | None]
    """In the language of `signatures`; or a function that says what is wrong with a call, params included."""
    lower: Callable[..., Any]
    """`lower(call, *arguments)` emits LLVM ops. See `lowering.intrinsic_api`."""
    interpret: Callable[..., Any] | None = None
    """`interpret(call, *arguments)` is its meaning on `check`, which refuses it if there is none. See
    `checker.intrinsic_api`."""
    _: KW_ONLY
    host: Callable[..., Any] | None = None
    """Replaces `lower` on `cpu`. Without it, `cpu` refuses what `lower` emits that only a GPU can run."""
    params: Sequence[ParamKind] = ()
    """The constants in the op's brackets."""
    min_arch: int | str | Callable[..., int | str] = 0
    """80 means sm_80 or later, and "90a" exactly sm_90a. A function is given the params."""
    title: Callable[..., str] | None = None
    """From the params, what to call it when the architecture is too low."""

    def objection(self, op: mir.IntrinsicOp, layouts: mir.Layouts, options: Options) -> str | None:
        """Why this call cannot be compiled."""
        if wrong := self._mismatch(op, layouts):
            return f"the intrinsic `{self.name}` {wrong}"
        needed = self.min_arch(*op.params) if callable(self.min_arch) else self.min_arch
        title = self.title(*op.params) if self.title else self.name
        if isinstance(needed, str):
            needed = f"sm_{needed.removeprefix('sm_')}"
            return None if options.arch == needed else f"`{title}` needs --arch {needed}, got {options.arch}"
        if options.compute_capability < needed:
            return f"`{title}` needs --arch sm_{needed} or later, got {options.arch}"
        return None

    def _mismatch(self, op: mir.IntrinsicOp, layouts: mir.Layouts) -> str | None:
        if callable(self.signature):
            return self.signature(op, layouts)
        if not matches(self.signature, op, layouts):
            got = FunctionType.from_lists(op.operand_types, op.result_types)
            return f"has the signature `{self.signature}`, got {got}"
        if len(op.params) != len(self.params):
            return f"takes {len(self.params)} constants, got {len(op.params)}"
        for kind, param in zip(self.params, op.params, strict=True):
            if not (isinstance(param, kind) if isinstance(kind, type) else param in kind):
                expected = (
                    f"a constant of type {kind.__name__}" if isinstance(kind, type) else f"one of {kind}"
                )
                return f"takes {expected}, got {param!r}"
        return None
