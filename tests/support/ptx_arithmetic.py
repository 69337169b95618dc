"""The device library's arithmetic functions, and what the PTX manual says each gives, in exact fractions."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from support.device_library import CRATE
from xmir.dialects.number_formats import BF16, F16, F32, F64, FloatFormat

TF32, E5M2, E4M3 = FloatFormat(8, 10), FloatFormat(5, 2), FloatFormat(4, 3)
FORMATS = {"f16": F16, "bf16": BF16, "f32": F32, "f64": F64, "tf32": TF32, "e5m2": E5M2, "e4m3": E4M3}
ROUNDINGS = {"rz": "zero", "rm": "down", "rp": "up"}
ARITIES = {"add": 2, "sub": 2, "mul": 2, "div": 2, "min": 2, "max": 2, "fma": 3}
IN_NUMPY = {
    **{"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "rcp": lambda x: 1 / x},
    **{"neg": np.negative, "abs": np.abs, "cvt": lambda x: x, "fma": lambda a, b, c: a * b + c},
    **{"sin": np.sin, "cos": np.cos, "ex2": np.exp2, "lg2": np.log2, "tanh": np.tanh, "sqrt": np.sqrt},
    "rsqrt": lambda x: 1 / np.sqrt(x),
}


def width(element):
    return 32 if element == "tf32" else FORMATS[element].width


def decode(element, bits):
    bits &= (1 << width(element)) - 1
    if element == "e4m3" and 0x78 <= bits & 0x7F < 0x7F:
        return 2 * E4M3.from_bits(bits - 8)
    return FORMATS[element].from_bits(bits >> 13 if element == "tf32" else bits)


def encode(element, value):
    if element == "e4m3" and not abs(value) < 256:
        return 0x7F if math.isnan(value) else E4M3.to_bits(math.copysign(min(abs(value), 448), value) / 2) + 8
    return FORMATS[element].to_bits(value) << (13 if element == "tf32" else 0)


class Function(NamedTuple):
    module: str
    name: str

    @property
    def words(self):
        return self.name.split("_")

    @property
    def result(self):
        """The element's type, and how many there are."""
        return _packing(self.words[-2 if self.words[0] == "cvt" else -1])

    @property
    def source(self):
        return _packing(self.words[-1])

    @property
    def arity(self):
        return ARITIES.get(self.words[0], self.result[1] // self.source[1])

    @property
    def is_modelled(self):
        return self.result[0] != "f64" or not ROUNDINGS.keys() & self.words

    def call(self, arguments):
        """A `u64` of the result's bits, from those of `arguments`."""
        element = self.words[-1]
        operand = {"f32": "f32::from_bits({} as u32)", "f64": "f64::from_bits({})"}.get(element, "{} as _")
        call = f"{self.module}::{self.name}({', '.join(map(operand.format, arguments[: self.arity]))})"
        return call + (".to_bits() as u64" if self.result[0] in ("f32", "f64") else " as u64")

    def expected(self, operands):
        """The elements of the result."""
        element, count = self.source
        values = [[decode(element, bits >> i * width(element)) for i in range(count)] for bits in operands]
        if self.result[1] > count:
            return [self._element(value) for value in values[:2]]
        return [self._element(column) for column in zip(*values[: self.arity], strict=True)]

    def _element(self, values):
        words, target = self.words, FORMATS[self.result[0]]

        def flush(x):
            return x * 0.0 if "ftz" in words and abs(x) < 2.0 ** (1 - target.bias) else x

        values = [flush(value) for value in values]
        result = flush(self._extreme(*values) if words[0] in ("min", "max") else self._rounded(values))
        if "relu" in words and result <= 0:
            return 0.0
        return (min(result, 1.0) if result > 0 else 0.0) if "sat" in words else result

    def _extreme(self, a, b):
        sign = math.copysign(1, a) * math.copysign(1, b)
        numbers = [abs(x) if "abs" in self.words else x for x in (a, b) if not math.isnan(x)]
        if len(numbers) < 1 + ("nan" in self.words):
            return math.nan
        chosen = {"min": min, "max": max}[self.words[0]](numbers, key=lambda x: (x, math.copysign(1, x)))
        return chosen * sign if "xorsign" in self.words else chosen

    def _rounded(self, values):
        operation, (element, _) = self.words[0], self.result
        target = FORMATS[element]
        rounding = next((ROUNDINGS[word] for word in self.words if word in ROUNDINGS), "nearest")
        if operation in ("add", "fma"):
            return target.fma(values[0], values[1] if operation == "fma" else 1.0, values[-1], rounding)
        with np.errstate(all="ignore"):
            value = float(IN_NUMPY[operation](*map(np.float64, values)))
        if operation in ("mul", "div", "rcp") and all(x and math.isfinite(x) for x in values):
            value = IN_NUMPY[operation](*map(Fraction, values))
        if operation == "sqrt" and 0 < value < math.inf:
            scaled = int(Fraction(values[0]) * 4**700)
            root = math.isqrt(scaled)
            value = Fraction(2 * root + (root * root != scaled), 2**701)
        if "rna" in self.words:
            value *= 1 + 2.0**-40
        if element == "e4m3":
            return decode(element, encode(element, value))
        rounded = target.round(value, rounding)
        if "satfinite" in self.words and math.isinf(rounded):
            return math.copysign(target.round(1e300, "zero"), rounded)
        return rounded


def _packing(word):
    return word.removesuffix("x2"), 1 + word.endswith("x2")


def _functions():
    for file in ("float", "half", "convert"):
        text = (CRATE / f"{file}.rs").read_text().partition("\nfunctions!")[0]
        for name in re.findall(r"(?<= )[a-z][a-z2]+_\w*(?:f16|f32|f64|e4m3|e5m2)(?:x2)?\b", text):
            yield Function(name.rpartition("_")[2] if file == "half" else file, name)


FUNCTIONS = list(_functions())


def kernel_calling(name, functions):
    """Thread `i` puts each function's result on its operands in a row of `out`."""
    calls = "".join(f"        {function.call('abc')},\n" for function in functions)
    return f"""#[kernel]
pub fn {name}(operands: &[[u64; 3]], mut out: DisjointSlice<[u64; {len(functions)}]>) {{
    let [a, b, c] = operands[index_1d().get()];
    *out.get_mut(index_1d()).unwrap() = [\n{calls}    ];
}}
"""
