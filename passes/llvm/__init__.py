"""Rewrites of the `llvm` dialect."""
