"""Passes that take bounds checks out of the way. None changes whether a thread panics, where, or after which stores."""
