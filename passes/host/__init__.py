"""Passes on the `llvm` dialect, on its way to the `cpu` device."""
