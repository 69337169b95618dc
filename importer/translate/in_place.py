"""What MIR may do in place, told to the checker: a call's moved arguments and destination, and assignments."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from ...dialects import mir
from .. import schema
from ..schema import Call, Operand
from .frame import Frame
from .locals import is_indirect
from .places import Place
from .types import is_empty


def _has_bytes(frame: Frame, place: Place) -> bool:
    return frame.table[place.type]["sized"] and not is_empty(frame.table[place.type])


def lend(
    frame: Frame, call: Call, arguments: Sequence[Place], destination: Place
) -> tuple[Sequence[Place], list[SSAValue]]:
    """Reads the arguments, and lends the callee each place that could be watched. Gives the loans too."""

    def is_watched(place: schema.Place) -> bool:
        return frame.is_exact and (is_indirect(place) or place[0] in frame.hazards)

    moved = [operand[0] == "move" and is_watched(operand[1]) for operand in call["arguments"]]
    if not (any(moved) or is_watched(call["destination"])):
        return arguments, []
    # The fields of a spread tuple go as the tuple does.
    moved += moved[-1:] * (len(arguments) - len(moved))
    loans: list[SSAValue] = []

    def lend_one(place: Place) -> None:
        if place.address is not None and _has_bytes(frame, place):
            loans.extend(frame.emit.intrinsic("lend", [place.address], [place.address.type]))

    values: list[Place] = []
    for argument, is_moved in zip(arguments, moved, strict=False):
        values.append(
            Place(argument.type, None, frame.read(argument)) if _has_bytes(frame, argument) else argument
        )
        if is_moved:
            lend_one(argument)
    if is_watched(call["destination"]):
        lend_one(destination)
    return values, loans


def reclaim(frame: Frame, loans: Sequence[SSAValue]) -> None:
    for loan in loans:
        frame.emit.intrinsic("reclaim", [loan], [])


def require_apart(frame: Frame, place: schema.Place, operands: Sequence[Operand]) -> None:
    """Only a scalar or a pair is read whole before it is written. rustc itself assigns through temporaries."""
    if not frame.is_exact or frame.table[frame.type_of(place)]["scalars"]:
        return
    for operand in operands:
        if (operand[0] == "copy" or operand[0] == "move") and _may_overlap(frame, place, operand[1]):
            sides = frame.walk(*operand[1]), frame.walk(*place)
            if all(side.address is not None and _has_bytes(frame, side) for side in sides):
                frame.emit.intrinsic("require_apart", [*map(frame.address, sides)], [])


def _may_overlap(frame: Frame, a: schema.Place, b: schema.Place) -> bool:
    if not (is_indirect(a) or is_indirect(b)):
        return a[0] == b[0]
    return all(is_indirect(side) or side[0] in frame.addressed for side in (a, b))


def require_variant(frame: Frame, place: Place, variant: int) -> None:
    """The variant that has no tag is set by writing its fields, so they must select it already."""
    enum = frame.table[place.type]
    niche = (tag := enum.get("tag")) and tag["niche"]
    if frame.is_exact and niche and niche["untagged"] == variant and "variants" in enum:
        emit, wanted = frame.emit, enum["variants"][variant]
        found = frame.discriminant(place, mir.ISIZE)
        emit.require(
            emit.cmp(mir.Predicate.EQ, found, emit.constant(wanted["discriminant"], mir.ISIZE)),
            f"invalid value: `{enum['name']}` is set to `{wanted['name']}`, but its fields select another variant",
        )
