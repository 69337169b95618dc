"""Values with fields, and the tags of enums."""

from __future__ import annotations

from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from ...dialects.llvm.builder import Builder
from ..emitter import Emitter, lowers
from ..representation import Held, scalar_type


def is_impossible(layout: mir.Layout, variant: int | None) -> bool:
    """A variant that cannot exist has no room for its fields, and code that names it never runs."""
    return variant is not None and not layout.variants[variant].inhabited


def tag_value(emitter: Emitter, layout: mir.Layout, variant: int | None) -> tuple[mir.Field, Held] | None:
    """What to write, and where, so that an enum holds this variant."""
    tag = None if variant is None else layout.variants[variant].tag
    if layout.tag is None or tag is None:
        return None
    return mir.Field(*layout.tag), (emitter.build.constant(tag, scalar_type(layout.tag.type)),)


@lowers(mir.AggregateOp)
def aggregate(emitter: Emitter, op: mir.AggregateOp) -> Held:
    type_, variant = op.result.type, op.number("variant")
    layout = emitter.layouts.of(type_)
    if is_impossible(layout, variant):
        return emitter.undefined(emitter.shape(op.result))
    fields = [
        (emitter.layouts.field(type_, n, variant), emitter.held[value]) for n, value in enumerate(op.operands)
    ]
    if tag := tag_value(emitter, layout, variant):
        fields.append(tag)
    return emitter.assemble(emitter.shape(op.result), fields)


@lowers(mir.ExtractOp)
def extract(emitter: Emitter, op: mir.ExtractOp) -> Held:
    type_, variant = op.source.type, op.number("variant")
    if is_impossible(emitter.layouts.of(type_), variant):
        return emitter.undefined(emitter.shape(op.result))
    field = emitter.layouts.field(type_, op.index.data, variant)
    return emitter.extract(emitter.shape(op.source), emitter.held[op.source], field)


@lowers(mir.DiscriminantOp)
def discriminant(emitter: Emitter, op: mir.DiscriminantOp) -> SSAValue:
    layout, tag = emitter.layouts.of(op.source.type), None
    if layout.tag:
        (tag,) = emitter.extract(emitter.shape(op.source), emitter.held[op.source], mir.Field(*layout.tag))
    return decode_tag(emitter.build, layout, tag, scalar_type(op.result.type))


def decode_tag(build: Builder, layout: mir.Layout, tag: SSAValue | None, type_: Attribute) -> SSAValue:
    """The discriminant that a tag selects. Tags are compared at their own width."""
    variants = [variant for variant in layout.variants if variant.inhabited]
    if tag is None or layout.tag is None or len(variants) < 2:
        return build.constant(variants[0].discriminant, type_) if variants else build.undef(type_)
    if all(variant.tag == variant.discriminant for variant in variants):
        return build.resize(tag, type_, signed=mir.is_signed(layout.tag.type))
    otherwise = next((variant for variant in variants if variant.tag is None), variants[-1])
    result = build.constant(otherwise.discriminant, type_)
    for first_tag, first, count in _runs([(v.tag, v.discriminant) for v in variants if v.tag is not None]):
        start, selected = build.constant(first_tag, tag.type), build.constant(first, type_)
        if count == 1:
            inside = build.icmp("eq", tag, start)
        else:
            step = build.binary("sub", tag, start)
            inside = build.icmp("ule", step, build.constant(count - 1, tag.type))
            selected = build.binary("add", build.resize(step, type_), selected)
        result = build.select(inside, selected, result)
    return result


def _runs(pairs: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """The first tag, first discriminant and length of each stretch in which both count up together."""
    runs: list[tuple[int, int, int]] = []
    for tag, number in sorted(pairs):
        if runs and tag - runs[-1][0] == number - runs[-1][1] == runs[-1][2]:
            runs[-1] = (*runs[-1][:2], runs[-1][2] + 1)
        else:
            runs.append((tag, number, 1))
    return runs
