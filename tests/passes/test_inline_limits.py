import pytest

from xmir.embedding import ModuleBuilder, mir, parse, print_module, run


def calls_left(module):
    return sum(isinstance(op, mir.CallOp) for op in run(module, "mir-inline", "symbol-dce").walk())


def chain(length, *, size=1, calls=1, inline=None):
    """Each function has `size` ops besides its calls to the one before, and a kernel calls the last."""
    module = ModuleBuilder()
    for index in range(length + 1):
        build = module.function(f"f{index}", {}, inline=inline) if index < length else module.kernel("k", {})
        for _ in range(calls if index else 0):
            build.call(f"f{index - 1}", [], [])
        for _ in range(size - 1):
            build.undef(mir.UNIT)
        build.return_()
    return module.finish()


@pytest.mark.parametrize(("inline", "limit"), [(None, 30), ("hint", 300)])
def test_a_function_used_twice_is_inlined_up_to_its_limit(inline, limit):
    assert [calls_left(chain(1, size=size, calls=2, inline=inline)) for size in (limit, limit + 1)] == [0, 2]


def test_always_and_a_single_use_go_past_those_limits():
    assert calls_left(chain(1, size=400, calls=2, inline="always")) == calls_left(chain(1, size=400)) == 0


def test_doubling_at_each_level_does_not_explode():
    inlined = run(chain(40, calls=2, inline="hint"), "mir-inline")
    assert sum(1 for _ in inlined.walk()) < 40 * 600


def test_a_long_chain_leaves_locations_that_read_back():
    inlined = run(chain(500, size=2), "mir-inline")
    assert calls_left(parse(print_module(inlined, locations=True))) < 10
