"""Finds the library functions that can panic at a line of their own.

A kernel has no backtrace, so such a line would tell the user little. These functions therefore take their
caller's location, as if they were `#[track_caller]`.
"""

from __future__ import annotations

from collections import defaultdict

from ..schema import FunctionId, Program
from .spans import Spans


def find_implicit_trackers(program: Program, spans: Spans) -> set[FunctionId]:
    functions = program["functions"]
    pending: list[FunctionId] = []
    library_callers: defaultdict[FunctionId, list[FunctionId]] = defaultdict(list)
    for index, function in enumerate(functions):
        if function["body"] is None or function["track_caller"] or not spans.in_library(function["span"]):
            continue
        for _, terminator in function["body"]["blocks"]:
            match terminator:
                case ("panic", _, _) | ("assert", _, _, _, _, _, _) if spans.in_library(terminator[1]):
                    pending.append(index)
                case ("call", span, call) if call["callee"][0] == "direct" and spans.in_library(span):
                    callee = functions[call["callee"][1]]
                    if callee["track_caller"] and spans.in_library(callee["span"]):
                        pending.append(index)
                    library_callers[call["callee"][1]].append(index)
                case _:
                    pass
    found: set[FunctionId] = set()
    while pending:
        if (index := pending.pop()) not in found:
            found.add(index)
            pending += library_callers[index]
    return found
