"""What a loop's back edges carry through LLVM: a hint for its unroller, and options that only our passes read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from ....dialects.llvm.attributes import LoopAnnotationAttr, Unroll, integer_attr, integer_of
from ....dialects.llvm.metadata import LOOP_OPTIONS, METADATA, attach, metadata_of

Option: TypeAlias = ArrayAttr[Attribute]
"""A name, and any values."""

_HINT = "loop_annotation"
NEVER = Unroll(disable=True)
WHOLE = Unroll(full=True)

POSTPONED = "xmir.unroll.postponed"
"""The user's hint, kept from LLVM's first round: a factor, or 0 for the whole loop."""
ASKED = "xmir.unroll.asked"
"""The same, once LLVM has it. It is there for as long as the hint is unmet."""
CHOSEN = "xmir.unroll.chosen"
"""The loop's factor is ours, and not the user's."""
COUNTED = "xmir.loop.counted"
"""It has its counter from `count-trips`."""
UNROLLED = "xmir.unroll.done"
BOUNDED_BY_CHECK = "xmir.unroll.bounded_by_check"


def option(name: str, *values: int | Option) -> Option:
    items = (integer_attr(value, 32) if isinstance(value, int) else value for value in values)
    return ArrayAttr([StringAttr(name), *items])


def hint_of(branch: Operation | None) -> Unroll | None:
    annotation = branch.properties.get(_HINT) if branch else None
    return annotation.data if isinstance(annotation, LoopAnnotationAttr) else None


def asks_for_copies(hint: Unroll | None) -> bool:
    return hint is not None and not hint.disable and (hint.full if hint.times is None else hint.times > 1)


def options_of(branch: Operation) -> tuple[Option, ...]:
    options = metadata_of(branch).get(LOOP_OPTIONS)
    return options.data if isa(options, ArrayAttr[Option]) else ()


def value_of(branch: Operation, name: str) -> int | None:
    """The number that an option holds."""
    found = (each.data[1] for each in options_of(branch) if each.data[:1] == (StringAttr(name),))
    return next(map(integer_of, found), None)


def set_hint(branch: Operation, hint: Unroll | None, options: Sequence[Option]) -> None:
    if hint is None:
        branch.properties.pop(_HINT, None)
    else:
        branch.properties[_HINT] = LoopAnnotationAttr(hint)
    if options:
        attach(branch, LOOP_OPTIONS, ArrayAttr(options))
    elif others := {kind: node for kind, node in metadata_of(branch).items() if kind != LOOP_OPTIONS}:
        branch.attributes[METADATA] = DictionaryAttr(others)
    else:
        branch.attributes.pop(METADATA, None)


def postpone(branch: Operation) -> None:
    hint = hint_of(branch) or WHOLE
    set_hint(branch, NEVER, [*options_of(branch), option(POSTPONED, hint.times or 0)])
