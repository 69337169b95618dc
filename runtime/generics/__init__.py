"""Generic kernels, whose instances follow the arguments of a call."""
