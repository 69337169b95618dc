"""`torch_op`: kernels as operators of PyTorch. Nothing here imports PyTorch before an operator is defined."""
