"""Lists every small fault that can be planted in the lowering, the passes and the verifiers."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_WHOLE_FOLDERS = ("lowering", "passes")
_WHOLE_FILES = ("dialects/verify.py",)

_OPERATORS: dict[type, type] = {
    **{ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn},
    **{ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In},
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt},
    **{ast.And: ast.Or, ast.Or: ast.And, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.FloorDiv, ast.FloorDiv: ast.Mult},
    **{ast.Mod: ast.FloorDiv, ast.LShift: ast.RShift, ast.RShift: ast.LShift, ast.BitXor: ast.BitOr},
}
_PAIRS = (
    "add sub, and or, eq ne, sdiv udiv, srem urem, sext zext, ashr lshr, slt ult, sle ule, sgt ugt, sge uge, "
    "nsw nuw, sitofp uitofp, fptosi fptoui, min max, umin umax, any all, acquire release, s u"
)
_SIBLINGS = {a: b for pair in _PAIRS.split(", ") for a, b in (pair.split(), reversed(pair.split()))}
"""Words and functions that are easy to mistake for each other."""

_GUARDS_OF_OUR_OWN_CODE = ("strict", "frozen", "slots")
"""Keyword arguments that, like `assert`, only act if the compiler already has a fault."""


@dataclass(frozen=True)
class Mutant:
    file: str
    node: ast.stmt | ast.expr
    replacement: ast.stmt | ast.expr
    lines: range
    """Those of its statement."""
    runs_on_import: bool

    def __str__(self) -> str:
        before, after = (" ".join(ast.unparse(node).split()) for node in (self.node, self.replacement))
        return f"{self.file}:{self.node.lineno}:{self.node.col_offset + 1}: {before}  =>  {after}"

    def applied_to(self, source: str) -> str:
        tree = ast.parse(source)
        return ast.unparse(_Replacer(self).visit(tree))


class _Replacer(ast.NodeTransformer):
    def __init__(self, mutant: Mutant) -> None:
        self._mutant = mutant

    def visit(self, node: ast.AST) -> ast.AST:
        wanted = self._mutant.node
        is_wanted = type(node) is type(wanted) and _span(node) == _span(wanted)
        return self._mutant.replacement if is_wanted else self.generic_visit(node)


def _span(node: ast.AST) -> list[int]:
    return [getattr(node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")]


def all_mutants(root: Path) -> list[Mutant]:
    found: list[Mutant] = []
    for folder in (*_WHOLE_FOLDERS, "dialects"):
        for path in sorted((root / folder).rglob("*.py")):
            file, tree = path.relative_to(root).as_posix(), ast.parse(path.read_text())
            parts = [tree] if folder in _WHOLE_FOLDERS or file in _WHOLE_FILES else _verifiers(tree)
            found += [mutant for part in parts for mutant in mutants_in(file, part)]
    return found


def _verifiers(node: ast.AST) -> Iterator[ast.FunctionDef]:
    """The functions that are named for verifying, or that raise `VerifyException`."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef):
            yield from _verifiers(child)
        elif child.name.lstrip("_").startswith(("verify", "check", "expect")) or any(
            isinstance(inner, ast.Raise) and "VerifyException" in ast.unparse(inner)
            for inner in ast.walk(child)
        ):
            yield child


def mutants_in(file: str, node: ast.AST, lines: range = range(0), on_import: bool = True) -> Iterator[Mutant]:
    if _does_nothing(node):
        return
    if isinstance(node, ast.stmt | ast.match_case):
        lines = _own_lines(node)
    if isinstance(node, ast.stmt | ast.expr):
        yield from (Mutant(file, node, replacement, lines, on_import) for replacement in _replacements(node))
    if isinstance(node, ast.If | ast.IfExp | ast.While):
        yield Mutant(file, node.test, ast.UnaryOp(ast.Not(), node.test), lines, on_import)
    for child in _children(node):
        is_body = isinstance(node, ast.FunctionDef) and child in node.body
        yield from mutants_in(file, child, lines, on_import and not is_body)


def _own_lines(node: ast.stmt | ast.match_case) -> range:
    """Without those of the statements inside it."""
    first = node.pattern.lineno if isinstance(node, ast.match_case) else node.lineno
    body = getattr(node, "body", None)
    return range(first, max(body[0].lineno, first + 1) if body else node.end_lineno + 1)


def _does_nothing(node: ast.AST) -> bool:
    match node:
        case ast.Assert() | ast.Expr(value=ast.Constant()) | ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return True
        case ast.Assign(targets=[ast.Name(id="__all__")]) | ast.Assign(value=ast.Call(ast.Name("TypeVar"))):
            return True
        case ast.keyword(arg=name):
            return name in _GUARDS_OF_OUR_OWN_CODE
    return False


def _children(node: ast.AST) -> list[ast.AST]:
    """Without what only a type checker reads."""
    match node:
        case ast.Call(func=ast.Name(id="cast"), args=[_, value]):
            return [value]
        case ast.JoinedStr(values=values):
            return [value for value in values if isinstance(value, ast.FormattedValue)]
    types = [getattr(node, name, None) for name in ("annotation", "returns")]
    return [child for child in ast.iter_child_nodes(node) if child not in types]


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield _with(node, ops=[*ops[:index], _OPERATORS[type(op)](), *ops[index + 1 :]])
        case ast.BoolOp(op=op) | ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(op)]())
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(value=str(word)) if word and " " not in word:
            yield ast.Constant(_SIBLINGS.get(word, word + "x"))
        case ast.Call(func=ast.Name(id=name)) if name in _SIBLINGS:
            yield _with(node, func=ast.Name(_SIBLINGS[name]))
    if isinstance(node, ast.Call):
        for dropped in node.keywords:
            if dropped.arg and not _does_nothing(dropped):
                yield _with(node, keywords=[keyword for keyword in node.keywords if keyword is not dropped])
    if _only_has_an_effect(node):
        yield ast.Pass()


def _only_has_an_effect(node: ast.AST) -> bool:
    """Deleting any other statement leaves a name undefined, which any test would catch."""
    if isinstance(node, ast.Assign):
        return all(isinstance(target, ast.Attribute | ast.Subscript) for target in node.targets)
    return isinstance(node, ast.Expr | ast.AugAssign | ast.Raise | ast.Continue | ast.Break | ast.Delete)
