"""The `cuda` device. Only `discovery` can be imported without cuda-bindings."""
