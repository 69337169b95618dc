"""Chooses, for each of rustc's errors, the smallest part of the source that must be left aside."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from ...errors import Diagnostic, Position
from ..diagnostics import FAILED_CONSTANT, RustcError
from ..scanner.items import Item, SourceFile, SourceTree
from ..scanner.tokens import Token, flatten, split_at_commas, words_of
from . import stand_ins
from .syntax import (
    REFUSER,
    Mention,
    all_pieces,
    body_of,
    contains,
    imports_of,
    is_item,
    is_refused,
    is_trait_impl,
    items_around,
    mention_at,
    pieces_of,
    trait_of,
)

_UNRESOLVED = {"E0404", "E0405", "E0412", "E0425", "E0432", "E0433", "E0573", "E0574", "E0659"}
"""rustc's codes for a name that means nothing, or not the kind of thing that is needed."""
_BUILT_IN_DERIVES = {"Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"}
_IMPORTS = ("use", "crate")


@dataclass
class _Rejected:
    """An item, and the errors that lie in it but in none of its own items."""

    item: Item
    parent: Item | None
    errors: list[Diagnostic] = field(default_factory=list[Diagnostic])
    offsets: list[int] = field(default_factory=list[int])
    has_unresolved_name: bool = False

    @property
    def is_member(self) -> bool:
        return self.parent is not None and self.parent.kind in ("impl", "trait")

    def within(self, tokens: list[Token]) -> list[int]:
        return [offset for offset in self.offsets if contains(tokens, offset)]

    def foreign_derives(self) -> list[list[Token]]:
        lists = (it for it in flatten(self.item.attributes) if it.text in ("[", "("))
        derives = (
            group
            for tokens in (it.children for it in lists)
            for word, group in pairwise(tokens)
            if word.text == "derive"
        )
        entries = (entry for group in derives for entry in split_at_commas(group.children))
        return [it for it in entries if self.within(it) and not words_of(it) & _BUILT_IN_DERIVES]

    def mentions(self, head: list[Token]) -> list[Mention]:
        found = (mention_at(head, offset) for offset in self.within(head))
        return [it for it in found if it] if self.has_unresolved_name else []


def _members(item: Item) -> Iterator[Item]:
    body = body_of(item)
    return filter(is_item, pieces_of(item.file, body) if body else ())


def _can_stand_in(item: Item) -> bool:
    """For an item in a macro's template, whose name may be an argument."""
    return item.kind in ("fn", "impl") or (item.kind not in ("macro_rules", "mod") and item.name != "$")


def _path_up_to(file: SourceFile, offset: int) -> list[str]:
    """The word at `offset`, after those that `::` joins to it."""
    texts = [token.text for token in flatten(file.tokens) if token.start <= offset]
    path = texts[-1:]
    while texts[-2:-1] == ["::"]:
        del texts[-2:]
        path[:0] = texts[-1:]
    return path


def _substitute(item: Item, mentions: Sequence[Mention]) -> None:
    for mention in mentions:
        trait = "Send" if mention.before == "dyn" else "Sized"
        text = trait if mention.is_bound else stand_ins.HOST_TYPE
        item.file.replace(mention.tokens[0].start, mention.tokens[-1].end, text)


class Remedies:
    """The text of a crate, as more and more of it is left aside."""

    def __init__(self, root: Path, overlays: Mapping[Path, str]) -> None:
        self._root = root
        self.overlays = overlays
        self._tree = SourceTree(root, overlays)
        macros = (item for item in self._tree.root.walk() if item.kind == "macro_rules")
        self._macros_with_impls = {macro.name for macro in macros if "impl" in words_of(macro.tokens)}
        self._hidden: dict[str, list[Diagnostic]] = {}
        """For each name that has an unusable stand-in, why. This only explains errors."""

    def anticipate(self, absent_crates: Collection[str]) -> None:
        """Leaves `fn main` aside, and saves rustc the round in which it would reject the imports of these crates."""
        items = list(self._tree.root.walk())
        absent = set(absent_crates) - {item.name for item in items if item.kind == "mod"}
        for item in (it for it in items if it.kind in _IMPORTS and not it.attributes):
            heads = [leaf.path[0] for leaf in imports_of(item) if leaf.path[0].text in absent]
            if heads:
                error = Diagnostic(
                    f"the crate `{heads[0].text}` is the host's", item.file.position(heads[0].start)
                )
                self._remedy_import(_Rejected(item, None, [error], [head.start for head in heads]))
        for item in self._tree.root.children:
            if (item.kind, item.name) == ("fn", "main") and not item.has_attribute("kernel"):
                stand_ins.mark(item)
                place = item.file.position(item.tokens[0].start)
                self._refuse_body(item, [Diagnostic("`main` is host code", place)])
        self._commit()

    def apply(self, errors: Sequence[Diagnostic]) -> bool:
        """Says whether anything more could be left aside."""
        rejected = self._rejected(errors)
        # An import or a derive that fails may cause errors in device code, which go away with it.
        causes = [it for it in rejected if it.item.kind in _IMPORTS or it.foreign_derives()]
        for one in causes or rejected:
            self._remedy(one)
        return self._commit()

    def explained(self, error: Diagnostic) -> Diagnostic:
        """An error about a stand-in, put in terms of what it stands in for."""
        if not (found := self._locate(error.position)):
            return error
        file, offset = found
        path = _path_up_to(file, offset)
        if path == [REFUSER] and isinstance(error, RustcError) and error.code == FAILED_CONSTANT:
            reason, *_ = stand_ins.reasons_for_call(file, offset)
            uses = (Diagnostic.note("the constant is used here", use) for _, use in error.places[1:])
            return replace(reason, notes=(*reason.notes, *uses))
        if name := next((word for word in path if word in self._hidden), None):
            causes = (Diagnostic.note(it.message, it.position) for it in self._hidden[name])
            return Diagnostic(f"`{name}` is not available on the device", error.position, tuple(causes))
        if (stand_in := f"`{stand_ins.HOST_TYPE}`") in error.message:
            return Diagnostic(
                error.message.replace(stand_in, "a type of the host's"), error.position, error.notes
            )
        return error

    def _refuse_body(self, function: Item, errors: Sequence[Diagnostic]) -> None:
        stand_ins.refuse_body(function, errors, self._macros_with_impls)

    def _commit(self) -> bool:
        before, self.overlays = self._tree, self._tree.overlays()
        self._tree = SourceTree(self._root, self.overlays)
        # Blanks alone are no progress.
        return any(
            file.edits and file.edited().split() != file.text.split() for file in before.files.values()
        )

    def _locate(self, position: Position | None) -> tuple[SourceFile, int] | None:
        file = self._tree.files.get(Path(position.file).resolve()) if position and position.line else None
        return (file, file.offset(position)) if file and position else None

    def _around(self, position: Position | None) -> tuple[list[Item], int]:
        found = self._locate(position)
        return (items_around(*found), found[1]) if found else ([], 0)

    def _culprits(self, error: RustcError) -> Iterator[tuple[list[Item], int]]:
        for written, expanded in error.places:
            items, offset = self._around(expanded)
            if items and items[-1].kind == "!":
                # The macro has made items, and the error may lie in just one of them.
                inner, inner_offset = self._around(written)
                if inner and _can_stand_in(inner[-1]):
                    items, offset = inner, inner_offset
            if items and items[-1].kind == "impl" and error.code not in _UNRESOLVED:
                # It may clash with one that applies to more types, for having lost a bound.
                others = (self._around(note.position) for note in error.notes)
                marked = (it for it in others if it[0] and it[0][-1].has_attribute(stand_ins.MARK))
                items, offset = next(marked, (items, offset))
            yield items, offset

    def _rejected(self, errors: Sequence[Diagnostic]) -> list[_Rejected]:
        rejected: dict[tuple[SourceFile, int], _Rejected] = {}
        for error in (it for it in errors if isinstance(it, RustcError)):
            for items, offset in self._culprits(error):
                if items and not any(item.has_attribute("instantiate") for item in items):
                    new = _Rejected(items[-1], items[-2] if len(items) > 1 else None)
                    one = rejected.setdefault((new.item.file, new.item.tokens[0].start), new)
                    one.errors = list(dict.fromkeys([*one.errors, self.explained(error)]))
                    one.offsets.append(offset)
                    one.has_unresolved_name |= error.code in _UNRESOLVED
        return list(rejected.values())

    def _remedy(self, rejected: _Rejected) -> None:
        item = rejected.item
        if derives := rejected.foreign_derives():
            for entry in derives:
                item.file.replace(entry[0].start, entry[-1].end, "")
        elif item.kind in _IMPORTS:
            self._remedy_import(rejected)
        elif item.kind == "fn":
            self._remedy_function(rejected)
        elif item.kind == "impl":
            self._remedy_impl(rejected)
        elif item.kind == "trait":
            _substitute(item, rejected.mentions(item.tokens[:-1]))
        elif item.kind == "!":
            self._remedy_macro_call(rejected)
        elif rejected.is_member:
            self._remedy_associated(rejected)
        elif item.kind in ("struct", "enum", "union", "type", "const", "static"):
            self._remedy_definition(rejected)

    def _remedy_import(self, rejected: _Rejected) -> None:
        leaves = imports_of(rejected.item)
        failed = [
            leaf
            for leaf in leaves
            if rejected.within(leaf.tokens) or any(rejected.within([word]) for word in leaf.path)
        ]
        failed = failed or leaves
        self._hidden |= {leaf.path[-1].text: rejected.errors for leaf in failed}
        stand_ins.hide_imports(rejected.item, failed, rejected.errors, is_all=len(failed) == len(leaves))

    def _remedy_definition(self, rejected: _Rejected) -> None:
        item = rejected.item
        mentions = rejected.mentions(item.tokens[:-1]) if item.kind not in ("const", "static") else []
        if len(mentions) == len(rejected.offsets) and all(mention.is_bound for mention in mentions):
            _substitute(item, mentions)
        # A constant with no name is an assertion, which nothing would miss.
        elif item.name != "_" or rejected.has_unresolved_name:
            self._hidden[item.name] = rejected.errors
            stand_ins.hide_definition(item)

    def _remedy_function(self, rejected: _Rejected) -> None:
        item, head = rejected.item, rejected.item.tokens[:-1]
        mentions = rejected.mentions(head)
        bounds = [mention for mention in mentions if mention.is_bound and mention.before != "dyn"]
        if len(bounds) == len(rejected.offsets):
            # The function takes more types, and means the same for each.
            _substitute(item, bounds)
            return
        if item.has_attribute("kernel") and len(rejected.within(item.tokens[-1:])) < len(rejected.offsets):
            return
        was_refused = body_of(item) is None or is_refused(item.tokens[-1:])
        self._refuse_body(item, rejected.errors)
        self._remove_attributes(rejected)
        if mentions:
            _substitute(item, mentions)
        elif was_refused and rejected.within(item.tokens):
            if rejected.parent and is_trait_impl(rejected.parent) and item.has_attribute(stand_ins.MARK):
                self._remove_impl(rejected.parent, rejected.errors)
                return
            stand_ins.mark(item)
            stand_ins.cut_signature(
                item, is_in_trait=bool(rejected.parent and rejected.parent.kind == "trait")
            )

    def _remove_attributes(self, rejected: _Rejected) -> bool:
        failed = [attribute for attribute in rejected.item.attributes if rejected.within([attribute])]
        for attribute in failed:
            rejected.item.file.replace(attribute.start, attribute.end, "[cfg(all())]")
        return bool(failed)

    def _remedy_associated(self, rejected: _Rejected) -> None:
        """A type or a constant of a trait or an `impl`."""
        item = rejected.item
        equals = next((at for at, token in enumerate(item.tokens) if token.text == "="), -1)
        mentions = rejected.mentions(item.tokens[:equals] if item.kind == "const" else item.tokens)
        if item.kind == "const":
            mentions = [mention._replace(is_bound=mention.before == "dyn") for mention in mentions]
            stand_ins.refuse_value(item, rejected.errors)
        _substitute(item, mentions)
        if item.kind == "type" and not mentions and rejected.parent and is_trait_impl(rejected.parent):
            self._remove_impl(rejected.parent, rejected.errors)

    def _remedy_impl(self, rejected: _Rejected) -> None:
        item = rejected.item
        mentions = rejected.mentions(item.tokens[:-1])
        if any(mention.after == "for" for mention in mentions):
            self._remove_impl(item, rejected.errors)
        elif any(mention.before in ("impl", "dyn") or not mention.is_bound for mention in mentions):
            # It is for a type that device code cannot name, unless only an argument is the host's, as in `Tile<WARP>`.
            is_nameable = not is_trait_impl(item) and all(it.before not in ("impl", ">") for it in mentions)
            if is_nameable:
                self._remove_impl(item, rejected.errors)
            else:
                stand_ins.remove(item)
        elif mentions or self._remove_attributes(rejected):
            # Nobody knows which types it is for. It gets them all, and refuses each.
            _substitute(item, mentions)
            stand_ins.mark(item)
            self._refuse_members(item, rejected.errors)
        elif item.has_attribute(stand_ins.MARK):
            self._remove_impl(item, rejected.errors)

    def _refuse_members(self, impl: Item, errors: Sequence[Diagnostic]) -> None:
        own = {member.name: member for member in _members(impl)}
        for member in own.values():
            if member.kind == "fn":
                self._refuse_body(member, errors)
            elif member.kind == "const":
                stand_ins.refuse_value(member, errors)
        traits = (it for it in self._all_items() if it.kind == "trait" and it.name == trait_of(impl))
        for method in (member for trait in traits for member in _members(trait)):
            if method.kind == "fn" and body_of(method) and method.name not in own:
                own[method.name] = method
                stand_ins.refuse_inherited(impl, method, errors)

    def _remove_impl(self, item: Item, errors: Sequence[Diagnostic]) -> None:
        stand_ins.remove(item)
        self._refuse_rivals({member.name for member in _members(item)}, errors, spared=trait_of(item))

    def _remedy_macro_call(self, rejected: _Rejected) -> None:
        call = rejected.item
        group = next(token for token in call.tokens if token.text in ("(", "[", "{"))
        arguments = [part for part in split_at_commas(group.children) if rejected.within(part)]
        if arguments and not any(map(is_refused, arguments)):
            # Try it as an expression, which lets the macro define all that it did.
            for part in arguments:
                last = part[-2] if part[-1].text == "," and len(part) > 1 else part[-1]
                call.file.replace(part[0].start, last.end, f"{{ {stand_ins.refusal(rejected.errors)} }}")
            return
        stand_ins.remove(call)
        templates = (it for it in self._all_items() if (it.kind, it.name) == ("macro_rules", call.name))
        impls = (it for one in templates for it in all_pieces(one.file, one.tokens[-1]) if it.kind == "impl")
        lost = {member.name for impl in impls if not is_trait_impl(impl) for member in _members(impl)}
        self._refuse_rivals(lost | (words_of([group]) if "$" in lost else set[str]()), rejected.errors)

    def _all_items(self) -> Iterator[Item]:
        for file in self._tree.files.values():
            yield from filter(is_item, all_pieces(file, file.whole))

    def _refuse_rivals(self, lost: set[str], errors: Sequence[Diagnostic], spared: str | None = None) -> None:
        """Methods have gone with no stand-in, so their calls could fall to a trait, other than the `spared`."""
        items = list(self._all_items()) if lost else []
        traits = {item.name for item in items if item.kind == "trait"} - {spared}
        for item in items:
            if (item.name if item.kind == "trait" else trait_of(item)) in traits:
                for rival in (it for it in _members(item) if it.kind == "fn" and it.name in lost):
                    problem = (
                        f"a call of `{rival.name}` may be meant for host code of that name, and not for this"
                    )
                    notes = tuple(Diagnostic.note(error.message, error.position) for error in errors)
                    place = rival.file.position(rival.tokens[0].start)
                    self._refuse_body(rival, [Diagnostic(problem, place, notes)])
