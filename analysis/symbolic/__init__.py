"""Finds a test on a few fixed values under which a comparison holds on every trip of a loop, or in every thread.

For `x[row * width + i]` with `i` in `0..n`, the test is `row * width + n <= x.len()`.

`readings.py` reads each integer as a polynomial. `facts.py` says what bounds the atoms of these, such as the
number of a trip. `prover.py` puts those bounds in the place of the atoms that vary, until only fixed ones are left.
"""
