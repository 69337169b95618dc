"""Counts how often launches panic, and how often each of the optimiser's passes changes a program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp

from ... import pipeline, roads
from ...facts import Facts
from ...options import Options
from ...passes.llvm.specialize import SpecializePass
from ...runtime import api
from ...runtime.kernels import library_of
from ...stages import Code, Compilation, Stage
from ..language.harness import kernel_name
from ..profiles import AnyProfile
from ..profiles.base import Tally
from ..running import native, steps
from ..running.columns import Column
from .results import NativeThread

_PASSES = [name for name in (*roads.LOOP_PASSES, *roads.LATE_PASSES) if name not in roads.ONLY_FOR_GPU]
_TOGETHER = 25
_TIMEOUT = 600
_OPTIONS = Options(specialize=True)
_LINES = (
    "a launch is made",
    "a launch panics",
    "a variant is compiled",
    *(
        f"{name} changes {code}"
        for name in dict.fromkeys(_PASSES)
        for code in ("the general kernel", "a variant")
    ),
)


class _Changes(pipeline.Observer):
    def __init__(self) -> None:
        self.passes: set[str] = set()
        self._before = ""

    def before(self, step: Stage, code: Code) -> None:
        if step.name in _PASSES:
            self._before = str(code)

    def after(self, step: Stage, code: Code) -> None:
        if step.name in _PASSES and str(code) != self._before:
            self.passes.add(step.name)


def take_census(profile: AnyProfile, seeds: Sequence[int]) -> dict[str, Tally]:
    counts: list[Counter[str]] = []
    for start in range(0, len(seeds), _TOGETHER):
        sources = {seed: steps.generate_source(seed, 0, profile) for seed in seeds[start : start + _TOGETHER]}
        exported = steps.export(profile.batch_source(sources), _OPTIONS.opt_level)
        for seed, outcome in native.run_natively(profile, sources, 0, _TIMEOUT).items():
            panics = [any(NativeThread._make(thread).panic for thread in launch) for launch in outcome.values]
            counts.append(Counter({"a launch is made": len(panics), "a launch panics": sum(panics)}))
            module = steps.translated(exported, _OPTIONS.opt_level, (seed,))
            counts[-1].update(_deeds_of_passes(profile, module, kernel_name(seed), sources[seed]))
    return {line: Tally.of([one[line] for one in counts]) for line in _LINES}


def _deeds_of_passes(profile: AnyProfile, module: ModuleOp, name: str, source: str) -> list[str]:
    """The program is launched, to learn which variants it gets."""
    kernels = api.compile(module, "cpu", specialize=True)
    profile.launch(kernels, name, source, Column.named("cpu-variants"))
    lowered = pipeline.lower_for_variants(module, "cpu", _OPTIONS).module
    deeds = [f"{changer} changes the general kernel" for changer in _changers(lowered, None)]
    for variant in library_of(kernels).build.cpu_variants:
        deeds += [
            "a variant is compiled",
            *(f"{one} changes a variant" for one in _changers(lowered, variant.facts)),
        ]
    return deeds


def _changers(lowered: ModuleOp, facts: Facts | None) -> set[str]:
    module, changes = lowered.clone(), _Changes()
    compilation = Compilation(_OPTIONS, "llvm-opt", device="cpu")
    first = [Stage.of(SpecializePass(**vars(facts)), ours=True)] if facts else []
    pipeline.run(module, [*first, *pipeline.remaining(module, compilation)], compilation, observer=changes)
    return changes.passes
