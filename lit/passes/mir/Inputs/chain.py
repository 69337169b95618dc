"""Prints a chain of that many private functions, each of which calls the one before, and a public one on top."""

import sys

count = int(sys.argv[1])
for level in range(count + 1):
    call = f"mir.call @level{level - 1}() : () -> ()" if level else ""
    visibility = "private" if level < count else ""
    print(f"mir.func {visibility} @level{level}() {{ {call} mir.return }}")
