"""Rewrites and checks of `mir`."""
