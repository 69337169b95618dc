"""Verifies a module in linear time, with the checks that xDSL leaves out, and located errors."""

from __future__ import annotations

from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, ModuleOp, StringAttr, UnitAttr, UnregisteredOp
from xdsl.ir import Attribute, Block, ErasedSSAValue, Operation, Region, SSAValue
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator, SymbolTable
from xdsl.utils.exceptions import DiagnosticException, VerifyException
from xdsl.utils.hints import isa

from ..errors import CompileError, Diagnostic
from .dominance import DominatorTree
from .locations import error_at, position_of
from .scope import Scope, VerifiedInScope, symbol_name
from .sources import AS_WRITTEN_ATTRIBUTE, HOST_PASSES_ATTRIBUTE, ROUNDS_ATTRIBUTE, VERSION_ATTRIBUTE
from .xdsl_internals import operands_of, ops_of, successors_in

_MODULE_KEYS: dict[str, type[Attribute]] = {VERSION_ATTRIBUTE: IntegerAttr, AS_WRITTEN_ATTRIBUTE: UnitAttr}
_running = ContextVar("verifying", default=False)


def verify_module(module: Operation) -> None:
    """Raise `CompileError` at the first op that breaks a rule, or at each function whose header does."""
    token = _running.set(True)
    try:
        if isinstance(module, ModuleOp):
            _verify_module_attributes(module)
        _Verifier().run(module)
    finally:
        _running.reset(token)


def verify_for_xdsl(module: Operation) -> None:
    """Bring our checks to `Operation.verify`, which is all that other xDSL drivers call."""
    if not _running.get():
        try:
            verify_module(module)
        except CompileError as error:
            raise VerifyException(str(error)) from None


@cache
def _has(kind: type[Operation], trait: type) -> bool:
    return kind.has_trait(trait, value_if_unregistered=False)


def _failure(op: Operation, message: object, *notes: Diagnostic) -> CompileError:
    return error_at(op, f"'{op.name}' op {' '.join(str(message).split())}", *notes)


def _failure_in(op: Operation, scope: Scope) -> CompileError | None:
    assert isinstance(op, VerifiedInScope)
    try:
        op.verify_in(scope)
    except VerifyException as error:
        return _failure(op, error)
    return None


def _verify_module_attributes(module: ModuleOp) -> None:
    for key, value in module.attributes.items():
        if key.startswith("mir.") and key not in _MODULE_KEYS:
            raise _failure(module, f"has no attribute `{key}`: expected {' or '.join(_MODULE_KEYS)}")
        if not isinstance(value, kind := _MODULE_KEYS.get(key, Attribute)):
            raise _failure(module, f"expected {key} to be a {kind.name} attribute, got {value}")
    _verify_progress(module)


def _verify_progress(module: ModuleOp) -> None:
    """Compiling leaves out the stages that these attributes say are done."""
    rounds, passes = module.attributes.get(ROUNDS_ATTRIBUTE), module.attributes.get(HOST_PASSES_ATTRIBUTE)
    if rounds is not None and not (isa(rounds, IntegerAttr) and rounds.value.data in (0, 1, 2)):
        raise _failure(module, f"expected {ROUNDS_ATTRIBUTE} to be 0, 1 or 2, got {rounds}")
    if passes is not None and not isa(passes, ArrayAttr[StringAttr]):
        raise _failure(module, f"expected {HOST_PASSES_ATTRIBUTE} to be a list of strings, got {passes}")
    for key in (ROUNDS_ATTRIBUTE, HOST_PASSES_ATTRIBUTE):
        if key in module.attributes and any(op.dialect_name() == "mir" for op in module.ops):
            raise _failure(module, f"expected {key} only on a module of the llvm dialect, got mir")


class _Verifier:
    def __init__(self) -> None:
        self._scoped: list[tuple[Operation, Scope]] = []
        self._trees: dict[Region, DominatorTree] = {}
        self._seen: set[Operation] = set()
        self._crash: Exception | None = None
        self._failures: list[CompileError] = []
        """One function's header does not rest on another's, so the faults of all are reported together."""

    def run(self, module: Operation) -> None:
        try:
            self._walk(module)
        except CompileError as error:
            self._failures.append(error)
        self._raise_failures()
        if self._crash:
            raise self._crash
        self._check_in_scopes()

    def _raise_failures(self) -> None:
        if self._failures:
            raise CompileError(*(each for failure in self._failures for each in failure.diagnostics))

    def _walk(self, module: Operation) -> None:
        # A stack of iterators, since regions may nest deeper than Python recurses.
        stack: list[tuple[Iterator[Operation], Scope | None]] = [(iter([module]), None)]
        while stack:
            ops, scope = stack[-1]
            for op in ops:
                inner = self._scope_of(op) if op.regions else None
                try:
                    self._check_op(op, scope)
                except CompileError as error:
                    if not op.regions or op.parent_op() is not module:
                        raise
                    self._failures.append(error)
                    continue
                if op.regions:
                    stack.append((self._inside(op), inner or scope))
                    break
            else:
                stack.pop()

    def _check_in_scopes(self) -> None:
        # Definitions come first, so that a fault in one is reported there and not at a use.
        items = [(op, scope) for op, scope in self._scoped if op.parent_op() is scope.module]
        for op, scope in items:
            if not op.regions and (failure := _failure_in(op, scope)):
                raise failure
        self._failures += filter(None, (_failure_in(op, scope) for op, scope in items if op.regions))
        self._raise_failures()
        for op, scope in self._scoped:
            if op.parent_op() is not scope.module and (failure := _failure_in(op, scope)):
                raise failure

    def _scope_of(self, op: Operation) -> Scope | None:
        if not _has(type(op), SymbolTable):
            return None
        scope = Scope(op)
        for block in op.regions[0].blocks:
            for child in block.ops:
                if (name := symbol_name(child)) is not None and scope.symbols[name] is not child:
                    first = Diagnostic.note("see the first definition here", position_of(scope.symbols[name]))
                    raise error_at(child, f"redefinition of symbol named '{name}'", first)
        return scope

    def _inside(self, op: Operation) -> Iterator[Operation]:
        for region in op.regions:
            single = region.first_block is region.last_block
            optional = single and (_has(type(op), NoTerminator) or isinstance(op, UnregisteredOp))
            for block in region.blocks:
                last = block.last_op
                if not optional and not isinstance(last, UnregisteredOp):
                    if last is None:
                        raise _failure(op, "expected a terminator, got an empty block")
                    if not _has(type(last), IsTerminator):
                        raise _failure(last, "ends a block, but is not a terminator")
                yield from ops_of(block)

    def _check_op(self, op: Operation, scope: Scope | None) -> None:
        if op.next_op is not None and (successors_in(op) or _has(type(op), IsTerminator)):
            raise _failure(op, "must be the last operation in its block")
        region = op.parent_region()
        for successor in successors_in(op):
            if region is None or successor.parent is not region:
                raise _failure(op, "branches to a block of another region")
            if successor is region.first_block:
                raise _failure(op, "branches to the entry block")
        for index, operand in enumerate(operands_of(op)):
            if not self._dominates(operand, op):
                owner = operand.owner
                definition = owner if isinstance(owner, Operation) else owner.first_op
                notes = (
                    [Diagnostic.note("operand defined here", position_of(definition))] if definition else []
                )
                raise error_at(op, f"operand #{index} does not dominate this use", *notes)
        try:
            op.verify_()
        except DiagnosticException as error:
            raise _failure(op, error) from None
        except Exception as error:
            # xDSL's traits read ops that we have yet to check. The fault is likely to be found there.
            self._crash = self._crash or error
        if isinstance(op, ModuleOp) and op.regions and any(block.args for block in op.regions[0].blocks):
            raise _failure(op, "expected a body without arguments")
        self._seen.add(op)
        if isinstance(op, VerifiedInScope):
            if scope is None:
                raise _failure(op, "expected to be inside a module")
            self._scoped.append((op, scope))

    def _dominates(self, value: SSAValue, user: Operation) -> bool:
        if isinstance(value, ErasedSSAValue):
            return False
        owner = value.owner
        home = owner if isinstance(owner, Block) else owner.parent
        if home is None or home.parent is None:
            return False
        while user.parent is not home and user.parent_region() is not home.parent:
            outer = user.parent_op()
            if outer is None or _has(type(outer), IsolatedFromAbove):
                return False
            user = outer
        assert user.parent is not None
        if user.parent is home:
            return owner is home or (owner is not user and owner in self._seen)
        if home is home.parent.first_block:
            return True
        if home.parent not in self._trees:
            self._trees[home.parent] = DominatorTree(home.parent)
        return self._trees[home.parent].dominates(home, user.parent)
