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


def planted(name, source):
    """The source of the fault's module, with the fault in it."""
    module, *edits = {**COMPILER_FAULTS, **ALIAS_MISTAKES}[name]
    for old, new in edits:
        assert source.count(old) == 1, f"{name}: expected {old!r} once in {module}; update this fault"
        source = source.replace(old, new)
    return source
