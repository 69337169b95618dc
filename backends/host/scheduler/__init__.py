"""The native code that runs a grid's threads on host cores.

Users have no C compiler, so it is written in a small subset of Python (see `language`) that `translator`
turns into LLVM IR. Python never calls these functions; it shares only the records with them.
"""
