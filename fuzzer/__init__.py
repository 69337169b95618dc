"""A differential fuzzer: it generates programs in rustc's custom MIR, and compares what each device makes of them.

`language` is the programs' syntax, `model` runs them to learn what is allowed, and `generator` writes them.
`campaign` runs many and keeps the findings, which `reducer` shrinks.
"""
