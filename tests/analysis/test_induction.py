"""Trip counts against running the loop, at 8 bits."""

import operator
import random

from xmir.analysis.flow import Flow
from xmir.analysis.induction import trip_count
from xmir.analysis.loops import Loops
from xmir.dialects import mir
from xmir.dialects.parsing import parse_module

LOOP = """
mir.func @f{number}() {{
  %start = mir.constant {start} : {type}
  %step = mir.constant {step} : {type}
  %limit = mir.constant {limit} : {type}
  mir.br ^loop(%start : {type})
^loop(%i: {type}):
  %next = mir.{update} %i, %step : {type}
  %test = mir.cmp {predicate} %{operands[0]}, %{operands[1]} : {type}
  mir.cond_br %test, {edges}
^done:
  mir.return
}}
"""


def random_loop(generator, number):
    """Its text, and how often its header runs."""
    type_ = generator.choice([mir.U8, mir.I8])
    start, step, limit = (generator.choice(mir.value_range(type_)) for _ in range(3))
    update = generator.choice(["add", "sub"])
    predicate = generator.choice(["eq", "ne", "lt", "le", "gt", "ge"])
    operands = generator.sample([generator.choice(["i", "next"]), "limit"], 2)
    stays = generator.choice([True, False])
    again = f"^loop(%next : {type_})"
    edges = f"{again}, ^done" if stays else f"^done, {again}"
    text = LOOP.format(type=type_, **locals())

    values = {"next": start, "limit": limit}
    for trips in range(1, 258):
        values["i"] = values["next"]
        values["next"] = mir.wrap(getattr(operator, update)(values["i"], step), type_)
        if getattr(operator, predicate)(*(values[name] for name in operands)) != stays:
            return text, trips
    return text, None


def test_trip_counts_are_exact_when_counters_wrap():
    generator = random.Random(0)
    texts, expected = zip(*(random_loop(generator, number) for number in range(300)), strict=True)
    module = parse_module("".join(texts))
    assert (
        tuple(trip_count(loop) for function in module.ops for loop in Loops(Flow(function.body))) == expected
    )
