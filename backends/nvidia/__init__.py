"""NVIDIA's tools and LLVM's NVPTX target: text in, code out. Nothing here imports xDSL."""
