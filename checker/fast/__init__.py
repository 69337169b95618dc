"""What makes the checker fast. No rule is stated here: each module gives what a plain version of it would.

The one exception is in `pruning`, which bounds the number of exposed tags.
"""
