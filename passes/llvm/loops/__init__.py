"""The shape of loops, and their unrolling."""
