"""libdevice's functions, through the host's C library."""

from __future__ import annotations

_SAME_IN_C = frozenset(
    """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim
    floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb
    modf nearbyint nextafter pow remainder remquo rint round scalbn sin sincos sinh sqrt tan tanh tgamma trunc
    y0 y1 yn""".split()  # noqa: SIM905
)

# Each is computed in double precision from %x and %y, into %r.
_FORMULAS = {
    "rsqrt": "%root = call double @llvm.sqrt.f64(double %x)\n%r = fdiv double 1.0, %root",
    "rcbrt": "%root = call double @cbrt(double %x)\n%r = fdiv double 1.0, %root",
    "rhypot": "%length = call double @hypot(double %x, double %y)\n%r = fdiv double 1.0, %length",
    "fdivide": "%r = fdiv double %x, %y",
    "saturate": "%low = call double @llvm.maxnum.f64(double %x, double 0.0)\n"
    "%r = call double @llvm.minnum.f64(double %low, double 1.0)",
    "normcdf": "%scaled = fmul double %x, 0xBFE6A09E667F3BCD\n%tail = call double @erfc(double %scaled)\n"
    "%r = fmul double %tail, 0.5",
}
_USED_BY_FORMULAS = ("double @cbrt(double)", "double @hypot(double, double)", "double @erfc(double)")


def _split(name: str) -> tuple[str, str] | None:
    """`__nv_fast_sinf` is `sin`, with the suffix `f`."""
    if name.startswith("__nv_"):
        stem = name.removeprefix("__nv_").removeprefix("fast_")
        for base in (stem, stem.removesuffix("f")):
            if base in _SAME_IN_C or base in _FORMULAS:
                return base, stem.removeprefix(base)
    return None


def is_provided(name: str) -> bool:
    return _split(name) is not None


def define(name: str, result: str, parameters: list[str], declarations: set[str]) -> str:
    """The body of a libdevice function whose parameters are %a0, %a1... It adds what it calls."""
    base, suffix = _split(name) or (name, "")
    if base in _FORMULAS:
        declarations.update(_USED_BY_FORMULAS)
        widen, narrow = ("fpext", "fptrunc") if suffix else ("bitcast", "bitcast")
        lines = [f"%{'xy'[i]} = {widen} {kind} %a{i} to double" for i, kind in enumerate(parameters)]
        return "\n".join(
            [*lines, _FORMULAS[base], f"%out = {narrow} double %r to {result}", f"ret {result} %out"]
        )
    callee = base + suffix
    declarations.add(f"{result} @{callee}({', '.join(parameters)})")
    call = f"call {result} @{callee}({', '.join(f'{kind} %a{i}' for i, kind in enumerate(parameters))})"
    return f"{call}\nret void" if result == "void" else f"%out = {call}\nret {result} %out"
