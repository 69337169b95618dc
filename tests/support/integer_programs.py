"""Random `llvm` functions on 64-bit integers near the limits of 32 bits, and a plain evaluation of them."""

import operator
import random

from xmir.dialects.llvm.arithmetic import overflow_flags
from xmir.dialects.llvm.rewriting import intrinsic_name

EDGES = [0, 1, 2, 7, 31, 32, 2**15, 2**31 - 2, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32, -1, -(2**31)]
BOUNDS = [
    *[(0, end) for end in (6, 33, 2**16, 2**31, 2**31 + 1, 2**32 - 1, 2**32, 2**32 + 1)],
    *[(-3, 4), (-1, 2**31), (-(2**31), 2**31), (-(2**31) - 1, 5), (-(2**30), 2**32), (1, 2**40)],
]
INFIX = (
    ["add"] * 4
    + ["sub"] * 3
    + ["mul", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"]
)
INTRINSICS = ["umin", "umax", "smin", "smax", "usub.sat"]
PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
PARAMETERS = 4


class Writer:
    """Each function passes some of its values to `@see`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.bounds = self.random.choices(BOUNDS, k=PARAMETERS)
        self.values = [f"%p{index}" for index in range(PARAMETERS)]
        self.lines = []
        self.words = {}
        self.count = 0
        self.statements(6, depth=0)

    def text(self, name):
        parameters = ", ".join(
            f"%p{index}: i64 {{llvm.range = #llvm.constant_range<i64, {low}, {high}>}}"
            for index, (low, high) in enumerate(self.bounds)
        )
        kernel = "attributes {nvvm.kernel}" if self.count % 2 else ""
        return "\n".join([f"llvm.func @{name}({parameters}) {kernel} {{", *self.lines, "llvm.return", "}"])

    def arguments(self):
        def one(low, high):
            near = [low, low + 1, high - 2, high - 1, self.random.randrange(low, high), *range(8), *EDGES]
            return self.random.choice([number for number in near if low <= number < high]) % 2**64

        return [one(*bounds) for bounds in self.bounds]

    def name(self, prefix="%v"):
        self.count += 1
        return f"{prefix}{self.count}"

    def define(self, text):
        name = self.name()
        self.lines.append(f"{name} = llvm.{text}")
        return name

    def constant(self, number):
        return self.define(f"mlir.constant({number} : i64) : i64")

    def operand(self):
        if self.random.random() < 0.2:
            return self.constant(self.random.choice(EDGES))
        return self.random.choice(self.values[-3:] if self.random.random() < 0.5 else self.values)

    def binary(self, opcode, lhs, rhs):
        if opcode in INTRINSICS:
            return self.define(f"intr.{opcode}({lhs}, {rhs}) : (i64, i64) -> i64")
        return self.define(f"{opcode} {lhs}, {rhs} : i64")

    def extended(self, extension):
        word = self.define(f"trunc {self.operand()} : i64 to i32")
        value = self.define(f"{extension} {word} : i32 to i64")
        self.words[value] = word
        return value

    def compare(self, predicate, lhs, rhs):
        if lhs in self.words and rhs in self.words and self.random.random() < 0.5:
            return self.define(f'icmp "{predicate}" {self.words[lhs]}, {self.words[rhs]} : i32')
        return self.define(f'icmp "{predicate}" {lhs}, {rhs} : i64')

    def condition(self):
        return self.compare(self.random.choice(PREDICATES), self.operand(), self.operand())

    def select(self, condition, if_true, if_false):
        return self.define(f"select {condition}, {if_true}, {if_false} : i1, i64")

    def see(self, value):
        self.lines.append(f"llvm.call @see({value}) : (i64) -> ()")

    def statements(self, count, depth):
        kinds = [self.arithmetic] * 4 + [self.choice, self.index, self.remainder, self.two_words]
        nested = [self.branch, self.counted_loop, self.counted_loop, self.search] if depth < 2 else []
        for _ in range(count):
            kind = self.random.choice(kinds + nested)
            kind(depth + 1) if kind in nested else kind()
        self.see(self.values[-1])

    def arithmetic(self):
        opcode, lhs, rhs = self.random.choice(INFIX + INTRINSICS), self.operand(), self.operand()
        if opcode in ("shl", "lshr", "ashr"):
            rhs = self.binary("umin", rhs, self.constant(self.random.choice([1, 31, 32])))
        self.values.append(self.binary(opcode, lhs, rhs))
        if self.random.random() < 0.5:
            self.see(self.values[-1])

    def choice(self):
        self.values.append(self.select(self.condition(), self.operand(), self.operand()))
        self.see(self.values[-1])

    def two_words(self):
        extension = self.random.choice(["zext", "sext"])
        self.values += [self.extended(extension), self.extended(extension)]

    def remainder(self):
        dividend, divisor = self.operand(), self.operand()
        quotient = self.binary("udiv", dividend, self.random.choice([divisor, self.operand()]))
        self.values.append(self.binary("sub", dividend, self.binary("mul", quotient, divisor)))

    def index(self):
        row = self.binary(self.random.choice(["mul", "add", "sub"]), self.operand(), self.operand())
        index = self.binary(self.random.choice(["add", "sub"]), row, self.operand())
        self.lines.append(f"llvm.intr.assume {self.compare('ule', index, self.operand())} : i1")
        self.see(index)

    def branch(self, depth):
        then, join, merged, kept = self.name("^b"), self.name("^b"), self.name(), list(self.values)
        self.lines.append(f"llvm.cond_br {self.condition()}, {then}, {join}({self.operand()} : i64)\n{then}:")
        self.statements(2, depth)
        self.lines.append(f"llvm.br {join}({self.values[-1]} : i64)\n{join}({merged}: i64):")
        self.values = [*kept, merged]

    def loop(self, enter, starts, body):
        """`body` takes the header's arguments. It gives whether to go on, and their next values."""
        header, done, kept = self.name("^b"), self.name("^b"), list(self.values)
        carried, result = [self.name(), self.name()], self.name()
        first = f"{header}({', '.join(starts)} : i64, i64)"
        self.lines.append(f"llvm.cond_br {enter}, {first}, {done}({starts[1]} : i64)")
        self.lines.append(f"{header}({carried[0]}: i64, {carried[1]}: i64):")
        self.values += carried
        again, nexts = body(*carried)
        back = f"{header}({', '.join(nexts)} : i64, i64)"
        self.lines.append(f"llvm.cond_br {again}, {back}, {done}({nexts[1]} : i64)\n{done}({result}: i64):")
        self.values = [*kept, result]

    def counted_loop(self, depth):
        pick = self.random.choice
        stride = pick([1, 1, 1, -1, 2, -3])
        start, length = self.operand(), self.binary("and", self.operand(), self.constant(3))
        near = self.binary("add", start, self.binary("mul", length, self.constant(stride)))
        limit, step = pick([near, near, self.operand()]), pick([self.constant(stride)] * 3 + [self.operand()])
        order = "lt le" if stride > 0 else "gt ge"
        stays = pick(["ne", pick("us") + pick(order.split())])
        gain = pick([self.constant(1), self.operand()])

        def body(counter, follower):
            self.statements(1, depth)
            self.see(counter)
            following = self.binary(pick(["add", "sub"]), follower, gain)
            if pick([True, False]):
                following = self.select(self.condition(), following, follower)
            next_ = self.binary("add", counter, step)
            return self.compare(stays, pick([counter, next_]), limit), [next_, following]

        enter = self.compare(pick(["ne", stays, pick("us") + order[:2]]), start, limit)
        self.loop(enter, [start, self.operand()], body)

    def search(self, depth):
        key, starts = self.operand(), [self.operand(), self.operand()]
        stays = self.random.choice(["ult", "ult", "ule", "slt", "ne"])

        def body(low, high):
            half = self.binary("lshr", self.binary("sub", high, low), self.constant(1))
            middle = self.binary("add", low, half)
            self.see(middle)
            below = self.compare("ult", middle, key)
            above = self.binary("add", middle, self.constant(1))
            nexts = [self.select(below, above, low), self.select(below, high, middle)]
            return self.compare(stays, *nexts), nexts

        self.loop(self.compare(self.random.choice(["ult", stays]), *starts), starts, body)


class Undefined(Exception):
    pass


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def truncating_quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


WRAPPING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "shl": operator.lshift}
ON_UNSIGNED = {
    **WRAPPING,
    **{"and": operator.and_, "or": operator.or_, "xor": operator.xor, "lshr": operator.rshift},
    **{"udiv": operator.floordiv, "urem": operator.mod, "umin": min, "umax": max},
    **{"usub.sat": lambda a, b: max(a - b, 0), "zext": int, "trunc": int, "annotation": lambda a, *_: a},
}
ON_SIGNED = {
    **{"ashr": operator.rshift, "smin": min, "smax": max, "sext": int, "sdiv": truncating_quotient},
    "srem": lambda a, b: a - truncating_quotient(a, b) * b,
}


def compute(op, name, operands):
    """None is poison."""
    if name == "select":
        return None if operands[0] is None else operands[2 - operands[0]]
    width = op.operands[0].type.bitwidth
    if name in ("udiv", "urem", "sdiv", "srem"):
        overflows = name[0] == "s" and operands[0] in (None, 1 << (width - 1)) and operands[1] == 2**width - 1
        if not operands[1] or overflows:
            raise Undefined
    if None in operands or (name in ("shl", "lshr", "ashr") and operands[1] >= width):
        return None
    with_signs = [signed(bits, width) for bits in operands]
    if name == "icmp":
        return int(getattr(operator, op.predicate[-2:])(*with_signs if op.predicate[0] == "s" else operands))
    if "nonNeg" in op.properties and with_signs[0] < 0:
        return None
    flags = overflow_flags(op)
    if "nuw" in flags and not 0 <= WRAPPING[name](*operands) < 2**width:
        return None
    if "nsw" in flags and not -(2 ** (width - 1)) <= WRAPPING[name](*with_signs) < 2 ** (width - 1):
        return None
    exact = ON_SIGNED[name](*with_signs) if name in ON_SIGNED else ON_UNSIGNED[name](*operands)
    return exact % 2 ** op.results[0].type.bitwidth


def evaluate(function, arguments, watch=lambda value, bits: None, most_blocks=60):
    """What is passed to `@see`, then "undefined" after undefined behaviour."""
    seen, values, block = [], {}, function.body.blocks[0]
    for _ in range(most_blocks):
        for argument, bits in zip(block.args, arguments, strict=True):
            values[argument] = bits
            watch(argument, bits)
        for op in block.ops:
            name = intrinsic_name(op) or op.name.removeprefix("llvm.")
            operands = [values[operand] for operand in op.operands]
            if name == "return":
                return seen
            if (name == "assume" and not operands[0]) or (name == "cond_br" and operands[0] is None):
                return [*seen, "undefined"]
            if name in ("br", "cond_br"):
                block, passed = list(op.edges())[name == "cond_br" and not operands[0]]
                arguments = [values[value] for value in passed]
            elif name == "call":
                seen.append(operands[0])
            elif name == "mlir.zero":
                values[op.result] = 0
            elif name == "mlir.constant":
                values[op.result] = op.value.value.data % 2**op.result.type.bitwidth
            elif op.results:
                try:
                    values[op.results[0]] = compute(op, name, operands)
                except Undefined:
                    return [*seen, "undefined"]
                watch(op.results[0], values[op.results[0]])
    return seen
