"""PTX's names for LLVM's scopes and orderings."""

PTX_SCOPES = {"singlethread": "cta", "block": "cta", "cluster": "cluster", "device": "gpu", "": "sys"}
PTX_SEMANTICS = {
    "unordered": "relaxed",
    "monotonic": "relaxed",
    "acquire": "acquire",
    "release": "release",
    "acq_rel": "acq_rel",
    "seq_cst": "acq_rel",
}
"""`seq_cst` also needs a `fence.sc` before the access."""
