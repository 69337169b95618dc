"""Random kernels on bytes, with branches, loops, slots, pointers and calls; and a record of running one on `check`."""

import random
from collections import defaultdict

import xmir
from xmir.embedding import Intrinsic, ModuleBuilder, mir

PAIR = mir.TupleType((mir.U8, mir.ArrayType(mir.U8, 4)))
PLACE = mir.PtrType(mir.U8, True)
HANDLE = mir.TupleType((PLACE, mir.U8))
BINARY = [mir.AddOp, mir.AddOp, mir.SubOp, mir.MulOp, mir.AndOp, mir.OrOp, mir.XorOp, mir.ShlOp, mir.ShrOp]
CONSTANTS = [0, 1, 1, 2, 3, 4, 8, 12, 100, 127, 128, 240, 255]


class Body:
    """Fills one function. Every loop counts its trips, so that it ends."""

    def __init__(self, build, generator, inputs, places, helpers):
        self.build, self.random, self.inputs, self.helpers = build, generator, inputs, helpers
        self.variables = [build.alloca(mir.U8) for _ in range(3)]
        self.counters = [build.alloca(mir.U8) for _ in range(3)]
        pair, self.handle = build.alloca(PAIR), build.alloca(HANDLE)
        self.array = build.field(pair, 1)
        self.places = [*places, build.alloca(mir.U8), build.field(pair, 0), build.field(self.array, 2)]
        build.fill(self.constant(), self.array)
        for place in self.variables + self.places[len(places) :]:
            build.store(self.constant(), place)
        build.store(build.aggregate(HANDLE, [self.places[0], self.constant()]), self.handle)
        self.loops = []
        self.tested = []
        """Values that only conditions read, so that they narrow nothing but through control."""
        self.tangles = False
        """Whether a loop may also be entered at its body, which makes it irreducible."""

    def constant(self, value=None):
        return self.build.constant(self.random.choice(CONSTANTS) if value is None else value, mir.U8)

    def place(self):
        build, kind = self.build, self.random.randrange(6)
        if kind == 0:
            index = build.binary(mir.AndOp, self.leaf(), self.constant(3))
            return build.index(self.array, build.cast(mir.IntCastOp, index, mir.USIZE))
        if kind == 1:
            return build.load(build.field(self.handle, 0))
        if kind == 2:
            return build.select(self.condition(), *self.random.sample(self.places, 2))
        return self.random.choice(self.places)

    def leaf(self):
        kind = self.random.randrange(8)
        if kind < 2:
            return self.random.choice(self.inputs)
        if kind == 2:
            return self.constant()
        return self.build.load(self.random.choice(self.variables + self.counters[: len(self.loops)] * 2))

    def operands(self):
        pair = [self.leaf(), self.random.choice([self.leaf, self.constant])()]
        is_signed = self.random.random() < 0.3
        return [self.build.cast(mir.IntCastOp, value, mir.I8) for value in pair] if is_signed else pair

    def value(self):
        build, kind = self.build, self.random.randrange(10)
        if kind < 2:
            return build.load(self.place())
        if kind < 4:
            return self.constant()
        a, b = self.operands()
        if kind == 4:
            divisor = build.constant(self.random.choice([1, 3, 4, 12, 16]), a.type)
            result = build.binary(self.random.choice([mir.DivOp, mir.RemOp]), a, divisor)
        elif kind == 5:
            result = build.unary(self.random.choice([mir.NegOp, mir.NotOp]), a)
        else:
            result = build.binary(self.random.choice(BINARY), a, b)
        return build.cast(mir.IntCastOp, result, mir.U8)

    def condition(self):
        build, kind = self.build, self.random.randrange(8)
        if kind == 0:
            return build.binary(self.random.choice([mir.AndOp, mir.OrOp]), self.condition(), self.condition())
        if kind == 1:
            return build.unary(mir.NotOp, self.condition())
        a, b = self.operands()
        if self.tested and kind > 5:
            a, b = self.random.choice(self.tested), self.constant(1)
        if kind == 2:
            operator = self.random.choice([mir.AndOp, mir.RemOp, mir.AddOp])
            a = build.binary(operator, a, build.constant(self.random.choice([3, 4, 7, 12]), a.type))
            b = build.constant(self.random.randrange(3), a.type)
        return build.cmp(self.random.choice(list(mir.Predicate)), a, b)

    def statements(self, depth):
        for _ in range(self.random.randint(1, 3)):
            nested = [self.branch, self.switch, self.loop, self.loop] if depth else []
            self.random.choice([self.assign, self.assign, self.store, self.leave, *nested])(depth - 1)

    def assign(self, depth):
        self.build.store(self.value(), self.random.choice(self.variables))

    def store(self, depth):
        build, kind = self.build, self.random.randrange(4)
        if kind == 0:
            build.store(build.aggregate(HANDLE, [self.place(), self.leaf()]), self.handle)
        elif kind == 1 and self.helpers:
            (result,) = build.call(self.random.choice(self.helpers), [self.place(), self.leaf()], [mir.U8])
            build.store(result, self.random.choice(self.variables))
        else:
            build.store(self.value(), self.place())

    def arms(self, blocks, depth):
        build = self.build
        merge, taken = build.new_block(), build.alloca(mir.U8)
        for number, build.block in enumerate(blocks):
            build.store(self.constant(number), taken)
            self.statements(depth)
            build.br(merge)
        build.block = merge
        build.store(build.load(taken), self.random.choice(self.variables))

    def branch(self, depth):
        blocks = [self.build.new_block() for _ in range(2)]
        self.build.cond_br(self.condition(), *map(mir.Edge, blocks))
        self.arms(blocks, depth)

    def switch(self, depth):
        blocks = [self.build.new_block() for _ in range(3)]
        self.build.switch(
            self.leaf(), [(0, mir.Edge(blocks[0])), (1, mir.Edge(blocks[1]))], mir.Edge(blocks[2])
        )
        self.arms(blocks, min(depth, 0))

    def loop(self, depth):
        build, counter = self.build, self.counters[len(self.loops)]
        step = self.random.choice([1, 1, 2, 4])
        trips = build.binary(mir.AndOp, self.random.choice([self.leaf, self.constant])(), self.constant(3))
        limit = build.binary(mir.MulOp, build.binary(mir.AddOp, trips, self.constant(2)), self.constant(step))
        build.store(self.constant(0), counter)
        header, body, after = (build.new_block() for _ in range(3))
        if self.tangles:
            build.cond_br(self.condition(), mir.Edge(header), mir.Edge(body))
        else:
            build.br(header)
        build.block = header
        following = build.binary(mir.AddOp, build.load(counter), self.constant(step))
        build.store(following, counter)
        goes_on = build.cmp(self.random.choice([mir.Predicate.LT, mir.Predicate.NE]), following, limit)
        build.cond_br(goes_on, mir.Edge(body), mir.Edge(after))
        build.block = body
        self.loops.append((header, after))
        self.leave(depth)
        self.statements(depth)
        self.loops.pop()
        build.br(header)
        build.block = after
        build.store(build.load(counter), self.random.choice(self.variables))

    def leave(self, depth):
        """A `break`, a `continue` or a `return`, under a condition."""
        build = self.build
        leaving, staying = build.new_block(), build.new_block()
        build.cond_br(self.condition(), mir.Edge(leaving), mir.Edge(staying))
        build.block = leaving
        self.assign(depth)
        if self.loops and self.random.random() < 0.9:
            build.br(self.random.choice(self.random.choice(self.loops)))
        elif self.random.random() < 0.4:
            self.finish()
        else:
            build.br(staying)
        build.block = staying

    def finish(self):
        self.build.return_([self.value() for _ in self.build.block.parent_op().outputs])


def random_kernel(seed):
    generator, module = random.Random(seed), ModuleBuilder()
    build = module.function("helper", {"place": PLACE, "x": mir.U8}, mir.U8)
    helper = Body(build, generator, build.arguments[1:], build.arguments[:1], [])
    helper.statements(1)
    helper.finish()

    build = module.kernel("k", {"a": mir.U8, "b": mir.U8})
    indexes = [build.cast(mir.IntCastOp, register(build, name), mir.U8) for name in ("tid.x", "ctaid.x")]
    as_data = indexes if seed % 3 == 2 else []
    kernel = Body(build, generator, [*build.arguments, *as_data], [], ["helper"])
    kernel.tested = indexes
    kernel.tangles = seed % 8 == 7
    for statement in (kernel.assign, kernel.loop, kernel.store, kernel.branch, kernel.store, kernel.assign):
        statement(2)
    kernel.finish()
    return module.finish()


def register(build, name):
    return build.intrinsic("special_register", [], [mir.U32], [name])[0]


def traces_of(module, events, launches):
    """For each launch, what each (block, thread) met, in order: pairs of an event and the bits of its value.

    An event is the op before which to look, a value or None, and anything else. The module is changed.
    """
    met = defaultdict(list)
    layouts = mir.Layouts(module)
    for number, (op, value, *_) in enumerate(events):
        build = mir.OpBuilder(layouts, op.parent)
        build.before = op
        if value is None:
            bits = build.constant(0, mir.USIZE)
        else:
            bits = build.cast(
                mir.TransmuteOp if isinstance(value.type, mir.PointerType) else mir.IntCastOp,
                value,
                mir.USIZE,
            )
        build.intrinsic("observe", [register(build, "ctaid.x"), register(build, "tid.x"), bits], [], [number])

    def observe(call, block, thread, bits):
        met[block, thread].append((events[call.params[0]], bits))

    intrinsic = Intrinsic("observe", "ui32, ui32, ui64 ->", lambda *_: None, observe, params=[int])
    kernel = xmir.compile(module, device="check", intrinsics=[intrinsic]).k
    for arguments in launches:
        met.clear()
        kernel[2, 3](*arguments)
        yield dict(met)
