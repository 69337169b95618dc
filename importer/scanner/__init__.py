"""Reads just enough Rust to find items, so that rustc can be shown a file with some added or left out."""
