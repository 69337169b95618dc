"""Folding gives the bits that compiled code gives."""

import itertools
import random

import numpy as np
from xdsl.dialects.builtin import f16, f32, f64

import xmir
from xmir.embedding import ModuleBuilder, mir, run

INTEGERS = [mir.I8, mir.U8, mir.I32, mir.USIZE, mir.SIGNED[128], mir.UNSIGNED[128]]
FLOATS = [f16, f32, f64]
INTEGER_OPS = [mir.AddOp, mir.SubOp, mir.MulOp, mir.AndOp, mir.OrOp, mir.XorOp, mir.ShlOp, mir.ShrOp]


def samples(type_, generator):
    width = mir.bit_width(type_)
    if mir.is_float(type_):
        edges = [mir.float_to_bits(x, width) for x in (-0.0, 0.1, 3.0, -255.5, 65504.0, float("inf"))]
        return [*generator.sample(edges, 3), 1, mir.float_to_bits(generator.uniform(-9, 9), width)]
    limits = mir.value_range(type_)
    return [limits[0], limits[-1], mir.wrap(-1, type_), 7, mir.wrap(generator.getrandbits(width), type_)]


def computations(build, generator):
    for type_ in INTEGERS + FLOATS:
        numbers = samples(type_, generator)
        for x, y in generator.sample(list(itertools.product(numbers, repeat=2)), 6):
            a, b = build.constant(x, type_), build.constant(y, type_)
            yield from (build.cmp(predicate, a, b) for predicate in mir.Predicate)
            yield build.unary(mir.NegOp, a)
            if mir.is_float(type_):
                yield from (build.binary(op, a, b) for op in (*INTEGER_OPS[:3], mir.DivOp, mir.RemOp))
                yield from (build.cast(mir.FloatToIntOp, a, other) for other in INTEGERS)
                yield from (build.cast(mir.FloatCastOp, a, other) for other in FLOATS)
                continue
            yield from (build.binary(op, a, b) for op in INTEGER_OPS)
            if y != 0 and (x, y) != (mir.value_range(type_)[0], -1):
                yield from (build.binary(op, a, b) for op in (mir.DivOp, mir.RemOp))
            for op in (mir.AddOverflowOp, mir.SubOverflowOp, mir.MulOverflowOp):
                yield from build.overflowing(op, a, b)
            yield from (build.unary(mir.NotOp, a), build.three_way(a, b))
            yield from (build.cast(mir.IntCastOp, a, other) for other in INTEGERS)
            yield from (build.cast(mir.IntToFloatOp, a, other) for other in FLOATS)


def test_folding_agrees_with_the_cpu():
    builder = ModuleBuilder()
    build = builder.kernel("all", {"out": mir.PtrType(mir.UNSIGNED[128], True)})
    values = list(computations(build, random.Random(1)))
    for index, value in enumerate(values):
        place = build.offset(build.arguments[0], build.constant(index, mir.USIZE))
        build.store(value, build.cast(mir.PtrCastOp, place, mir.PtrType(value.type, True)))
    build.return_()
    module = builder.finish()
    folded = run(module, "canonicalize")

    stored = [op.value.owner for op in folded.walk() if isinstance(op, mir.StoreOp)]
    known = [index for index, op in enumerate(stored) if isinstance(op, mir.ConstantOp)]
    assert len(known) > 0.9 * len(values)
    kernel = xmir.compile(module, device="cpu", opt_level=0).all
    out = np.zeros(len(values), kernel.dtype("out"))
    kernel[1, 1](out)
    for index in known:
        bits = stored[index].value % (1 << mir.bit_width(values[index].type))
        assert int.from_bytes(out[index].tobytes(), "little") == bits, values[index].owner
