"""Symbols. A kernel keeps its Rust name; functions and statics get PTX identifiers that contain theirs."""

from __future__ import annotations

import hashlib
import re

_LONGEST_STEM = 72
_LONGEST_TYPE_NAME = 120
_MODULE_PREFIX = re.compile(r"(?<![\w:])(?:[a-z_]\w*::)+(?=[A-Z])")
_PLAIN_ARGUMENTS = re.compile(r"[A-Za-z0-9]+(, [A-Za-z0-9]+)*>")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _identifier(text: str) -> str:
    words = "_".join(re.findall(r"\w+", text.replace("r#", "")))
    return words if words.isascii() else "".join(c if c.isascii() else f"_u{ord(c):x}_" for c in words)


def without_lifetimes(name: str) -> str:
    """rustc calls a function with bounded lifetimes `f::<'_, '_>`, though it has only one instance."""
    return re.sub(r"::<'\w+(, '\w+)*>$", "", name)


def entry_symbol(name: str) -> str:
    """`f` for `m::f`, and `f_f32_256` for `m::f::<f32, 256>`."""
    path, _, arguments = name.partition("::<")
    symbol = _identifier(f"{path.rpartition('::')[2]} {arguments}")
    if arguments and not _PLAIN_ARGUMENTS.fullmatch(arguments):
        return f"{symbol[:_LONGEST_STEM]}_{_digest(name)[:8]}"
    return symbol


class Names:
    """Hands out each symbol of a module once."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def reserve(self, symbol: str) -> bool:
        """Takes `symbol`, and says whether it was free."""
        free = symbol not in self._taken
        self._taken.add(symbol)
        return free

    def numbered(self, stem: str) -> str:
        """`stem`, or if that is taken, `stem_2` and so on."""
        symbol = stem
        while not self.reserve(symbol):
            self._counts[stem] = self._counts.get(stem, 1) + 1
            symbol = f"{stem}_{self._counts[stem]}"
        return symbol

    def item(self, path: str, identity: str) -> str:
        """The end of `path` and a hash of `identity`, so that the symbol does not depend on other items."""
        segments = [_identifier(segment) for segment in path.split("::")]
        stem = segments.pop()
        while segments and len(segments[-1]) + len(stem) < _LONGEST_STEM:
            stem = f"{segments.pop()}_{stem}"
        return self.numbered(f"{'_' * stem[:1].isdigit()}{stem}_{_digest(identity)[:8]}")

    def type(self, name: str) -> str:
        """The name as a user would write it, with module paths only where it is ambiguous."""
        for candidate in (_MODULE_PREFIX.sub("", name), name):
            if len(candidate) > _LONGEST_TYPE_NAME:
                candidate = f"{candidate[:_LONGEST_TYPE_NAME]}..{_digest(name)[:8]}"
            if self.reserve(candidate):
                return candidate
        return self.numbered(candidate)
