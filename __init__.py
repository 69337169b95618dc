"""Compile Rust for NVIDIA GPUs from Python."""
