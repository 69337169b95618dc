"""Launching kernels: checked arguments, the three devices, pending handles and stored code."""
