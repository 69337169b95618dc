"""The legalizers' arithmetic, against LLVM's own for the host."""

import functools
import itertools
import math
import random
import struct

import pytest

from support.llvm_kernels import Table, build, each_route

WIDTHS = (8, 16, 32, 64, 128)
FLOATS = {"f32": "<f", "f64": "<d"}
RANDOM = random.Random(4)
EDGES = [
    0,
    1,
    3,
    -1,
    -2,
    1 << 64,
    (1 << 64) - 1,
    *(1 << w - 1 for w in WIDTHS),
    *((1 << w - 1) - 1 for w in WIDTHS),
]
ROWS = [(a, b, RANDOM.choice([0, 1, 8, 64, 128, 77, a])) for a, b in itertools.product(EDGES, EDGES)][::2]
ROWS += [tuple(RANDOM.getrandbits(RANDOM.choice((7, 63, 65, 128))) for _ in range(3)) for _ in range(100)]
NUMBERS = [
    0.0,
    -0.0,
    0.5,
    -1.5,
    2.5,
    255.5,
    -128.9,
    2.0**31,
    -(2.0**63),
    2.0**127,
    3e38,
    math.inf,
    -math.inf,
    math.nan,
]


def call(name, type_, arity, result=None, target="%r", extra=()):
    values = ", ".join(["%a", "%b", "%c"][:arity] + [value for value, _ in extra])
    types = ", ".join([type_] * arity + [extra_type for _, extra_type in extra])
    return f'{target} = llvm.call_intrinsic "llvm.{name}"({values}) : ({types}) -> {result or type_}'


def integer_cases():
    for type_ in (f"i{width}" for width in WIDTHS):
        for arity, names in (
            (1, "ctpop bitreverse" + " bswap" * (type_ != "i8")),
            (2, "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat scmp ucmp"),
            (3, "fshl fshr"),
        ):
            yield from (
                (f"{name} {type_}", (type_, type_, call(name, type_, arity))) for name in names.split()
            )
        for name in ("abs", "ctlz", "cttz"):
            ops = "%no = llvm.mlir.constant(false) : i1\n" + call(name, type_, 1, extra=[("%no", "i1")])
            yield f"{name} {type_}", (type_, type_, ops)
        for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul"):
            pair = f"!llvm.struct<({type_}, i1)>"
            ops = f"""{call(f"{name}.with.overflow", type_, 2, pair, "%pair")}
                %value = llvm.extractvalue %pair[0] : {pair}
                %flag = llvm.extractvalue %pair[1] : {pair}
                %wide = llvm.sext %flag : i1 to {type_}
                %r = llvm.xor %value, %wide : {type_}"""
            yield f"{name}.with.overflow {type_}", (type_, type_, ops)
    yield "smax lanes", ("vector<4xi16>", "vector<4xi16>", call("smax", "vector<4xi16>", 2))


def without_payloads(ops, type_):
    """Makes `%r` of `%x`, with every NaN as 42."""
    return f"""{ops}
        %nan = llvm.fcmp "uno" %x, %x : {type_}
        %mark = llvm.mlir.constant(42.0 : {type_}) : {type_}
        %r = llvm.select %nan, %mark, %x : i1, {type_}"""


def float_cases(type_):
    for arity, names in (
        (1, "fabs trunc ceil floor round rint"),
        (2, "minimum maximum minimumnum maximumnum"),
    ):
        for name in names.split():
            yield name, (type_, type_, without_payloads(call(name, type_, arity, target="%x"), type_))
    for name, width in itertools.product(("fptosi.sat", "fptoui.sat"), WIDTHS[:-1]):
        yield f"{name} i{width}", (type_, f"i{width}", call(name, type_, 1, f"i{width}"))


def float_rows(type_):
    bits = [int.from_bytes(struct.pack(FLOATS[type_], number), "little") for number in NUMBERS]
    return [(a, b, 0) for a, b in itertools.product(bits, bits)]


def atomic_cases(type_, operations, on_stack):
    """Each gives what memory holds afterwards, less what the operation returned. `%slot` is global."""
    pointer = "%stack" if on_stack else "%slot"
    setup = f"""%one = llvm.mlir.constant(1 : i32) : i32
        %stack = llvm.alloca %one x i128 : (i32) -> !llvm.ptr
        llvm.store %a, {pointer} atomic release {{alignment = 16 : i64}} : {type_}, !llvm.ptr"""
    finish = f"%new = llvm.load {pointer} atomic seq_cst {{alignment = 16 : i64}} : !llvm.ptr -> {type_}\n"
    if type_ in FLOATS:
        finish = without_payloads(f"{finish}%x = llvm.fsub %new, %old : {type_}", type_)
    else:
        finish += f"%r = llvm.sub %new, %old : {type_}"
    for operation in operations.split():
        update = f"%old = llvm.atomicrmw {operation} {pointer}, %b acq_rel : !llvm.ptr, {type_}"
        if operation == "cmpxchg":
            update = f"""%pair = llvm.cmpxchg {pointer}, %c, %b seq_cst acquire : !llvm.ptr, {type_}
                %flag = llvm.extractvalue %pair[1] : !llvm.struct<({type_}, i1)>
                %old = llvm.zext %flag : i1 to {type_}"""
        yield f"{operation} {type_} {pointer}", (type_, type_, f"{setup}\n{update}\n{finish}")


INTEGER_UPDATES = (
    "xchg add sub _and nand _or _xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat cmpxchg"
)
FLOAT_UPDATES = "fadd fsub fmax fmin fmaximum fminimum"


def atomic_table(types, operations, rows):
    places = itertools.product(types, (True, False))
    return Table({k: v for type_, stack in places for k, v in atomic_cases(type_, operations, stack)}, rows)


# `fmax` may give either zero.
NONZERO = [row for row in float_rows("f64") if all(bits << 1 & (1 << 64) - 1 for bits in row[:2])]
TABLES = {
    "integers": Table(dict(integer_cases()), ROWS),
    **{type_: Table(dict(float_cases(type_)), float_rows(type_)) for type_ in FLOATS},
    "atomic integers": atomic_table(("i8", "i16", "i32", "i64"), INTEGER_UPDATES, ROWS),
    "atomic floats": atomic_table(("f64",), FLOAT_UPDATES, NONZERO),
}


@functools.cache
def expected(name):
    return TABLES[name].on_host()


def assert_same(results, name):
    wrong = {
        case: [
            (row, got, want)
            for row, got, want in zip(TABLES[name].rows, results[case], wanted, strict=True)
            if got != want
        ][:2]
        for case, wanted in expected(name).items()
        if results[case] != wanted
    }
    assert not wrong
    assert all(any(values) for values in results.values())


@pytest.mark.parametrize("name", ["integers", *FLOATS])
def test_expanded_intrinsics_agree_with_the_intrinsics(name):
    assert_same(TABLES[name].on_host("legalize-for-libnvvm"), name)


@pytest.mark.parametrize("name", ["atomic integers", "atomic floats"])
def test_plain_accesses_agree_with_the_atomics(name):
    assert_same(TABLES[name].on_host("legalize-stack-atomics"), name)


@pytest.mark.parametrize("arch", ["sm_90", "sm_120"])
@pytest.mark.parametrize("name", TABLES)
def test_libnvvm_and_ptxas_accept_the_expansions(name, arch):
    """Unoptimised, so that nothing folds away."""
    assert ".extern" not in build(TABLES[name].text, backend="libnvvm", arch=arch, opt_level=0).ptx


@pytest.mark.gpu
@each_route
@pytest.mark.parametrize("name", TABLES)
def test_the_gpu_agrees_with_the_host(name, route):
    assert_same(TABLES[name].on_gpu(**route), name)
