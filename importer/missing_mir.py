"""Supplies the functions whose MIR the toolchain does not ship.

rustc keeps a library's MIR only for generic and inline functions. For the others of `core` there are two
sources: `xmir_core`, which needs nothing but rustc, and `core` itself, rebuilt where `rust-src` is installed.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

from .rustc import Crate
from .schema import Body, Call, Field, Function, FunctionId, Operand, Program, Statement, Type, TypeId
from .support import Support

_BUILTIN_REASONS = {"alloc": "needs the heap", "std": "needs the operating system"}


def _without_wrappers(types: list[Type], type: Type) -> Type:
    while True:
        fields = type.get("fields", [])
        if len(fields) != 1 or types[fields[0]["type"]]["size"] != type["size"]:
            return type
        type = types[fields[0]["type"]]


def _outline(type: Type) -> object:
    def offsets(fields: list[Field]) -> list[int]:
        return [field["offset"] for field in fields]

    variants = [offsets(variant["fields"]) for variant in type.get("variants", [])]
    return (
        type["kind"],
        type["size"],
        type["align"],
        type.get("tag"),
        offsets(type.get("fields", [])),
        variants,
    )


def _parts(type: Type) -> list[TypeId]:
    fields = [*type.get("fields", []), *(field for it in type.get("variants", []) for field in it["fields"])]
    inner = (type.get("pointee"), type.get("element"))
    return [field["type"] for field in fields] + [part for part in inner if part is not None]


def _same_layouts(types: list[Type], pairs: list[tuple[TypeId, TypeId]]) -> bool:
    seen: set[tuple[TypeId, TypeId]] = set()
    while pairs:
        pair = pairs.pop()
        if pair[0] != pair[1] and pair not in seen:
            seen.add(pair)
            left, right = (_without_wrappers(types, types[side]) for side in pair)
            if _outline(left) != _outline(right):
                return False
            pairs += zip(_parts(left), _parts(right), strict=True)
    return True


def _forwarding_body(function: Function, callee: Function, callee_id: FunctionId) -> Body:
    """Calls `callee`, transmuting the arguments and the result."""
    span, count = function["span"], len(function["parameters"])

    def moved(local: int) -> Operand:
        return ("move", (local, []))

    def transmute(source: int, destination: int) -> Statement:
        return ("assign", span, (destination, []), ("cast", "Transmute", moved(source)))

    result = count + 1
    call: Call = {
        "callee": ("direct", callee_id),
        "arguments": [moved(result + index) for index in range(1, count + 1)],
        "spread": False,
        "destination": (result, []),
        "target": 1,
        "caller": None if function["track_caller"] else span,
    }
    return {
        "locals": [function["result"], *function["parameters"], callee["result"], *callee["parameters"]],
        "argument_count": count,
        "spread_argument": None,
        "names": [],
        "blocks": [
            ([transmute(index, result + index) for index in range(1, count + 1)], ("call", span, call)),
            ([transmute(result, 0)], ("return", span)),
        ],
    }


def _replace(program: Program, function: Function, callee_id: FunctionId) -> None:
    callee = program["functions"][callee_id]
    signatures = ([it["result"], *it["parameters"]] for it in (function, callee))
    if _same_layouts(program["types"], list(zip(*signatures, strict=True))):
        function["body"] = _forwarding_body(function, callee, callee_id)


def _lacking(program: Program) -> list[Function]:
    return [function for function in program["functions"] if "crate" in function and not function["body"]]


def use_replacements(program: Program) -> None:
    for function in _lacking(program):
        if (replacement := function.get("replacement")) is not None:
            _replace(program, function, replacement)


def lacks_core(program: Program) -> bool:
    return any(function.get("crate") == "core" for function in _lacking(program))


def use_rebuilt_core(program: Program, support: Support) -> None:
    """Exports what is lacking from a second `core`, and appends it. Types of one name are the same type."""
    lacking = {
        function["name"]: function for function in _lacking(program) if function.get("crate") == "core"
    }
    tables = ("functions", "types", "allocations", "spans", "files")
    root = Path("core_functions.rs")
    text = "#![feature(no_core)] #![no_core] extern crate core;"
    crate = Crate(
        name="core_functions", root=root, overlays={root: text}, externs={"core": support.rebuilt_core()}
    )
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="xmir-") as base:
        sizes = " ".join(str(len(program[table])) for table in tables)
        print(sizes, *(type["name"] for type in program["types"]), sep="\n", file=base, flush=True)
        wanted = (part for name in lacking for part in ("--core-function", name))
        more, _ = support.export(crate, "--extend", base.name, "--whole-vtables", *wanted)
    program["functions"] += more["functions"]
    program["types"] += more["types"]
    program["allocations"] += more["allocations"]
    program["spans"] += more["spans"]
    program["files"] += more["files"]
    program["upcasts"] += more["upcasts"]
    if program["location_type"] is None:
        program["location_type"] = more["location_type"]
    for entry in more["roots"]:
        _replace(program, lacking[entry["name"]], entry["function"])


def explain_the_rest(program: Program, support: Support) -> None:
    for function in _lacking(program):
        crate = function.get("crate", "")
        if crate in _BUILTIN_REASONS:
            reason = f"{_BUILTIN_REASONS[crate]}, which a kernel does not have"
        elif crate != "core":
            reason = f"has no MIR: pass the source of `{crate}`, or build it with -Zalways-encode-mir"
        elif support.toolchain.core_source.exists():
            reason = "has no MIR, even in `core` rebuilt from its source"
        else:
            reason = f"needs the source of `core`: run `{support.toolchain.rust_src_command}`"
        function["missing"] = f"`{function['name']}` {reason}"
