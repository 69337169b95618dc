"""How one intrinsic is lowered and modelled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..dialects import mir
from ..dialects.effects import WORST
from ..dialects.mir.intrinsics import DECLARATIONS
from ..dialects.mir.intrinsics.declaration import Declaration, ParamKind
from ..options import Options


@dataclass(frozen=True)
class Row:
    """The lowering and the models of an intrinsic that `dialects/mir/intrinsics/` declares."""

    name: str
    lower: Callable[..., Any]
    """`lower(call, *arguments)` emits LLVM ops. See `lowering.intrinsic_api`."""
    interpret: Callable[..., Any] | None = None
    """`interpret(call, *arguments)` is its meaning on `check`, which refuses it if there is none. See
    `checker.intrinsic_api`."""
    _: KW_ONLY
    host: Callable[..., Any] | None = None
    """Replaces `lower` on `cpu`. Without it, `cpu` refuses what `lower` emits that only a GPU can run."""

    def objection(self, op: mir.IntrinsicOp, layouts: mir.Layouts, options: Options) -> str | None:
        """Why this call, which the verifier has passed, cannot be compiled."""
        return DECLARATIONS[self.name].unavailability(op, options.arch, options.compute_capability)


@dataclass(frozen=True)
class Intrinsic:
    """An embedder's own intrinsic: a `Declaration` and a `Row` in one. A call to it may have any effect."""

    name: str
    signature: str | Callable[[mir.IntrinsicOp, mir.Layouts], str | None]
    lower: Callable[..., Any]
    interpret: Callable[..., Any] | None = None
    _: KW_ONLY
    host: Callable[..., Any] | None = None
    params: Sequence[ParamKind] = ()
    min_arch: int | str | Callable[..., int | str] = 0
    title: Callable[..., str] | None = None

    def objection(self, op: mir.IntrinsicOp, layouts: mir.Layouts, options: Options) -> str | None:
        """Why this call cannot be compiled."""
        declaration = Declaration(
            self.name, self.signature, WORST, params=self.params, min_arch=self.min_arch, title=self.title
        )
        return declaration.mismatch(op, layouts) or declaration.unavailability(
            op, options.arch, options.compute_capability
        )
