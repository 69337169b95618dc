"""The optimisations that rustc may make to MIR. `docs/rust-sources.md` says why these, and why no others."""

ALLOWED_PASSES = ("ReferencePropagation", "ScalarReplacementOfAggregates", "CopyProp")


def _switched(sign: str) -> str:
    return "-Zmir-enable-passes=" + ",".join(sign + name for name in ALLOWED_PASSES)


# Level 0 turns off every optional pass, so one that a later rustc adds stays off. The inliner has a flag of its own.
OPTIMISING = ("-Zmir-opt-level=0", "-Zinline-mir=yes", _switched("+"))
NOT_INLINING = ("-Zinline-mir=no",)
"""Like the next, this follows `OPTIMISING` on the command line, and overrides it."""
FOLDING = ("-Zmir-opt-level=2",)
"""All of rustc's passes. What they give shows which code is dead, and is never run."""
AS_WRITTEN = (*NOT_INLINING, _switched("-"), "-Zmir-preserve-ub")
