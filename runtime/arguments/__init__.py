"""Python values to kernel parameters. Every device shares this layer, and so its refusals."""
