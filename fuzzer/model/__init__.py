"""Runs a program on abstract memory, and rejects whatever is undefined or not deterministic."""
