"""Keeps values out of local memory, and moves what stays in memory by words."""
