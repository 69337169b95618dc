"""From `mir` to the LLVM dialect, and from that to text."""
