"""Writes what stands in for host code. It defines the names that the original did, and no use of it can compile."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence

from ...errors import Diagnostic, Position
from ...plumbing.cache import digest
from ..scanner.items import Item, SourceFile
from ..scanner.tokens import Token, split_at_commas, words_of
from .syntax import (
    REFUSER,
    Import,
    after_generics,
    all_pieces,
    body_of,
    is_item,
    is_macro_call,
    is_refused,
    keyword_index,
    pieces_of,
    spelled,
)

MARK = "host"
"""Of `fn main`, which is then no root, and of an `impl` that has lost a bound."""
HOST_TYPE = "[u8; usize::MAX]"
"""It may be named, but is too large to have a layout."""


def _encoded(errors: Sequence[Diagnostic]) -> str:
    def row(diagnostic: Diagnostic) -> list[object]:
        at = diagnostic.position
        return [diagnostic.message, at and [at.file, at.line, at.column]]

    return json.dumps([[row(it) for it in (error, *error.notes)] for error in errors]).encode().hex()


def reasons_in(attribute: str) -> list[Diagnostic]:
    """The errors in a refuser's attribute. Any other has none."""
    name, _, rest = attribute.partition('("')
    errors: list[Diagnostic] = []
    for (message, at), *notes in json.loads(bytes.fromhex(rest[:-2])) if name == REFUSER else ():
        located = tuple(Diagnostic.note(text, place and Position(*place)) for text, place in notes)
        errors.append(Diagnostic(message, at and Position(*at), located))
    return errors


def reasons_for_call(file: SourceFile, offset: int) -> list[Diagnostic]:
    """Of the refuser that is called at `offset`. Its definition comes just before."""
    start = file.text.rindex(f'{REFUSER}("', 0, offset)
    return reasons_in(file.text[start : file.text.index("]", start)])


def refusal(errors: Sequence[Diagnostic]) -> str:
    """What goes in a block to make it refused where it is reached, and an error where it is a constant's."""
    attributes = f'#[xmir::{REFUSER}("{_encoded(errors)}")] #[inline(never)]'
    return f'{attributes} const fn {REFUSER}() -> ! {{ panic!("this is host code") }} {REFUSER}()'


def remove(item: Item) -> None:
    item.file.replace(item.start, item.tokens[-1].end, "")


def mark(item: Item) -> None:
    if not item.has_attribute(MARK):
        item.file.insert(item.tokens[0].start, f"#[xmir::{MARK}] ")


def _makes_impl(piece: Item, macros: Collection[str]) -> bool:
    return (piece.kind == "impl" and is_item(piece)) or (is_macro_call(piece) and piece.name in macros)


def _holds_impl(file: SourceFile, group: Token, macros: Collection[str]) -> bool:
    may_hold = not words_of([group]).isdisjoint(["impl", *macros])
    return may_hold and any(_makes_impl(piece, macros) for piece in all_pieces(file, group))


def _remove_statements(file: SourceFile, group: Token, macros: Collection[str]) -> None:
    """An `impl` counts everywhere, even if it lies in a body. So it stays, with the items that it may use."""
    done = group.start + 1
    for piece in pieces_of(file, group) if _holds_impl(file, group, macros) else ():
        if is_item(piece) or _makes_impl(piece, macros):
            file.replace(done, piece.start, "")
            done = piece.tokens[-1].end
            continue
        for inner in (token for token in piece.tokens if _holds_impl(file, token, macros)):
            file.replace(done, inner.start + 1, "{")
            _remove_statements(file, inner, macros)
            file.replace(inner.end - 1, inner.end, "}")
            done = inner.end
    file.replace(done, group.end - 1, "")


def refuse_body(function: Item, errors: Sequence[Diagnostic], macros: Collection[str]) -> None:
    """`macros` are those that may make an `impl`."""
    body = body_of(function)
    if body and not is_refused([body]):
        _remove_statements(function.file, body, macros)
        function.file.replace(body.end - 1, body.end, f"; {refusal(errors)} }}")


def refuse_inherited(impl: Item, method: Item, errors: Sequence[Diagnostic]) -> None:
    """Overrides a default method of the trait."""
    signature = spelled(method.file, method.tokens[:-1])
    impl.file.insert(impl.tokens[-1].end - 1, f"{signature} {{ {refusal(errors)} }}")


def refuse_value(constant: Item, errors: Sequence[Diagnostic]) -> None:
    """Of an associated constant, which rustc evaluates only where it is used."""
    equals = next((token for token in constant.tokens if token.text == "="), None)
    if equals and not is_refused(constant.tokens):
        constant.file.replace(equals.end, constant.tokens[-1].end, f"{{ {refusal(errors)} }};")


def cut_signature(function: Item, *, is_in_trait: bool) -> None:
    """Leaves the name and the receiver, which are all that choose a method."""
    tokens = function.tokens
    name = keyword_index(function) + (2 if function.name == "$" else 1)
    parameters = split_at_commas(tokens[after_generics(tokens, name + 1)].children)
    receiver = parameters[0] if parameters and any(it.text == "self" for it in parameters[0]) else []
    text = spelled(function.file, [token for token in receiver if not token.text.startswith("'")])
    # Or else the trait could not be a `dyn`.
    bound = " where Self: Sized" if is_in_trait and not receiver else ""
    function.file.replace(tokens[name].end, tokens[-1].start, f"({text}){bound}")


def _unusable_type(name: str, members: Iterable[str] = ()) -> str:
    return f"mod r#{name} {{ {' '.join(_unusable_value(member, 'pub') for member in members)} }}"


def _unusable_value(name: str, visibility: str) -> str:
    """Nor can a pattern take a static's name for a variable's."""
    return f'unsafe extern "C" {{ {visibility} static r#{name}: (); }}'


def _visibility(item: Item) -> str:
    first, second = item.tokens[:2]
    return (
        item.file.text[first.start : (second if second.text == "(" else first).end]
        if first.text == "pub"
        else ""
    )


def _variants(enum: Item) -> list[str]:
    parts = split_at_commas(enum.tokens[-1].children)
    # A comma may also lie between the generic arguments in a discriminant.
    return list({next(it.text for it in part if it.is_word): None for part in parts if words_of(part)})


def hide_definition(item: Item) -> None:
    """Replaces a type, a constant or a static by one that cannot be used, but hides the same other names."""
    visibility, texts = _visibility(item), list[str]()
    if item.kind not in ("const", "static"):
        texts.append(
            f"{visibility} {_unusable_type(item.name, _variants(item) if item.kind == 'enum' else ())}"
        )
    if item.name != "_" and (
        item.kind in ("const", "static") or (item.kind == "struct" and not body_of(item))
    ):
        texts.append(_unusable_value(item.name, visibility))
    item.file.replace(item.start, item.tokens[-1].end, " ".join(texts))


def _unusable_import(name: str, errors: Sequence[Diagnostic]) -> str:
    """It could have been anything. A constant's name has a capital, and only a constant takes over patterns."""
    function = f"pub fn r#{name}(_: {HOST_TYPE}) {{ {refusal(errors)} }}"
    value = _unusable_value(name, "pub") if name[0].isupper() else function
    return f"pub {_unusable_type(name)} {value} pub use ::core::compile_error as r#{name};"


def hide_imports(item: Item, leaves: Sequence[Import], errors: Sequence[Diagnostic], *, is_all: bool) -> None:
    """The names come back through a glob, so that a definition may share one, as it could in another namespace."""
    file, end = item.file, item.tokens[-1].end
    names = dict.fromkeys(leaf.path[-1].text for leaf in leaves if leaf.path[-1].text not in ("*", "_"))
    module = f"__host_{digest(str(file.path), end, *names)[:8]}"
    definitions = " ".join(_unusable_import(name, errors) for name in names)
    text = f"pub mod {module} {{ {definitions} }} {_visibility(item)} use {module}::*;" if names else ""
    if is_all:
        file.replace(item.start, end, text)
        return
    for leaf in leaves:
        file.replace(leaf.tokens[0].start, leaf.tokens[-1].end, "")
    file.replace(end - 1, end, f"; {text}")
