"""Which `dyn` types each vtable may stand behind."""

from __future__ import annotations

import re
from collections import defaultdict

from ..schema import AllocationId, Program

_LIFETIMES = re.compile(r"for<[^>]*>|'\w+,?|\s")


def _key(trait: str | None) -> str:
    """Subtyping changes a trait's lifetimes and keeps its vtable."""
    return _LIFETIMES.sub("", trait or "")


def dyn_types_of_vtables(program: Program) -> dict[AllocationId, list[str]]:
    """A vtable serves its own trait, those that the program upcasts it to, and `dyn` with only auto traits."""
    names, supertraits = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for type_ in program["types"]:
        if type_["kind"] == "dyn":
            names[_key(type_.get("trait"))].add(type_["name"].removeprefix("dyn "))
    for trait, supertrait in program["upcasts"]:
        supertraits[_key(trait)].add(_key(supertrait))

    allocations, served = program["allocations"], dict[AllocationId, list[str]]()
    vtables = [index for index, allocation in enumerate(allocations) if allocation["kind"] == "vtable"]
    for index in vtables:
        traits = [_key(allocations[index].get("trait"))]
        for trait in traits:
            traits += (supertraits[trait] | {""}).difference(traits)
        served[index] = sorted({name for trait in traits for name in names[trait]})
    # rustc does not say whose are the supertraits' vtables that a vtable points to.
    everything = sorted({name for group in names.values() for name in group})
    for index in vtables:
        content = allocations[index].get("bytes")
        for _, target in content["relocations"] if content else ():
            if allocations[target]["kind"] == "memory" and target not in served:
                served[target] = everything
                vtables.append(target)
    return served
