"""The text of inline PTX. With operands to fill in and braces left open, it has tokens, but is no program."""

from __future__ import annotations

from .lexer import is_directive, tokenize


def first_mnemonic(template: str) -> str | None:
    tokens = [token for _, token in tokenize(template)]
    in_directive = False
    for before, token, after in zip(["", *tokens], tokens, tokens[1:], strict=False):
        if in_directive or is_directive(token):
            in_directive = token != ";"
        elif token[0].isalpha() and before not in ("@", "!") and after != ":":
            return token
    return None


def declares_memory(template: str) -> bool:
    """Whether it may declare a variable that outlives the launch."""
    return any(token.startswith((".global", ".const")) for _, token in tokenize(template))
