"""What uniformity says of warps and warpgroups, against computing each thread's value."""

import operator
from itertools import product

import pytest

from xmir.embedding import ModuleBuilder, analysis, mir, parse

Group = analysis.Group
SIZES = {Group.THREAD: 1, Group.WARP: 32, Group.WARPGROUP: 128, Group.BLOCK: 1024}
CONSTANTS = [1, 4, 5, 7, 31, 32, 48, 63, 96, 127, 128, 160, 224]
BINARY = {mir.DivOp: operator.floordiv, mir.AndOp: operator.and_, mir.ShrOp: lambda x, y: x >> y % 32}


@pytest.mark.parametrize("shape", [(256, 1, 1), (128, 2, 1), (96, 4, 1), (48, 4, 1)])
def test_values_from_the_thread_index(shape):
    module = ModuleBuilder()
    build = module.kernel("k", {})
    values = {}
    for axis, name in enumerate(("tid.x", "tid.y")):
        (index,) = build.intrinsic("special_register", [], [mir.U32], [name])
        values[index] = [(x, y)[axis] for y in range(shape[1]) for x in range(shape[0])]
    for (index, each), number in product(list(values.items()), CONSTANTS):
        constant = build.constant(number, mir.U32)
        for kind, meaning in BINARY.items():
            values[build.binary(kind, index, constant)] = [meaning(value, number) for value in each]
        for predicate in mir.Predicate:
            meaning = getattr(operator, predicate.value)
            values[build.cmp(predicate, index, constant)] = [meaning(value, number) for value in each]
    build.return_()
    finished = module.finish()
    kernel = finished.body.block.last_op
    kernel.attributes["launch_contract"] = mir.LaunchContractAttr(mir.Contract(block=shape))

    uniformity = analysis.Uniformity(analysis.Program(finished), kernel)
    for value, each in values.items():
        size = SIZES[min(uniformity.of(value), Group.BLOCK)]
        assert all(each[thread] == each[thread - thread % size] for thread in range(len(each))), value.owner
    narrow = sum(uniformity.of(value) in (Group.WARP, Group.WARPGROUP) for value in values)
    assert narrow > 20 if shape[0] % 32 == 0 else narrow == 0


def test_nothing_is_claimed_inside_the_region_of_an_op():
    module = parse("""
    mir.func kernel @k(%c: i1, %p: !mir.ptr<ui32>) {
      %x = scf.if %c -> (i1) {
        %inner = arith.xori %c, %c : i1
        scf.yield %inner : i1
      } else {
        scf.yield %c : i1
      }
      mir.return
    }""")
    kernel = module.body.block.first_op
    branch = kernel.body.block.first_op
    uniformity = analysis.Uniformity(analysis.Program(module), kernel)
    inner = branch.regions[0].block
    assert {uniformity.of(each) for each in (inner, *inner.first_op.results, *branch.results)} == {
        Group.THREAD
    }
