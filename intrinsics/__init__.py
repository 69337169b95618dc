"""The table of intrinsics: a row for each, and a file for each family."""
