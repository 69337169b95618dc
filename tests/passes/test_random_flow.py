"""The rewrites keep the results of random control flow, even of loops with several entries, which Rust lacks."""

import random

import numpy as np
import pytest

import xmir
from xmir.embedding import ModuleBuilder, mir, run

REWRITES = ["mir-inline", "mir-mem2reg", "canonicalize", "cse", "symbol-dce"]
WORD = mir.U8
PAIR = mir.TupleType((WORD, mir.ArrayType(WORD, 2)))
FUNCTIONS = 12


class Function:
    """Each block burns fuel, mixes some places, and goes anywhere."""

    def __init__(self, module, index, generator):
        self.random, self.index = generator, index
        self.build = build = module.function(f"f{index}", {"x": WORD}, WORD, inline="hint")
        self.fuel, self.scalar, *self.pairs = map(build.alloca, (WORD, WORD, PAIR, PAIR))
        build.store(build.constant(6, WORD), self.fuel)
        for place in self.places():
            build.store(self.value(build.arguments), place)
        self.blocks = [build.new_block(WORD) for _ in range(generator.randint(2, 6))]
        self.done = build.new_block()
        self.branch(list(build.arguments))
        for build.block in self.blocks:
            self.fill(list(build.block.args))
        build.block = self.done
        total = build.constant(0, WORD)
        for place in self.places():
            total = build.binary(
                mir.AddOp, build.binary(mir.MulOp, total, build.constant(3, WORD)), build.load(place)
            )
        build.return_([total])

    def places(self):
        field = self.build.field
        arrays = [field(pair, 1) for pair in self.pairs]
        return [
            self.scalar,
            *(field(pair, 0) for pair in self.pairs),
            *(field(a, i) for a in arrays for i in (0, 1)),
        ]

    def value(self, known):
        return self.random.choice([*known, self.build.constant(self.random.randrange(3), WORD)])

    def fill(self, known):
        build, choice = self.build, self.random.choice
        left = build.binary(mir.SubOp, build.load(self.fuel), build.constant(1, WORD))
        build.store(left, self.fuel)
        work = build.new_block()
        build.cond_br(
            build.cmp(mir.Predicate.EQ, left, build.constant(0, WORD)), mir.Edge(self.done), mir.Edge(work)
        )
        build.block = work
        places = self.places()
        for _ in range(self.random.randrange(5)):
            known.append(build.load(choice(places), volatile=self.random.random() < 0.03))
            known.append(
                build.binary(choice([mir.AddOp, mir.XorOp, mir.MulOp]), self.value(known), self.value(known))
            )
            build.store(self.value(known), choice(places))
        if self.random.random() < 0.2:
            build.copy(choice(self.pairs), choice(self.pairs))
        if 0 < self.index < 4 and self.random.random() < 0.3:
            known += build.call("f0", [self.value(known)], [WORD])
        self.branch(known)

    def branch(self, known):
        build = self.build
        edges = [mir.Edge(self.random.choice(self.blocks), [self.value(known)]) for _ in range(3)]
        if self.random.random() < 0.2:
            build.br(*edges[0])
        else:
            selector = build.binary(mir.RemOp, self.value(known), build.constant(3, WORD))
            build.switch(selector, list(enumerate(edges[:2])), edges[2])


def results(module):
    out = np.zeros(FUNCTIONS, np.uint8)
    kernel = xmir.compile(module, "check").all[1, 1]
    return [(kernel(x, out), out.tolist())[1] for x in (0, 1, 2, 200)]


@pytest.mark.parametrize("seed", range(3))
def test_random_flow(seed):
    generator, module = random.Random(seed), ModuleBuilder()
    for index in range(FUNCTIONS):
        Function(module, index, generator)
    build = module.kernel("all", {"x": WORD, "out": mir.RefType(mir.ArrayType(WORD, FUNCTIONS), True)})
    for index in range(FUNCTIONS):
        build.store(
            *build.call(f"f{index}", build.arguments[:1], [WORD]), build.field(build.arguments[1], index)
        )
    build.return_()
    original = module.finish()
    rewritten = run(original, *generator.sample(REWRITES, len(REWRITES)), "canonicalize")
    assert results(rewritten) == results(original)
