"""The part of custom MIR that programs are written in."""
