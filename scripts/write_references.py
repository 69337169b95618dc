"""Writes docs/dialect.md and docs/passes.md from the docstrings in the source."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from xdsl.ir import TypeAttribute

from xmir import roads, stages
from xmir.dialects.effects import ANYWHERE, WORST, Declares, Effects, Group
from xmir.dialects.gpu_effects import SPECIAL_REGISTERS
from xmir.dialects.llvm import LLVM
from xmir.dialects.mir import MIR
from xmir.dialects.mir.intrinsics import DECLARATIONS
from xmir.dialects.nvvm import NVVM
from xmir.passes.registry import REPAIRS

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written by scripts/write_references.py. Change the docstrings, then run it. -->"


def entry(title: str, definition: type) -> str:
    """A docstring ends with a paragraph of example IR."""
    *prose, example = inspect.cleandoc(definition.__doc__ or "").split("\n\n")
    if not prose:
        raise ValueError(f"{title} needs a docstring with its meaning and an example")
    return "\n\n".join([f"### `{title}`", *prose, f"```text\n{example}\n```"])


def describe(effects: Effects | Callable[..., Effects]) -> str:
    """In the words of docs/effects.md. Effects that depend on the op are told by their function's docstring."""
    if not isinstance(effects, Effects):
        if not effects.__doc__:
            raise ValueError(f"{effects} needs a docstring that says which effects it gives")
        return effects.__doc__
    if effects == WORST:
        return "Any."
    words = []
    for verb, places in (
        ("reads", effects.reads),
        ("writes", effects.writes),
        ("writes a mapped array", effects.writes_behind),
    ):
        if places is ANYWHERE:
            words.append(f"{verb} anywhere")
        elif places:
            words.append(f"{verb} through {operands(places)}")
    words += [
        field.name.replace("_", " ") for field in fields(effects) if getattr(effects, field.name) is True
    ]
    if effects.convergent is not None:
        words.append(f"convergent in a {effects.convergent.name.lower()}")
    if effects.waits_for is not None:
        words.append(f"waits for the {effects.waits_for.name.lower()}")
    if effects.uniform is Group.THREAD:
        words.append("differs by thread")
    elif effects.uniform is not Group.GRID:
        words.append(f"uniform in a {effects.uniform.name.lower()}")
    if effects.pools:
        words.append(f"pools {operands(effects.pools)}")
    if effects.bounds is not None:
        words.append(f"from {effects.bounds[0]} to {effects.bounds[-1]}")
    return f"{', '.join(words) or 'none'}.".capitalize()


def operands(indexes: tuple[int, ...]) -> str:
    return " and ".join(f"#{index}" for index in indexes)


def intrinsic_reference() -> list[str]:
    names = defaultdict(list)
    for name, declared in DECLARATIONS.items():
        signature = f"`{declared.signature}`" if isinstance(declared.signature, str) else "Varies"
        arch = (
            "Varies"
            if callable(declared.min_arch)
            else f"sm_{declared.min_arch}"
            if declared.min_arch
            else ""
        )
        names[signature, arch, describe(declared.effects)].append(f"`{name}`")
    intrinsics = [f"| {', '.join(group)} | {' | '.join(facts)} |" for facts, group in names.items()]
    registers = defaultdict(list)
    for name, effects in SPECIAL_REGISTERS.items():
        registers[describe(effects)].append(f"`{name}`")
    register_rows = [f"| {', '.join(group)} | {effects} |" for effects, group in registers.items()]
    return [
        "## Intrinsics",
        "What `mir.intrinsic` can call. [Embedding](embedding.md#intrinsics) explains the signatures.",
        "\n".join(["| Name | Signature | Needs | Effects |", "|---|---|---|---|", *intrinsics]),
        "### Special registers",
        "\n".join(["| Name | Effects |", "|---|---|", *register_rows]),
    ]


def dialect_reference() -> str:
    parts = [NOTICE, "# The `mir` dialect"]
    parts.append(
        "SSA over a control-flow graph, with memory explicit. UB is undefined behaviour. "
        "[mir-opt](mir-opt.md) reads and prints it, and [the builder](embedding.md) makes it from Python. "
        "[Effects](effects.md) explains the line under each op."
    )
    parts += [
        "## Types",
        inspect.cleandoc(sys.modules["xmir.dialects.mir.types"].__doc__ or "").split("\n\n")[1],
    ]
    parts += [entry(f"!{kind.name}", kind) for kind in MIR.attributes if issubclass(kind, TypeAttribute)]
    families = defaultdict(list)
    for op in MIR.operations:
        families[op.__module__].append(op)
    for module, ops in families.items():
        parts += [
            f"## {module.rpartition('.')[2].capitalize()}",
            inspect.cleandoc(sys.modules[module].__doc__ or ""),
        ]
        for op in ops:
            parts += [entry(op.name, op), f"Effects: {describe(op.get_trait(Declares).effects)}"]
    parts += intrinsic_reference()
    parts.append("## Attributes")
    parts += [entry(f"#{kind.name}", kind) for kind in MIR.attributes if not issubclass(kind, TypeAttribute)]
    parts += [
        "## Below `mir`",
        "These ops have the syntax and the meaning that upstream MLIR gives them, but for `llvm.unread`.",
    ]
    parts += [", ".join(sorted(f"`{op.name}`" for op in dialect.operations)) for dialect in (LLVM, NVVM)]
    return "\n\n".join(parts) + "\n"


def pass_reference() -> str:
    parts_of_roads = [
        ("Stages", "Compiling runs these, in this order.", roads.STAGES),
        (
            "Guards",
            "From `-O1`, these keep the time that optimising GPU code takes in proportion to the input.",
            roads.GUARDS,
        ),
        (
            "Legalizers",
            "For GPU code these follow, in this order. Each back end takes one of the last two.",
            roads.LEGALIZERS,
        ),
        (
            "Approximate maths",
            "With `--approximate-math`, this follows `--legalize-math`.",
            [roads.APPROXIMATE],
        ),
        (
            "libNVVM",
            f"On the way to libNVVM, `--fuse-sines`, this and `--{roads.END_WAITS}` go ahead of the last legalizer.",
            [stages.SURVEY_WAITS.name],
        ),
        (
            "LLVM's optimiser",
            "The `llvm` back end goes on with these, each from the `llvm` dialect to the same. "
            "Below `-O2`, the passes on loops and checks do not run.",
            [
                *roads.EARLY_PASSES,
                stages.SIMPLIFY.name,
                *roads.LOOP_PASSES,
                stages.OPTIMIZE.name,
                *roads.LATE_PASSES,
            ],
        ),
        (
            "PTX",
            "Then comes PTX, and its repairs in this order. A repair also reads a `.ptx` file.",
            [stages.GENERATE_PTX.name, *REPAIRS],
        ),
        (
            "The `cpu` device",
            "These follow `--lower-to-llvm=device=cpu`, in this order. `-t llvm-cpu` runs them all. With the option "
            "`specialize`, the guards, the legalizers and LLVM's optimiser with its passes come first, but for "
            + ", ".join(f"`--{name}`" for name in roads.ONLY_FOR_GPU)
            + ".",
            roads.HOST_PASSES,
        ),
    ]
    on_a_road = {name for _, _, names in parts_of_roads for name in names}
    others = (
        "Passes",
        "These run only when asked for. The rewrites keep the meaning of a program without UB, and may "
        "remove UB, so use the `check` device before them.",
        [name for name in stages.stage_names() if name not in on_a_road],
    )
    parts = [NOTICE, "# Stages and passes", "`mir-opt --NAME` runs any of these alone."]
    for title, introduction, names in (*parts_of_roads, others):
        parts += [f"## {title}", introduction]
        parts += [f"### `--{name}`\n\n{inspect.cleandoc(stages.stage(name).description)}" for name in names]
    return "\n\n".join(parts) + "\n"


REFERENCES = {"dialect.md": dialect_reference, "passes.md": pass_reference}

if __name__ == "__main__":
    for name, generate in REFERENCES.items():
        (DOCS / name).write_text(generate())
