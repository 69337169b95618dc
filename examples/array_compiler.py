"""A compiler from a small array language to a running kernel, through xmir's builder.

A program is one assignment, in Python's syntax, over arrays of `f32`:

    out = where(x > 0, a * x, 0) + sum(taps[k] * x[i + k] for k in range(len(taps)))

A bare array is its element `i`, and one thread computes each element of the result. Indices are checked, and an
error or a panic names the place in the program. Run this file to compile the one above and try it.
"""

import ast
from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import ModuleOp, f32
from xdsl.ir import SSAValue

import xmir
from xmir.embedding import ModuleBuilder, mir

ARRAY = mir.RefType(mir.SliceType(f32))
RESULT = mir.DisjointSliceType(f32)
OPERATORS = {ast.Add: mir.AddOp, ast.Sub: mir.SubOp, ast.Mult: mir.MulOp, ast.Div: mir.DivOp}
PREDICATES = {
    ast.Lt: mir.Predicate.LT,
    ast.LtE: mir.Predicate.LE,
    ast.Gt: mir.Predicate.GT,
    ast.GtE: mir.Predicate.GE,
    ast.Eq: mir.Predicate.EQ,
    ast.NotEq: mir.Predicate.NE,
}
INTRINSICS = {"abs": "fabs", "sqrt": "sqrt", "exp": "exp", "min": "minnum", "max": "maxnum"}
BLOCK = 256


class Translator:
    """Walks one assignment's tree, and builds a kernel that is named after the target."""

    def __init__(self, file: str, target: str, arrays: Sequence[str], scalars: Sequence[str]) -> None:
        self.file = file
        self.module = ModuleBuilder()
        inputs = {**dict.fromkeys(arrays, ARRAY), **dict.fromkeys(scalars, f32)}
        self.build = self.module.kernel(target, {**inputs, target: RESULT})
        *arguments, self.result = self.build.arguments
        self.arrays = dict(zip(arrays, arguments, strict=False))
        self.scalars = dict(zip(scalars, arguments[len(arrays) :], strict=True))
        self.indices = {"i": self.build.global_index()}

    def assignment(self, expression: ast.expr) -> ModuleOp:
        build, i = self.build, self.indices["i"]
        data, length = build.extract(self.result, 0), build.extract(self.result, 1)
        with build.if_(build.cmp(mir.Predicate.LT, i, length)):
            build.store(self.number(expression), build.offset(data, i))
        build.return_()
        return self.module.finish()

    def number(self, node: ast.expr) -> SSAValue:
        build = self.build
        match node:
            case ast.Constant(int(value) | float(value)):
                return build.constant(float(value), f32)
            case ast.Name(name) if name in self.scalars:
                return self.scalars[name]
            case ast.Name(name) if name in self.indices:
                return build.cast(mir.IntToFloatOp, self.indices[name], f32)
            case ast.Name():
                return self.element(node, self.indices["i"])
            case ast.Subscript(array, index):
                return self.element(array, self.index(index))
            case ast.UnaryOp(ast.USub(), operand):
                return build.unary(mir.NegOp, self.number(operand))
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return build.binary(OPERATORS[type(operator)], self.number(left), self.number(right))
            case ast.Call(ast.Name("where"), [condition, if_true, if_false], []):
                return self.choice(condition, if_true, if_false)
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, [loop])], []):
                return self.total(term, loop)
            case ast.Call(ast.Name(name), arguments, []) if name in INTRINSICS:
                operands = [self.number(argument) for argument in arguments]
                # The intrinsic table checks the operands, and its error will name this place.
                self.locate(node)
                return build.intrinsic(INTRINSICS[name], operands, [f32])[0]
            case _:
                raise self.error(node, "a number")

    def index(self, node: ast.expr) -> SSAValue:
        build = self.build
        match node:
            case ast.Constant(int(value)):
                return build.constant(value, mir.USIZE)
            case ast.Name(name) if name in self.indices:
                return self.indices[name]
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as operator, right):
                return build.binary(OPERATORS[type(operator)], self.index(left), self.index(right))
            case ast.Call(ast.Name("len"), [array], []):
                return build.metadata(self.array(array))
            case _:
                raise self.error(node, "an index")

    def array(self, node: ast.expr) -> SSAValue:
        if isinstance(node, ast.Name) and node.id in self.arrays:
            return self.arrays[node.id]
        raise self.error(node, "an array")

    def element(self, array: ast.expr, index: SSAValue) -> SSAValue:
        self.locate(array)
        return self.build.load(self.build.element(self.array(array), index))

    def choice(self, condition: ast.expr, if_true: ast.expr, if_false: ast.expr) -> SSAValue:
        """Only the chosen side runs, so that a condition can guard an index."""
        build = self.build
        match condition:
            case ast.Compare(left, [operator], [right]) if type(operator) in PREDICATES:
                holds = build.cmp(PREDICATES[type(operator)], self.number(left), self.number(right))
            case _:
                raise self.error(condition, "one comparison")
        sides = build.new_block(), build.new_block()
        joined = build.new_block(f32)
        build.cond_br(holds, *map(mir.Edge, sides))
        for block, side in zip(sides, (if_true, if_false), strict=True):
            build.block = block
            build.br(joined, [self.number(side)])
        build.block = joined
        return joined.args[0]

    def total(self, term: ast.expr, loop: ast.comprehension) -> SSAValue:
        """The running sum is a stack slot. The compiler will keep it in a register."""
        build, outer = self.build, self.indices
        match loop:
            case ast.comprehension(ast.Name(name), ast.Call(ast.Name("range"), [stop], []), []):
                pass
            case _:
                raise self.error(loop.iter, "range(count)")
        slot = build.alloca(f32)
        build.store(build.constant(0.0, f32), slot)
        with build.for_(build.constant(0, mir.USIZE), self.index(stop)) as counter:
            self.indices = {**outer, name: counter}
            build.store(build.binary(mir.AddOp, build.load(slot), self.number(term)), slot)
        self.indices = outer
        return build.load(slot)

    def locate(self, node: ast.expr) -> None:
        self.build.at(self.file, node.lineno, node.col_offset + 1)

    def error(self, node: ast.expr, expected: str) -> SyntaxError:
        message = f"expected {expected}, got {ast.unparse(node)}"
        return SyntaxError(message, (self.file, node.lineno, node.col_offset + 1, None))


class Program:
    """Call it with the result's length and the inputs by name."""

    def __init__(
        self, text: str, arrays: Sequence[str], scalars: Sequence[str] = (), device: str = "auto"
    ) -> None:
        match ast.parse(text, "<program>").body:
            case [ast.Assign([ast.Name(target)], expression)]:
                self.module = Translator("<program>", target, arrays, scalars).assignment(expression)
            case _:
                raise SyntaxError("expected one assignment")
        self.inputs = [*arrays, *scalars]
        self.kernel = xmir.compile(self.module, device=device)[target]

    def __call__(self, length: int, **inputs: object) -> np.ndarray:
        result = np.empty(length, np.float32)
        self.kernel[max(1, -(-length // BLOCK)), BLOCK](*(inputs[name] for name in self.inputs), result)
        return result


def main() -> None:
    text = "out = where(x > 0, a * x, 0) + sum(taps[k] * x[i + k] for k in range(len(taps)))"
    program = Program(text, arrays=["x", "taps"], scalars=["a"])
    x = np.arange(-500, 500, dtype=np.float32)
    taps = np.array([0.25, 0.5, 0.25], np.float32)
    length = len(x) - len(taps) + 1

    out = program(length, x=x, taps=taps, a=2.0)
    np.testing.assert_array_equal(out, np.where(x > 0, 2 * x, 0)[:length] + np.correlate(x, taps))
    print(f"{text}\n{out[498:504]} agrees with NumPy")
    try:
        program(length + 1, x=x, taps=taps, a=2.0)
    except xmir.KernelPanic as panic:
        print(f"One element too many: {panic}")


if __name__ == "__main__":
    main()
