"""Every atomic access and fence, against what PTX's memory consistency model asks of it.

The rules are those of the PTX manual's "Memory Consistency Model" and of NVIDIA's ABI for C++ atomics:

- The access is strong, at the scope that was asked for. An `atom` with no qualifiers is `relaxed.gpu`.
- A release is a releasing access, or a releasing fence and then a strong write.
- An acquire is an acquiring access, or a strong read and then an acquiring fence.
- Sequential consistency is a `fence.sc` ahead of the access, which also acquires if it reads.
"""

from itertools import cycle, product
from typing import NamedTuple

import numpy as np
import pytest

import xmir
from support.llvm_kernels import generate, kernel
from xmir.dialects import ptx

SCOPES = {"singlethread": "cta", "block": "cta", "cluster": "cluster", "device": "gpu", "": "sys"}
RELEASING = {"release", "acq_rel", "seq_cst"}
ACQUIRING = {"acquire", "acq_rel", "seq_cst"}
UPDATING = ("monotonic", "acquire", "release", "acq_rel", "seq_cst")
LOADING = ("monotonic", "acquire", "seq_cst")
STORING = ("monotonic", "release", "seq_cst")

# Each with the operation of the one `atom` that may stand for it. A loop of `cas` may stand for any.
INTEGER_UPDATES = {
    **{"xchg": "exch", "add": "add", "sub": "add", "_and": "and", "_or": "or", "_xor": "xor", "nand": "cas"},
    **{"max": "max", "min": "min", "umax": "max", "umin": "min", "uinc_wrap": "inc", "udec_wrap": "dec"},
}
FLOAT_UPDATES = {"xchg": "exch", "fadd": "add", "fsub": "cas", "fmax": "cas", "fmin": "cas"}
# All are generic in the source, so the back end has to infer the space.
ADDRESSES = {
    "global": "%p = llvm.getelementptr %out[16] : (!llvm.ptr) -> !llvm.ptr, i8",
    "shared": "%s = llvm.mlir.addressof @cell : !llvm.ptr<3>\n"
    "%p = llvm.addrspacecast %s : !llvm.ptr<3> to !llvm.ptr",
    "generic": "%p = llvm.load %out : !llvm.ptr -> !llvm.ptr",
}
CELL = (
    "llvm.mlir.global external @cell() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>\n"
)


class Case(NamedTuple):
    operation: str
    type: str
    orderings: tuple[str, ...]
    scope: str = ""
    space: str = "global"

    @property
    def op(self):
        scope = f'syncscope("{self.scope}")' if self.scope else ""
        order = f"{scope} {' '.join(self.orderings)}"
        aligned = f"{{alignment = {int(self.type[1:]) // 8} : i64}}"
        keep = f"llvm.store %r, %out : {self.type}, !llvm.ptr"
        match self.operation:
            case "fence":
                return f"llvm.fence {order}"
            case "load":
                return f"%r = llvm.load %p atomic {order} {aligned} : !llvm.ptr -> {self.type}\n{keep}"
            case "store":
                return f"llvm.store %v, %p atomic {order} {aligned} : {self.type}, !llvm.ptr"
            case "cmpxchg":
                return f"llvm.cmpxchg %p, %v, %w {order} : !llvm.ptr, {self.type}"
        return f"%r = llvm.atomicrmw {self.operation} %p, %v {order} : !llvm.ptr, {self.type}\n{keep}"

    def kernel(self, name):
        parameters = f"%out: !llvm.ptr, %v: {self.type}, %w: {self.type}"
        return kernel(f"{ADDRESSES[self.space]}\n{self.op}", parameters, name)


def every_case(integers):
    """The address space changes from case to case, so that each meets every ordering, scope and operation."""
    floats = ("f16", "f32", "f64")
    accesses = [
        *product(["load"], (*integers, *floats), product(LOADING)),
        *product(["store"], (*integers, *floats), product(STORING)),
        *product(["cmpxchg"], integers, product(UPDATING, LOADING)),
        *product(INTEGER_UPDATES, integers, product(UPDATING)),
        *product(FLOAT_UPDATES, floats, product(UPDATING)),
        *product(["fence"], ["i32"], product(UPDATING[1:])),
    ]
    spaces = cycle(ADDRESSES)
    return [Case(*access, scope, next(spaces)) for access in accesses for scope in SCOPES]


class Flow:
    """The instructions of a kernel, and the ways through them."""

    def __init__(self, function):
        self.steps = [s for s in function.body.walk() if isinstance(s, ptx.Instruction | ptx.Label)]
        self.labels = {s.name: index for index, s in enumerate(self.steps) if isinstance(s, ptx.Label)}

    def reached(self, start, avoiding):
        seen, pending = set(), [start]
        while pending:
            index = pending.pop()
            if index == len(self.steps) or (step := self.steps[index]) in seen or step in avoiding:
                continue
            seen.add(step)
            if isinstance(step, ptx.Label) or step.guard or step.opcode not in ("bra", "ret"):
                pending.append(index + 1)
            if isinstance(step, ptx.Instruction) and step.opcode == "bra":
                pending.append(self.labels[str(step.operands[0])])
        return {step for step in seen if isinstance(step, ptx.Instruction)}

    def always_before(self, access, fences):
        return access not in self.reached(0, fences)

    def always_after(self, access, fences):
        return all(step.opcode != "ret" for step in self.reached(self.steps.index(access), fences))


def semantics_of(instruction):
    stated = {"relaxed", "acquire", "release", "acq_rel", "sc"}.intersection(instruction.modifiers)
    return stated.pop() if stated else {"atom": "relaxed", "fence": "acq_rel"}.get(instruction.opcode, "weak")


def scope_of(instruction):
    return next((modifier for modifier in instruction.modifiers if modifier in SCOPES.values()), "gpu")


def faults_of_fence(case, fences):
    if case.scope == "singlethread":
        return ["a fence within one thread has an instruction"] if fences else []
    (ordering,) = case.orderings
    enough = {"sc"} if ordering == "seq_cst" else {ordering, "acq_rel"}
    right = (
        len(fences) == 1 and semantics_of(fences[0]) in enough and scope_of(fences[0]) == SCOPES[case.scope]
    )
    return [] if right else ["not the one fence"]


def faults(case, function, *, infers_spaces=True):
    strong = [each for each in function.instructions() if semantics_of(each) != "weak"]
    fences = [each for each in strong if each.opcode == "fence"]
    if case.operation == "fence":
        return faults_of_fence(case, fences)
    opcode = {"load": "ld", "store": "st"}.get(case.operation)
    accesses = [each for each in strong if each.opcode in (opcode, "atom")]
    if not accesses:
        return ["no strong access"]
    flow = Flow(function)
    return [fault for each in accesses for fault in faults_of_access(case, each, fences, flow, infers_spaces)]


def faults_of_access(case, access, fences, flow, infers_spaces):
    def fences_that(*kinds):
        return [f for f in fences if semantics_of(f) in kinds and scope_of(f) == SCOPES[case.scope]]

    orderings, semantics, modifiers = set(case.orderings), semantics_of(access), set(access.modifiers)
    releases = semantics in RELEASING or flow.always_before(access, fences_that("release", "acq_rel", "sc"))
    acquires = semantics in ACQUIRING or flow.always_after(access, fences_that("acquire", "acq_rel", "sc"))
    operation = {**INTEGER_UPDATES, **FLOAT_UPDATES, "store": "exch"}.get(case.operation)
    spaces = modifiers & {"global", "shared"}
    rules = {
        "scope": scope_of(access) == SCOPES[case.scope],
        "release": releases == bool(orderings & RELEASING) or (case.operation == "load" and releases),
        "acquire": acquires == (bool(orderings & ACQUIRING) and case.operation != "store"),
        "fence.sc": flow.always_before(access, fences_that("sc")) == ("seq_cst" in orderings),
        "operation": access.opcode != "atom" or not modifiers.isdisjoint(("cas", operation)),
        "space": spaces == {case.space} - {"generic"} or not (spaces or infers_spaces),
    }
    return [f"{rule} of {access.mnemonic}" for rule, holds in rules.items() if not holds]


def wrong_cases(cases, text, **options):
    functions = {function.name: function for function in ptx.parse_ptx(text).functions}
    found = {case: faults(case, functions[f"k{number}"], **options) for number, case in enumerate(cases)}
    return {case: each for case, each in found.items() if each}


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_every_width_operation_ordering_and_scope(backend):
    cases = every_case(("i8", "i16", "i32", "i64", *(["i128"] if backend == "llvm" else [])))
    module = CELL + "".join(case.kernel(f"k{number}") for number, case in enumerate(cases))
    text = generate(module, "ptx", backend=backend, line_info=False)
    # For libNVVM, ordered atomics are inline PTX on generic addresses.
    assert wrong_cases(cases, text, infers_spaces=backend == "llvm") == {}


RUST_ORDERINGS = dict(zip(UPDATING, ("Relaxed", "Acquire", "Release", "AcqRel", "SeqCst"), strict=True))
RUST_UPDATES = {"_or": "fetch_or", "_and": "fetch_and", "_xor": "fetch_xor", "xchg": "swap"}


@pytest.mark.parametrize("level", [1, 3])
def test_rusts_narrow_atomics(level):
    values = {"AtomicBool": "bool", "AtomicU8": "u8", "AtomicI16": "i16"}
    cases = [Case(*each) for each in product(RUST_UPDATES, values, product(UPDATING))]
    source = "use core::sync::atomic::{Ordering::*, *};\n" + "".join(
        f"#[cuda_device::kernel] pub fn k{number}(cell: &{case.type}, x: &mut {values[case.type]}) {{"
        f" *x = cell.{RUST_UPDATES[case.operation]}(*x, {RUST_ORDERINGS[case.orderings[0]]}); }}\n"
        for number, case in enumerate(cases)
    )
    assert wrong_cases(cases, xmir.emit(source, "ptx", opt_level=level)) == {}


@pytest.mark.parametrize(
    ("ordering", "body", "broken"),
    [
        ("acquire", "atom.global.or.b32 a, [p], 1;", ["scope", "acquire"]),
        ("release", "atom.relaxed.sys.global.or.b32 a, [p], 1; fence.release.sys;", ["release"]),
        ("release", "fence.acq_rel.cta; atom.relaxed.sys.global.or.b32 a, [p], 1;", ["release"]),
        ("release", "fence.acq_rel.sys; atom.relaxed.sys.global.or.b32 a, [p], 1;", []),
        ("acquire", "atom.sys.global.or.b32 a, [p], 1; @q bra out; fence.acquire.sys; out:", ["acquire"]),
        ("seq_cst", "atom.acq_rel.sys.global.or.b32 a, [p], 1;", ["fence.sc"]),
        ("monotonic", "atom.sys.xor.b32 a, [p], 1;", ["operation", "space"]),
    ],
)
def test_the_rules_find_a_wrong_mapping(ordering, body, broken):
    (function,) = ptx.parse_ptx(f".entry k() {{ {body} ret; }}").functions
    assert [fault.split()[0] for fault in faults(Case("_or", "i32", (ordering,)), function)] == broken


LOCKS = """
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, Ordering::*};

macro_rules! lock {
    ($name:ident, $atomic:ty) => {
        /// A spin lock in bit 0 guards a plain counter.
        #[cuda_device::kernel]
        pub unsafe fn $name(lock: &$atomic, counter: *mut u32, rounds: u32) {
            for _ in 0..rounds {
                while lock.fetch_or(1, Acquire) & 1 != 0 {}
                unsafe { *counter += 1 };
                lock.fetch_and(!1, Release);
            }
        }
    };
}
lock!(uint8, AtomicU8);
lock!(uint16, AtomicU16);
lock!(uint32, AtomicU32);
"""


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_a_lock_of_any_width_loses_no_increment(backend):
    kernels, counts = xmir.compile(LOCKS, "cuda", backend=backend), {}
    for width in ("uint8", "uint16", "uint32"):
        counter = np.zeros(1, np.uint32)
        kernels[width][64, 1](np.zeros(1, width), counter, 200)
        counts[width] = counter.item()
    assert counts == dict.fromkeys(counts, 64 * 200)
