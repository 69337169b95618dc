"""What PTX's instructions compute. Each model is written once, and serves both `cpu` and `check`."""
