"""A differential fuzzer: it generates Rust programs, and compares what each device makes of them.

`campaign` runs many and keeps the findings, which `reducer` shrinks. Only `profiles` knows the kinds of program.

For the profile `scalars`, `language` is the programs' syntax, `model` runs them to learn what is allowed, and
`generator` writes them. For the profile `loops`, `kernels` is their form, and `loops` writes them.
"""
