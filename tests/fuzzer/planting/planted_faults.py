"""Faults to plant, each as edits of one module's source: what to find there, and what to put in its place."""

# Kinds of fault that other GPU compilers have shipped.
COMPILER_FAULTS = {
    "bool-is-sign-extended": (
        "xmir.lowering.rules.casts",
        ("signed = mir.is_signed(op.source.type)", "signed = not op.source.type in mir.UNSIGNED.values()"),
    ),
    "unsigned-converts-as-signed": (
        "xmir.lowering.rules.casts",
        ("mir.is_signed(op.source.type), op.result.type", "True, op.result.type"),
    ),
    "float-cast-does-not-saturate": (
        "xmir.lowering.rules.casts",
        (
            "numbers.float_to_int(emitter, emitter.scalar(op.source), op.result.type)",
            "emitter.build.resize(emitter.build.cast('fptosi', emitter.scalar(op.source), i64), "
            "scalar_type(op.result.type), signed=True)",
        ),
    ),
    "not-equal-is-ordered": ("xmir.lowering.rules.arithmetic", ('"une"', '"one"')),
    "overflow-flag-is-false": (
        "xmir.lowering.rules.arithmetic",
        ("build.extract_value(pair, 1)", "build.constant(0, i1)"),
    ),
    "remainder-is-inexact": (
        "xmir.lowering.rules.arithmetic",
        (
            "return numbers.remainder(emitter, lhs, rhs, signed)",
            "b = emitter.build; return b.binary('fsub', lhs, b.binary('fmul', rhs, b.intrinsic('llvm.trunc', "
            "[b.binary('fdiv', lhs, rhs)], lhs.type))) if mir.is_float(op.result.type) "
            "else numbers.remainder(emitter, lhs, rhs, signed)",
        ),
    ),
    "negative-tag-is-zero-extended": (
        "xmir.lowering.rules.aggregates",
        ("signed=mir.is_signed(layout.tag.type)", "signed=False"),
    ),
    "switch-values-are-narrowed": (
        "xmir.lowering.rules.control",
        ("[(value, *edge) for", "[(value if value < 0 else value % 2**64, *edge) for"),
    ),
    "static-loses-its-bytes": ("xmir.lowering.statics", ("else storage.pieces", "else ()")),
    "borrow-drops-its-index": (
        "xmir.importer.translate.rvalues",
        (
            'case ("ref", kind, place):',
            'case ("ref", kind, place) if (place := (place[0], [("constant_index", p[1], 0, False) '
            'if p[0] == "index" and p is place[1][-1] else p for p in place[1]])):',
        ),
    ),
}

# A raw pointer that has the tag of a shared reference gets the root's, when that reference's holder goes.
_PROMOTE = """
def _promote(type_, value):
    for pointer, address in pointers_in(type_, value):
        if pointer.kind == "&" and address.allocation.live and address.tag:
            aliases = address.allocation.aliases
            aliases._record(lambda _, aliases=aliases, tag=address.tag: aliases._tags.__setitem__(tag, None))

def _place_of("""

# The six ways in which a generator's alias model can grant what Tree Borrows does not.
ALIAS_MISTAKES = {
    "static-is-written-behind-an-argument": (
        "xmir.fuzzer.model.execution",
        (
            "protect=protected is not None",
            "protect=protected is not None and not (pointer.mutable and address.allocation.static)",
        ),
    ),
    "dead-shared-reference-is-passed": (
        "xmir.fuzzer.model.execution",
        (
            "            if pointer.is_reference:\n                address =",
            "            if pointer.is_reference and (pointer.mutable or protected is None "
            "or not address.allocation.live or address.allows(write=False)):\n                address =",
        ),
    ),
    "overwriting-grants-writes": (
        "xmir.fuzzer.model.execution",
        ("\ndef _place_of(", _PROMOTE),
        ("destination.write(value)", "_promote(type_, destination.peek()); destination.write(value)"),
    ),
    "returning-grants-writes": (
        "xmir.fuzzer.model.execution",
        ("\ndef _place_of(", _PROMOTE),
        (
            "allocation.change(None, live=False)",
            "_promote(allocation.type, allocation.value); allocation.change(None, live=False)",
        ),
    ),
    "mutable-reborrow-grants-writes": (
        "xmir.fuzzer.model.aliases",
        (
            "require(self.allows(parent, span, write=mutable),",
            "parent = ROOT if mutable and self.allows(parent, span, write=False) > self.allows(parent, span, "
            "write=True) else parent; require(self.allows(parent, span, write=mutable),",
        ),
    ),
    "copies-keep-their-tag": (
        "xmir.fuzzer.model.execution",
        ("value = self.retag(type_, _compute(", "self.retag(type_, value := _compute("),
    ),
}

# Each is off by one, in a pass or in what it relies on. The profile `loops` must find them.
OPTIMISER_FAULTS = {
    "hoisted-test-allows-one-more": (
        "xmir.passes.llvm.checks.emitting",
        ("Span(-polynomial.offset, _WORD.high)", "Span(-polynomial.offset - 1, _WORD.high)"),
    ),
    "remainder-is-one-less": (
        "xmir.analysis.symbolic.facts",
        ("_fact(right - 1 - result, rhs.not_below)", "_fact(right - 2 - result, rhs.not_below)"),
    ),
    "deferring-forgets-the-last-trip": (
        "xmir.passes.llvm.checks.defer",
        ("_look_on(plan.exit, so_far, again)", "_look_on(plan.exit, all_passed, again)"),
    ),
    "merging-forgets-the-last-check": (
        "xmir.passes.llvm.checks.merge",
        ("_merge(run, needed)\n", "_merge(run, needed[:-1] or run[:1])\n"),
    ),
    "narrowing-takes-33-bits": (
        "xmir.passes.llvm.narrow.needs",
        ("interval.fits(NARROW, signed=False) or", "interval.fits(NARROW + 1, signed=False) or"),
    ),
    "narrow-cap-is-one-more": (
        "xmir.passes.llvm.narrow.rewrite",
        ("build.constant(LARGEST, i64)", "build.constant(LARGEST + 1, i64)"),
    ),
    "settled-counter-steps-one-further": (
        "xmir.passes.llvm.loops.settle_counters",
        ("build.constant(step, variable.type)", "build.constant(step + 1, variable.type)"),
    ),
    "words-lack-the-last": (
        "xmir.passes.llvm.memory.words",
        ("while offset < length:", "while offset + width < length:"),
    ),
    "nested-loop-starts-without-fetching": (
        "xmir.passes.llvm.loops.nest_flattened",
        ("list(question.edges())[to_fetch.index]", "list(question.edges())[1 - to_fetch.index]"),
    ),
    "second-of-a-chain-starts-with-the-first": (
        "xmir.passes.llvm.loops.split_chained",
        ("list(question.edges())[shape.to_fetch.index]", "list(question.edges())[shape.has_more.index]"),
    ),
    "joined-search-goes-one-further": (
        "xmir.passes.llvm.loops.join_filtered",
        ('(Operator.UMAX, 1): "uge"', '(Operator.UMAX, 1): "ugt"'),
    ),
    "counted-loop-makes-one-more-trip": (
        "xmir.passes.llvm.loops.count_trips",
        ("further, build.constant(1, i32))", "further, build.constant(2, i32))"),
    ),
    "slice-is-counted-one-too-long": (
        "xmir.passes.llvm.loops.count_elements",
        ("entry.index, ahead.constant(0, i32))", "entry.index, ahead.constant(-1, i32))"),
    ),
    "widened-remainder-is-a-quotient": (
        "xmir.passes.llvm.widen_divisions",
        ('URemOp: "urem"', 'URemOp: "udiv"'),
    ),
    "promoted-store-is-one-place-on": (
        "xmir.passes.llvm.memory.numbering",
        ("build.constant(number, address.type))", "build.constant(number + bytes_moved(op), address.type))"),
    ),
    "flattened-store-always-runs": (
        "xmir.passes.llvm.memory.flatten_slot_branches",
        ("build.select(reached, op.value, old)", "op.value"),
    ),
    "merged-pointer-is-one-further": (
        "xmir.passes.llvm.memory.index_merged_pointers",
        ("merged, build.constant(offset, i64)", "merged, build.constant(offset + 1, i64)"),
    ),
    "loop-goes-back-once-more": (
        "xmir.passes.llvm.loops.branch_back",
        ('icmp("ne", *test.operands)', 'icmp("ule", *test.operands)'),
    ),
    "assumed-size-is-positive": (
        "xmir.passes.llvm.checks.sizes",
        ('("sge", "sle")', '("sgt", "slt")'),
    ),
    "launch-test-allows-one-more": ("xmir.launch_tests", ("(one)} >= 0", "(one)} >= -1")),
    "block-lacks-its-last-thread": (
        "xmir.passes.llvm.specialize",
        ("= range(extent)\n", "= range(max(extent - 1, 1))\n"),
    ),
    "multiple-has-one-more-zero-bit": (
        "xmir.passes.llvm.specialize",
        ("build.constant(divisor - 1, parameter.type)", "build.constant(2 * divisor - 1, parameter.type)"),
    ),
    "launcher-takes-2^31-for-small": ("xmir.runtime.variants", ("byte >= 128", "byte > 128")),
}

# A processor takes a misaligned access in its stride, so only a GPU shows these.
GPU_FAULTS = {
    "access-is-twice-as-aligned": (
        "xmir.passes.llvm.align_accesses",
        ("min(low_bits.divisor, WIDEST)", "min(2 * low_bits.divisor, WIDEST)"),
    ),
}

# Each is in a file of `cuda_device`, and not in a module. The profile `threads` must find them.
LIBRARY_FAULTS = {
    "index-may-equal-its-extent": (
        "tensor/mod.rs",
        (">= self.shape[axis] {\n                        core::", "> self.shape[axis] {\n core::"),
    ),
    "tensor-contains-its-end": (
        "tensor/mod.rs",
        (">= self.shape[axis] {\n                        return", "> self.shape[axis] {\n return"),
    ),
    "clipped-run-has-one-more": ("tensor/runs.rs", ("- index[R - 1] }", "- index[R - 1] + 1 }")),
    "shared-array-lacks-an-element": ("tensor/shared.rs", ("    count\n}", "    count - 1\n}")),
    "scan-swaps-its-operands": ("lanes.rs", ("combine(earlier, value)", "combine(value, earlier)")),
    "reduction-takes-an-absent-lane": ("lanes.rs", ("lane | distance < live", "lane | distance <= live")),
    "totals-are-read-too-early": ("block.rs", ("    sync();\n    let warps", "    let warps")),
}

FAULTS = {**COMPILER_FAULTS, **ALIAS_MISTAKES, **OPTIMISER_FAULTS, **GPU_FAULTS, **LIBRARY_FAULTS}


def planted(name, source):
    """The source of the fault's module, with the fault in it."""
    module, *edits = FAULTS[name]
    for old, new in edits:
        assert source.count(old) == 1, f"{name}: expected {old!r} once in {module}; update this fault"
        source = source.replace(old, new)
    return source
