"""Ten times the input takes at most twelve times the solver's steps. benchmarks/scaling.py has the times."""

import pytest

from xmir.embedding import analysis, parse

PLACE = "!mir.ptr<mut ui32>"
START = f"""
mir.func private @mix(%p: {PLACE}) -> {PLACE} {{ mir.return %p : {PLACE} }}
mir.func kernel @k(%p0: {PLACE}, %n: ui32) {{
  %x0 = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %one = mir.constant 1 : ui32
"""


def loops_in_a_row(count):
    """Each feeds the next, through a counter and through a pointer that may be any slot so far."""
    slots = [f"%slot{i} = mir.alloca ui32" for i in range(count)]
    loops = [
        f"""mir.br ^loop{i}(%x{i} : ui32)
        ^loop{i}(%i{i}: ui32):
        %x{i + 1} = mir.add %i{i}, %one : ui32
        %more{i} = mir.cmp lt %i{i}, %n : ui32
        mir.cond_br %more{i}, ^loop{i}(%x{i + 1} : ui32), ^after{i}
        ^after{i}:
        %q{i} = mir.select %more{i}, %p{i}, %slot{i} : {PLACE}
        mir.store %i{i}, %q{i} : {PLACE}
        %p{i + 1} = mir.call @mix(%q{i}) : ({PLACE}) -> {PLACE}"""
        for i in range(count)
    ]
    return [*slots, *loops, "mir.return"]


def exits_of_one_loop(count):
    exits = [
        f"""%y{i + 1} = mir.add %y{i}, %one : ui32
        %more{i} = mir.cmp lt %y{i}, %n : ui32
        mir.cond_br %more{i}, ^step{i}, ^done(%y{i} : ui32)
        ^step{i}:"""
        for i in range(count)
    ]
    ending = f"mir.br ^loop(%y{count} : ui32)\n^done(%last: ui32):\nmir.return"
    return ["mir.br ^loop(%x0 : ui32)\n^loop(%y0: ui32):", *exits, ending]


def work(lines):
    module = parse(START + "\n".join(lines) + "\n}")
    program, kernel = analysis.Program(module), module.body.block.last_op
    uniformity, flow = analysis.Uniformity(program, kernel), program.flow(kernel)
    solved = [uniformity, uniformity.origins, analysis.Ranges(flow), analysis.Divisibility(flow)]
    return [each.solver.work for each in solved]


@pytest.mark.parametrize("shape", [loops_in_a_row, exits_of_one_loop])
def test_the_work_is_linear(shape):
    small, large = work(shape(15)), work(shape(150))
    assert all(0 < many <= 12 * few for few, many in zip(small, large, strict=True)), (small, large)


def test_calls_that_double_at_each_level_share_frames():
    functions = [
        f"mir.func private @f{i}() {{ mir.call @f{i + 1}() : () -> ()\nmir.call @f{i + 1}() : () -> ()\nmir.return }}"
        for i in range(40)
    ]
    module = parse("\n".join([*functions, "mir.func private @f40() { mir.return }"]))
    origins = analysis.Origins(analysis.Program(module), [module.body.block.first_op])
    assert len({frame.function for frame in origins.frames}) == 41
    assert len(origins.frames) < 10_000
