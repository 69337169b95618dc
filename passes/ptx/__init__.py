"""Repairs: what PTX must say, and neither back end can be made to write. `docs/workarounds.md` has the faults."""
