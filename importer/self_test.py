"""Checks a new exporter against known answers, since no compiler checks its view of rustc's ABI."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CompileError, Diagnostic
from .rustc import Crate
from .schema import Program, SpanId

if TYPE_CHECKING:
    from .support import Support

_SOURCE = Path(__file__).parent / "exporter" / "self_test.rs"

_EXPECTED: dict[str, object] = {
    "inline intents": ["hint", "always", "never", None],
    "field offsets": [8, 0, 9, 10],
    "niche": {"untagged": 1, "first": 0, "last": 0, "start": 0},
    "types that are not Freeze": ["core::cell::Cell<u8>", "core::cell::UnsafeCell<u8>"],
    "types that are not Unpin": ["core::marker::PhantomPinned"],
    "uninhabited": True,
    "async closure": [8],
    "reference facts": {"nonnull": True, "noalias": True, "readonly": True, "size": 4, "align": 4},
    "track_caller": ["probe::Receiver::tracked"],
    "caller's location": ["tracked(async"],
    "inlined code": ["!value", "inlined(*shared"],
    "panic": "set to {}",
    "statics' alignments": [16, 2, 2],
    "statics that may change": [True, True, False],
    "zeros": {"data": "", "size": 1 << 20, "pieces": [], "relocations": [], "uninitialized": []},
    "a static's bytes": {
        "data": "010002" + "00" * 13,
        "relocations": [[8, 3]],
        "uninitialized": [[1, 2], [4, 8]],
    },
}


def _words_at(program: Program, span: SpanId | None) -> list[str]:
    """The source at `span` and at each call around it, up to the next space."""
    if span is None:
        return []
    _, line, column, outer = program["spans"][span]
    return [_SOURCE.read_text().split("\n")[line - 1][column - 1 :].split()[0], *_words_at(program, outer)]


def _observe(program: Program) -> dict[str, object]:
    functions = {function["path"]: function for function in program["functions"]}
    types = {type["name"]: type for type in program["types"]}
    tag = types["core::option::Option<core::num::nonzero::NonZero<i8>>"].get("tag")
    statics = [allocation for allocation in program["allocations"] if allocation["kind"] == "static"]
    observed: dict[str, object] = {
        "inline intents": [
            functions[f"probe::{name}"]["inline"] for name in ("hinted", "always", "never", "plain")
        ],
        "field offsets": [field["offset"] for field in types["Fields"].get("fields", [])],
        "niche": tag and tag["niche"],
        "types that are not Freeze": sorted(name for name, type in types.items() if not type["freeze"]),
        "types that are not Unpin": sorted(name for name, type in types.items() if not type["unpin"]),
        "uninhabited": types["Never"]["uninhabited"] and not types["Fields"]["uninhabited"],
        "async closure": [type["size"] for type in program["types"] if type["kind"] == "closure"],
        "reference facts": program["roots"][1]["facts"][0],
        "statics' alignments": [static.get("align") for static in statics],
        "statics that may change": [static.get("mutable") for static in statics],
        "a static's bytes": statics[0].get("bytes"),
        "zeros": statics[2].get("bytes"),
        "track_caller": [path for path, function in functions.items() if function["track_caller"]],
    }
    body = functions["probe::kernel"]["body"]
    for statements, terminator in body["blocks"] if body else []:
        for statement in statements:
            if statement[0] == "assign" and statement[3][0] == "unary":
                observed["inlined code"] = _words_at(program, statement[1])
        if terminator[0] == "call":
            observed["caller's location"] = _words_at(program, terminator[2]["caller"])
        elif terminator[0] == "panic":
            observed["panic"] = terminator[2]["message"]
    return observed


def self_test(support: Support) -> None:
    # The path does not exist, so this tests the file loader too.
    root = Path("/nonexistent/probe.rs")
    problems: list[str]
    try:
        observed = _observe(
            support.export(Crate(name="probe", root=root, overlays={root: _SOURCE.read_text()}))[0]
        )
        wrong = [name for name, expected in _EXPECTED.items() if observed.get(name) != expected]
        problems = [f"{name}: expected {_EXPECTED[name]}, got {observed.get(name)!s:.200}" for name in wrong]
    except (CompileError, LookupError, ValueError) as error:
        problems = [str(error)]
    if problems:
        where = support.toolchain.sysroot
        message = (
            f"the MIR exporter fails its self-test with the rustc in {where}; use rustup's or conda-forge's"
        )
        raise CompileError(Diagnostic(message, notes=tuple(map(Diagnostic.note, problems))))
